"""The views in which a file is recounted: those that must hold, and those that its columns invite."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Ints, distinct
from ruleveil.core.file_rows import FileRows
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.operations.prepare import Plan
from ruleveil.schemas.spec import ViewSpec
from ruleveil.verification.recount import Recount
from ruleveil.views.definition import View

# A column describes transactions, or items, if they have no more than this many of its values on average.
_VALUES_EACH = 1.2
_FEW_SLICES = 50


@dataclass(frozen=True)
class CheckedView:
    name: str
    columns: list[str]
    required: bool
    recount: Recount
    groups: bool = False


def looks_at(
    released: FileRows, plan: Plan, secrets: Sequence[SensitiveRule], possible: FileRows | None = None
) -> list[CheckedView]:
    """The plain look comes first. `possible` is the release with its unknown cells taken as present."""
    required = plan.lenses(secrets)
    looks = [
        CheckedView(
            str(lens),
            lens.columns,
            True,
            Recount(released, lens, Recount(possible, lens) if possible else None),
        )
        for lens in required
    ]
    invited = [View.of(view, plan.frame) for view in _invited_views(plan)]
    looks += [_optional(str(lens), released, lens) for lens in invited]
    if plan.history and plan.history.absent.transactions.n:
        merged = released.followed_by(plan.history.absent)
        name = "{}, with earlier releases".format
        looks += [CheckedView(name(lens), lens.columns, True, Recount(merged, lens)) for lens in required]
        looks += [_optional(name(lens), merged, lens) for lens in invited]
    return looks


def _optional(name: str, frame: FileRows, lens: View) -> CheckedView:
    return CheckedView(
        name, lens.columns, False, Recount(frame, lens), groups=bool(lens.view and lens.view.group_by)
    )


def _invited_views(plan: Plan) -> Iterator[ViewSpec]:
    declared = {str(view) for view in plan.spec.views}
    sliced = {view.slice_by for view in plan.spec.views}
    for name in plan.released_columns:
        views = _views_through(name, plan.frame, is_sliced=name in sliced)
        yield from (view for view in views if str(view) not in declared)


def _views_through(name: str, frame: FileRows, *, is_sliced: bool) -> Iterator[ViewSpec]:
    codes = frame.columns[name].codes
    values = len(distinct(codes))
    if values < 2:
        return
    if _is_determined(codes, by=frame.entry_rows):
        # Nobody takes a few countries for transactions, but only the owner can say that they are countries.
        if values > _FEW_SLICES or not is_sliced:
            yield ViewSpec(group_by=[name])
        yield ViewSpec(slice_by=name)
    elif _is_determined(codes, by=frame.entry_items):
        yield ViewSpec(item=name)


def _is_determined(codes: Ints, by: Ints) -> bool:
    return len(distinct(by.astype(np.int64) << 32 | codes)) <= _VALUES_EACH * len(distinct(by))
