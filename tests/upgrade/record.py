"""Record the state that a released version writes, for test_old_state.py to upgrade.

Run it with the interpreter of that release, and name the new folder after its commit:

    env -u PYTHONPATH RELEASE/.venv/bin/python tests/upgrade/record.py tests/upgrade/states/COMMIT

It needs `sqlite3`, `pg_dump` and a PostgreSQL server at RULEVEIL_TEST_DATABASE_URL. It imports nothing from
ruleveil or from the other tests, as they belong to another version. Never edit or record again a folder that
is committed: it stands for data that users hold.

    months/      each month's order lines; March is left for the version under test
    command/     the spec, and February's output, report and ledger
    sqlite/, postgresql/
        database.sql, data/    the backup: a dump, and the rest of the data folder
        handles.json           the keys, the link and the ids that the tests start from
        answers.jsonl          what the release answered to each GET
"""

import hashlib
import html
import json
import os
import random
import re
import secrets
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import httpx2
import psycopg

POSTGRES_URL = os.environ.get("RULEVEIL_TEST_DATABASE_URL", "postgresql://postgres@127.0.0.1:5432/postgres")
COMMAND = Path(sys.executable).with_name("ruleveil")
SQLITE_FILE = "ruleveil.db"
LINK_EXPIRY = datetime(2200, 1, 1, tzinfo=UTC)

MONTHS = ["january", "february", "march"]
READING = {"transaction": "Order", "item": "Item"}
READING_FLAGS = [word for name, value in READING.items() for word in (f"--{name}", value)]
THRESHOLDS = {"min_support": 0.15, "min_confidence": 0.6}
SENSITIVE_RULE = {"antecedent": ["nappies"], "consequent": ["coffee"]}
MARCH_RULE = {"antecedent": ["eggs"], "consequent": ["flour"]}
"""Its items are not sold before March."""
SPEC = THRESHOLDS | {
    "sensitive": [SENSITIVE_RULE],
    "protect": ["milk"],
    "keep_columns": ["Customer"],
    "views": [{"group_by": ["Customer"]}],
}


def order_lines(month):
    """Sixty invented orders. Tea always comes with milk, so that one rule has an infinite conviction."""
    rng = random.Random(month)
    habits = [(0.4, ["nappies", "coffee"]), (0.3, ["tea", "milk"]), (0.3, ["bread", "crème fraîche"])]
    if month == "march":
        habits.append((0.6, ["eggs", "flour"]))
    lines = ["Order,Customer,Item"]
    for order in range(60):
        items = {rng.choice(["apples", "bread", "coffee", "milk", "nappies", "rice"])}
        items.update(item for share, together in habits if rng.random() < share for item in together)
        customer = rng.randrange(90)
        lines += [f"{month[:3]}-{order:02},C{customer:02},{item}" for item in sorted(items)]
    return "".join(f"{line}\n" for line in lines).encode()


def month_file(state, month):
    return (state / "months" / f"{month}.csv").read_bytes()


def year_to(state, month):
    """One file with the order lines of this month and those before it."""
    first, *later = (month_file(state, name) for name in MONTHS[: MONTHS.index(month) + 1])
    return first + b"".join(content.partition(b"\n")[2] for content in later)


def page_text(page):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", page)).split())


def answer(api, path):
    """What is kept of a GET: an output's digest, a page's text, a list's entries, or the JSON."""
    response = api.get(path).raise_for_status()
    if path.endswith("/output"):
        return hashlib.sha256(response.content).hexdigest()
    if path.endswith("format=html"):
        return page_text(response.text)
    body = response.json()
    if "next_cursor" not in body:
        return body
    entries = body["data"]
    while body["next_cursor"]:
        body = api.get(path, params={"cursor": body["next_cursor"]}).raise_for_status().json()
        entries += body["data"]
    return entries


