"""The flat arrays that the search's kernels work on.

A *group* is a transaction, of the data or of a view. A *slot* is an item's place in a group, and is filled
while its `stock` is above 0. An *edit* changes the stock of a few slots; a limit is a slot in no group, whose
stock may not go below 0. A *counter* counts the groups in which all the slots of one itemset are filled.
A *watch* compares counters: it is a rule to keep, a rule to keep out, or a *goal* (a rule to hide).
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ruleveil._utils.arrays import Ints

Records = Any
"""A structured array. Kernels read its fields as attributes, which numpy's types cannot express."""
Record = Any

ZERO, ROWS = 0, 1
"""The first two counters: one that is always 0, and the number of non-empty rows."""

APPLIED, ON_TRAIL = 1, 2
"""The bits of an edit's mark."""


as_int = cast(Callable[[int], int], np.int64)
as_bool = cast(Callable[[bool], bool], np.bool_)
"""For constant arguments, for each of which numba would compile the function again."""


def _record(**fields: type) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


i4, i8, f4, f8 = np.int32, np.int64, np.float32, np.float64

EDIT = _record(first_feed=i4, end_feed=i4, item=i4, size=i4)
FEED = _record(slot=i4, amount=i4)
SLOT = _record(group=i4, first_mover=i4, end_mover=i4)
MOVER = _record(edit=i4, amount=i4)
GROUP = _record(first_slot=i4, end_slot=i4, first_entry=i4, first_word=i4, words=i4)
HOLDER = _record(slot=i4, place=i4)
RULE = _record(
    whole=i4,  # the counter of both sides together
    left=i4,  # the antecedent's, or ZERO where only support can decide
    weight=i4,  # how many rules to keep or, if negative, to keep out
)
GOAL = _record(
    whole=i4,
    left=i4,
    total=i4,  # the counter of non-empty groups
    least=f8,  # the support threshold is the larger of this count
    share=f8,  # and this share of the total
    confidence=f8,
    steep=np.bool_,  # each edit that lowers `whole` lowers `left` too
    price=f8,  # of one edit's worth of visibility
    floor=i4,  # if not 0, only confidence can hide it, and lowering `whole` beyond this does not help
)
COUNTER = _record(
    count=i4,
    pending=i4,  # the change that the move on trial makes
    fall=f8,  # the cost of -1
    rise=f8,  # the cost of +1
    anchor=i4,  # the count when the watches were chosen
    touched=np.bool_,
)
WATCH = _record(
    whole=i4,
    left=i4,
    total=i4,
    weight=f4,
    cost=f8,
    fall=f4,  # the cost of one occurrence less
    rise=f4,
    by_whole=f4,  # how much of those costs each counter bears
    by_left=f4,
    by_total=f4,
)
CONTROL = _record(
    # The problem.
    least=f8,
    share=f8,
    confidence=f8,
    edit_price=f8,
    empty_price=f8,
    adds=np.bool_,
    # The schedule.
    width=f8,  # of the slopes on both sides of a rule's threshold, in occurrences
    window=f8,  # rules further than this from flipping are not watched
    heat=f8,  # the rise in cost that a move typically gets away with
    caution=f8,  # the cost of a rule that is about to flip
    hope=f8,  # the rebate on one that has only just flipped
    discount=f8,  # what a shortfall in confidence counts for, beside one in support
    give=f8,  # how far beyond hidden a goal still pulls
    firmness=f8,  # the share of the time for which each goal should be hidden
    # The kernels' own.
    random=np.uint64,
    work=i8,
    drift=i8,  # the furthest that a counter has been from its anchor
    applied=i8,  # the lengths in use of the chain's arrays of these names
    trail=i8,
    touched=i8,
    watches=i8,
)


def records(dtype: np.dtype[np.void], length: int, **columns: Any) -> Records:
    table = np.zeros(length, dtype)
    for name, column in columns.items():
        table[name] = column
    return table


class Board(NamedTuple):
    """What every chain shares, and none changes."""

    edits: Records
    feeds: Records
    """By edit: the slots whose stock it changes. The first is the edit's own."""
    slots: Records
    movers: Records
    """By slot: the edits that change its stock."""
    groups: Records
    entries: Ints
    """By group: the counters whose itemsets it can hold. Identical groups share these, and their words."""
    words: NDArray[np.uint64]
    """By slot: a bit for each of its group's entries that needs the slot."""
    holder_starts: Ints
    holders: Records
    """By counter: slots through which it can be changed, and its place among their group's entries."""
    rules: Records
    goals: Records


class Chain(NamedTuple):
    """One search's state."""

    control: Records
    stock: Ints
    marks: NDArray[np.uint8]
    applied: Ints
    """The edits in force, in no order."""
    places: Ints
    """By edit: where it stands in `applied`."""
    counters: Records
    goals: Records
    tolls: NDArray[np.float64]
    """By item: a surcharge on editing it, which steers a search to other victims."""
    watches: Records
    """The goals, then the rules that are close enough to their thresholds to matter."""
    link_starts: Ints
    links: Ints
    """By counter: the watches that read it."""
    trail: Ints
    """The edits that the move on trial has toggled."""
    touched: Ints
    """The counters that it has changed."""
    gaps: Ints
    """Scratch space for a group's empty slots."""
