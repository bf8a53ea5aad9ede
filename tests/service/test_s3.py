"""An API and a worker that share no disk, and all that they give out besides their answers."""

import json
import secrets
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ruleveil_store.blobs import open_blobs
from ruleveil_store.errors import BlobsUnreachable, FileMissing
from ruleveil_store.housekeeping import erase_orphans
from ruleveil_store.settings import Settings
from tests.deployment import deployment, problem, until
from tests.s3 import s3_bucket
from tests.service.receiver import receiving

pytestmark = pytest.mark.xdist_group("s3")


@pytest.fixture(scope="module")
def s3():
    with s3_bucket() as mock:
        yield mock


@pytest.fixture(scope="module")
def receiver():
    with receiving() as server:
        yield server


@pytest.fixture(scope="module")
def stack(s3, receiver, tmp_path_factory):
    folder = tmp_path_factory.mktemp("s3")
    with deployment(
        "deployed", folder, start=False, webhook_hosts=receiver.host, lease_seconds=6, **s3.settings
    ) as running:
        running.start_worker(data_dir=folder / "worker")
        running.start_service(data_dir=folder / "api")
        running.worker.wait_for("worker_ready")
        yield running


def test_files_go_through_the_bucket_and_no_item_name_reaches_logs_metrics_or_webhooks(
    stack, s3, receiver, api
):
    secret = f"secret{secrets.token_hex(8)}"
    text = f"{secret} b\n{secret} b c\n{secret} b d\nb c\n"
    hide = {
        "min_count": 2,
        "min_confidence": 0.5,
        "sensitive": [{"antecedent": [secret], "consequent": ["b"]}],
    }
    api.post("/v1/webhooks", json={"url": f"http://{receiver.host}/"})
    dataset = api.upload(text, name=secret)["id"]
    failed, job = (api.run("sanitize", dataset, **hide, protect=items) for items in ([f"{secret}x"], []))
    assert secret in failed["error"]["detail"]
    output = api.get(job["links"]["output"]).content
    assert api.get(job["links"]["output"], headers={"Range": "bytes=3-"}).content == output[3:]
    again = api.dataset(None, f"/v1/datasets/{dataset}/readings")["id"]
    assert {text.encode(), output} <= {blob.get()["Body"].read() for blob in s3.bucket.objects.all()}

    api.get(f"/{secret}")
    until(lambda: len(receiver.received) == 2)
    assert {json.loads(body)["type"] for _, body, _ in receiver.received} == {"job.failed", "job.succeeded"}
    assert secret not in str(receiver.received) + api.get("/metrics").text
    tables = {"datasets", "edits", "items", "jobs", "releases"}  # A release keeps its upload's name.
    assert {"jobs"} <= set(stack.holders(secret)) <= tables  # And no file.

    for doomed in (dataset, again):
        api.delete(f"/v1/datasets/{doomed}")
    api.delete("/v1/recipients/default")
    assert list(s3.bucket.objects.all()) == []


def test_an_orphan_in_the_bucket_is_swept_and_nothing_else(stack, s3, api):
    time.sleep(1)  # S3 tells times in whole seconds, and only what is newer than the first owner is swept.
    for key in ("ruleveil/123/output", "ruleveil/notes/readme", "456/output"):
        s3.bucket.put_object(Key=key, Body=b"x")
    erase_orphans(stack.store, grace_seconds=0)
    assert sorted(blob.key for blob in s3.bucket.objects.all()) == ["456/output", "ruleveil/notes/readme"]
    s3.bucket.objects.delete()


@pytest.mark.exhaustive
def test_a_job_waits_out_an_outage_and_uses_up_no_attempt(stack, s3, api):
    dataset = api.dataset("a b\na b\n")["id"]
    with s3.failing(403, "AccessDenied"):
        job = api.submit("mine", dataset, min_count=1, min_confidence=0.5)
        until(lambda: len(stack.events("job_ended", job_id=job["id"])) >= 2)
        waiting = until(lambda: (seen := api.read(f"/v1/jobs/{job['id']}"))["status"] == "queued" and seen)
        assert "file store" in problem(api.post("/v1/datasets", content="a b\n"), 503, "unavailable")
        problem(api.get("/readyz"), 503, "unavailable")
    assert waiting["stage"] == "waiting, as the file store is not answering"
    assert stack.events("blobs_unreachable", job_id=job["id"], code="AccessDenied")
    job = api.wait(job)
    assert (job["status"], job["attempts"], job["result"]["rules"]) == ("succeeded", 1, 2)
    api.delete(f"/v1/datasets/{dataset}")


@pytest.mark.parametrize(
    ("status", "code"), [(503, "SlowDown"), (403, "AccessDenied"), (404, "NoSuchBucket")]
)
def test_every_refusal_is_an_outage_with_s3s_code(stack, s3, status, code):
    blobs = stack.store.blobs
    reads = (lambda: blobs.read("1/upload"), lambda: blobs.write("1/upload", memoryview(b"a")), blobs.check)
    with s3.failing(status, code), ThreadPoolExecutor() as pool:
        errors = [each.exception() for each in [pool.submit(read) for read in reads]]
    assert [(type(error), error.code) for error in errors] == [(BlobsUnreachable, code)] * 3
    with pytest.raises(FileMissing):
        blobs.read("1/upload")


def test_the_usual_aws_variables_can_name_a_plain_http_endpoint(s3, monkeypatch):
    for name in ("region", "access_key_id", "secret_access_key"):
        monkeypatch.setenv(f"AWS_{name.upper()}", s3.settings[f"s3_{name}"])
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3.settings["s3_endpoint"])
    monkeypatch.setenv("AWS_ALLOW_HTTP", "true")
    s3.bucket.put_object(Key="other/1/upload", Body=b"a b")
    assert open_blobs(Settings(blob_url="s3://files/other")).read("1/upload") == b"a b"
    s3.bucket.Object("other/1/upload").delete()
