"""The test's own process runs a job of toy steps, and real helper processes take its tasks."""

import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import func, select

from ruleveil.errors import NotHidden
from ruleveil_store import erasure, queue, tasks
from ruleveil_store.blobs import blob_key
from ruleveil_store.models import Job, PartTask
from ruleveil_store.queue import AttemptResult
from ruleveil_store.sweeper import recover_jobs
from ruleveil_worker import runner
from ruleveil_worker.shared_files import SharedFiles, StoredInput
from ruleveil_worker.shared_steps import SharedSteps
from tests.deployment import is_alive, opened_store, postgres_database, until
from tests.store.rows import add_job, change, claim
from tests.worker import toy_steps

pytestmark = pytest.mark.xdist_group("shared-steps")

TEXTS = [f"tea {number}" for number in range(4)]


class Rig:
    def __init__(self, store, folder, cleanup):
        self.store, self.folder, self._cleanup = store, folder, cleanup
        self.job_id, self._attempts = add_job(store), count()
        self.pool = cleanup.enter_context(ThreadPoolExecutor(4))
        self.helpers = []

    def attempt(self):
        change(self.store, queue.retry, Job.id == self.job_id)
        self.claim = claim(self.store, self.job_id, shares_tasks=True)
        return SharedSteps(self.store, self.claim, self.files(), self.call)

    def files(self, inputs=None):
        folder = self.folder / f"files{next(self._attempts)}"
        return SharedFiles(self.store.blobs, self.claim.parts_bundle, folder, inputs or {})

    def add_helper(self):
        self.worker = runner.Runner(self.store, lambda: True, [], shares_tasks=True)
        self._cleanup.callback(self.worker.stopping.set)
        self.helpers.append(self.worker)

    def call(self):
        while self.helpers:
            self.helping = self.pool.submit(self.helpers.pop().run_job)

    def elsewhere(self, step):
        return partial(toy_steps.elsewhere, step, os.getpid(), str(self.folder))

    def queue_only(self, step, texts):
        """Tasks that the job's own process leaves alone, as batch 1."""
        files = self.files()
        for number, text in enumerate(texts):
            change(self.store, tasks.add, self.claim, 1, number, files.dump(step), files.dump(text))

    def job(self, job_id=None):
        with self.store.reading() as session:
            return session.get_one(Job, job_id or self.job_id)

    def leftovers(self):
        with self.store.reading() as session:
            rows = session.scalar(select(func.count()).select_from(PartTask))
        data = self.store.settings.data_dir
        return [*data.glob("blobs/*/*"), *data.glob("scratch/*"), *range(rows)]


@pytest.fixture
def rig(request, tmp_path, monkeypatch):
    monkeypatch.setattr(runner.Launcher, "_start_fork_server", lambda *_: None)
    with ExitStack() as cleanup:
        url = cleanup.enter_context(postgres_database())
        settings = {"data_dir": tmp_path / "data", "database_url": url, **getattr(request, "param", {})}
        made = Rig(cleanup.enter_context(opened_store(**settings)), tmp_path, cleanup)
        made.steps = made.attempt()
        yield made


def test_a_helper_shares_the_tasks_and_all_is_erased_when_the_job_ends(rig):
    rig.add_helper()
    loud, pids = zip(*rig.steps(rig.elsewhere(toy_steps.shout), TEXTS), strict=True)
    assert loud == ("TEA 0", "TEA 1", "TEA 2", "TEA 3")
    assert len(set(pids)) == 2

    change(rig.store, queue.finish, rig.claim, AttemptResult())
    rig.helping.result()
    assert rig.leftovers() == []


def test_the_first_error_in_the_order_of_the_tasks_is_raised_as_it_was(rig):
    answers = rig.steps(toy_steps.refuse, range(5))
    assert [next(answers), next(answers)] == [0, 1]
    with pytest.raises(NotHidden, match="part 2") as raised:
        next(answers)
    assert raised.value.report == {"part": 2}
    assert change(rig.store, tasks.job_to_help) is None


