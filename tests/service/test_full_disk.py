"""What stops, and what goes on, when the disk has no room. `make chaos` fills a real one."""

import errno
import os
import shutil
from types import SimpleNamespace

import pytest

from ruleveil_store import queue
from ruleveil_store.models import Job
from ruleveil_store.outages import Outage
from ruleveil_worker import runner
from tests.deployment import opened_store, problem
from tests.store.rows import add_job

MB = 2**20


@pytest.fixture
def disk(monkeypatch):
    usage = SimpleNamespace(free=1000 * MB)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    return usage


@pytest.mark.exhaustive
def test_new_work_is_refused_early_and_a_delete_gets_the_reserve(idle, disk):
    client = idle()
    store, dataset = client.app.state.store, client.post("/v1/datasets", content="a b\n").json()["id"]
    store.disks.keep_reserve()
    [reserve] = store.settings.data_dir.rglob("reserve")
    disk.free = 257 * MB
    assert "disk" in problem(client.post("/v1/datasets", content="a b\n" * MB), 507, "disk_full")
    assert client.get("/readyz").is_success
    disk.free = 255 * MB
    job = {"kind": "mine", "dataset": dataset, "min_count": 1, "min_confidence": 0.5}
    problem(client.post("/v1/jobs", json=job), 507, "disk_full")
    assert "disk is full" in problem(client.get("/readyz"), 503, "unavailable")
    assert reserve.stat().st_size == 16 * MB
    disk.free = 0
    assert client.delete(f"/v1/datasets/{dataset}").status_code == 204
    assert reserve.stat().st_size < 16 * MB


def test_a_program_that_is_still_filling_the_disk_does_not_get_the_whole_reserve(tmp_path, disk):
    with opened_store(data_dir=tmp_path) as store:
        store.disks.keep_reserve()
        left = []
        for disk.free in (15 * MB, MB, 0):  # A job reports its progress at each of these moments.
            with store.writing():
                left.append((tmp_path / "reserve").stat().st_size // MB)
        disk.free = 1000 * MB
        store.disks.keep_reserve()
    assert [*left, (tmp_path / "reserve").stat().st_size // MB] == [16, 12, 8, 16]


def test_an_upload_that_fills_the_disk_says_so_and_leaves_nothing(idle, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    client = idle()
    client.get("/readyz")
    monkeypatch.setattr(os, "fsync", full)
    problem(client.post("/v1/datasets", content="a b\n"), 507, "disk_full")
    assert list(client.app.state.store.settings.data_dir.glob("blobs/*/*")) == []


@pytest.mark.parametrize(
    ("free_after", "expected"),
    [(0, ("queued", 0, None)), (1000 * MB, ("failed", queue.MAX_ATTEMPTS, "disk_full"))],
    ids=["filled by others", "too small for the job"],
)
def test_a_job_waits_for_room_unless_it_fills_the_disk_itself(
    tmp_path, monkeypatch, disk, free_after, expected
):
    def attempt(*_):
        disk.free = free_after
        return Outage.disk_full

    monkeypatch.setattr(runner.Launcher, "_start_fork_server", lambda *_: None)
    monkeypatch.setattr(runner.Runner, "_attempt", attempt)
    with opened_store(data_dir=tmp_path) as store:
        job_id, worker = add_job(store), runner.Runner(store, lambda: True, [])
        for _ in range(5):
            worker.run_job()
        with store.reading() as session:
            job = session.get_one(Job, job_id)
    assert (job.status, job.attempts, job.error and job.error["code"]) == expected
