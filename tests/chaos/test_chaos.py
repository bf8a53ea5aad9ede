"""The short form of `python -m tests.chaos`: each fault once."""

from dataclasses import replace

import pytest
from sqlalchemy import update

from ruleveil_store.models import Job
from tests.chaos.cluster import cluster
from tests.chaos.faults import FAULTS
from tests.chaos.run import run
from tests.deployment import modes

pytestmark = pytest.mark.exhaustive


@pytest.fixture(scope="module", params=modes("chaos"))
def aftermath(request, tmp_path_factory):
    mode = request.param
    with cluster(mode, tmp_path_factory.mktemp("chaos"), lease_seconds=3, concurrency=1) as running:
        yield running, run(running, FAULTS[mode], wave_size=4 if running.redis else 2), FAULTS[mode]


def test_every_job_ends_once_with_the_undisturbed_result(aftermath):
    running, outcome, faults = aftermath
    assert list(outcome.violations(running)) == []
    assert outcome.hits == {fault.__name__: 1 for fault in faults}
    assert any(errand.refusals for errand in outcome.errands)


def test_the_checks_notice_damage(aftermath):
    running, outcome, _ = aftermath
    store = running.stack.store
    corrupted, ended_again, changed, forgotten, *rest = outcome.errands
    with store.writing() as session:
        output = store.settings.data_dir / "blobs" / session.get_one(Job, corrupted.job_id).output["key"]
        session.execute(update(Job).where(Job.id == ended_again.job_id).values(finished_at=1))
    output.write_bytes(output.read_bytes()[:-100] + b"\0" * 100)
    (store.settings.data_dir / "blobs" / "7").mkdir()
    errands = [corrupted, ended_again, replace(changed, digest="0", job_id="job_0"), *rest]

    assert set(replace(outcome, errands=errands).violations(running, grace=0)) == {
        f"{corrupted.job_id} was served with other bytes",
        f"{ended_again.job_id} ended 2 times",
        "job_0 differs from the undisturbed run",
        "job_0 was accepted and is lost",
        *(
            f"{name} was made, and no client was told"
            for name in (changed.job_id, forgotten.job_id, forgotten.dataset_id)
        ),
        "bundle 7 belongs to no job and was not erased",
    }
