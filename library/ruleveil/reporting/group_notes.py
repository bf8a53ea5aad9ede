"""What the owner is told of the groups within which the totals are exact."""

from collections.abc import Iterator

from ruleveil.hiding.rounds import Hidden
from ruleveil.preparation.job import PreparedJob
from ruleveil.verification.totals import Recounted


def about_groups(job: PreparedJob, hidden: Hidden, recounted: Recounted) -> Iterator[str]:
    columns = job.columns
    if recounted.totals_by != columns.totals_by:
        yield (
            f"The totals by {' and '.join(columns.totals_by)} are exact only in the new rows. Lines of "
            "earlier releases were moved without regard to them, or the rows have changed since."
        )
    unread = [name for name in job.dataset.roles.unread_dates if name in columns.released]
    if unread and job.spec.unlinks and job.spec.totals_by is None and not columns.totals_by:
        yield f"Monthly totals are not kept, because the values of {unread[0]!r} do not read as dates."
