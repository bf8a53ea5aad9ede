"""The test's own process runs a job of toy steps, and real helper processes take its tasks."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count

import pytest
from sqlalchemy import func, select

from ruleveil.errors import NotHidden
from ruleveil_store import erasure, queue, tasks
from ruleveil_store.models import Job, PartTask
from ruleveil_store.queue import AttemptResult
from ruleveil_store.sweeper import recover_jobs
from ruleveil_worker import runner
from ruleveil_worker.shared_files import LocalCopies
from ruleveil_worker.shared_steps import SharedSteps
from tests.deployment import is_alive, opened_store, postgres_database, until
from tests.store.rows import add_job, change, claim
from tests.worker import toy_steps

pytestmark = pytest.mark.xdist_group("shared-steps")

TEXTS = {f"part{number}": f"tea {number}" for number in range(4)}
NAMES = list(TEXTS)


class Rig:
    def __init__(self, store, folder, cleanup):
        self.store, self.folder, self._cleanup = store, folder, cleanup
        self.job_id, self.progress, self._attempts = add_job(store), [], count()
        self.pool = cleanup.enter_context(ThreadPoolExecutor(4))
        self.helpers = []

    def attempt(self, texts=TEXTS):
        change(self.store, queue.retry, Job.id == self.job_id)
        self.claim = claim(self.store, self.job_id, shares_tasks=True)
        folder = self.folder / f"attempt{next(self._attempts)}"
        steps = SharedSteps(self.store, self.claim, folder, lambda *at: self.progress.append(at), self.call)
        for name, text in texts.items():
            steps.files.draft(name).write_text(text)
            steps.files.keep(name)
        return steps

    def add_helper(self):
        self.worker = runner.Runner(self.store, lambda: True, [], shares_tasks=True)
        self._cleanup.callback(self.worker.stopping.set)
        self.helpers.append(self.worker)

    def call(self):
        while self.helpers:
            self.helping = self.pool.submit(self.helpers.pop().run_job)

    def elsewhere(self, step):
        return partial(toy_steps.elsewhere, step, os.getpid(), self.folder)

    def queue_only(self, step, tasks_):
        """Tasks that the job's own process leaves alone."""
        copies = LocalCopies(self.store.blobs, self.claim.parts_bundle, self.folder / "queued")
        manifest = copies.dump(self.steps.files.manifest)
        digests = dict(enumerate(map(copies.dump, tasks_)))
        return change(self.store, tasks.add, self.claim, copies.dump(("", step)), manifest, digests)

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
    rig.steps.announce("shouting", 0)
    pids = set(rig.steps.map(rig.elsewhere(toy_steps.shout), NAMES))
    loud = [f"loud-{name}" for name in NAMES]
    assert len(pids) == 2
    assert list(rig.steps.map(toy_steps.read, loud)) == [text.upper() for text in TEXTS.values()]
    assert [toy_steps.read(rig.steps.files, name) for name in loud] == ["TEA 0", "TEA 1", "TEA 2", "TEA 3"]
    assert {("shouting", 0), ("shouting", 1)} < set(rig.progress) <= {("shouting", n / 4) for n in range(5)}

    change(rig.store, queue.finish, rig.claim, AttemptResult())
    rig.helping.result()
    assert rig.leftovers() == []


def test_the_first_error_in_the_order_of_the_tasks_is_raised_as_it_was(rig):
    answers = rig.steps.map(toy_steps.refuse, range(5))
    assert [next(answers), next(answers)] == [0, 1]
    with pytest.raises(NotHidden, match="part 2") as raised:
        next(answers)
    assert raised.value.report == {"part": 2}
    assert change(rig.store, tasks.job_to_help) is None


def test_maps_may_be_read_in_turns(rig):
    forward, back = (rig.steps.map(toy_steps.read, names) for names in (NAMES[:2], NAMES[:1:-1]))
    assert list(zip(forward, back, strict=True)) == [("tea 0", "tea 3"), ("tea 1", "tea 2")]


def test_the_next_attempt_repeats_only_the_tasks_whose_files_differ(rig):
    step = partial(toy_steps.noted, log := rig.folder / "log")
    list(rig.steps.map(toy_steps.shout, NAMES))
    list(rig.steps.map(step, [f"loud-{name}" for name in NAMES[:3]]))
    log.unlink()

    again = rig.attempt(TEXTS | {"part1": "coffee"})
    list(again.map(toy_steps.shout, NAMES))
    assert list(again.map(step, [f"loud-{name}" for name in NAMES])) == ["TEA 0", "COFFEE", "TEA 2", "TEA 3"]
    assert log.read_text().split() == ["loud-part1", "loud-part3"]


