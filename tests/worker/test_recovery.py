"""Whichever process dies, an accepted job ends once, with the result of an undisturbed run."""

import os
import signal
import socket

import pytest

from ruleveil_store.models import Job
from tests.deployment import deployment, is_alive, modes, until
from tests.support import EXAMPLE_A_TEXT

MINE = {"min_count": 3, "min_confidence": 0.4}


@pytest.fixture(scope="module", params=modes("recovery", exhaustive="embedded"))
def stack(request, tmp_path_factory):
    with deployment(request.param, tmp_path_factory.mktemp("recovery"), lease_seconds=3) as running:
        yield running


@pytest.fixture
def api(stack):
    revive_worker(stack)
    return stack.new_owner()


def revive_worker(stack):
    if stack.worker.popen.poll() is not None:
        (stack.start if stack.worker is stack.service else stack.start_worker)()


def interrupted_job(stack, api, interrupt):
    """A job that was well under way when `interrupt(job)` was called, and can finish from now on."""
    dataset = api.dataset(EXAMPLE_A_TEXT)
    with stack.stalling(dataset):
        job = api.submit("mine", dataset["id"], **MINE)
        until(lambda: api.read(f"/v1/jobs/{job['id']}")["stage"] == "loading")
        interrupt(job)
    return job


def assert_mined(api, job, attempts):
    ended = api.wait(job)
    assert (ended["status"], ended["attempts"]) == ("succeeded", attempts)
    assert len(api.entries(ended["links"]["rules"])) == 33


def test_a_killed_job_process_is_replaced(stack, api):
    job = interrupted_job(stack, api, lambda job: os.kill(stack.job_pid(job), signal.SIGSTOP))
    os.kill(stack.job_pid(job), signal.SIGKILL)
    assert_mined(api, job, attempts=2)


def test_a_job_that_keeps_dying_fails(stack, api):
    dataset = api.dataset(EXAMPLE_A_TEXT)
    with stack.stalling(dataset):
        job = api.submit("mine", dataset["id"], **MINE)
        for attempt in (1, 2, 3):
            os.kill(stack.job_pid(job, attempt), signal.SIGKILL)
        assert api.wait(job)["error"]["code"] == "crashed"


@pytest.mark.parametrize("stack", modes("recovery")[:1], indirect=True)
@pytest.mark.exhaustive
def test_work_accepted_without_a_broker_is_found_by_another_service(stack, api):
    healthy = stack.service
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        cut_off = stack.start_service(broker_url=f"redis://127.0.0.1:{deaf.getsockname()[1]}")
        client = stack.client(api.key)
        good, bad = (
            client.submit("mine", client.upload(text)["id"], **MINE) for text in (EXAMPLE_A_TEXT, "")
        )
        cut_off.stop(signal.SIGKILL)
    stack.service = healthy
    assert "broker_unreachable" in cut_off.log.read_text()
    assert_mined(api, good, attempts=1)
    assert api.wait(bad)["error"]["code"] == "dataset_failed"


def test_a_job_outlives_a_killed_worker(stack, api):
    job = interrupted_job(stack, api, lambda _: stack.worker.stop(signal.SIGKILL))
    until(lambda: not is_alive(stack.job_pid(job)))
    assert list(stack.store.settings.scratch_dir.iterdir()) == []
    revive_worker(stack)
    assert_mined(stack.client(api.key), job, attempts=2)


def test_a_worker_asked_to_stop_hands_its_job_back(stack, api):
    def stop_the_whole_group(_):
        os.killpg(stack.worker.popen.pid, signal.SIGTERM)
        assert stack.worker.popen.wait(60) == 0

    job = interrupted_job(stack, api, stop_the_whole_group)
    assert not is_alive(stack.job_pid(job))
    with stack.store.reading() as session:
        row = session.get_one(Job, job["id"])
    assert (row.status, row.attempts) == ("queued", 0)
