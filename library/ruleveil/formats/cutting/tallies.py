"""Whether a column counts the rows or transactions of the whole input shows only in sums over its parts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Ints, distinct
from ruleveil.formats import words
from ruleveil.formats.layouts.draft import RowPlan
from ruleveil.formats.layouts.sides import Side


@dataclass(frozen=True)
class Tally:
    """Of whole numbers that differ in every row, or in every transaction."""

    prefix: str
    suffix: str
    width: int
    least: int
    most: int
    total: int  # of the distinct numbers
    step: int  # they differ by its multiples
    count: int  # of the distinct numbers
    falls: int  # from one row to the next
    may_count_rows: bool
    may_count_groups: bool
    may_start_anywhere: bool
    is_line_id: bool
    vanished: list[int]  # the numbers of the transactions that the edits emptied

    @property
    def is_run(self) -> bool:
        """Whether the numbers leave no gap, from a start at which they are no real data."""
        is_dense = has_no_gap(self.least, self.most, self.count, self.total)
        return is_dense and (self.may_start_anywhere or self.least <= 1)


def tally(side: Side, plan: RowPlan) -> Tally | None:
    contents, count = side.contents, len(side.coded[1])
    may_count_rows = count == len(contents.groups) and not side.in_key
    may_count_groups = count == len(contents.firsts) and side.is_per_group
    if not (may_count_rows or may_count_groups) or side.is_quantity or not side.numbers:
        return None
    numbers, values = side.numbers, distinct(side.numbers.values)
    remains = np.zeros(len(contents.firsts), np.bool_)
    remains[plan.groups] = True
    return Tally(
        prefix=numbers.prefix,
        suffix=numbers.suffix,
        width=numbers.width,
        least=int(values[0]),
        most=int(values[-1]),
        total=exact_sum(values),
        step=int(np.gcd.reduce(values - values[0])),
        count=len(values),
        falls=int(np.count_nonzero(np.diff(numbers.values) < 0)),
        may_count_rows=may_count_rows,
        may_count_groups=may_count_groups,
        may_start_anywhere=not side.sides.are_lines if side.in_key else words.is_an_id(side.title),
        is_line_id=bool(side.line_id),
        vanished=numbers.values[contents.firsts[~remains]].tolist() if may_count_groups else [],
    )


def summed(parts: Sequence[Tally]) -> Tally | None:
    first = parts[0]
    if any((part.prefix, part.suffix) != (first.prefix, first.suffix) for part in parts):
        return None
    return Tally(
        prefix=first.prefix,
        suffix=first.suffix,
        width=max(part.width for part in parts),
        least=min(part.least for part in parts),
        most=max(part.most for part in parts),
        total=sum(part.total for part in parts),
        step=math.gcd(*(math.gcd(part.step, part.least - first.least) for part in parts)),
        count=sum(part.count for part in parts),
        falls=sum(part.falls for part in parts),
        may_count_rows=all(part.may_count_rows for part in parts),
        may_count_groups=all(part.may_count_groups for part in parts),
        may_start_anywhere=first.may_start_anywhere,
        is_line_id=any(part.is_line_id for part in parts),
        vanished=sorted(number for part in parts for number in part.vanished),
    )


def has_no_gap(least: int, most: int, count: int, total: int) -> bool:
    return count == most - least + 1 and 2 * total == count * (least + most)


def exact_sum(numbers: Ints) -> int:
    """In halves, which cannot overflow."""
    return (int((numbers >> 32).sum()) << 32) + int((numbers & 0xFFFFFFFF).sum())