class Installation:
    """The released command, in a working folder of its own."""

    def __init__(self, folder, **settings):
        self.folder, self.data_dir = folder, folder / "ruleveil-data"
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("RULEVEIL_")
        }
        self.environment |= {f"RULEVEIL_{name.upper()}": value for name, value in settings.items()}
        self._options = {"cwd": folder, "env": self.environment, "stdout": subprocess.PIPE, "text": True}
        folder.mkdir()

    def run(self, *arguments):
        return subprocess.run([COMMAND, *arguments], check=True, **self._options).stdout.strip()

    @contextmanager
    def serving(self):
        """A client of the service, with the key that its first start wrote."""
        with subprocess.Popen([COMMAND, "serve", "--port", "0"], **self._options) as service:
            try:
                url = next(line.split()[2] for line in service.stdout if line.startswith("Serving on"))
                headers = {"Authorization": f"Bearer {self.key}"}
                with httpx2.Client(base_url=url, headers=headers, timeout=90, trust_env=False) as api:
                    yield api
            finally:
                service.terminate()

    @property
    def key(self):
        return (self.data_dir / "api-key").read_text().strip()


def post(api, path, **request):
    return api.post(path, **request).raise_for_status().json()


def wait_until(api, path, status):
    while (seen := answer(api, f"{path}?wait=60"))["status"] in ("reading", "queued", "running"):
        pass
    assert seen["status"] == status, seen
    return seen["id"]


def upload(api, content, path="/v1/datasets", status="ready", **params):
    dataset = post(api, path, content=content, params=params)
    return wait_until(api, f"/v1/datasets/{dataset['id']}", status)


def run_job(api, kind, dataset, status="succeeded", **spec):
    job = post(api, "/v1/jobs", json={"kind": kind, "dataset": dataset, **spec})
    return wait_until(api, f"/v1/jobs/{job['id']}", status)


def release_two_months(api, state):
    policy = post(api, "/v1/policies", json={"name": "Monthly file", "spec": SPEC})["id"]
    january = upload(api, month_file(state, "january"), name="orders.csv", **READING)
    first = run_job(api, "sanitize", january, policy=policy)
    api.get(f"/v1/jobs/{first}/output").raise_for_status()
    february = upload(api, month_file(state, "february"), f"/v1/datasets/{january}/versions")
    second = run_job(api, "sanitize", february, policy=policy)
    assert answer(api, f"/v1/jobs/{second}")["based_on"] == first
    link = urlsplit(post(api, f"/v1/jobs/{second}/links")["url"]).path
    api.get(link).raise_for_status()
    return {
        "policy": policy,
        "january": january,
        "february": february,
        "first_release": first,
        "second_release": second,
        "link": link,
    }


def run_other_kinds(api, dataset):
    """A job of every other kind, a job that fails with a report, and a file that cannot be read."""
    hiding = THRESHOLDS | {"sensitive": [SENSITIVE_RULE]}
    run_job(api, "mine", dataset, **THRESHOLDS)
    for kind in ("preview", "audit", "share-rules"):
        run_job(api, kind, dataset, **hiding)
    run_job(api, "compare", dataset, hiders=["balanced", "mdsrrc"], **hiding)
    run_job(api, "anonymize", dataset, k=2, m=1)
    run_job(api, "count", dataset, itemsets=[["tea", "milk"]])
    randomized = run_job(api, "randomize", dataset, p=0.95, min_support=THRESHOLDS["min_support"])
    noisy = upload(api, api.get(f"/v1/jobs/{randomized}/output").content, name="noisy.csv")
    run_job(api, "mine-randomized", noisy, min_support=0.3, min_confidence=0.6)
    run_job(api, "sanitize", dataset, "failed", max_edits=1, based_on=False, **hiding)
    upload(api, b"Till,Total\n1,2\n", status="failed", name="takings.csv", **READING)


def make_other_keys(api):
    reading, revoked = (
        post(api, "/v1/keys", json={"name": name, "scopes": ["read"]}) for name in ("reading", "revoked")
    )
    api.delete(f"/v1/keys/{revoked['id']}").raise_for_status()
    return {"reading_key": reading["key"], "revoked_key": revoked["key"]}


def readable_paths(api):
    yield from ("/v1/datasets", "/v1/jobs", "/v1/policies", "/v1/keys")
    for policy in answer(api, "/v1/policies"):
        yield f"/v1/policies/{policy['id']}"
    for dataset in answer(api, "/v1/datasets"):
        yield f"/v1/datasets/{dataset['id']}"
        if dataset["status"] == "ready":
            yield f"/v1/datasets/{dataset['id']}/items"
    for job in answer(api, "/v1/jobs"):
        path = f"/v1/jobs/{job['id']}"
        yield path
        yield from (
            f"{path}/{name}" for name in ("rules", "report", "edits", "output") if job["links"].get(name)
        )
        if job["kind"] == "sanitize":
            yield from (f"{path}/report?format=html", f"{path}/links")
    # Last, since reading a result is itself an event.
    yield "/v1/events"


