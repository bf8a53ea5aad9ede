"""Widens a job's default totals, where the finest that the crowd allows would cost secrecy."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ruleveil._utils.arrays import numbered
from ruleveil.preparation.analyst import Analyst
from ruleveil.preparation.columns import JobColumns
from ruleveil.preparation.group_links import GroupAnalyst
from ruleveil.preparation.job import PreparedJob
from ruleveil.releases import History


def with_safe_totals(job: PreparedJob, columns_after: Callable[[int], JobColumns]) -> PreparedJob:
    """The job with the first step of the totals that is safe, and with what that still tells an analyst.

    `columns_after` gives the job's columns after some widenings. The spec's groups and a chain's stay.
    """
    if not job.columns.totals.is_fine:
        return job
    analyst = GroupAnalyst(
        job.dataset,
        job.secrets,
        job.columns.rows.classes.kind,
        job.earlier,
        by_size=not job.has_one_length,
        cuts_stand_ins=job.spec.cuts_stand_ins,
    )
    peers = {name: other for name, other in job.others.items() if job.has_same_secrets(other.ledger)}
    steps = list(_steps(job.columns, columns_after)) if peers else []
    # Two copies with the same edits show nothing when pooled, so the other's moves must fit these groups.
    peer = next((name for name, other in peers.items() if _fits(other, steps[-1])), None)
    too_fine = None
    shared_with = None
    for columns in steps or _steps(job.columns, columns_after):
        if peer and not _fits(peers[peer], columns):
            shared_with = peer
            continue
        totals = columns.totals
        links = analyst.links(columns.rows.classes.totals_group, totals.widest) if totals.is_fine else None
        if not (links and links.given_away and totals.basis == "crowd"):
            break
        too_fine = too_fine or totals.names
    columns = replace(columns, group_links=links, too_fine=too_fine, shared_with=shared_with)
    if columns.totals == job.columns.totals:
        return replace(job, columns=columns)
    rows = (
        columns.rows.with_classes(job.history.classes(columns.rows.classes)) if job.history else columns.rows
    )
    return replace(
        job, columns=columns, rows=rows, analyst=Analyst(job.data, rows.classes, job.analyst.by_size)
    )


def _steps(finest: JobColumns, columns_after: Callable[[int], JobColumns]) -> Iterator[JobColumns]:
    columns = finest
    widenings = 0
    yield columns
    while columns.totals.is_fine and columns.totals.basis == "crowd":
        widenings += 1
        columns = columns_after(widenings)
        yield columns


def _fits(other: History, columns: JobColumns) -> bool:
    """Whether each group that another recipient's lines have moved in lies within one of these."""
    classes = other.ledger.sent.classes.take(other.match[other.frozen])
    theirs = numbered(classes.release, classes.totals_group)
    return bool(numbered(theirs, columns.rows.classes.totals_group[other.frozen]).max() == theirs.max())
