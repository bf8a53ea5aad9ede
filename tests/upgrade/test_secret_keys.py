"""Owners and jobs as they were stored before owners had keys."""

import json
from contextlib import nullcontext

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import select

from ruleveil_store.errors import ReleaseOutdated
from ruleveil_store.models import Job, Owner
from ruleveil_store.policies import check_policy
from ruleveil_store.schema import prepare_schema
from ruleveil_store.settings import Settings
from ruleveil_store.store import Store
from tests.deployment import postgres_database
from tests.support import ROOT
from tests.upgrade.test_chains_become_recipients import insert

RULE = {"sensitive": [{"antecedent": ["a"], "consequent": ["b"]}]}
POLICIES = {
    "rule": RULE,
    "products": {"sensitive": [{"products": "a"}]},
    "thresholds": RULE | {"secrecy": "thresholds", "min_count": 2, "min_confidence": 0.5},
}


def fill(connection):
    """A succeeded job under each policy and under one that was deleted, with the policy's name as its id."""
    for owner in ("own", "other"):
        insert(connection, "owners", id=owner, name=owner, created_at=0, served_at=0)
    for name, spec in POLICIES.items():
        insert(connection, "policies", id=name, name=name, spec=json.dumps(spec), version=1, updated_at=0)
    connection.exec_driver_sql("INSERT INTO bundles VALUES (0, 0), (1, 0), (2, 0), (3, 0), (4, 0)")
    insert(connection, "datasets", id="ds", kind="dataset", name="", bundle=4, upload="{}", size=0)
    constant = {"dataset_id": "ds", "kind": "sanitize", "status": "succeeded", "products": "[]"}
    constant |= dict.fromkeys(("progress", "attempts", "due_at", "size"), 0)
    for bundle, (name, spec) in enumerate((POLICIES | {"deleted": POLICIES["products"]}).items()):
        result = json.dumps({"secrecy": spec.get("secrecy", "unlinked")})
        own = {"id": name, "policy_id": name, "policy_version": 1, "bundle": bundle}
        insert(connection, "jobs", spec=json.dumps(spec), result=result, **own, **constant)


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def session(request, tmp_path_factory):
    config = Config()
    config.set_main_option("script_location", str(ROOT / "store/ruleveil_store/migrations"))
    with postgres_database() if request.param == "postgresql" else nullcontext() as url:
        store = Store(Settings(data_dir=tmp_path_factory.mktemp("keys"), database_url=url))
        with store.engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "0008")
            fill(connection)
        prepare_schema(store.engine, upgrade=True)
        with store.reading() as opened:
            yield opened
        store.engine.dispose()


def test_each_owner_gets_a_key_of_its_own(session):
    keys = set(session.scalars(select(Owner.secret_key)))
    assert [len(key) for key in keys] == [32, 32]


@pytest.mark.parametrize(
    ("job_id", "reason"), [("rule", "stand_ins must stay `cut`"), ("deleted", "was deleted")]
)
def test_a_copy_that_may_fall_short_of_its_policy_is_refused(session, job_id, reason):
    with pytest.raises(ReleaseOutdated, match=reason):
        check_policy(session, session.get_one(Job, job_id))


@pytest.mark.parametrize("job_id", ["products", "thresholds"])
def test_a_copy_that_unlinked_no_rule_stays_as_it_was_and_passes(session, job_id):
    job = session.get_one(Job, job_id)
    check_policy(session, job)
    assert job.spec == POLICIES[job_id]
