import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from sqlalchemy import select, update

from ruleveil_store import fairness, queue
from ruleveil_store.database import now
from ruleveil_store.models import Job
from ruleveil_store.queue import AttemptResult, Position
from ruleveil_store.sweeper import Sweeper, recover_jobs
from tests.store.rows import add_job, change, claim

LONG, LAPSED = 60, -1


def job_row(store, job_id):
    with store.reading() as session:
        return session.get_one(Job, job_id)


def sweep(store, broker_up=True):
    """How often it rang."""
    notifications = []
    recover_jobs(store, lambda: notifications.append(1) or broker_up)
    return len(notifications)


def test_racing_workers_claim_each_job_once(store):
    ids = [add_job(store) for _ in range(10)]
    with ThreadPoolExecutor(4) as pool:
        claims = pool.map(lambda job_id: claim(store, job_id, LONG), sorted(ids * 4))
    assert [held.job_id for held in claims if held] == sorted(ids)


def test_racing_workers_keep_an_owner_within_its_limit(store):
    ids = [add_job(store, owner_id="busy") for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert sum(map(bool, pool.map(lambda job_id: claim(store, job_id, max_running=3), ids))) == 3
    assert [change(store, fairness.next_job, limit) is None for limit in (3, 4)] == [True, False]


@pytest.mark.parametrize("one_at_a_time", [True, False])
def test_owners_take_turns_however_long_the_queue_of_one(store, one_at_a_time):
    greedy, modest = ([add_job(store, owner_id=owner) for _ in range(n)] for owner, n in (("a", 4), ("b", 2)))
    started = []
    while job_id := change(store, fairness.next_job, 9):
        started.append(job_id)
        held = claim(store, job_id, max_running=9)
        if one_at_a_time:
            change(store, queue.finish, held, AttemptResult())
        time.sleep(0.002)  # SQLite's clock counts milliseconds.
    assert [job_id in modest for job_id in started] == [False, True, False, True, False, False]
    assert sorted(started) == sorted(greedy + modest)


def test_a_thawed_worker_cannot_overwrite_its_successor(store):
    job_id = add_job(store)
    stale = claim(store, job_id, LAPSED)
    assert sweep(store) == 1
    current = claim(store, job_id, LONG)
    assert sweep(store) == 0
    assert not change(store, queue.renew, stale, LONG, Position("late"))
    assert not change(store, queue.finish, stale, AttemptResult(result={"by": "stale"}))
    change(store, queue.give_up_claim, stale)
    assert change(store, queue.finish, current, AttemptResult(result={"by": "current"}))
    job = job_row(store, job_id)
    assert (job.result, job.bundle, job.attempts) == ({"by": "current"}, current.bundle, 2)


def test_a_renewed_lease_is_left_alone(store):
    held = claim(store, add_job(store), LAPSED)
    assert change(store, queue.renew, held, LONG, Position("mining", 0.5))
    assert sweep(store) == 0


def test_lapsed_leases_use_up_attempts_but_shutdowns_do_not(store):
    job_id = add_job(store)
    for _ in range(5):
        change(store, queue.give_up_claim, claim(store, job_id, LONG))
    for expected in ("queued", "queued", "failed"):
        claim(store, job_id, LAPSED)
        sweep(store)
        assert job_row(store, job_id).status == expected


def test_outages_use_up_no_attempt_and_their_pauses_grow(store):
    job_id, pauses = add_job(store), []
    for _ in range(7):
        change(store, queue.wait_out, claim(store, job_id, LONG), "it is down")
        assert (claim(store, job_id, LONG), sweep(store)) == (None, 0)
        with store.writing() as session:
            pauses.append(session.scalar(select(Job.waits_until - now())))
            session.execute(update(Job).values(waits_until=0))
    assert pauses[0] <= 2 < pauses[2] <= 8 < pauses[4] <= 32
    assert 25 < pauses[-1] <= 60
    assert (job_row(store, job_id).status, job_row(store, job_id).attempts) == ("queued", 0)


def test_a_lease_that_lapsed_while_the_database_was_down_can_still_be_renewed(store, monkeypatch):
    held, sweeper = claim(store, add_job(store), LAPSED), Sweeper(store, lambda: True)
    with monkeypatch.context() as patch:
        patch.setattr(store, "writing", Mock(side_effect=ConnectionError))
        with pytest.raises(ConnectionError):
            sweeper.sweep()
    sweeper.sweep()
    assert change(store, queue.renew, held, LAPSED, Position())
    sweeper.sweep()
    assert job_row(store, held.job_id).status == "queued"


def test_a_job_waits_for_the_one_before_it(store):
    first = add_job(store)
    second = add_job(store, after=first)
    held = claim(store, first, LONG)
    assert claim(store, second, LONG) is None
    change(store, queue.finish, held, AttemptResult())
    assert change(store, fairness.next_job, 1) == second
    assert claim(store, second, LONG)


def test_a_cancelled_job_is_neither_started_nor_published(store):
    waiting, running = add_job(store), claim(store, add_job(store), LONG)
    for job_id in (waiting, running.job_id):
        change(store, queue.cancel, job_id)
    assert claim(store, waiting, LONG) is None
    assert not change(store, queue.finish, running, AttemptResult())


def test_a_waiting_job_is_announced_until_the_broker_takes_the_message(store):
    add_job(store)
    with store.writing() as session:
        session.execute(update(Job).values(created_at=Job.created_at - 100, due_at=0))
    assert [sweep(store, broker_up) for broker_up in (False, True, True)] == [1, 1, 0]
