"""What a job does with the file's other columns: which it releases, and which limit where a line may go."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, numbered
from ruleveil.core.column_values import split_period, underlying
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.names import check_columns
from ruleveil.core.row_classes import RowClasses
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.formats.roles import Roles, customer_column, date_column, find_roles
from ruleveil.schemas.spec import HidingSpec
from ruleveil.schemas.views import ValueTest

ROOM = 20
"""The fewest transactions among which a moved line can hide."""


@dataclass(frozen=True, eq=False)
class JobColumns:
    kept: list[str]
    released: list[str]
    """Those by which a recipient could regroup the rows: the kept ones, and the parts of a compound key."""
    totals_by: list[str]
    catalogued: list[str]
    """The columns of the product catalogue that views take their items from."""
    roles: Roles
    sales_test: dict[str, ValueTest]
    """How a recipient can leave out the returns. Empty if no released column shows any."""
    rows: FileRows
    """With every column that a view reads, and with the classes that the columns give."""


def prepare_columns(dataset: Dataset, spec: HidingSpec, release: int) -> JobColumns:
    summary, key = dataset.summary, dataset.summary.reading.transaction
    only_there = set(dataset.catalogue.columns if dataset.catalogue else ()).difference(summary.columns)
    catalogued = [view.item for view in spec.views if view.item and view.item in only_there]
    own_views = (
        view.model_copy(update={"item": None}) if view.item in catalogued else view for view in spec.views
    )
    view_columns = [name for view in own_views for name in view.columns]
    kept = _kept_columns(dataset, spec, view_columns)
    # One part of a compound key, such as the member of (member, date), can regroup the rows too.
    released = [*kept, *(key if len(key) > 1 else [])]
    roles = find_roles(dataset)
    sales_test = dict([(name, test) for name, test in roles.sales_tests.items() if name in (*kept, *key)][:1])
    rows = dataset.rows(underlying([*released, *view_columns, *sales_test], summary.columns))
    totals_by = spec.totals_by
    if totals_by is None:
        date = date_column(rows, released) if spec.unlinks else None
        totals_by = [f"{date}:month"] if date else []
    classes = _classes(dataset, totals_by, roles, customer_column(released), release)
    return JobColumns(
        kept,
        released,
        totals_by,
        catalogued,
        roles,
        sales_test,
        FileRows(rows.transactions, rows.cells, rows.columns, classes),
    )


def name_groups(dataset: Dataset, totals_by: Sequence[str], chosen: Bools) -> list[str]:
    """The `totals_by` values of these transactions, commonest first."""
    rows = dataset.rows(underlying(totals_by, dataset.summary.columns))
    entries, columns = np.flatnonzero(chosen[rows.entry_rows]), [rows.column(name) for name in totals_by]
    _, firsts, counts = np.unique(
        numbered(*(column.codes[entries] for column in columns)), return_index=True, return_counts=True
    )
    commonest = entries[firsts[np.argsort(-counts, kind="stable")]].tolist()
    return [" / ".join(column.values[column.codes[entry]] for column in columns) for entry in commonest]


def _kept_columns(dataset: Dataset, spec: HidingSpec, view_columns: Sequence[str]) -> list[str]:
    summary = dataset.summary
    named = summary.other_columns if spec.keep_columns == "all" else spec.keep_columns
    viewed = underlying(view_columns, summary.columns)
    totalled = underlying(spec.totals_by or [], summary.columns)
    check_columns([*named, *viewed, *totalled, *spec.accept_exposure], summary.columns)
    for name in viewed:
        if name in summary.other_columns and name not in named:
            raise InvalidSpec(
                f"a view uses the column {name!r}, which is not released: add it to keep_columns"
            )
    for name in (*view_columns, *(spec.totals_by or [])):
        column, period = split_period(name, summary.columns)
        if period and not date_column(dataset.rows([column]), [column]):
            raise InvalidSpec(f"{name!r} needs dates, and the values of {column!r} do not read as dates")
    return [name for name in summary.other_columns if name in named]


def _classes(
    dataset: Dataset, totals_by: Sequence[str], roles: Roles, customer: str | None, release: int
) -> RowClasses:
    count = len(dataset.transactions)
    rows = dataset.rows(underlying([*totals_by, *filter(None, [customer])], dataset.summary.columns))
    # A column that a line takes along keeps its totals wherever the line goes.
    columns = [column for name in totals_by if not (column := rows.column(name)).per_line]
    groups = numbered(np.zeros(count, np.int64), *(_value_by_row(column, rows) for column in columns))
    kinds = np.zeros(count, np.int32)
    if roles.sales_tests:
        returned = roles.returned
        kinds[roles.rows.entry_rows[returned]] |= 1
        kinds[roles.rows.entry_rows[~returned]] |= 2
    if roles.money is not None:  # Stock corrections and gifts are entered as orders that cost nothing.
        kinds[roles.rows.entry_rows[roles.money != 0]] |= 4
    if customer:
        kinds[rows.entry_rows[rows.columns[customer].filled]] |= 8
    cramped = (np.bincount(groups) < ROOM)[groups] & (groups.max() > 0)
    return RowClasses(np.full(count, release, np.int32), groups.astype(np.int32), kinds, cramped)


def _value_by_row(column: Column, rows: FileRows) -> Ints:
    """0 for a blank. A transaction with several values gets a number of its own, so its lines never move."""
    filled, count = column.filled, len(rows.transactions)
    owners, codes = rows.entry_rows[filled], column.codes[filled] + 1
    values = np.zeros(count, np.int64)
    values[owners] = codes
    mixed = owners[values[owners] != codes]
    values[mixed] = len(column.values) + 1 + mixed
    return values
