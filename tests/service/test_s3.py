"""An API and a worker that share no disk, and all that they give out besides their answers."""

import json
import secrets
import time

import pytest

from ruleveil_store.housekeeping import erase_orphans
from tests.deployment import deployment, until
from tests.s3 import s3_bucket
from tests.service.receiver import receiving

pytestmark = pytest.mark.xdist_group("s3")


@pytest.fixture(scope="module")
def s3():
    with s3_bucket() as both:
        yield both


@pytest.fixture(scope="module")
def receiver():
    with receiving() as server:
        yield server


@pytest.fixture(scope="module")
def stack(s3, receiver, tmp_path_factory):
    folder = tmp_path_factory.mktemp("s3")
    with deployment("deployed", folder, start=False, webhook_hosts=receiver.host, **s3[0]) as running:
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
    assert {text.encode(), output} <= {blob.get()["Body"].read() for blob in s3[1].objects.all()}

    api.get(f"/{secret}")
    until(lambda: len(receiver.received) == 2)
    assert {json.loads(body)["type"] for _, body, _ in receiver.received} == {"job.failed", "job.succeeded"}
    assert secret not in str(receiver.received) + api.get("/metrics").text
    assert (
        {"jobs"} <= set(stack.holders(secret)) <= {"datasets", "edits", "items", "jobs"}
    )  # Tables, and no file.

    for doomed in (dataset, again):
        api.delete(f"/v1/datasets/{doomed}")
    api.delete("/v1/recipients/default")
    assert list(s3[1].objects.all()) == []


def test_an_orphan_in_the_bucket_is_swept_and_nothing_else(stack, s3, api):
    time.sleep(1)  # S3 tells times in whole seconds, and only what is newer than the first owner is swept.
    for key in ("ruleveil/123/output", "ruleveil/notes/readme", "456/output"):
        s3[1].put_object(Key=key, Body=b"x")
    erase_orphans(stack.store, grace_seconds=0)
    assert sorted(blob.key for blob in s3[1].objects.all()) == ["456/output", "ruleveil/notes/readme"]
    s3[1].objects.delete()
