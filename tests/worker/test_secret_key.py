"""Every job draws from its owner's key, which nothing shows."""

import base64

import pytest
from sqlalchemy import select

from ruleveil.operations.registry import OPERATIONS, Operation
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.spec import HidingSpec
from ruleveil_store import bundles, queue
from ruleveil_store.models import Dataset, Key, Owner
from ruleveil_worker.handlers import handle
from ruleveil_worker.job_context import JobContext
from tests.deployment import deployment
from tests.service.routes.releasing import COFFEE, orders, release

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("secret-key")]

HIDING_KINDS = [kind for kind, operation in OPERATIONS.items() if issubclass(operation.spec, HidingSpec)]


class Called(Exception):
    """Holds the background that the library was given."""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secret-key")
    with deployment("embedded", folder, start=False) as running:
        running.start(key_file=folder / "key-file")
        yield running


def key_of(stack, api):
    with stack.store.reading() as session:
        return session.scalar(
            select(Owner.secret_key).join(Key).where(Key.id == api.read("/v1/me")["key_id"])
        )


@pytest.mark.parametrize("kind", HIDING_KINDS)
@pytest.mark.sampled
def test_the_library_is_given_the_owners_key(stack, kind, tmp_path, monkeypatch):
    def call(*_, background):
        gathered = background(ReadOptions(), lambda _: False) if callable(background) else background
        raise Called(gathered)

    monkeypatch.setattr(Operation, "call", call)
    api = stack.new_owner(has_own_key=True)
    dataset_id = api.wait({"id": orders(api, 1)})["id"]
    with stack.store.writing() as session:
        dataset = session.get_one(Dataset, dataset_id)
        bundle = bundles.open_bundle(session)
    job = queue.new_job(dataset, kind, COFFEE, None)
    with pytest.raises(Called) as called:
        handle(JobContext(stack.store, dataset, job, bundle, tmp_path, lambda *_: None, lambda *_: map))
    assert called.value.args[0].key == key_of(stack, api)


def test_each_owner_has_its_own_and_no_answer_log_or_stored_file_holds_it(stack):
    api = stack.new_owner(has_own_key=True)
    key = key_of(stack, api)
    assert len(key) == 32
    assert key != key_of(stack, stack.new_owner(has_own_key=True))
    job, _ = release(api, orders(api, 1), **COFFEE)
    paths = [
        "/v1/me",
        "/v1/events",
        "/v1/jobs",
        f"{job['links']['report']}?format=html",
        *job["links"].values(),
    ]
    files = [stack.service.log, *stack.data_dir.glob("blobs/*/*")]
    seen = b"".join([*(api.get(path).content for path in paths), *(file.read_bytes() for file in files)])
    assert not any(form in seen for form in (key, key.hex().encode(), base64.b64encode(key)))
    assert not (stack.folder / "key-file").exists()
