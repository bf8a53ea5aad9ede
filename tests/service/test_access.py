"""A key without the scope `read` gets nothing out of another key's data, except a release as agreed."""

import pytest
from sqlalchemy import update

from ruleveil_store.models import Job
from tests.deployment import one_mode, problem
from tests.service.routes.releasing import (
    SPEC,
    THRESHOLDS,
    created,
    key_with,
    month,
    new_recipient,
    output,
    refusal,
    release,
    save,
    succeeded,
)

pytestmark = one_mode

OTHER_WAYS = {
    "anonymize": {"k": 2, "m": 1},
    "randomize": {"p": 0.99, "min_support": 0.1},
    "share-rules": {**THRESHOLDS, "sensitive": SPEC["sensitive"]},
}


@pytest.fixture
def pipeline(stack, api):
    return key_with(stack, api, "write", "download")


@pytest.fixture
def theirs(api):
    return api.upload(month(1))["id"]


def store_as(stack, job, **columns):
    """Give a job the columns with which an earlier version would have accepted it."""
    with stack.store.writing() as session:
        session.execute(update(Job).filter_by(id=job["id"]).values(**columns))


def test_no_job_of_its_own_design_runs_on_another_keys_dataset(pipeline, theirs):
    for kind, spec in (OTHER_WAYS | {"sanitize": SPEC, "audit": SPEC, "mine": THRESHOLDS}).items():
        assert "`read`" in refusal(pipeline, theirs, 403, "forbidden", kind=kind, **spec)


def test_a_policy_that_it_wrote_itself_opens_nothing(api, pipeline, theirs):
    new_recipient(api, "Anyone")
    policy = save(pipeline, SPEC)
    refusal(pipeline, theirs, 403, "forbidden", policy=policy)
    refusal(pipeline, theirs, 403, "forbidden", policy=policy, recipient="Anyone")
    api.patch("/v1/recipients/Anyone", json={"policy": policy}).raise_for_status()
    assert release(pipeline, theirs, recipient="Anyone")[1]


def test_it_cannot_take_a_policy_past_the_approval_of_its_recipient(api, pipeline, theirs):
    policy = new_recipient(api, "Tolliver", SPEC, requires_approval=True)["policy"]
    new_recipient(api, "Anyone")
    refusal(pipeline, theirs, 403, "forbidden", policy=policy, recipient="Anyone")


def test_it_cannot_make_another_keys_data_its_own(api, pipeline, theirs):
    folder = api.folder({"a.dat": month(1)})
    for path in (f"/v1/datasets/{theirs}/readings", f"/v1/datasets/{theirs}/versions"):
        problem(pipeline.post(path, content="a b\n"), 403, "forbidden")
    problem(pipeline.post(f"{folder}/complete?files=1"), 403, "forbidden")
    own = pipeline.upload(month(1))["id"]
    assert pipeline.dataset(month(2), f"/v1/datasets/{own}/versions")["transactions"] == 120


def test_it_releases_under_the_owners_policy_and_downloads_the_owners_release(api, pipeline, theirs):
    _, sent = release(pipeline, theirs, policy=save(api, SPEC))
    assert output(pipeline, succeeded(api, theirs, **SPEC)) == sent


def test_baskets_in_which_nothing_is_hidden_go_only_to_a_key_that_may_read_them(stack, api, pipeline, theirs):
    job = api.run("anonymize", theirs, **OTHER_WAYS["anonymize"])
    path = f"/v1/jobs/{job['id']}"
    problem(pipeline.get(f"{path}/output"), 403, "forbidden")
    problem(pipeline.post(f"{path}/links"), 403, "forbidden")
    problem(key_with(stack, api, "approve").get(f"{path}/review"), 403, "forbidden")
    own = pipeline.run("anonymize", pipeline.upload(month(1))["id"], **OTHER_WAYS["anonymize"])
    assert output(pipeline, own) == output(api, job)


def test_a_copy_of_its_own_design_that_an_earlier_version_accepted_stays_in(stack, api, pipeline, theirs):
    job = succeeded(api, theirs, **SPEC)
    store_as(stack, job, submitted_by=pipeline.read("/v1/me")["key_id"])
    problem(pipeline.get(job["links"]["output"]), 403, "forbidden")
    assert output(api, job)


@pytest.mark.parametrize("kind", OTHER_WAYS)
def test_the_other_ways_to_share_refuse_a_policy(api, theirs, kind):
    policy = save(api, SPEC)
    detail = refusal(api, theirs, 422, "invalid_spec", kind=kind, policy=policy, **OTHER_WAYS[kind])
    assert "only `sanitize`" in detail


def test_their_outputs_that_an_earlier_version_made_under_a_policy_stay_in(stack, api, theirs):
    job = api.run("anonymize", theirs, **OTHER_WAYS["anonymize"])
    path = f"/v1/jobs/{job['id']}"
    link = created(api, f"{path}/links")["url"]
    store_as(stack, job, policy_id=save(api, SPEC), policy_version=1)
    for refused in (api.get(f"{path}/output"), api.post(f"{path}/links")):
        problem(refused, 409, "release_outdated")
    assert api.read(f"{path}/gate")["outdated_by"] == "policy"
    problem(api.get(link), 404, "not_found")
