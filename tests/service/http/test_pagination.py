"""A list is of one moment, whatever another client does while it is being read."""

from contextlib import contextmanager
from itertools import count

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import event

from ruleveil_service.app import create_app
from tests.deployment import one_mode
from tests.support import EXAMPLE_A_TEXT


@pytest.fixture
def watched(stack, api):
    """The same owner's client of a service in this process, whose queries can be interrupted."""
    with TestClient(create_app(stack.store, lambda: True), headers=api.headers) as client:
        yield client


@contextmanager
def after_each_query(store, act):
    def listener(*_):
        act()

    event.listen(store.engine, "after_cursor_execute", listener)
    try:
        yield
    finally:
        event.remove(store.engine, "after_cursor_execute", listener)


def test_a_total_counts_the_entries_beside_it_while_others_are_added(stack, api, watched):
    folder, numbers = api.folder({}), count()

    def add():
        number = next(numbers)
        assert api.post("/v1/recipients", json={"name": f"partner {number}"}).is_success
        assert api.put(f"{folder}/files/{number}.csv", content="a,b\n").is_success

    add()
    for path in ("/v1/recipients", "/v1/events", f"{folder}/files"):
        with after_each_query(stack.store, add):
            page = watched.get(path).json()
        assert 0 < len(page["data"]) == page["total"] < api.read(path)["total"], path


def mined(api):
    job = api.run("mine", api.upload(EXAMPLE_A_TEXT)["id"], min_count=1, min_confidence=0.5)
    return f"/v1/jobs/{job['id']}"


def uploaded(api):
    return f"/v1/datasets/{api.dataset(EXAMPLE_A_TEXT)['id']}"


def in_a_folder(api):
    return api.folder({"january.csv": "a,b\n"})


@one_mode
@pytest.mark.parametrize(
    ("make", "listed"),
    [(mined, "rules"), (mined, "rules?format=csv"), (uploaded, "items"), (in_a_folder, "files")],
)
@pytest.mark.sampled
def test_a_list_that_is_deleted_meanwhile_is_whole_or_fails(stack, api, watched, make, listed):
    for moment in count():
        path, queries = make(api), count()
        whole = api.get(f"{path}/{listed}").text

        def delete(path=path, queries=queries, moment=moment):
            if next(queries) == moment:
                assert api.delete(path).is_success

        with after_each_query(stack.store, delete):
            try:
                answer = watched.get(f"{path}/{listed}")
            except LookupError:  # The response had begun, and was broken off.
                continue
        assert answer.status_code == 404 or answer.text == whole, f"deleted after query {moment}"
        if api.get(path).is_success:
            break
    assert moment > 1