def test_a_lost_helper_costs_only_its_task(rig):
    rig.add_helper()
    step = rig.elsewhere(partial(toy_steps.die_unless, os.getpid()))
    assert list(rig.steps.map(step, NAMES[:2])) == NAMES[:2]
    with rig.store.reading() as session:
        assert sorted(session.scalars(select(PartTask.attempts)))[0] == 1
        assert session.scalar(select(func.max(PartTask.attempts))) > 1
    assert (rig.job().status, rig.job().attempts) == ("running", 1)


def test_a_cancelled_job_stops_its_helper_in_the_middle_of_a_task(rig):
    rig.add_helper()
    rig.queue_only(rig.elsewhere(partial(toy_steps.hold, rig.folder / "never")), NAMES)
    rig.call()
    [began] = until(lambda: list(rig.folder.glob("began-*")))
    change(rig.store, queue.cancel, rig.job_id)
    rig.helping.result()
    assert not is_alive(int(began.name.removeprefix("began-")))
    assert rig.leftovers() == []


def test_another_owners_job_starts_after_the_present_task(rig, monkeypatch):
    monkeypatch.setattr(runner.Runner, "_attempt", lambda *_: AttemptResult(result={}))
    rig.add_helper()
    batch = rig.queue_only(rig.elsewhere(partial(toy_steps.hold, rig.folder / "gate")), NAMES)
    rig.call()
    until(lambda: list(rig.folder.glob("began-*")))
    other = add_job(rig.store)
    (rig.folder / "gate").touch()
    rig.helping.result()
    assert rig.job(other).status == "succeeded"
    assert list(change(rig.store, tasks.outcomes, batch, range(4))) == [0]


@pytest.mark.parametrize(
    ("rig", "code"), [({"job_memory_mb": 1}, "memory_exceeded"), ({}, "internal_error")], indirect=["rig"]
)
def test_a_task_that_breaks_or_passes_the_memory_limit_fails_the_job(rig, code, capfd):
    rig.add_helper()
    rig.queue_only(partial(toy_steps.break_with, "secret tea"), NAMES)
    rig.call()
    rig.helping.result()
    assert rig.job().error["code"] == code
    assert "secret tea" not in "".join(capfd.readouterr())
    assert rig.leftovers() == []


def test_a_stored_file_that_was_changed_is_never_loaded(rig):
    digest = rig.steps.files.manifest["part0"]
    blobs = rig.store.settings.data_dir / "blobs" / str(rig.claim.parts_bundle)
    copies = LocalCopies(rig.store.blobs, rig.claim.parts_bundle, rig.folder / "other")
    first, second = copies.dump("first"), copies.dump("second")
    copies.trim(0)
    for name in (digest, first):
        (blobs / name).write_bytes((blobs / second).read_bytes())
    rig.steps.files.discard("part0")
    for load in (partial(rig.steps.files.fetch, "part0"), partial(copies.load, first)):
        with pytest.raises(RuntimeError, match="not the one that was recorded"):
            load()


def test_copies_are_fetched_once_and_the_least_recently_used_go_first(rig):
    copies = LocalCopies(rig.store.blobs, rig.claim.parts_bundle, rig.folder / "other")
    for name in NAMES:
        copies.get(name, rig.steps.files.manifest[name])
    rig.store.blobs.erase(rig.claim.parts_bundle)
    assert copies.get("part0", rig.steps.files.manifest["part0"]).read_text() == "tea 0"
    copies.trim(2 * len("tea 0"))
    assert sorted(path.name for path in copies.folder.iterdir()) == ["part0", "part3"]


def test_the_sweeper_erases_the_parts_of_a_job_whose_workers_are_all_gone(rig):
    rig.queue_only(toy_steps.read, NAMES)
    for attempt in range(queue.MAX_ATTEMPTS):
        held = claim(rig.store, rig.job_id, shares_tasks=True) if attempt else rig.claim
        (rig.store.settings.scratch_dir / f"{held.bundle}-helper").mkdir()
        erasure.erase_unreferenced(rig.store)
        erasure.erase_stale_scratch(rig.store)
        assert len(rig.leftovers()) > len(NAMES) * 2
        with rig.store.writing() as session:
            session.get_one(Job, rig.job_id).due_at = 0
        recover_jobs(rig.store, lambda: True)
    assert rig.job().error["code"] == "crashed"
    erasure.erase_unreferenced(rig.store)
    erasure.erase_stale_scratch(rig.store)
    assert rig.leftovers() == []