def record_service(state, target, installation, execute, dump):
    with installation.serving() as api:
        handles = release_two_months(api, state) | make_other_keys(api) | {"key": installation.key}
        run_other_kinds(api, handles["january"])
        # The only write that bypasses the API, which lets no link last longer than 90 days.
        execute(f"UPDATE links SET expires_at = {LINK_EXPIRY.timestamp()}")
        answers = [(path, answer(api, path)) for path in readable_paths(api)]
    # A service that has just started takes seconds over a job, and puts it back in the queue when stopped.
    with installation.serving() as api:
        rerun = {"kind": "sanitize", "dataset": handles["february"], "policy": handles["policy"]}
        handles["queued_job"] = post(api, "/v1/jobs", json=rerun)["id"]
    queued = execute("SELECT id FROM jobs WHERE status = 'queued'")
    assert queued == [(handles["queued_job"],)], "the job ended before the service stopped: record again"
    save_backup(target, installation, dump(), handles, answers)


def save_backup(target, installation, dump, handles, answers):
    shutil.copytree(
        installation.data_dir, target / "data", ignore=shutil.ignore_patterns(f"{SQLITE_FILE}*", "reserve")
    )
    (target / "database.sql").write_bytes(dump)
    (target / "handles.json").write_text(json.dumps(handles, indent=2) + "\n")
    lines = (json.dumps(pair, separators=(",", ":")) + "\n" for pair in answers)
    (target / "answers.jsonl").write_text("".join(lines))


def record_sqlite(state, scratch, record_service):
    installation = Installation(scratch / "sqlite")
    file = installation.data_dir / SQLITE_FILE

    def execute(statement):
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            return database.execute(statement).fetchall()

    def dump():
        # Python's own `iterdump` may write infinity in a way that cannot be read back.
        return subprocess.check_output(["sqlite3", file, ".dump"])

    record_service(state, state / "sqlite", installation, execute, dump)


def record_postgresql(state, scratch, record_service):
    name = f"ruleveil_test_{secrets.token_hex(6)}"
    url = urlsplit(POSTGRES_URL)._replace(path=f"/{name}").geturl()
    installation = Installation(scratch / "postgresql", database_url=url)

    def execute(statement):
        with psycopg.connect(url) as database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def dump():
        script = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", "--no-privileges", url])
        # Without psql's own commands and one server version's settings, any driver and server can run it.
        return re.sub(rb"(?m)^(--.*|\\(un)?restrict .*|SET .*|)\n", b"", script)

    with psycopg.connect(POSTGRES_URL, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            installation.run("migrate")
            record_service(state, state / "postgresql", installation, execute, dump)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def record_command(state, scratch):
    installation = Installation(scratch / "command")
    (installation.folder / "spec.json").write_text(json.dumps(SPEC) + "\n")
    for month, base in (("january", []), ("february", ["--based-on", "january.json"])):
        (installation.folder / "orders.csv").write_bytes(year_to(state, month))
        results = ["-o", f"{month}-release.csv", "--report", f"{month}.json"]
        installation.run("sanitize", "orders.csv", *READING_FLAGS, "--spec", "spec.json", *results, *base)
    shutil.copytree(
        installation.folder, state / "command", ignore=shutil.ignore_patterns("january*", "orders.csv")
    )


def record(target, months, record_command, record_service):
    if target.exists():
        sys.exit(f"{target} is already recorded")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        state = scratch / "state"
        (state / "months").mkdir(parents=True)
        for file_name, content in months.items():
            (state / "months" / file_name).write_bytes(content)
        record_command(state, scratch)
        record_sqlite(state, scratch, record_service)
        record_postgresql(state, scratch, record_service)
        for file in filter(Path.is_file, state.rglob("*")):
            for local in (scratch.name, sys.prefix):
                assert local.encode() not in file.read_bytes(), f"{file.name} holds a path of this machine"
        shutil.copytree(state, target)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    record(
        Path(sys.argv[1]),
        {f"{month}.csv": order_lines(month) for month in MONTHS},
        record_command,
        record_service,
    )