def test_a_lost_helper_costs_only_its_task(rig):
    rig.add_helper()
    step = rig.elsewhere(partial(toy_steps.die_unless, os.getpid()))
    assert list(rig.steps(step, TEXTS[:2])) == TEXTS[:2]
    with rig.store.reading() as session:
        assert sorted(session.scalars(select(PartTask.attempts)))[0] == 1
        assert session.scalar(select(func.max(PartTask.attempts))) > 1
    assert (rig.job().status, rig.job().attempts) == ("running", 1)


def test_a_cancelled_job_stops_its_helper_in_the_middle_of_a_task(rig):
    rig.add_helper()
    rig.queue_only(rig.elsewhere(partial(toy_steps.hold, str(rig.folder / "never"))), TEXTS)
    rig.call()
    [began] = until(lambda: list(rig.folder.glob("began-*")))
    change(rig.store, queue.cancel, rig.job_id)
    rig.helping.result()
    assert not is_alive(int(began.name.removeprefix("began-")))
    assert rig.leftovers() == []


@pytest.mark.exhaustive
def test_another_owners_job_starts_after_the_present_task(rig, monkeypatch):
    monkeypatch.setattr(runner.Runner, "_attempt", lambda *_: AttemptResult(result={}))
    rig.add_helper()
    rig.queue_only(rig.elsewhere(partial(toy_steps.hold, str(rig.folder / "gate"))), TEXTS)
    rig.call()
    until(lambda: list(rig.folder.glob("began-*")))
    other = add_job(rig.store)
    (rig.folder / "gate").touch()
    rig.helping.result()
    assert rig.job(other).status == "succeeded"
    assert list(change(rig.store, tasks.answers, 1, range(4))) == [0]


@pytest.mark.parametrize(
    ("rig", "code"), [({"job_memory_mb": 1}, "memory_exceeded"), ({}, "internal_error")], indirect=["rig"]
)
def test_a_task_that_breaks_or_passes_the_memory_limit_fails_the_job(rig, code, capfd):
    rig.add_helper()
    rig.queue_only(partial(toy_steps.break_with, "secret tea"), TEXTS)
    rig.call()
    rig.helping.result()
    assert rig.job().error["code"] == code
    assert "secret tea" not in "".join(capfd.readouterr())
    assert rig.leftovers() == []


def test_a_stored_file_that_was_changed_is_never_loaded(rig):
    files = rig.files()
    blobs = rig.store.settings.data_dir / "blobs" / str(rig.claim.parts_bundle)
    first, second = files.dump("first"), files.dump("second")
    (blobs / first).write_bytes((blobs / second).read_bytes())
    stored = StoredInput(blob_key(rig.claim.parts_bundle, first), first)
    naming_it = rig.files({Path("upload"): stored}).dump(Path("upload"))
    for digest in (first, naming_it):
        with pytest.raises(RuntimeError, match="not the one that was recorded"):
            files.load(digest)


def test_a_helper_fetches_an_input_once_and_keeps_only_the_latest(rig):
    helper = rig.files()
    digests = list(map(helper.dump, TEXTS))
    inputs = {Path(each): StoredInput(blob_key(rig.claim.parts_bundle, each), each) for each in digests}
    task = rig.files(inputs).dump(list(inputs))
    paths = helper.load(task)
    assert [pickle.loads(path.read_bytes()) for path in paths] == TEXTS
    assert helper.load(task) == paths
    helper.trim()
    assert [path.exists() for path in paths] == [False, False, False, True]


def test_the_sweeper_erases_the_parts_of_a_job_whose_workers_are_all_gone(rig):
    rig.queue_only(toy_steps.shout, TEXTS)
    for attempt in range(queue.MAX_ATTEMPTS):
        held = claim(rig.store, rig.job_id, shares_tasks=True) if attempt else rig.claim
        (rig.store.settings.scratch_dir / f"{held.bundle}-helper").mkdir()
        erasure.erase_unreferenced(rig.store)
        erasure.erase_stale_scratch(rig.store)
        assert len(rig.leftovers()) > len(TEXTS) * 2
        with rig.store.writing() as session:
            session.get_one(Job, rig.job_id).due_at = 0
        recover_jobs(rig.store, lambda: True)
    assert rig.job().error["code"] == "crashed"
    erasure.erase_unreferenced(rig.store)
    erasure.erase_stale_scratch(rig.store)
    assert rig.leftovers() == []
