"""What a job does with the file's other columns: which it releases, and which limit where a line may go."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, numbered
from ruleveil._utils.tallies import Tally
from ruleveil.core.column_values import FILE, split_period, underlying
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.names import check_columns
from ruleveil.core.row_classes import RowClasses
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.formats.roles import Roles, customer_column, date_column, find_roles
from ruleveil.schemas.spec import HidingSpec
from ruleveil.schemas.views import MIN_SLICE, ValueTest

ROOM = 20
"""The fewest transactions among which a moved line can hide."""


@dataclass(frozen=True, eq=False)
class JobColumns:
    kept: list[str]
    released: list[str]
    """Those by which a recipient could regroup the rows: the kept ones, a compound key's, and the paths'."""
    totals_by: list[str]
    catalogued: list[str]
    """The columns of the product catalogue that views take their items from."""
    roles: Roles
    sales_test: dict[str, ValueTest]
    """How a recipient can leave out the returns. Empty if no released column shows any."""
    rows: FileRows
    """With every column that a view reads, and with the classes that the columns give."""
    group_names: list[tuple[str, ...]]
    """For each of the classes' totals groups, its values."""


def prepare_columns(
    dataset: Dataset, spec: HidingSpec, release: int, totals_by: list[str] | None = None
) -> JobColumns:
    """`totals_by` is what the other parts of the file have chosen, if the spec gives none."""
    summary, key = dataset.summary, dataset.summary.reading.transaction
    only_there = set(dataset.catalogue.columns if dataset.catalogue else ()).difference(summary.all_columns)
    catalogued = [view.item for view in spec.views if view.item and view.item in only_there]
    own_views = (
        view.model_copy(update={"item": None}) if view.item in catalogued else view for view in spec.views
    )
    view_columns = [name for view in own_views for name in view.columns]
    kept = _kept_columns(dataset, spec, view_columns)
    # One part of a compound key, such as the member of (member, date), can regroup the rows too.
    released = [*kept, *(key if len(key) > 1 else []), *summary.path_columns]
    roles = find_roles(dataset)
    sales_test = dict([(name, test) for name, test in roles.sales_tests.items() if name in (*kept, *key)][:1])
    rows = dataset.rows(underlying([*released, *view_columns, *sales_test], summary.all_columns))
    totals_by = spec.totals_by if totals_by is None else totals_by
    if totals_by is None:
        totals_by = _usual_totals(rows, released, summary.path_columns) if spec.unlinks else []
    classes, group_names = _classes(dataset, totals_by, roles, customer_column(released), release)
    return JobColumns(
        kept,
        released,
        totals_by,
        catalogued,
        roles,
        sales_test,
        FileRows(rows.transactions, rows.cells, rows.columns, classes),
        group_names,
    )


def _usual_totals(rows: FileRows, released: Sequence[str], in_paths: Sequence[str]) -> list[str]:
    """Without a date, any file of a folder may be a month. Failing room in each, its partition may."""
    if date := date_column(rows, [name for name in released if name != FILE]):
        return [f"{date}:month"]
    of_orders = [name for name in in_paths if not rows.columns[name].per_line]
    choices = [of_orders[:count] for count in range(len(of_orders), 0, -1)]
    for names in choices:
        groups = numbered(*(_value_by_row(rows.columns[name], rows) for name in names))
        if np.median(np.bincount(groups)[groups]) >= MIN_SLICE:
            return [FILE] if FILE in names else names
    return []


def rows_in_need(rows: FileRows, items: Sequence[str], release: int) -> tuple[Bools, Bools]:
    """The transactions that hold any of the items, and those of them that are new and cramped."""
    data, classes = rows.transactions, rows.classes
    ids = [data.ids[name] for name in items if name in data.ids]
    holding = np.bincount(data.cell_rows[np.isin(data.items, ids)], minlength=len(data)) > 0
    return holding, holding & classes.cramped & (classes.release == release)


def group_sizes(rows: FileRows, totals_by: Sequence[str], chosen: Bools) -> Counter[str]:
    """The lines that these transactions have in each `totals_by` group."""
    entries, columns = np.flatnonzero(chosen[rows.entry_rows]), [rows.column(name) for name in totals_by]
    tally = Tally.of([column.codes[entries] for column in columns], [None])
    names = (
        " / ".join(column.values[code] for column, code in zip(columns, codes, strict=True))
        for codes in tally.keys.T.tolist()
    )
    return Counter(dict(zip(names, tally.sums[0].astype(int).tolist(), strict=True)))


def _kept_columns(dataset: Dataset, spec: HidingSpec, view_columns: Sequence[str]) -> list[str]:
    summary = dataset.summary
    named = summary.other_columns if spec.keep_columns == "all" else spec.keep_columns
    viewed = underlying(view_columns, summary.all_columns)
    totalled = underlying(spec.totals_by or [], summary.all_columns)
    check_columns([*named, *viewed, *totalled, *spec.accept_exposure], summary.all_columns)
    for name in viewed:
        if name in summary.other_columns and name not in named:
            raise InvalidSpec(
                f"a view uses the column {name!r}, which is not released: add it to keep_columns"
            )
    for name in (*view_columns, *(spec.totals_by or [])):
        column, period = split_period(name, summary.all_columns)
        if period and not date_column(dataset.rows([column]), [column]):
            raise InvalidSpec(f"{name!r} needs dates, and the values of {column!r} do not read as dates")
    return [name for name in summary.other_columns if name in named]


def _classes(
    dataset: Dataset, totals_by: Sequence[str], roles: Roles, customer: str | None, release: int
) -> tuple[RowClasses, list[tuple[str, ...]]]:
    count = len(dataset.transactions)
    in_paths = dataset.path_columns
    if any(column.per_line for column in in_paths.values()):
        # A line may then stay in its file, whose name must be true of its new order too.
        totals_by = [*totals_by, *in_paths]
    rows = dataset.rows(underlying([*totals_by, *filter(None, [customer])], dataset.summary.all_columns))
    # A column that a line takes along keeps its totals wherever the line goes.
    columns = [column for name in totals_by if not (column := rows.column(name)).per_line]
    values = [_value_by_row(column, rows) for column in columns]
    groups = numbered(np.zeros(count, np.int64), *values)
    examples = np.unique(groups, return_index=True)[1]
    texts = (
        np.array(["", *column.values, ""], object)[np.minimum(each[examples], len(column.values) + 1)]
        for column, each in zip(columns, values, strict=True)
    )
    names = list(zip(*texts, strict=True)) or [()]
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
    return RowClasses(np.full(count, release, np.int32), groups.astype(np.int32), kinds, cramped), names


def _value_by_row(column: Column, rows: FileRows) -> Ints:
    """0 for a blank. A transaction with several values gets a number of its own, so its lines never move."""
    filled, count = column.filled, len(rows.transactions)
    owners, codes = rows.entry_rows[filled], column.codes[filled] + 1
    values = np.zeros(count, np.int64)
    values[owners] = codes
    mixed = owners[values[owners] != codes]
    values[mixed] = len(column.values) + 1 + mixed
    return values
