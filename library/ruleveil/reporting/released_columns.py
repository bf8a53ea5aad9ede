"""The columns of an order that the recipient gets, found by their roles."""

from ruleveil.core.dates import is_ambiguous
from ruleveil.core.file_rows import Column
from ruleveil.errors import AmbiguousFile
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.totals_groups import released_date
from ruleveil.preparation.totals_steps import own_periods
from ruleveil.schemas.columns import Role


def column_with_role(job: PreparedJob, role: Role) -> Column | None:
    name = job.dataset.roles.named(role)
    return job.rows.columns[name] if name and name in job.columns.released else None


def date_column(job: PreparedJob) -> Column | None:
    """The date of the sale, unless it is unclear which column that is, or how it reads."""
    try:
        name = released_date(job.dataset, job.columns.released)
    except AmbiguousFile:
        return None
    if name is None:
        return None
    column = job.rows.columns[name]
    return None if is_ambiguous(column.values, column.date_order) else column


def week_column(job: PreparedJob) -> tuple[Column | None, str | None]:
    """The file's own column of weeks if it has one, or else the date with the period to take of it."""
    date = date_column(job)
    name = released_date(job.dataset, job.columns.released) if date else None
    if name and (weeks := own_periods(job.dataset, job.columns.released, name)["week"]):
        return job.rows.columns[weeks[0]], None
    return date, "week"
