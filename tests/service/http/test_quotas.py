"""One owner's limits, and the figures that an operator watches."""

from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import update

from ruleveil_service.http import quotas
from ruleveil_store.models import Job
from ruleveil_store.owners import create_key
from tests.deployment import one_mode, problem
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT


def as_another_owner(client):
    with client.app.state.store.writing() as session:
        return {"Authorization": f"Bearer {create_key(session, 'other')}"}


def mine(client, dataset):
    body = {"kind": "mine", "dataset": dataset.json()["id"], "min_count": 1, "min_confidence": 0.5}
    return client.post("/v1/jobs", json=body)


def test_too_many_requests_wait_as_long_as_they_are_told(idle, monkeypatch):
    clock = [0]
    monkeypatch.setattr(quotas, "monotonic", lambda: clock[0])
    client = idle(requests_per_minute=3)
    *served, refused = (client.get("/v1/me") for _ in range(4))
    assert all(response.is_success for response in served)
    problem(refused, 429, "rate_limited")
    assert refused.headers["Retry-After"] == "20"
    assert client.get("/v1/me", headers=as_another_owner(client)).is_success
    clock[0] = 20
    assert [client.get("/v1/me").status_code for _ in range(2)] == [200, 429]


def test_a_full_queue_refuses_only_its_owner(idle):
    client = idle(max_queued_jobs=2)
    dataset = client.post("/v1/datasets", content="a b\n")
    job = mine(client, dataset)
    for refused in (mine(client, dataset), client.post("/v1/datasets", content="a b\n")):
        problem(refused, 429, "queue_full")
        assert int(refused.headers["Retry-After"]) > 0
    assert client.post("/v1/datasets", content="a b\n", headers=as_another_owner(client)).is_success
    client.post(f"{job.headers['Location']}/cancel")
    assert mine(client, dataset).is_success


def test_full_storage_refuses_uploads_until_something_is_deleted(idle):
    client, content = idle(max_storage_mb=1), b"a b\n" * 150_000
    dataset = client.post("/v1/datasets", content=content)
    me = client.get("/v1/me").json()
    assert (me["usage"]["storage_bytes"], me["limits"]["storage_bytes"]) == (len(content), 2**20)
    for sent in (content, iter([content])):
        problem(client.post("/v1/datasets", content=sent), 409, "storage_full")
    assert len(list(client.app.state.store.settings.data_dir.rglob("upload"))) == 1
    client.delete(dataset.headers["Location"])
    assert client.post("/v1/datasets", content=content).is_success


@one_mode
def test_results_count_as_storage(api, example):
    before = api.read("/v1/me")["usage"]["storage_bytes"]
    job = api.run("sanitize", example["id"], **EXAMPLE_A_SPEC, hider="mdsrrc")
    assert api.read("/v1/me")["usage"]["storage_bytes"] > before > len(EXAMPLE_A_TEXT)
    api.delete(f"/v1/jobs/{job['id']}")
    assert api.read("/v1/me")["usage"]["storage_bytes"] == before


def test_metrics_show_the_queue_and_its_oldest_job(idle):
    client = idle()
    dataset = client.post("/v1/datasets", content="a b\n")
    with client.app.state.store.writing() as session:
        session.execute(update(Job).values(created_at=Job.created_at - 1000))
    mine(client, dataset)
    families = text_string_to_metric_families(client.get("/metrics").text)
    values = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert values["ruleveil_queue_depth",] == 2
    assert 1000 <= values["ruleveil_oldest_queued_seconds",] < 2000
    assert values["ruleveil_jobs", "mine", "queued"] == 1
    assert values["ruleveil_http_requests_total", "upload_dataset", "202"] == 1
