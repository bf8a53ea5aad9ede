from concurrent.futures import ThreadPoolExecutor

from ruleveil_store import queue, tasks
from ruleveil_store.models import Job
from ruleveil_store.sweeper import recover_jobs
from ruleveil_store.tasks import TaskOutcome
from tests.store.rows import add_job, change, claim

LONG, LAPSED = 60, -1


def job_with_tasks(store, count):
    job = claim(store, add_job(store), shares_tasks=True)
    for number in range(count):
        change(store, tasks.add, job, job.bundle, number, "step", "task")
    return job, job.bundle


def take(store, job, lease=LONG):
    return change(store, tasks.claim, job, lease)


def test_racing_workers_claim_each_task_once(store):
    job, _ = job_with_tasks(store, 12)
    with ThreadPoolExecutor(4) as pool:
        claims = list(pool.map(lambda _: take(store, job), range(16)))
    assert sorted(held.number for held in claims if held) == list(range(12))


def test_a_thawed_helper_cannot_overwrite_its_successor(store):
    job, batch = job_with_tasks(store, 1)
    stale = take(store, job, LAPSED)
    recover_jobs(store, lambda: True)
    current = take(store, job, lease=None)
    recover_jobs(store, lambda: True)
    assert not change(store, tasks.renew, stale, LONG)
    assert not change(store, tasks.finish, stale, TaskOutcome("stale"))
    assert change(store, tasks.finish, current, TaskOutcome("current"))
    assert change(store, tasks.answers, batch, [0]) == {0: "current"}


def test_a_task_that_has_lost_two_helpers_is_left_to_its_job(store):
    job, batch = job_with_tasks(store, 1)
    for _ in range(2):
        assert take(store, job, LAPSED)
        recover_jobs(store, lambda: True)
    assert (take(store, job), change(store, tasks.job_to_help)) == (None, None)
    assert change(store, tasks.finish, take(store, job, lease=None), TaskOutcome("own"))
    assert change(store, tasks.answers, batch, [0]) == {0: "own"}


def test_the_tasks_of_a_lost_attempt_are_not_run(store):
    job, _ = job_with_tasks(store, 2)
    held = take(store, job)
    change(store, queue.retry, Job.id == job.job_id)
    assert claim(store, job.job_id, shares_tasks=True).parts_bundle == job.parts_bundle
    assert not change(store, tasks.renew, held, LONG)
    assert take(store, job) is None
    assert change(store, tasks.job_to_help) is None


def test_helpers_spread_over_jobs_and_do_not_move_without_need(store):
    (first, _), (second, _) = job_with_tasks(store, 9), job_with_tasks(store, 2)
    assert [change(store, tasks.job_to_help, job) for job in (first, second)] == [first, second]
    take(store, first)
    take(store, second, lease=None)
    assert change(store, tasks.job_to_help, first) == second
    take(store, second)
    take(store, first)
    assert change(store, tasks.job_to_help, second) == first
