"""What must hold after the faults."""

import time
from collections import Counter

from sqlalchemy import select, text

from ruleveil_store.models import READ, Dataset, Job, PartTask, ResultRow

_ENDS = """NEW.status NOT IN ('queued', 'running') AND (NEW.status <> OLD.status
    OR NEW.finished_at IS DISTINCT FROM OLD.finished_at OR NEW.bundle IS DISTINCT FROM OLD.bundle)"""
_NOTE = "INSERT INTO endings VALUES (NEW.id);"
_TRIGGER = f"CREATE TRIGGER note_ending AFTER UPDATE ON jobs FOR EACH ROW WHEN ({_ENDS})"
_STATEMENTS = {
    "sqlite": [f"{_TRIGGER} BEGIN {_NOTE} END"],
    "postgresql": [
        f"CREATE FUNCTION note() RETURNS trigger AS 'BEGIN {_NOTE} RETURN NULL; END' LANGUAGE plpgsql",
        f"{_TRIGGER} EXECUTE FUNCTION note()",
    ],
}


def record_endings(store):
    """The database itself notes each time that a job is ended, so no killed process can lose the note."""
    with store.writing() as session:
        for statement in ("CREATE TABLE endings (job_id text)", *_STATEMENTS[store.engine.dialect.name]):
            session.execute(text(statement))


def violations(cluster, errands, expected, grace):
    """`expected` has each file's digest from an undisturbed run. The sweeper gets `grace` seconds."""
    store = cluster.stack.store
    with cluster.plain_client() as plain:
        for errand in errands:
            errand.peek(plain)
    yield from _wrong_products(errands, expected)
    yield from _wrong_rows(store, errands)
    deadline = time.monotonic() + grace
    while (left := _leftovers(store)) and time.monotonic() < deadline:
        time.sleep(0.2)
    yield from (f"bundle {bundle} belongs to no job and was not erased" for bundle in left)
    for process in (*cluster.apis, *cluster.workers):
        if process.popen.poll() is not None:
            yield f"a process died by itself: see {process.log.name}"


def _wrong_products(errands, expected):
    for errand in errands:
        if errand.error:
            yield f"{errand.job_id or errand.dataset_id or 'an upload'} failed with {errand.error}"
        elif errand.digest != expected[errand.file]:
            yield f"{errand.job_id} differs from the undisturbed run"
        elif errand.served != {errand.digest}:
            yield f"{errand.job_id} was served with other bytes"


def _wrong_rows(store, errands):
    with store.reading() as session:
        jobs = session.execute(select(Job.id, Job.kind)).all()
        stored = {*session.scalars(select(Dataset.id)), *(job.id for job in jobs if job.kind != READ)}
        endings = Counter(session.scalars(text("SELECT job_id FROM endings")))
    accepted = {name for errand in errands for name in (errand.dataset_id, errand.job_id) if name}
    yield from (f"{name} was accepted and is lost" for name in accepted - stored)
    yield from (f"{name} was made, and no client was told" for name in stored - accepted)
    yield from (f"{job.id} ended {endings[job.id]} times" for job in jobs if endings[job.id] != 1)


def _leftovers(store):
    """What a killed API process had received of an upload is meant to stay for a day."""
    in_scratch = (folder.name for folder in store.settings.scratch_dir.iterdir())
    held = store.blobs.bundles() | {int(name) for name in in_scratch if name.isdecimal()}
    held_by_helpers = {folder.name for folder in store.settings.scratch_dir.glob("*-*")}
    with store.reading() as session:
        for table in (*ResultRow.__subclasses__(), PartTask):
            held.update(session.scalars(select(table.bundle).distinct()))
        wanted = "SELECT bundle FROM jobs UNION SELECT bundle FROM datasets UNION SELECT bundle FROM releases"
        return held_by_helpers | held - {
            *session.scalars(text(f"{wanted} UNION SELECT id FROM bundles WHERE keep_until > 0"))
        }
