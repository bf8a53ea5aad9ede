"""Kernels that try edits, and then keep or undo them.

To *toggle* an edit is to apply it or, if it is applied, to revert it. To *flip* a slot is to toggle the edits
that empty or fill it. While a move is on trial its edits are listed in `toggled` and its changes to the
counters are `pending`, until `end_move` keeps or undoes them.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ruleveil._utils.jit import as_bool, as_int, kernel_part
from ruleveil.hiding.search.annealing.costs import pending_cost, update_pending_terms
from ruleveil.hiding.search.annealing.state import APPLIED, TOGGLED, ChainState, as_index
from ruleveil.hiding.search.model.records import ROWS, Record, SearchModel


@kernel_part
def _first_word(group: Record, slot: int) -> int:
    """Where the slot's bit mask starts in `SearchModel.words`."""
    return int(group.first_word + (slot - group.first_slot) * group.words)


@kernel_part
def _recount(model: SearchModel, state: ChainState, slot: int, change: int, record: bool) -> float:
    """The marginal cost of the occurrences that filling (+1) or emptying (-1) a slot makes or breaks.

    With `record`, the changes also become pending in the counters.
    """
    control, group = state.control[0], model.groups[as_index(model.slots[as_index(slot)].group)]
    empty_slots = 0
    for other in range(group.first_slot, group.end_slot):
        state.empty_masks[as_index(empty_slots)] = _first_word(group, other)
        empty_slots += (state.levels[as_index(other)] == 0) & (other != slot)
    cost, work, own_mask = 0.0, 10 + group.end_slot - group.first_slot, _first_word(group, slot)
    for word in range(group.words):
        bits, first_entry = model.words[as_index(own_mask + word)], group.first_entry + 64 * word
        for empty in range(empty_slots):
            bits &= ~model.words[as_index(state.empty_masks[empty] + word)]
        while bits:
            index = model.entries[as_index(first_entry + np.int64(trailing_zeros(bits)))]
            bits &= bits - np.uint64(1)
            counter = state.counters[as_index(index)]
            up, down = counter.cost_up, -counter.cost_down
            cost += up if 2 * counter.pending + change > 0 else down
            work += 1
            if record:
                counter.pending += change
                if not counter.touched:
                    counter.touched = True
                    state.touched[control.touched] = index
                    control.touched += 1
    control.work += work + 2 * group.words
    return change * cost


@kernel_part
def _direction(state: ChainState, edit: int) -> int:
    """1 if toggling the edit applies it, -1 if that reverts it."""
    return -1 if state.flags[edit] & APPLIED else 1


@kernel_part
def _allowed(model: SearchModel, state: ChainState, edit: int) -> bool:
    """A move toggles an edit at most once, and no level may fall below 0."""
    if state.flags[edit] & TOGGLED:
        return False
    for at in range(model.edits[edit].first_effect, model.edits[edit].end_effect):
        if state.levels[model.effects[at].slot] + _direction(state, edit) * model.effects[at].amount < 0:
            return False
    return True


@kernel_part
def _edit_cost(model: SearchModel, state: ChainState, edit: int) -> float:
    cost: float = (
        state.control[0].edit_cost * model.edits[edit].size + state.item_penalties[model.edits[edit].item]
    )
    return cost


@kernel_part
def toggle(model: SearchModel, state: ChainState, edit: int, record: bool) -> float:
    """Apply or revert an edit, and estimate the cost. Without `record`, the counters are left alone."""
    control, direction = state.control[0], _direction(state, edit)
    state.flags[edit] ^= APPLIED | TOGGLED
    state.toggled[control.toggled] = edit
    control.toggled += 1
    cost = direction * _edit_cost(model, state, edit)
    for at in range(model.edits[edit].first_effect, model.edits[edit].end_effect):
        slot = model.effects[at].slot
        before = state.levels[slot]
        state.levels[slot] += direction * model.effects[at].amount
        if (before == 0 or state.levels[slot] == 0) and model.slots[slot].group >= 0:
            cost += _recount(model, state, slot, 1 if before == 0 else -1, record)
        control.work += 32
    return cost


