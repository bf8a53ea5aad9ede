"""The arrays that change as one chain anneals. `model.records` explains slots, levels and counters."""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ruleveil._utils.arrays import Floats, Ints
from ruleveil._utils.records import Records, record_type
from ruleveil.hiding.search.model.records import f4, f8, i4, i8

APPLIED, TOGGLED = 1, 2
"""An edit's flags: whether it is applied, and whether the move on trial has toggled it."""

as_index = cast(Callable[[int], int], np.uint64)
"""Numba checks a signed index for being negative, which is much of the work of a tight loop."""

COUNTER = record_type(
    count=i4,
    pending=i4,  # the change that the move on trial makes
    cost_down=f8,  # the marginal cost of one occurrence less
    cost_up=f8,  # and of one more
    baseline=i4,  # the count when the terms were last chosen
    touched=np.bool_,  # whether it is listed in `ChainState.touched`
)
TERM = record_type(
    # The counters and the weight of a target or a rule.
    itemset=i4,
    antecedent=i4,
    total=i4,
    weight=f4,
    pull=f4,  # see `ChainState.pulls`
    # Its cost now, and what one occurrence less or more would add.
    cost=f8,
    cost_down=f4,
    cost_up=f4,
    # How strongly each of the three counters moves that cost.
    by_itemset=f4,
    by_antecedent=f4,
    by_total=f4,
)
SAMPLE = record_type(
    at=i4,  # in `ChainState.counter_slots`
    cost=f4,  # the estimated cost of flipping that slot
)
CONTROL = record_type(
    # Fixed by the problem. The thresholds are those of the tracked rules; a target has its own.
    min_count=f8,
    min_support=f8,
    min_confidence=f8,
    edit_cost=f8,  # in damaged rules, as every cost is
    empty_row_cost=f8,
    rows=i8,  # that are not empty before any edit
    adds=np.bool_,  # whether any candidate adds an item
    # Set by the schedule.
    width=f8,  # of the smoothing on each side of a rule's threshold, in occurrences
    window=f8,  # a rule further than this from being damaged gets no term
    temperature=f8,
    risk_penalty=f8,  # the cost of a rule that is about to be damaged
    repair_credit=f8,  # taken off the cost of a rule that is only just damaged
    confidence_weight=f8,  # of a lost rule's shortfall in confidence, where one in support weighs 1
    penalty_offset=f8,  # a target has a penalty until it is hidden by this many edits more than it needs
    hidden_share=f8,  # the share of the time for which each target should be hidden
    # Kept by the kernels.
    random=np.uint64,  # the random generator's state
    work=i8,  # a measure of the time spent that is the same on every machine
    drift=i8,  # the furthest that any counter has been from its baseline
    applied=i8,  # this and the next three: the length in use of the `ChainState` array of that name
    toggled=i8,
    touched=i8,
    terms=i8,
    pulled=i8,  # how many terms have a pull. They follow those of the targets.
)


class ChainState(NamedTuple):
    control: Records
    """A single `CONTROL` record."""
    levels: Ints
    """By slot."""
    flags: NDArray[np.uint8]
    """By edit."""
    applied: Ints
    """The applied edits, in no order."""
    places: Ints
    """By edit: where it stands in `applied`."""
    counters: Records
    counter_slots: Records
    """A copy of the model's, in which the slots that this chain has found cheap move towards the front."""
    rests: NDArray[np.uint8]
    """By entry of `counter_slots`: how many more times to pass it over, because it proved costly."""
    targets: Records
    """A copy of the model's, since each chain has its own multipliers."""
    item_penalties: Floats
    """By item: an extra cost of removing it, which steers the search to other items."""
    pulls: Floats
    """By rule: an extra cost for each occurrence that it lacks, which steers the search to repair it."""
    terms: Records
    """Of the cost function: the targets, then the rules that are near enough their thresholds to matter."""
    link_starts: Ints
    links: Ints
    """By counter: the terms that read it."""
    toggled: Ints
    """The edits that the move on trial has applied or reverted."""
    touched: Ints
    """The counters that the move on trial has changed."""
    samples: Records
    """Scratch space: the slots that the current flip has compared."""
    empty_masks: Ints
    """Scratch space: where the bit masks of a group's empty slots start."""
