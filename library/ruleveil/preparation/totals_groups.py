"""The groups of transactions within which every item's totals stay exact."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Ints, numbered
from ruleveil.core.column_values import FILE, split_period
from ruleveil.core.dates import date_orders, is_ambiguous, periods
from ruleveil.core.file_rows import FileRows
from ruleveil.errors import AmbiguousFile, InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.formats.frame import listed
from ruleveil.formats.lines import Cells
from ruleveil.formats.roles.sale_dates import day_numbers
from ruleveil.formats.texts import Texts

ROOM = 20
"""The fewest transactions among which a moved line can hide."""

_TRIED = 200


def released_date(dataset: Dataset, released: Sequence[str]) -> str | None:
    """The date of the sale, if the recipient gets it. A folder's partition may stand in for it."""
    dates = [name for name in dataset.roles.dates if name in released]
    if len(dates) > 1:
        raise AmbiguousFile(
            f"which of {listed(dates)} is the date of the sale? The totals are kept by it. Give it the role "
            f'`date`, as in "columns": {{"{dates[0]}": {{"role": "date"}}}}'
        )
    in_paths = (name for name in dataset.path_columns if name != FILE and _holds_dates(dataset, name))
    return next(iter(dates), None) or next(in_paths, None)


def check_periods(dataset: Dataset, names: Sequence[str]) -> None:
    """Each name such as `Date:week` must be of a column whose dates can be read in only one way."""
    for name in names:
        title, period = split_period(name, dataset.summary.all_columns)
        if not period:
            continue
        if not _holds_dates(dataset, title):
            raise InvalidSpec(f"{name!r} needs dates, and the values of {title!r} do not read as dates")
        if not reads_one_way(dataset, title, period):
            raise which_date_order(title, next(filter(None, dataset.rows([title]).columns[title].values)))


def which_date_order(title: str, example: str) -> AmbiguousFile:
    return AmbiguousFile(
        f"in {title!r}, does {example!r} start with the day or the month? "
        f'Say so, as in "columns": {{"{title}": {{"date_order": "dmy"}}}}, or give "mdy"'
    )


def reads_one_way(dataset: Dataset, title: str, period: str) -> bool:
    """Whether a column's dates fall into the same periods, in whatever order they can be read."""
    column = dataset.rows([title]).columns[title]
    if not is_ambiguous(column.values, column.date_order):
        return True
    readings = [periods(column.values, period, order) for order in date_orders(column.values)]
    groups = len(set(zip(*readings, strict=True)))
    return all(len(set(each)) == groups for each in readings)


def _holds_dates(dataset: Dataset, name: str) -> bool:
    values = Texts.of(dataset.rows([name]).columns[name].values[:_TRIED])
    return day_numbers(Cells(np.arange(len(values)), values)) is not None


def totals_groups(rows: FileRows, totals_by: Sequence[str]) -> Ints:
    """By transaction, a number for its values in these columns."""
    # A column that a line takes along keeps its totals wherever the line goes. A period is the order's.
    of_orders = [name for name in totals_by if name not in rows.columns or not rows.columns[name].per_line]
    return numbered(
        np.zeros(len(rows.transactions), np.int64), *(value_by_row(rows, name) for name in of_orders)
    )


def value_by_row(rows: FileRows, name: str) -> Ints:
    """Each transaction's code in a column, plus 1, or 0 for a blank.

    One with several values gets a number of its own, so its lines never move.
    """
    units = rows.seen_through([name])
    column = units.columns[name]
    filled = column.filled
    owners, codes = units.rows[filled], column.codes[filled] + 1
    values = np.zeros(len(rows.transactions), np.int64)
    values[owners] = codes
    mixed = owners[values[owners] != codes]
    values[mixed] = len(column.values) + 1 + mixed
    return values
