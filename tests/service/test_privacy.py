"""Keys, owners, logs and erasure."""

import secrets
import socket

import pytest

from tests.deployment import is_alive, problem, until
from tests.support import EXAMPLE_A_SPEC

MINE = {"min_count": 2, "min_confidence": 0.5}


def work_on_a_secret(api):
    """A dataset with an item that occurs nowhere else, and a job of each outcome that names it."""
    secret = f"secret{secrets.token_hex(8)}"
    dataset = api.dataset(f"{secret} b\n{secret} b c\n{secret} b d\nb c\n", name=secret)
    hide = {**MINE, "hider": "mdsrrc", "sensitive": [{"antecedent": [secret], "consequent": ["b"]}]}
    jobs = [
        api.run("mine", dataset["id"], **MINE),
        api.run("sanitize", dataset["id"], **hide),
        api.run("sanitize", dataset["id"], **hide, protect=[secret, "b"]),
        api.run("sanitize", dataset["id"], **hide, protect=[f"{secret}x"]),
    ]
    assert [job["status"] for job in jobs] == ["succeeded", "succeeded", "failed", "failed"]
    return secret, dataset, jobs


@pytest.mark.parametrize("path", ["/v1/datasets", "/v1/jobs"])
def test_the_key_is_checked_before_the_body_is_sent(api, path):
    with socket.create_connection((api.base_url.host, api.base_url.port), timeout=30) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\nHost: test\r\nContent-Length: 1000\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 401"


def test_logs_tie_requests_to_jobs_and_hold_no_item_or_key(stack, api):
    secret, dataset, jobs = work_on_a_secret(api)
    for path in (f"/{secret}", f"/v1/jobs/{secret}", f"/v1/datasets/{dataset['id']}/items?q={secret}"):
        api.get(path)
    response = api.post("/v1/jobs", json={"kind": "mine", "dataset": dataset["id"], **MINE})
    request_id = response.headers["X-Request-Id"]
    assert until(lambda: stack.events("request", request_id=request_id, route="/v1/jobs", status=202))
    assert stack.events("job_queued", request_id=request_id, job_id=response.json()["id"])
    assert until(lambda: stack.events("job_ended", job_id=jobs[2]["id"], outcome="not_hidden"))
    assert [holder for holder in stack.holders(secret) if holder.endswith(".log")] == []
    assert stack.holders(api.key) == []


def test_deleting_a_dataset_erases_every_trace(stack, api):
    secret, dataset, jobs = work_on_a_secret(api)
    assert stack.holders(secret)
    assert api.delete(f"/v1/datasets/{dataset['id']}").status_code == 204
    assert stack.holders(secret) == []
    for path in (f"/v1/datasets/{dataset['id']}", f"/v1/jobs/{jobs[0]['id']}", jobs[1]["links"]["output"]):
        problem(api.get(path), 404, "not_found")


@pytest.mark.sampled
def test_deleting_a_job_erases_its_results_and_keeps_the_dataset(stack, api):
    _, dataset, (mining, hiding, *_) = work_on_a_secret(api)
    traces = api.entries(mining["links"]["rules"])[0]["id"], hiding["result"]["output_sha256"]
    assert all(map(stack.holders, traces))
    for job in (mining, hiding):
        assert api.delete(f"/v1/jobs/{job['id']}").status_code == 204
    assert not any(map(stack.holders, traces))
    assert api.run("mine", dataset["id"], **MINE)["result"] == mining["result"]


def test_deleting_a_failed_job_erases_its_spec(stack, api, example):
    secret = secrets.token_hex(8)
    job = api.run("sanitize", example["id"], **EXAMPLE_A_SPEC, protect=[secret])
    assert (job["status"], bool(stack.holders(secret))) == ("failed", True)
    api.delete(f"/v1/jobs/{job['id']}")
    assert stack.holders(secret) == []


def test_deleting_a_dataset_stops_its_running_job(stack, api, example):
    with stack.stalling(example):
        pid = stack.job_pid(api.submit("mine", example["id"], **MINE))
        assert api.delete(f"/v1/datasets/{example['id']}").status_code == 204
        until(lambda: not is_alive(pid))


def test_the_data_folder_is_private(stack, example):
    folder = stack.data_dir
    assert folder.stat().st_mode & 0o777 == 0o700
    assert {path.stat().st_mode & 0o077 for path in (folder / "blobs").rglob("upload")} == {0}
