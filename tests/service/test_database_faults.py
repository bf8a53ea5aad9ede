"""PostgreSQL when it is read-only, frozen, or behind PgBouncer."""

import psutil
import psycopg
import pytest
from sqlalchemy import make_url, select, text

from tests.chaos import servers
from tests.deployment import REDIS_URL, deployment, problem, redis_queue, until
from tests.service.routes.releasing import SPEC, month, release

pytestmark = pytest.mark.xdist_group("database-faults")


@pytest.fixture(scope="module")
def postgres():
    with servers.postgres() as server:
        yield server


def set_read_only(postgres, value):
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
        connection.execute("SELECT pg_reload_conf()")


@pytest.mark.exhaustive
def test_a_read_only_database_is_an_outage_for_writes_alone(idle, postgres):
    client = idle(database_url=postgres.url)
    dataset = client.post("/v1/datasets", content="a b\n").json()["id"]
    set_read_only(postgres, "on")
    try:
        until(lambda: client.get("/readyz").status_code == 503, 10)
        assert "read-only" in problem(client.post("/v1/datasets", content="a b\n"), 503, "unavailable")
        assert client.get(f"/v1/datasets/{dataset}").is_success
    finally:
        set_read_only(postgres, "off")
    until(lambda: client.get("/readyz").is_success, 10)
    assert client.delete(f"/v1/datasets/{dataset}").is_success


def test_connections_that_have_gone_silent_give_way_to_new_ones(idle, postgres):
    client = idle(database_url=postgres.url, database_seconds=0.5)
    assert client.get("/v1/me").is_success
    sessions = psutil.Process(postgres.popen.pid).children()
    for session in sessions:
        session.suspend()
    try:
        assert client.get("/v1/me").is_success
    finally:
        for session in sessions:
            session.resume()


@pytest.mark.exhaustive
def test_a_query_that_is_never_answered_is_an_outage(idle, postgres):
    client = idle(database_url=postgres.url, database_seconds=0.5)
    with psycopg.connect(postgres.url) as other:
        other.execute("LOCK TABLE datasets")
        problem(client.get("/v1/datasets"), 503, "unavailable")
    assert client.get("/v1/datasets").is_success


@pytest.mark.exhaustive
def test_a_release_is_made_through_pgbouncer_and_leaves_no_setting_behind(postgres, tmp_path):
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE pooled")
    with (
        servers.pgbouncer(make_url(postgres.url).set(database="pooled")) as pooler,
        redis_queue() as queue,
        deployment("embedded", tmp_path, database_url=pooler.url, broker_url=REDIS_URL, queue=queue) as stack,
    ):
        api = stack.new_owner()
        for number in (1, 2):
            job, copy = release(api, api.upload(month(number))["id"], **SPEC)
            assert (job["attempts"], len(copy.splitlines())) == (1, 60)
        limit = select(text("current_setting('idle_in_transaction_session_timeout')"))
        with stack.store.writing() as session:
            assert session.scalar(limit) == "20s"
        with stack.store.reading() as session:
            assert session.scalar(limit) == "0"
    assert [
        event for process in stack.processes for event in process.events() if event["level"] == "error"
    ] == []
