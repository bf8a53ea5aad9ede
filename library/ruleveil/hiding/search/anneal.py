"""Simulated annealing over chains of flips. Kernels."""

import math

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil._utils.jit import kernel, kernel_part
from ruleveil.hiding.search.costs import choose_watches, present_distance, present_excess, reprice
from ruleveil.hiding.search.moves import decides, flip, move_cost, rewind, settle, toggle
from ruleveil.hiding.search.records import Board, Chain, Record, as_bool, as_int

MIN_PRICE, MAX_PRICE = 1e-3, 1e4
EMPTY_PRICE = 1e10
"""Of emptying a row: more than any goal is worth, so that only `force` ever does it."""
MAX_FLOOR_PRICE = 5.0
"""For a goal that only confidence may hide, which may be impossible."""
MAX_FLIPS = 3
FORCE_TRIES, HOLDER_TRIES, OPENING_REVERTS, SEQUEL_REVERTS = 24, 60, 6, 16
"""The most candidates that one flip compares."""
ANY_EDIT = -1
"""In place of a counter: choose among the edits in force, for one to revert."""


@kernel_part
def _uniform(control: Record) -> float:
    """A linear congruential generator, of which only the high bits are used."""
    control.random = control.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(np.int64(control.random >> np.uint64(11))) / 2.0**53


@kernel_part
def _below(control: Record, limit: int) -> int:
    return int(_uniform(control) * limit)


@kernel_part
def _slot_to_revert(board: Board, chain: Chain) -> int:
    """The slot of a random edit in force, or now and then a view's slot that it helped to empty."""
    control = chain.control[0]
    edit = board.edits[chain.applied[_below(control, control.applied)]]
    slot: int = board.feeds[edit.first_feed + _below(control, edit.end_feed - edit.first_feed)].slot
    if chain.stock[slot] or board.slots[slot].group < 0:
        slot = board.feeds[edit.first_feed].slot
    return slot


@kernel_part
def _flip_best(
    board: Board, chain: Chain, counter: int, change: int, tries: int, looks: int, ceiling: float
) -> float:
    """Flip the cheapest of some slots that move the counter this way; return its estimated cost.

    It stops after `tries` slots that cost less than `ceiling`, or after looking at `looks`.
    """
    control = chain.control[0]
    first = 0 if counter == ANY_EDIT else board.holder_starts[counter]
    count = control.applied if counter == ANY_EDIT else board.holder_starts[counter + 1] - first
    at = int(count * _uniform(control) ** 2)  # Holders of rare kinds come first, and are worth more looks.
    turn, trail = _below(control, 1 << 20), control.trail
    best, least = -1, np.inf
    looks = min(looks, count)
    while True:
        last = looks == 0 or tries == 0
        looks -= 1
        at = at + 1 if at + 1 < count else 0
        control.work += 5
        if last:
            slot = best
        elif counter == ANY_EDIT:
            slot = _slot_to_revert(board, chain)
        elif decides(board, chain, board.holders[first + at], change):
            slot = board.holders[first + at].slot
        else:
            continue
        cost = flip(board, chain, slot, turn, last) if slot >= 0 else np.inf
        if last:
            return cost
        rewind(board, chain, trail)
        if cost < ceiling:
            tries -= 1
        if cost < least:
            best, least = slot, cost


@kernel_part
def _opening(chain: Chain) -> tuple[int, int]:
    """A counter and a direction that would help a visible goal or a flipped rule; or `ANY_EDIT`."""
    control, goals = chain.control[0], len(chain.goals)
    choice = _uniform(control)
    if choice < 0.45:
        return ANY_EDIT, 1
    for_goal = choice < 0.6 or control.watches == goals
    for _ in range(16):
        index = _below(control, goals) if for_goal else goals + _below(control, control.watches - goals)
        watch = chain.watches[index]
        control.work += 5
        if present_excess(chain, index) > 0 if for_goal else present_distance(chain, watch) < 0:
            change = 1 if watch.weight > 0 else -1
            may_move_left = watch.by_left > 0 and (control.adds or change > 0)
            if watch.by_whole == 0 or (may_move_left and _uniform(control) < 0.7):
                return watch.left, -change
            return watch.whole, change
    return (watch.whole, -1) if for_goal else (ANY_EDIT, 1)


