"""`serve`, `worker`, `migrate` and `keys`, as an operator meets them."""

import re
import socket
from contextlib import ExitStack

import pytest

from tests.deployment import Deployment, one_mode, postgres_database, problem


@pytest.fixture
def bare(tmp_path):
    """Makes a deployment in which nothing has been prepared."""
    with ExitStack() as cleanup:
        yield lambda **settings: Deployment(tmp_path, settings, cleanup)


def finished(process):
    return process.popen.wait(120), process.log.read_text()


@pytest.mark.exhaustive
def test_serve_needs_no_setting_and_says_where_the_key_is(bare):
    stack = bare()
    stack.start()
    key_file = stack.folder / stack.service.wait_for(r"key is in (ruleveil-data/api-key)\n")[1]
    assert [path.stat().st_mode & 0o777 for path in (key_file, key_file.parent)] == [0o600, 0o700]
    assert stack.client(key_file.read_text().strip()).entries("/v1/datasets") == []

    stranger = stack.client("none")
    code = {"code": stack.service.wait_for(re.escape(stack.service.url) + r"/#code=(\w+)")[1]}
    assert (
        stack.client(stranger.post("/v1/sign-in", json=code).json()["key"]).read("/v1/me")["owner"] == "local"
    )
    problem(stranger.post("/v1/sign-in", json=code), 401, "unauthorized")
    assert stack.service.stop() == 0


@pytest.mark.exhaustive
def test_a_new_database_must_be_migrated_before_it_gives_keys(bare):
    with postgres_database() as url:
        stack = bare(database_url=url)
        status, said = finished(stack.command("keys", "create", "--owner", "acme"))
        assert (status != 0, "ruleveil migrate" in said) == (True, True)
        assert finished(stack.command("migrate"))[0] == 0
        status, key = finished(stack.command("keys", "create", "--owner", "acme"))
        assert status == 0
        assert re.fullmatch(r"rv_[0-9a-f]{64}\n", key)


@one_mode
@pytest.mark.exhaustive
def test_an_operator_lists_and_revokes_keys(stack):
    created = stack.command("keys", "create", "--owner", "shop", "--name", "feed", "--scope", "read")
    api = stack.client(finished(created)[1].strip())
    key_id = api.read("/v1/me")["key_id"]
    assert finished(stack.command("keys", "revoke", key_id))[0] == 0
    problem(api.get("/v1/me"), 401, "unauthorized")
    assert (
        finished(stack.command("keys", "list", "--owner", "shop"))[1]
        == f"{key_id}\tshop\trevoked\tread\tfeed\n"
    )


@pytest.mark.exhaustive
def test_what_keeps_a_command_from_starting_is_named(bare):
    stack = bare()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        attempts = {
            "cannot listen": stack.command("serve", "--port", str(taken.getsockname()[1])),
            "RULEVEIL_BROKER_URL": stack.command("worker", data_dir="other"),
            "RULEVEIL_CONCURRENCY": stack.command("serve", "--port", "0", concurrency="many"),
        }
        for cause, process in attempts.items():
            status, said = finished(process)
            assert (status != 0, cause in said, "Traceback" in said) == (True, True, False), said
