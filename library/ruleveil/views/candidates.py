"""The views that the released columns allow, though the spec does not declare them."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ruleveil._utils.arrays import Ints, counts_of, distinct, distinct_pairs, pack
from ruleveil.core.column_values import FILE
from ruleveil.core.file_rows import FileRows
from ruleveil.schemas.views import MIN_SLICE, ValueTest, ViewSpec
from ruleveil.views.definition import View

SALES = "sales without returns"

# A column describes transactions, or items, if they have no more than this many of its values on average.
_VALUES_EACH = 1.2
_FEW_VALUES = 50


def candidate_views(
    rows: FileRows,
    columns: Sequence[str],
    declared: Sequence[ViewSpec],
    sales_test: Mapping[str, ValueTest],
) -> list[View]:
    """`sales_test` leaves out the returns, if there are any."""
    specs = [spec for name in columns for spec in _views_through(name, rows, declared)]
    titles: list[str | None] = [None] * len(specs)
    if sales_test:
        groupings = dict.fromkeys(tuple(spec.group_by) for spec in (*declared, *specs) if spec.group_by)
        for group_by in ((), *groupings):
            specs.append(ViewSpec(group_by=list(group_by), where=dict(sales_test)))
            titles.append(f"{SALES}, grouped by {' and '.join(group_by)}" if group_by else SALES)
    known = {str(spec) for spec in declared}
    return [
        View.of(spec, rows, declared=False, title=title)
        for spec, title in zip(specs, titles, strict=True)
        if str(spec) not in known
    ]


def _views_through(name: str, rows: FileRows, declared: Sequence[ViewSpec]) -> Iterator[ViewSpec]:
    units = rows.seen_through([name])
    codes = units.columns[name].codes
    if codes.min() == codes.max():
        return
    if units.are_rows or _is_determined(codes, by=units.rows):
        sizes = np.bincount(codes if units.are_rows else distinct_pairs(codes, units.rows)[0])
        is_sliced = sizes.max() >= MIN_SLICE or any(spec.slice_by == name for spec in declared)
        # A few large groups, such as countries, are filters: nobody takes them for transactions.
        if (np.count_nonzero(sizes) > _FEW_VALUES and name != FILE) or not is_sliced:
            yield ViewSpec(group_by=[name])
        yield ViewSpec(slice_by=name)
    elif _is_determined(codes, by=rows.entry_items):
        yield ViewSpec(item=name)


def _is_determined(codes: Ints, by: Ints) -> bool:
    return len(distinct(pack(by, codes))) <= _VALUES_EACH * int(np.count_nonzero(counts_of(by)))
