"""The kinds of chain that the recorded states lack, as rows of the schema before recipients."""

import json
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine, text

import ruleveil_store

POLICIES = {"pol_a": "Monthly", "pol_b": "Monthly", "pol_c": "default", "pol_unused": "Unused"}
# Each release: its lineage, policy and base. The job of `gone` has been deleted.
RELEASES = {
    "a1": ("ds1", "pol_a", None),
    "a2": ("ds1", None, "a1"),
    "b1": ("ds2", "pol_b", None),
    "c1": ("ds3", "pol_c", None),
    "first_partner": ("ds4", None, None),
    "first_partner2": ("ds4", None, "first_partner"),
    "second_partner": ("ds4", None, None),
    "alone": ("ds5", None, None),
    "policy_deleted": ("ds6", "pol_deleted", None),
    "gone": ("ds7", "pol_b", None),
}


def insert(connection, table, **row):
    row = {"owner_id": "own", "created_at": 0, **row} if table != "owners" else row
    connection.execute(text(f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})"), row)


@pytest.fixture(scope="module")
def migrated():
    config = Config()
    config.set_main_option("script_location", str(Path(ruleveil_store.__file__).with_name("migrations")))
    with create_engine("sqlite://").begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0002")
        insert(connection, "owners", id="own", name="acme", created_at=0, served_at=0)
        for policy_id, name in POLICIES.items():
            insert(connection, "policies", id=policy_id, name=name, spec="{}", updated_at=0)
        jobs = {name: fields for name, fields in RELEASES.items() if name != "gone"}
        for name, (lineage, policy_id, base) in (jobs | {"trial": ("ds8", "pol_unused", None)}).items():
            constant = {"kind": "sanitize", "status": "failed", "spec": "{}", "products": "[]"}
            numbers = dict.fromkeys(("progress", "attempts", "due_at", "size"), 0)
            own = {"dataset_id": lineage, "policy_id": policy_id, "based_on": base}
            insert(
                connection, "jobs", id=name, output=json.dumps({"sha256": name}), **own, **constant, **numbers
            )
        for time, (name, (lineage, policy_id, _)) in enumerate(RELEASES.items()):
            own = {"dataset_id": lineage, "lineage": lineage, "policy_id": policy_id}
            insert(connection, "releases", id=name, created_at=time, **own)
        command.upgrade(config, "head")
        yield connection


def test_each_chain_has_one_recipient(migrated):
    rows = migrated.execute(
        text("SELECT name, r.policy_id, e.id FROM releases e JOIN recipients r ON r.id = recipient_id")
    )
    found = {}
    for name, policy_id, release in rows:
        found.setdefault((name, policy_id), set()).add(release)
    assert found == {
        ("Monthly", "pol_b"): {"b1", "gone"},
        ("Monthly (2)", "pol_a"): {"a1", "a2"},
        ("default (2)", "pol_c"): {"c1"},
        ("Recipient of first_partner", None): {"first_partner", "first_partner2"},
        ("default", None): {"second_partner", "alone", "policy_deleted"},
    }


def test_a_job_that_was_never_released_gets_a_recipient_too(migrated):
    query = (
        "SELECT name, released_at FROM jobs j JOIN recipients r ON r.id = recipient_id WHERE j.id = 'trial'"
    )
    assert migrated.execute(text(query)).all() == [("default", None)]
