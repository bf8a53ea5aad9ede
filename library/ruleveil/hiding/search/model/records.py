"""The search's model: flat arrays that say how each candidate edit changes the counts of the rules.

- A *group* is a transaction, of the data or of a view.
- A *slot* is one item in one group. It is *filled* while its *level* is above 0.
- An *edit* has *effects*: each changes the level of one slot.
- A *counter* counts the groups in which all the slots of one itemset are filled.
- A tracked rule or a target reads the counters of its itemset and of its antecedent.

Say a customer has the rows `ab` and `a`, and a view groups rows by customer. In the view's group, the slot
of `a` has level 2. Removing `a` from the first row empties that row's slot, so the data's counter of `ab`
falls by 1. The view's slot only falls to level 1, so the view's counter of `ab` stays as it is.

A limit on edits is a slot in no group. Its level is what the limit still allows, and may not fall below 0.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleveil._utils.arrays import Ints
from ruleveil._utils.records import Records, record_type

Record = Any

ZERO, ROWS = 0, 1
"""The first two counters: one that is always 0, and the number of non-empty rows."""

i4, i8, f4, f8 = np.int32, np.int64, np.float32, np.float64


# A pair `first_x`, `end_x` is a half-open range in another of the model's arrays.
EDIT = record_type(
    first_effect=i4,
    end_effect=i4,
    item=i4,  # the item that it removes
    size=i4,  # how many edits it counts as
)
EFFECT = record_type(slot=i4, amount=i4)
SLOT = record_type(
    group=i4,  # -1 for a limit
    first_edit=i4,  # in `slot_edits`
    end_edit=i4,
    plain=np.bool_,  # whether only one removal empties it, and that changes no other item's slot
)
SLOT_EDIT = record_type(edit=i4, amount=i4)
GROUP = record_type(
    first_slot=i4,
    end_slot=i4,
    first_entry=i4,
    first_word=i4,
    words=i4,  # the length of each slot's bit mask
)
COUNTER_SLOT = record_type(
    slot=i4,
    place=i4,  # where the counter stands among the entries of the slot's group
)
RULE = record_type(
    itemset=i4,  # the counter of the antecedent and consequent together
    antecedent=i4,  # the antecedent's counter, or ZERO where only support can decide
    weight=i4,  # how many rules this stands for: positive if they are visible, negative for possible ghosts
)
TARGET = record_type(
    itemset=i4,
    antecedent=i4,
    total=i4,  # the counter of non-empty groups
    min_count=f8,  # the support threshold is the larger of this and `min_support` times the total
    min_support=f8,
    min_confidence=f8,
    lowers_antecedent=np.bool_,  # whether each edit that lowers the count lowers the antecedent's too
    multiplier=f8,  # the Lagrange multiplier: the penalty for each edit that is still needed
    count_floor=i4,  # if not 0, only confidence may hide it, and a count below this earns nothing
)


class SearchModel(NamedTuple):
    """What every chain shares, and none changes."""

    edits: Records
    effects: Records
    """By edit: the slots whose levels it changes. Those of the data come first."""
    slots: Records
    slot_edits: Records
    """By slot: the edits that change its level."""
    groups: Records
    entries: Ints
    """By group: the counters whose itemsets it can hold. Identical groups share these, and their words."""
    words: NDArray[np.uint64]
    """By slot: a bit mask over its group's entries, set for each itemset that includes the slot's item."""
    counter_slot_starts: Ints
    counter_slots: Records
    """By counter: slots whose filling or emptying can change it."""
    rules: Records
    targets: Records
