"""Rows for tests that need no running service."""

from ruleveil_store import bundles, queue
from ruleveil_store.models import READ, Dataset, Owner, new_id


def add_job(store, after=None, owner_id=None):
    """The id of a new dataset's read job."""
    with store.writing() as session:
        owner_id = owner_id or new_id("own")
        owner = session.merge(Owner(id=owner_id, name=owner_id))
        session.flush()
        dataset = Dataset(
            id=new_id("ds"), owner_id=owner.id, name="", bundle=bundles.open_bundle(session), upload={}
        )
        session.add(dataset)
        session.flush()
        job = queue.new_job(dataset, READ, {}, after)
        session.add(job)
    return job.id


def claim(store, job_id, lease_seconds=60, max_running=1, shares_tasks=False):
    return change(store, queue.claim, job_id, lease_seconds, max_running, shares_tasks)


def change(store, transition, *arguments):
    with store.writing() as session:
        return transition(session, *arguments)
