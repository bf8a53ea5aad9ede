"""What the owner is told of the groups within which the totals are exact, and of the shoppers."""

from collections.abc import Iterator, Sequence

from ruleveil.hiding.rounds import Hidden
from ruleveil.preparation.columns import JobColumns
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.wording import some_of
from ruleveil.verification.totals import Recounted


def about_groups(job: PreparedJob, hidden: Hidden, recounted: Recounted) -> Iterator[str]:
    columns = job.columns
    yield from _about_the_choice(columns)
    if recounted.totals_by != columns.totals_by:
        yield (
            f"The totals by {_joined(columns.totals_by)} are exact only in the new rows. Lines of "
            "earlier releases were moved without regard to them, or the rows have changed since."
        )
    unread = [name for name in job.dataset.roles.unread_dates if name in columns.released]
    if unread and job.spec.unlinks and job.spec.totals_by is None and not columns.totals_by:
        yield f"Monthly totals are not kept, because the values of {unread[0]!r} do not read as dates."
    for products in job.secrets.ranges:
        yield (
            f"{some_of(sorted(products))} are dealt as one range, to keep its buyers and how often they buy. "
            "So they still share orders and customers, and are not tested as each other's partners."
        )


def _about_the_choice(columns: JobColumns) -> Iterator[str]:
    totals = columns.totals
    links = columns.group_links
    groups = _joined(totals.names)
    if columns.too_fine:
        yield (
            f"Totals by {_joined(columns.too_fine)} would have let an analyst find the best partners, so "
            f"they are kept by {groups}. Later releases keep these groups until you give `totals_by`."
        )
    elif columns.shared_with:
        yield f"The totals are kept by {groups}, so that {columns.shared_with}'s edits can be repeated."
    elif totals.is_fine and totals.basis == "crowd":
        yield (
            f"The totals are kept by {groups}, the finest groups with about 100 orders each. Later releases "
            "keep these groups until you give `totals_by`."
        )
    elif totals.is_fine and totals.basis == "chain":
        yield f"The totals are kept by {groups}, as in the last release. Give `totals_by` to change that."
    if links and links.given_away:
        yield (
            f"The totals by {groups} show some secrets, since partners sell in the same groups. In a trial, "
            f"an analyst found {links.given_away:.0%} of the best partners. Give fewer or coarser columns in "
            "`totals_by`."
        )
    elif links and totals.basis != "spec":
        places = "stores and periods" if columns.store in totals.names else "periods"
        yield (
            f"Products that sell in the same {places} keep a faint link, which a large file always shows. "
            f"In a trial, an analyst who ignored these groups found {links.found:.0%} of the best partners."
        )


def _joined(names: Sequence[str]) -> str:
    return " and ".join(names)
