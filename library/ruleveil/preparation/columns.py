"""What a job does with the file's other columns: which it releases, and which limit where a line may go."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, numbered
from ruleveil.core.column_values import underlying
from ruleveil.core.file_rows import FileRows
from ruleveil.core.row_classes import RowClasses
from ruleveil.formats import Dataset
from ruleveil.formats.roles import Bound
from ruleveil.preparation.group_links import GroupLinks
from ruleveil.preparation.kept_columns import KeptColumns, choose_columns
from ruleveil.preparation.line_amounts import Sales, find_sales
from ruleveil.preparation.totals_groups import ROOM, check_periods, totals_groups
from ruleveil.preparation.totals_steps import TotalsChoice, choose_totals
from ruleveil.releases.ledger import Ledger
from ruleveil.schemas.spec import HidingSpec
from ruleveil.views.candidates import candidate_views
from ruleveil.views.definition import View


@dataclass(frozen=True, eq=False)
class JobColumns:
    kept: KeptColumns
    released: list[str]
    """Those by which a recipient could regroup the rows: the kept ones, a compound key's, and the paths'."""
    totals: TotalsChoice
    catalogued: list[str]
    """The columns of the product catalogue that views take their items from."""
    sales: Sales
    """The true ones."""
    untreated: list[str]
    """The kept columns that have all their true values. A cost is told only in units and money of these."""
    bounds: list[str]
    """What no line may cross besides the totals, such as the currency."""
    rows: FileRows
    """With every column that a view reads, and with the classes that the columns give."""
    released_totals: list[str]
    """Those of the `totals_by` columns that the recipient gets."""
    declared: list[View]
    """The spec's views, but for those that take their items from the catalogue."""
    candidates: list[View]
    customer: str | None
    """The released column that names the customer. Like the next two, it is known only to unlinking."""
    store: str | None
    date: str | None
    group_links: GroupLinks | None = None
    """What the totals tell an analyst who ignores their groups, if those are finer than the widest."""
    too_fine: list[str] | None = None
    """The groups that the crowd allowed, if they would have told too much and were widened."""
    shared_with: str | None = None
    """The other recipient whose edits can be repeated only because the groups were widened."""

    @property
    def totals_by(self) -> list[str]:
        """The groups within which this release keeps every item's totals exact."""
        return self.totals.names


def prepare_columns(
    dataset: Dataset, spec: HidingSpec, earlier: Ledger | None, faults: Mapping[str, str], widenings: int = 0
) -> JobColumns:
    """`faults` has the columns that the verifier has found to show the edits, each with the reason.

    The default totals take `widenings` more steps than the crowd asks for.
    """
    summary, table = dataset.summary, dataset.roles
    key = summary.reading.transaction
    only_there = set(dataset.catalogue.columns if dataset.catalogue else ()).difference(summary.all_columns)
    catalogued = [view.item for view in spec.views if view.item and view.item in only_there]
    own_views = (
        view.model_copy(update={"item": None}) if view.item in catalogued else view for view in spec.views
    )
    view_columns = [name for view in own_views for name in view.columns]
    kept = choose_columns(dataset, spec, underlying(view_columns, summary.all_columns), earlier, faults)
    blank = [name for name, treatment in table.treatments.items() if treatment.blanks_all]
    own = [name for name in kept.names if name in summary.other_columns and name not in blank]
    # One part of a compound key, such as the member of (member, date), can regroup the rows too.
    released = [*own, *(name for name in key if len(key) > 1 or name in table.dates), *summary.path_columns]
    sales = find_sales(dataset.untreated)
    # How a recipient can leave out the returns, if a released column shows any.
    as_they_are = [name for name in (*own, *key) if name not in table.treatments]
    sales_test = dict([(name, test) for name, test in sales.sales_tests.items() if name in as_they_are][:1])
    totals = choose_totals(dataset, spec, released, earlier, widenings)
    totals_by = totals.names
    check_periods(dataset, [*view_columns, *totals_by])
    bounds = [each for each in table.bounds if each.shown_by is None or set(each.shown_by) & set(kept.names)]
    release = earlier.next_release if earlier else 0
    classes = _classes(dataset, totals_by, bounds, sales, released, release)
    rows = dataset.rows(underlying([*released, *view_columns, *sales_test], summary.all_columns))
    rows = rows.with_classes(classes)
    viewed = [name for name in released if name not in table.plans or table[name].forms_views]
    of_role = {table[name].role: name for name in released[::-1] if name in table.plans and spec.unlinks}
    return JobColumns(
        kept=kept,
        released=released,
        totals=totals,
        catalogued=catalogued,
        sales=sales,
        untreated=[name for name in kept.names if name not in table.treatments],
        bounds=[bound.name for bound in bounds],
        rows=rows,
        released_totals=[
            name for name in totals_by if underlying([name], summary.all_columns)[0] in released
        ],
        declared=[View.of(view, rows) for view in spec.views if view.item not in catalogued],
        candidates=candidate_views(rows, [name for name in viewed if [name] != key], spec.views, sales_test),
        customer=of_role.get("customer"),
        store=of_role.get("store"),
        date=next((name for name in table.dates if name in released and spec.unlinks), None),
    )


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


def _classes(
    dataset: Dataset,
    totals_by: Sequence[str],
    bounds: Sequence[Bound],
    sales: Sales,
    released: Sequence[str],
    release: int,
) -> RowClasses:
    count = len(dataset.transactions)
    in_paths = dataset.path_columns
    customer = next((name for name in released if name == dataset.roles.named("customer")), None)
    if any(column.per_line for column in in_paths.values()):
        # A line may then stay in its file, whose name must be true of its new order too.
        totals_by = [*totals_by, *in_paths]
    rows = dataset.rows(underlying([*totals_by, *filter(None, [customer])], dataset.summary.all_columns))
    kinds = np.zeros(count, np.int32)
    if sales.sales_tests:
        returned = sales.returned
        kinds |= _any_in_row(sales.rows, returned) | 2 * _any_in_row(sales.rows, ~returned)
    if sales.money is not None:  # Stock corrections and gifts are entered as orders that cost nothing.
        kinds |= 4 * _any_in_row(
            sales.rows, np.concatenate([money != 0 for _, money in sales.money.blocks()])
        )
    if customer:
        kinds |= 8 * _any_in_row(rows, rows.columns[customer].filled)
    groups = numbered(totals_groups(rows, totals_by), *(bound.classes()[dataset.orders] for bound in bounds))
    return row_classes(groups, kinds, release)


def row_classes(groups: Ints, kinds: Ints, release: int) -> RowClasses:
    cramped = (np.bincount(groups) < ROOM)[groups] & (groups.max() > 0)
    return RowClasses(np.full(len(groups), release, np.int32), groups.astype(np.int32), kinds, cramped)


def _any_in_row(rows: FileRows, entries: Bools) -> Ints:
    """By transaction, 1 if it has one of these entries."""
    found = np.full(len(rows.transactions), entries.all(), np.int32)
    if not found.any():
        found[rows.entry_rows[entries]] = 1
    return found
