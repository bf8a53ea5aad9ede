"""Trying edits, and keeping or undoing them. Kernels.

A move is a few flips of slots. It is on trial, with its edits on the trail and its effect on the counters
pending, until it is kept or undone.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ruleveil._utils.jit import kernel_part
from ruleveil.hiding.search.costs import pending_cost, reprice_pending
from ruleveil.hiding.search.records import APPLIED, ON_TRAIL, ROWS, Board, Chain, Record, as_int


@kernel_part
def _first_word(group: Record, slot: int) -> int:
    return int(group.first_word + (slot - group.first_slot) * group.words)


@kernel_part
def _recount(board: Board, chain: Chain, slot: int, change: int, record: bool) -> float:
    """The marginal cost of the itemsets that a slot's filling (+1) or emptying (-1) makes or breaks."""
    control, group = chain.control[0], board.groups[board.slots[slot].group]
    gaps = 0
    for other in range(group.first_slot, group.end_slot):
        if chain.stock[other] == 0 and other != slot:
            chain.gaps[gaps] = _first_word(group, other)
            gaps += 1
    cost, work = 0.0, 10 + group.end_slot - group.first_slot
    for word in range(group.words):
        bits = board.words[_first_word(group, slot) + word]
        for gap in range(gaps):
            bits &= ~board.words[chain.gaps[gap] + word]
        while bits:
            index = board.entries[group.first_entry + 64 * word + np.int64(trailing_zeros(bits))]
            bits &= bits - np.uint64(1)
            counter = chain.counters[index]
            above = 2 * counter.pending + change > 0
            cost += counter.rise if above else -counter.fall
            work += 1
            if record:
                counter.pending += change
                if not counter.touched:
                    counter.touched = True
                    chain.touched[control.touched] = index
                    control.touched += 1
    control.work += work + 2 * group.words
    return change * cost


@kernel_part
def _direction(chain: Chain, edit: int) -> int:
    """1 if toggling the edit applies it, -1 if that reverts it."""
    return -1 if chain.marks[edit] & APPLIED else 1


@kernel_part
def _allowed(board: Board, chain: Chain, edit: int) -> bool:
    if chain.marks[edit] & ON_TRAIL:
        return False
    for at in range(board.edits[edit].first_feed, board.edits[edit].end_feed):
        if chain.stock[board.feeds[at].slot] + _direction(chain, edit) * board.feeds[at].amount < 0:
            return False
    return True


@kernel_part
def _edit_cost(board: Board, chain: Chain, edit: int) -> float:
    cost: float = chain.control[0].edit_price * board.edits[edit].size + chain.tolls[board.edits[edit].item]
    return cost


@kernel_part
def toggle(board: Board, chain: Chain, edit: int, record: bool) -> float:
    """Apply or revert an edit, and estimate the cost. Without `record`, the counters are left alone."""
    control, direction = chain.control[0], _direction(chain, edit)
    chain.marks[edit] ^= APPLIED | ON_TRAIL
    chain.trail[control.trail] = edit
    control.trail += 1
    cost = direction * _edit_cost(board, chain, edit)
    for at in range(board.edits[edit].first_feed, board.edits[edit].end_feed):
        slot = board.feeds[at].slot
        before = chain.stock[slot]
        chain.stock[slot] += direction * board.feeds[at].amount
        if (before == 0 or chain.stock[slot] == 0) and board.slots[slot].group >= 0:
            cost += _recount(board, chain, slot, 1 if before == 0 else -1, record)
        control.work += 32
    return cost


@kernel_part
def flip(board: Board, chain: Chain, slot: int, turn: int, record: bool) -> float:
    """Empty a filled slot or fill an empty one, and estimate the cost: infinite if it cannot be done.

    `turn` chooses among edits that would each do it. Filling reverts all the edits that emptied the slot.
    """
    first, count = board.slots[slot].first_mover, board.slots[slot].end_mover - board.slots[slot].first_mover
    filling, cost = chain.stock[slot] == 0, 0.0
    for step in range(count):
        mover = board.movers[first + ((turn + step) % count if count > 1 else 0)]
        helps = (mover.amount * _direction(chain, mover.edit) > 0) == filling
        if helps and _allowed(board, chain, mover.edit):
            cost += toggle(board, chain, mover.edit, record)
            if chain.stock[slot] == 0 or (filling and mover.amount > 0):
                break
    return cost if (chain.stock[slot] > 0) == filling else np.inf


@kernel_part
def rewind(board: Board, chain: Chain, length: int) -> None:
    """Undo the trail's last edits, which were not recorded, until it has this length."""
    control = chain.control[0]
    while control.trail > length:
        control.trail -= 1
        edit = chain.trail[control.trail]
        for at in range(board.edits[edit].first_feed, board.edits[edit].end_feed):
            chain.stock[board.feeds[at].slot] += _direction(chain, edit) * board.feeds[at].amount
        chain.marks[edit] ^= APPLIED | ON_TRAIL


@kernel_part
def move_cost(board: Board, chain: Chain) -> float:
    """Exactly what keeping the move on trial would cost."""
    control = chain.control[0]
    cost: float = pending_cost(chain) - control.empty_price * chain.counters[ROWS].pending
    for at in range(control.trail):
        cost -= _direction(chain, chain.trail[at]) * _edit_cost(board, chain, chain.trail[at])
    return cost


@kernel_part
def settle(board: Board, chain: Chain, keep: bool) -> None:
    """End the trial of a move."""
    control = chain.control[0]
    if keep:
        reprice_pending(chain)
        for at in range(control.trail):
            _enlist(chain, chain.trail[at])
        control.trail = 0
    else:
        rewind(board, chain, as_int(0))
    for at in range(control.touched):
        counter = chain.counters[chain.touched[at]]
        counter.count += counter.pending if keep else 0
        control.drift = max(control.drift, abs(counter.count - counter.anchor))
        counter.pending, counter.touched = 0, False
    control.work += 2 * control.touched
    control.touched = 0


@kernel_part
def _enlist(chain: Chain, edit: int) -> None:
    control = chain.control[0]
    chain.marks[edit] &= APPLIED
    if chain.marks[edit]:
        chain.applied[control.applied], chain.places[edit] = edit, control.applied
        control.applied += 1
    else:
        control.applied -= 1
        last = chain.applied[control.applied]
        chain.applied[chain.places[edit]], chain.places[last] = last, chain.places[edit]


@kernel_part
def decides(board: Board, chain: Chain, holder: Record, change: int) -> bool:
    """Whether flipping the holder's slot would lower its counter or, if `change` is 1, might raise it."""
    empty: bool = chain.stock[holder.slot] == 0
    if change > 0 or empty:
        return change > 0 and empty
    group = board.groups[board.slots[holder.slot].group]
    for other in range(group.first_slot, group.end_slot):
        if chain.stock[other] == 0:
            bits = board.words[_first_word(group, other) + holder.place // 64]
            if bits >> np.uint64(holder.place % 64) & np.uint64(1):
                return False
    return True