@kernel_part
def flip(model: SearchModel, state: ChainState, slot: int, turn: int, record: bool) -> float:
    """Empty a filled slot or fill an empty one, and estimate the cost: infinite if it cannot be done.

    `turn` chooses among edits that would each do it. Filling reverts all the edits that emptied the slot.
    """
    first, count = model.slots[slot].first_edit, model.slots[slot].end_edit - model.slots[slot].first_edit
    filling, cost = state.levels[slot] == 0, 0.0
    for step in range(count):
        slot_edit = model.slot_edits[first + ((turn + step) % count if count > 1 else 0)]
        helps = (slot_edit.amount * _direction(state, slot_edit.edit) > 0) == filling
        if helps and _allowed(model, state, slot_edit.edit):
            cost += toggle(model, state, slot_edit.edit, record)
            if state.levels[slot] == 0 or (filling and slot_edit.amount > 0):
                break
    return cost if (state.levels[slot] > 0) == filling else np.inf


@kernel_part
def least_flip_cost(model: SearchModel, state: ChainState, slot: int) -> float:
    """At most what `flip` would return, for less work. Minus infinity if only flipping can tell."""
    control = state.control[0]
    if not model.slots[as_index(slot)].plain:
        return -np.inf
    if state.levels[as_index(slot)]:
        cost: float = _recount(model, state, slot, as_int(-1), as_bool(False))
        return cost + control.edit_cost
    if state.counters[ROWS].count < control.rows and control.empty_row_cost:  # It may refill a row.
        return -np.inf
    return _recount(model, state, slot, as_int(1), as_bool(False)) - control.edit_cost


@kernel_part
def rewind(model: SearchModel, state: ChainState, length: int) -> None:
    """Undo the latest toggles until `length` are left. Pending counts are not undone."""
    control = state.control[0]
    while control.toggled > length:
        control.toggled -= 1
        edit = state.toggled[control.toggled]
        for at in range(model.edits[edit].first_effect, model.edits[edit].end_effect):
            state.levels[model.effects[at].slot] += _direction(state, edit) * model.effects[at].amount
        state.flags[edit] ^= APPLIED | TOGGLED


@kernel_part
def move_cost(model: SearchModel, state: ChainState) -> float:
    """Exactly what keeping the move on trial would cost."""
    control = state.control[0]
    cost: float = pending_cost(state) - control.empty_row_cost * state.counters[ROWS].pending
    for at in range(control.toggled):
        cost -= _direction(state, state.toggled[at]) * _edit_cost(model, state, state.toggled[at])
    return cost


@kernel_part
def end_move(model: SearchModel, state: ChainState, keep: bool) -> None:
    """Keep or undo the move on trial."""
    control = state.control[0]
    if keep:
        update_pending_terms(state)
        for at in range(control.toggled):
            _update_applied(state, state.toggled[at])
        control.toggled = 0
    else:
        rewind(model, state, as_int(0))
    for at in range(control.touched):
        counter = state.counters[state.touched[at]]
        counter.count += counter.pending if keep else 0
        control.drift = max(control.drift, abs(counter.count - counter.baseline))
        counter.pending, counter.touched = 0, False
    control.work += 2 * control.touched
    control.touched = 0


@kernel_part
def _update_applied(state: ChainState, edit: int) -> None:
    """Add a toggled edit to the list of applied edits, or remove it."""
    control = state.control[0]
    state.flags[edit] &= APPLIED
    if state.flags[edit]:
        state.applied[control.applied], state.places[edit] = edit, control.applied
        control.applied += 1
    else:
        control.applied -= 1
        last = state.applied[control.applied]
        state.applied[state.places[edit]], state.places[last] = last, state.places[edit]


@kernel_part
def can_change_counter(model: SearchModel, state: ChainState, counter_slot: Record, change: int) -> bool:
    """Whether flipping the slot would lower its counter or, if `change` is 1, might raise it."""
    empty: bool = state.levels[counter_slot.slot] == 0
    if change > 0 or empty:
        return change > 0 and empty
    group = model.groups[model.slots[counter_slot.slot].group]
    for other in range(group.first_slot, group.end_slot):
        if state.levels[other] == 0:
            bits = model.words[_first_word(group, other) + counter_slot.place // 64]
            if bits >> np.uint64(counter_slot.place % 64) & np.uint64(1):
                return False
    return True