@kernel_part
def _sequel(chain: Chain) -> tuple[int, int]:
    """One of the counters whose pending change costs most, and the direction that would undo it."""
    control = chain.control[0]
    chosen, change, most = ANY_EDIT, 1, 0.0
    for at in range(control.touched):
        counter = chain.counters[chain.touched[at]]
        cost = counter.pending * (counter.rise if counter.pending > 0 else -counter.fall)
        if cost > most:
            cost *= 0.3 + 0.7 * _uniform(control)
            if cost > most:
                chosen, change, most = chain.touched[at], -1 if counter.pending > 0 else 1, cost
    control.work += 2 * control.touched
    return chosen, change


@kernel_part
def _step(board: Board, chain: Chain) -> None:
    """Flip a slot, then others that make up for the harm, until the move is good enough or too long."""
    control = chain.control[0]
    allowance = -control.heat * math.log(1 - _uniform(control))
    counter, change = _opening(chain)
    cost, keep = 0.0, False
    control.work += 50
    for flips in range(MAX_FLIPS):
        if change > 0 and not (control.adds and _uniform(control) < 0.7):
            counter = ANY_EDIT
        most = HOLDER_TRIES if counter != ANY_EDIT else SEQUEL_REVERTS if flips else OPENING_REVERTS
        tries = 1 + _below(control, most)
        cost += _flip_best(board, chain, counter, change, tries, 6 * tries, np.inf)
        if cost > EMPTY_PRICE / 2:
            break
        if cost < allowance + control.heat:  # The estimate is cheap, and rules most moves out.
            cost = move_cost(board, chain)
            keep = cost < allowance
            if keep:
                break
        counter, change = _sequel(chain)
    settle(board, chain, keep)


@kernel_part
def _adjust_prices(chain: Chain, rate: float) -> None:
    """Prices settle where each goal is hidden for the share `firmness` of the time."""
    control = chain.control[0]
    for index in range(len(chain.goals)):
        push = control.firmness if present_excess(chain, index) > 0 else control.firmness - 1
        goal = chain.goals[index]
        ceiling = MAX_FLOOR_PRICE if goal.floor else MAX_PRICE
        goal.price = min(max(goal.price * (1 + rate * push), MIN_PRICE), ceiling)
        reprice(chain, index)
    control.work += 30 * len(chain.goals)


@kernel
def anneal(board: Board, chain: Chain, work: int) -> None:
    """Make moves until this much work is done."""
    control = chain.control[0]
    choose_watches(board, chain)
    priced, end = control.work, control.work + work
    while control.work < end:
        if control.drift > control.window * 0.7:
            choose_watches(board, chain)
        _step(board, chain)
        if control.work - priced > max(work // 32, 300 * len(chain.goals)):
            _adjust_prices(chain, min(1.2 * (control.work - priced) / work, 0.5))
            priced = control.work


@kernel
def force(board: Board, chain: Chain, order: Ints) -> None:
    """Hide each goal in turn, whatever that costs, unless none of its supporters can be edited."""
    control = chain.control[0]
    choose_watches(board, chain)
    for index in order:
        whole, ceiling, cost = as_int(chain.goals[index].whole), EMPTY_PRICE / 2, 0.0
        while cost < np.inf and present_excess(chain, index) > 0:
            # Far from the end, costs that are a little out of date will do.
            if control.trail > present_excess(chain, index) / 64:
                settle(board, chain, as_bool(True))
                if control.drift > control.window:
                    choose_watches(board, chain)
            cost = _flip_best(
                board, chain, whole, as_int(-1), as_int(FORCE_TRIES), len(board.holders), ceiling
            )
            if cost > ceiling:  # Only rows that would be emptied are left: stop looking for others.
                ceiling = np.inf
        settle(board, chain, as_bool(True))


@kernel
def toggle_all(board: Board, chain: Chain, edits: Ints) -> None:
    for edit in edits:
        toggle(board, chain, edit, as_bool(True))
    settle(board, chain, as_bool(True))


@kernel
def survey(board: Board, chain: Chain, excesses: Floats) -> int:
    """Find each goal's excess, and return the number of rules that have flipped."""
    damage = 0
    for index in range(len(chain.goals)):
        excesses[index] = present_excess(chain, index)
    for index in range(len(board.rules)):
        rule = board.rules[index]
        if present_distance(chain, rule) < 0:
            damage += abs(rule.weight)
    return damage
