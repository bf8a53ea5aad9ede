"""Starts today's service on a released version's backup, and compares its answers with the recorded ones."""

import json
import math
import re
import shutil
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pytest

from tests.deployment import REDIS_URL, Api, Deployment, postgres_database, redis_queue
from tests.upgrade.record import (
    SQLITE_FILE,
    answer,
)

STATES = Path(__file__).with_name("states")
GROWING_LISTS = {"/v1/datasets", "/v1/jobs", "/v1/events"}


@dataclass
class Upgraded:
    """Today's service, running on an old version's backup."""

    state: Path
    stack: Deployment
    api: Api
    handles: dict
    answers: dict


def backups(commit):
    names = {database: f"{commit}-{database}" for database in ("sqlite", "postgresql")}
    return [
        pytest.param(STATES / commit / database, id=name, marks=pytest.mark.xdist_group(f"upgrade-{name}"))
        for database, name in names.items()
    ]


@contextmanager
def restored(backup, folder, **settings):
    """Restored and upgraded as docs/operations.md says: `migrate` on PostgreSQL, just a start on SQLite."""
    dump = (backup / "database.sql").read_text("utf-8")
    with ExitStack() as cleanup:
        # `deployment` would create today's tables before the old ones could be restored.
        stack = Deployment(folder, settings, cleanup)
        shutil.copytree(backup / "data", stack.data_dir)
        if backup.name == "sqlite":
            with closing(sqlite3.connect(stack.data_dir / SQLITE_FILE)) as database:
                database.executescript(dump)
        else:
            url, queue = cleanup.enter_context(postgres_database()), cleanup.enter_context(redis_queue())
            stack.settings |= {"database_url": url, "broker_url": REDIS_URL, "queue": queue}
            with psycopg.connect(url) as database:
                database.execute(dump)
            migration = stack.command("migrate")
            assert migration.popen.wait() == 0, migration.log.read_text()
        stack.start()
        handles = json.loads((backup / "handles.json").read_text())
        answers = dict(map(json.loads, (backup / "answers.jsonl").read_bytes().splitlines()))
        yield Upgraded(backup.parent, stack, stack.client(handles["key"]), handles, answers)


def losses(old, new, where):
    """Each place where `new` lacks or changes something in `old`. An object may gain fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name in new:
                yield from losses(value, new[name], f"{where}.{name}")
            else:
                yield f"{where}.{name} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from losses(*pair, f"{where}[{index}]")
    elif isinstance(old, float) and isinstance(new, float):
        # SQLite may read a dumped number back with another last digit.
        if not math.isclose(old, new, rel_tol=1e-12):
            yield f"{where} was {old} and is {new}"
    elif old != new:
        yield f"{where} was {old!r} and is {new!r}"


def facts(text, rule):
    """The figures, digests and sensitive items on a report's page. Its wording is free to change."""
    items = "|".join(rule["antecedent"] + rule["consequent"])
    return set(re.findall(rf"\b[0-9a-f]{{64}}\b|\d+(?:[.,]\d+)*%?|{items}", text))


def lost_answers(upgraded, rule):
    """All that no longer reads or downloads as it did. `rule` is a secret that the reports name."""
    lost = []
    for path, old in upgraded.answers.items():
        new = answer(upgraded.api, path)
        if path in GROWING_LISTS:
            old_ids = {entry["id"] for entry in old}
            new = [entry for entry in new if entry["id"] in old_ids]
        if path.endswith("format=html"):
            lost += [f"{path} no longer shows {fact}" for fact in sorted(facts(old, rule) - facts(new, rule))]
        elif not path.endswith("/links"):  # The link's own test changes its count of downloads.
            lost += losses(old, new, path)
    return lost
