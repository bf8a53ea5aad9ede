"""Compares a new product catalogue with those that the owner's unreleased jobs use, for the gate."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby

import numpy as np
from sqlalchemy import select

from ruleveil.core.names import glob_matches
from ruleveil.errors import RuleveilError
from ruleveil.formats import ProductCatalogue
from ruleveil.operations.registry import SANITIZE
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_store.catalogues import CatalogueUse, Globs, dataset_items
from ruleveil_store.models import ACTIVE, Dataset, Job
from ruleveil_store.store import Store
from ruleveil_worker.job_context import JobContext


def agreeing_jobs(context: JobContext, new: ProductCatalogue) -> Iterator[str]:
    """The ids of the jobs in which `new` would hide nothing more. One that cannot be judged is left out."""
    unreleased = select(Job).where(
        Job.owner_id == context.job.owner_id,
        Job.kind == SANITIZE.kind,
        Job.status.in_([*ACTIVE, "succeeded"]),
        Job.released_at.is_(None),
    )
    with context.store.reading() as session:
        jobs = session.scalars(unreleased.order_by(Job.catalogue_id)).all()
    for catalogue_id, users in groupby(jobs, lambda job: job.catalogue_id):
        with suppress(RuleveilError):  # A lost catalogue must not keep its successor from being read.
            if old := context.catalogue(catalogue_id):
                yield from (job.id for job in users if _agrees(context.store, job, old, new))


def _agrees(store: Store, job: Job, old: ProductCatalogue, new: ProductCatalogue) -> bool:
    with store.reading() as session:
        dataset = session.get(Dataset, job.dataset_id)
        if dataset is None or dataset.status != "ready":
            return False
        items = dataset_items(session, dataset)
    old = old.fitted_to(items)
    new = new.fitted_to(items)
    use = CatalogueUse.of(SanitizeSpec.checked(job.spec), dataset)
    hiding = [*use.marking, *use.blanking]
    read = set(use.viewing).union(*hiding, *use.sparing)
    if new.rivals or not read <= old.columns.keys() & new.columns.keys():
        return False
    # A product that a catalogue lacks counts as marked.
    dropped = {item for item in items if old.has(item) and not new.has(item)}
    marks_more = any((_marked(new, globs, items) | dropped) - _marked(old, globs, items) for globs in hiding)
    spares_fewer = any(_marked(old, globs, items) - _marked(new, globs, items) for globs in use.sparing)
    regroups = any(new.values(column, items) != old.values(column, items) for column in use.viewing)
    return not (marks_more or spares_fewer or regroups)


def _marked(catalogue: ProductCatalogue, globs: Globs, items: Sequence[str]) -> set[str]:
    passing = [catalogue.columns[name].passes(partial(glob_matches, [glob])) for name, glob in globs.items()]
    return catalogue.select(np.all(passing, axis=0), items)
