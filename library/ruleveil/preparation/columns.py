"""What a job does with the file's other columns: which it releases, and which limit where a line may go."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, numbered
from ruleveil.core.column_values import FILE, split_period, underlying
from ruleveil.core.file_rows import FileRows
from ruleveil.core.names import check_columns
from ruleveil.core.row_classes import RowClasses
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.formats.roles import Roles, customer_column, date_column, find_roles
from ruleveil.schemas.spec import HidingSpec
from ruleveil.schemas.views import MIN_SLICE
from ruleveil.views.candidates import candidate_views
from ruleveil.views.definition import View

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
    rows: FileRows
    """With every column that a view reads, and with the classes that the columns give."""
    released_totals: list[str]
    """Those of the `totals_by` columns that the recipient gets."""
    declared: list[View]
    """The spec's views, but for those that take their items from the catalogue."""
    candidates: list[View]

    @property
    def line_measures(self) -> list[str]:
        """The kept quantities and prices that a line takes along."""
        measures = (name for name in self.kept if name in self.roles.measures)
        return [name for name in measures if self.rows.columns[name].per_line]


def prepare_columns(dataset: Dataset, spec: HidingSpec, release: int) -> JobColumns:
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
    # How a recipient can leave out the returns, if a released column shows any.
    sales_test = dict([(name, test) for name, test in roles.sales_tests.items() if name in (*kept, *key)][:1])
    rows = dataset.rows(underlying([*released, *view_columns, *sales_test], summary.all_columns))
    totals_by = spec.totals_by
    if totals_by is None:
        totals_by = _usual_totals(rows, released, summary.path_columns) if spec.unlinks else []
    classes = _classes(dataset, totals_by, roles, customer_column(released), release)
    rows = rows.with_classes(classes)
    return JobColumns(
        kept=kept,
        released=released,
        totals_by=totals_by,
        catalogued=catalogued,
        roles=roles,
        rows=rows,
        released_totals=[
            name for name in totals_by if underlying([name], summary.all_columns)[0] in released
        ],
        declared=[View.of(view, rows) for view in spec.views if view.item not in catalogued],
        candidates=candidate_views(rows, released, spec.views, sales_test, roles.measures),
    )


def _usual_totals(rows: FileRows, released: Sequence[str], in_paths: Sequence[str]) -> list[str]:
    """Without a date, any file of a folder may be a month. Failing room in each, its partition may."""
    if date := date_column(rows, [name for name in released if name != FILE]):
        return [f"{date}:month"]
    of_orders = [name for name in in_paths if not rows.columns[name].per_line]
    choices = [of_orders[:count] for count in range(len(of_orders), 0, -1)]
    for names in choices:
        groups = numbered(*(_value_by_row(rows, name) for name in names))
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
    groups = numbered(*(column.codes[entries] for column in columns))
    _, examples, sizes = np.unique(groups, return_index=True, return_counts=True)
    names = (" / ".join(each.values[each.codes[entry]] for each in columns) for entry in entries[examples])
    return Counter(dict(zip(names, sizes.tolist(), strict=True)))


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
) -> RowClasses:
    count = len(dataset.transactions)
    in_paths = dataset.path_columns
    if any(column.per_line for column in in_paths.values()):
        # A line may then stay in its file, whose name must be true of its new order too.
        totals_by = [*totals_by, *in_paths]
    rows = dataset.rows(underlying([*totals_by, *filter(None, [customer])], dataset.summary.all_columns))
    kinds = np.zeros(count, np.int32)
    if roles.sales_tests:
        returned = roles.returned
        kinds |= _any_in_row(roles.rows, returned) | 2 * _any_in_row(roles.rows, ~returned)
    if roles.money is not None:  # Stock corrections and gifts are entered as orders that cost nothing.
        kinds |= 4 * _any_in_row(
            roles.rows, np.concatenate([money != 0 for _, money in roles.money.blocks()])
        )
    if customer:
        kinds |= 8 * _any_in_row(rows, rows.columns[customer].filled)
    return row_classes(totals_groups(rows, totals_by), kinds, release)


def totals_groups(rows: FileRows, totals_by: Sequence[str]) -> Ints:
    """By transaction, a number for its values in these columns."""
    # A column that a line takes along keeps its totals wherever the line goes. A period is the order's.
    of_orders = [name for name in totals_by if name not in rows.columns or not rows.columns[name].per_line]
    return numbered(
        np.zeros(len(rows.transactions), np.int64), *(_value_by_row(rows, name) for name in of_orders)
    )


def row_classes(groups: Ints, kinds: Ints, release: int) -> RowClasses:
    cramped = (np.bincount(groups) < ROOM)[groups] & (groups.max() > 0)
    return RowClasses(np.full(len(groups), release, np.int32), groups.astype(np.int32), kinds, cramped)


def _any_in_row(rows: FileRows, entries: Bools) -> Ints:
    """By transaction, 1 if it has one of these entries."""
    found = np.full(len(rows.transactions), entries.all(), np.int32)
    if not found.any():
        found[rows.entry_rows[entries]] = 1
    return found


def _value_by_row(rows: FileRows, name: str) -> Ints:
    """0 for a blank. A transaction with several values gets a number of its own, so its lines never move."""
    units = rows.seen_through([name])
    column = units.columns[name]
    filled = column.filled
    owners, codes = units.rows[filled], column.codes[filled] + 1
    values = np.zeros(len(rows.transactions), np.int64)
    values[owners] = codes
    mixed = owners[values[owners] != codes]
    values[mixed] = len(column.values) + 1 + mixed
    return values
