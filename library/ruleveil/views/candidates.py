"""The views that the released columns allow, though the spec does not declare them."""

from collections.abc import Iterator, Sequence

from ruleveil._utils.arrays import Ints, distinct, pack
from ruleveil.core.file_rows import FileRows
from ruleveil.schemas.spec import ViewSpec
from ruleveil.views.definition import View

# A column describes transactions, or items, if they have no more than this many of its values on average.
_VALUES_EACH = 1.2
_FEW_SLICES = 50


def candidate_views(rows: FileRows, columns: Sequence[str], declared: Sequence[ViewSpec]) -> tuple[View, ...]:
    names, sliced = {str(spec) for spec in declared}, {spec.slice_by for spec in declared}
    specs = (spec for name in columns for spec in _views_through(name, rows, is_sliced=name in sliced))
    return tuple(View.of(spec, rows) for spec in specs if str(spec) not in names)


def _views_through(name: str, rows: FileRows, *, is_sliced: bool) -> Iterator[ViewSpec]:
    codes = rows.columns[name].codes
    values = len(distinct(codes))
    if values < 2:
        return
    if _is_determined(codes, by=rows.entry_rows):
        # Nobody takes a few countries for transactions, but only the owner can say that they are countries.
        if values > _FEW_SLICES or not is_sliced:
            yield ViewSpec(group_by=[name])
        yield ViewSpec(slice_by=name)
    elif _is_determined(codes, by=rows.entry_items):
        yield ViewSpec(item=name)


def _is_determined(codes: Ints, by: Ints) -> bool:
    return len(distinct(pack(by, codes))) <= _VALUES_EACH * len(distinct(by))
