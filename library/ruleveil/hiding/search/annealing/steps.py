"""The kernels that `Chain` calls: the annealing loop, and greedy hiding.

A move flips up to three slots. The first flip aims at a visible target or a damaged rule, or reverts an edit.
Each later flip tries to offset the harm done so far. The Metropolis criterion then keeps or undoes the move.
"""

import math

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil._utils.jit import as_bool, as_int, kernel, kernel_part
from ruleveil.hiding.search.annealing.costs import (
    EPSILON,
    choose_terms,
    current_distance,
    current_excess,
    update_term,
)
from ruleveil.hiding.search.annealing.moves import (
    can_change_counter,
    end_move,
    flip,
    least_flip_cost,
    move_cost,
    rewind,
    toggle,
)
from ruleveil.hiding.search.annealing.state import ChainState, as_index
from ruleveil.hiding.search.model.records import Record, SearchModel

MIN_MULTIPLIER, MAX_MULTIPLIER = 1e-3, 1e4
EMPTY_ROW_COST = 1e10
"""The cost of emptying a row. It exceeds any target's penalty, so only `hide_greedily` ever pays it."""
MAX_CONFIDENCE_ONLY_MULTIPLIER = 5.0
"""Low, because hiding a target by its confidence alone may be impossible."""
MAX_FLIPS = 3
LAST_FLIP_SHARE = 0.2
"""The share of moves that may use their last flip, which seldom saves one."""
GREEDY_TRIES, SLOT_TRIES, FIRST_REVERTS, LATER_REVERTS = 16, 32, 4, 8
"""The most slots that one flip compares, in each of the situations in which one is chosen."""
LOOKS_PER_TRY = 6
REST = 80
"""How many times a slot that proved costly is passed over."""
ANY_EDIT = -1
"""Stands in place of a counter, and means: revert one of the applied edits."""


@kernel_part
def _uniform(control: Record) -> float:
    """A linear congruential generator, of which only the high bits are used."""
    control.random = control.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(np.int64(control.random >> np.uint64(11))) / 2.0**53


@kernel_part
def _below(control: Record, limit: int) -> int:
    return int(_uniform(control) * limit)


@kernel_part
def _slot_to_revert(model: SearchModel, state: ChainState) -> int:
    """The slot of a random applied edit, or sometimes a view's slot that the edit helped to empty."""
    control = state.control[0]
    edit = model.edits[state.applied[_below(control, control.applied)]]
    slot: int = model.effects[edit.first_effect + _below(control, edit.end_effect - edit.first_effect)].slot
    if state.levels[slot] or model.slots[slot].group < 0:
        slot = model.effects[edit.first_effect].slot
    return slot


@kernel_part
def _flip_best(
    model: SearchModel, state: ChainState, counter: int, change: int, tries: int, looks: int, ceiling: float
) -> float:
    """Sample slots that move the counter by `change`, flip the cheapest, and return its estimated cost.

    Sampling stops after `tries` slots that cost less than `ceiling`, or after `looks` slots in all. If
    `looks` covers all the counter's slots, none is passed over.
    """
    control = state.control[0]
    first = 0 if counter == ANY_EDIT else model.counter_slot_starts[counter]
    count = control.applied if counter == ANY_EDIT else model.counter_slot_starts[counter + 1] - first
    selective = counter != ANY_EDIT and count > max(looks, LOOKS_PER_TRY * SLOT_TRIES)
    at = int(count * _uniform(control) ** 6)  # Favour the start, where unusual and cheap slots are.
    turn, toggled = _below(control, 1 << 20), control.toggled
    best, best_at, best_cost, sampled = -1, 0, np.inf, 0
    looks = min(looks, count)
    while True:
        last = looks == 0 or tries == 0
        looks -= 1
        at = at + 1 if at + 1 < count else 0
        control.work += 5
        if selective and not last:
            at = _pass_resting(state, first, count, at)
        if last:
            slot = best
        elif counter == ANY_EDIT:
            slot = _slot_to_revert(model, state)
        elif can_change_counter(model, state, state.counter_slots[first + at], change):
            slot = state.counter_slots[first + at].slot
        else:
            continue
        cost = least_flip_cost(model, state, slot) if not last and best_cost < ceiling else -np.inf
        if cost < best_cost:
            cost = flip(model, state, slot, turn, last) if slot >= 0 else np.inf
            if last:
                break
            rewind(model, state, toggled)
            tries -= cost < ceiling
        else:
            tries -= 1
        if cost < best_cost:
            best, best_at, best_cost = slot, at, cost
        if selective and abs(cost) < EMPTY_ROW_COST / 2:
            state.samples[sampled].at, state.samples[sampled].cost = first + at, cost
            sampled += 1
    if sampled > 3:
        _rest_costly(state, sampled, best_cost)
    if best_at and counter != ANY_EDIT:
        _promote(state, first, best_at)
    return cost


@kernel_part
def _pass_resting(state: ChainState, first: int, count: int, at: int) -> int:
    """The next place in a counter's list, from `at` on, whose slot is not resting."""
    passed = 0
    while state.rests[as_index(first + at)]:
        state.rests[as_index(first + at)] -= 1
        at = at + 1 if at + 1 < count else 0
        passed += 1
    state.control[0].work += passed // 2
    return at


@kernel_part
def _rest_costly(state: ChainState, sampled: int, least: float) -> None:
    """Rest the sampled slots whose cost is nearer to their mean than to the least.

    Most of a slot's cost comes from what else its row holds, which seldom changes. Estimating it again and
    again would be most of the search's work.
    """
    mean = 0.0
    for index in range(sampled):
        mean += state.samples[index].cost
    mean /= sampled
    for index in range(sampled):
        if state.samples[index].cost > (mean + least) / 2 + EPSILON:
            state.rests[state.samples[index].at] = REST
    state.control[0].work += 2 * sampled


@kernel_part
def _promote(state: ChainState, first: int, at: int) -> None:
    """Move a slot at least halfway to the front of its counter's list: once cheap, it is often so again."""
    here, there = first + at, first + _below(state.control[0], at // 2)
    one, other = state.counter_slots[here], state.counter_slots[there]
    one.slot, other.slot = other.slot, one.slot
    one.place, other.place = other.place, one.place
    state.rests[here], state.rests[there] = state.rests[there], state.rests[here]


@kernel_part
def _first_counter(state: ChainState) -> tuple[int, int]:
    """Start a move: a counter and a change that help a visible target or damaged rule, or `ANY_EDIT`."""
    control, targets = state.control[0], len(state.targets)
    choice = _uniform(control)
    if choice < 0.4:
        return ANY_EDIT, 1
    for_target = choice < 0.55 or control.terms == targets
    for look in range(16):
        rules = control.pulled if control.pulled and look == 0 and choice < 0.8 else control.terms - targets
        index = _below(control, targets) if for_target else targets + _below(control, rules)
        term = state.terms[index]
        control.work += 5
        if current_excess(state, index) > 0 if for_target else current_distance(state, term) < 0:
            change = 1 if term.weight > 0 else -1
            may_move_antecedent = term.by_antecedent > 0 and (control.adds or change > 0)
            if term.by_itemset == 0 or (may_move_antecedent and _uniform(control) < 0.7):
                return term.antecedent, -change
            return term.itemset, change
    return (term.itemset, -1) if for_target else (ANY_EDIT, 1)


@kernel_part
def _next_counter(state: ChainState) -> tuple[int, int]:
    """Continue a move: a counter whose pending change is among the costliest, and the opposite change."""
    control = state.control[0]
    chosen, change, most = ANY_EDIT, 1, 0.0
    for at in range(control.touched):
        counter = state.counters[state.touched[at]]
        cost = counter.pending * (counter.cost_up if counter.pending > 0 else -counter.cost_down)
        if cost > most:
            cost *= 0.3 + 0.7 * _uniform(control)
            if cost > most:
                chosen, change, most = state.touched[at], -1 if counter.pending > 0 else 1, cost
    control.work += 2 * control.touched
    return chosen, change


@kernel_part
def _step(model: SearchModel, state: ChainState) -> None:
    """Try one move: flip slots until its cost is acceptable, and undo it if a few do not suffice."""
    control = state.control[0]
    acceptable = -control.temperature * math.log(1 - _uniform(control))
    counter, change = _first_counter(state)
    cost, keep = 0.0, False
    allowed_flips = MAX_FLIPS if _uniform(control) < LAST_FLIP_SHARE else MAX_FLIPS - 1
    control.work += 50
    for flips in range(allowed_flips):
        if change > 0 and not (control.adds and _uniform(control) < 0.7):
            counter = ANY_EDIT
        most = SLOT_TRIES if counter != ANY_EDIT else LATER_REVERTS if flips else FIRST_REVERTS
        tries = 1 + _below(control, most)
        cost += _flip_best(model, state, counter, change, tries, LOOKS_PER_TRY * tries, np.inf)
        if cost > EMPTY_ROW_COST / 2:
            break
        if cost < acceptable + control.temperature:  # The cheap estimate rejects most moves.
            cost = move_cost(model, state)
            keep = cost < acceptable
            if keep:
                break
        if flips + 1 < allowed_flips:
            counter, change = _next_counter(state)
    end_move(model, state, keep)


@kernel_part
def _adjust_multipliers(state: ChainState, rate: float) -> None:
    """Raise the Lagrange multiplier of each visible target, and lower that of each hidden one.

    A multiplier comes to rest where its target is hidden for `hidden_share` of the time.
    """
    control = state.control[0]
    for index in range(len(state.targets)):
        push = control.hidden_share if current_excess(state, index) > 0 else control.hidden_share - 1
        target = state.targets[index]
        ceiling = MAX_CONFIDENCE_ONLY_MULTIPLIER if target.count_floor else MAX_MULTIPLIER
        target.multiplier = min(max(target.multiplier * (1 + rate * push), MIN_MULTIPLIER), ceiling)
        update_term(state, index)
    control.work += 30 * len(state.targets)


@kernel
def anneal(model: SearchModel, state: ChainState, work: int) -> None:
    """Make moves with the current settings until `work` more units of work are done."""
    control = state.control[0]
    choose_terms(model, state)
    adjusted, end = control.work, control.work + work
    while control.work < end:
        if control.drift > control.window * 0.7:
            choose_terms(model, state)
        _step(model, state)
        if control.work - adjusted > max(work // 32, 300 * len(state.targets)):
            _adjust_multipliers(state, min(0.55 * (control.work - adjusted) / work, 0.5))
            adjusted = control.work


@kernel
def hide_greedily(model: SearchModel, state: ChainState, order: Ints) -> None:
    """Hide each target in turn by its cheapest edits, whatever they cost, while any edit is possible."""
    control = state.control[0]
    choose_terms(model, state)
    for index in order:
        itemset, ceiling, cost = as_int(state.targets[index].itemset), EMPTY_ROW_COST / 2, 0.0
        while cost < np.inf and current_excess(state, index) > 0:
            # While many edits are still needed, update the marginal costs only now and then.
            if control.toggled > current_excess(state, index) / 64:
                end_move(model, state, as_bool(True))
                if control.drift > control.window:
                    choose_terms(model, state)
            cost = _flip_best(
                model, state, itemset, as_int(-1), as_int(GREEDY_TRIES), len(model.counter_slots), ceiling
            )
            if cost > ceiling:  # Only rows that would be emptied are left: stop looking for others.
                ceiling = np.inf
        end_move(model, state, as_bool(True))


@kernel
def toggle_all(model: SearchModel, state: ChainState, edits: Ints) -> None:
    for edit in edits:
        toggle(model, state, edit, as_bool(True))
    end_move(model, state, as_bool(True))


@kernel
def measure_rules(model: SearchModel, state: ChainState, distances: Floats) -> None:
    """Write each rule's distance from being damaged into `distances`."""
    for index in range(len(model.rules)):
        distances[index] = current_distance(state, model.rules[index])


@kernel
def evaluate(model: SearchModel, state: ChainState, excesses: Floats) -> int:
    """Write each target's excess into `excesses`, and return the number of damaged rules."""
    damage = 0
    for index in range(len(state.targets)):
        excesses[index] = current_excess(state, index)
    for index in range(len(model.rules)):
        rule = model.rules[index]
        if current_distance(state, rule) < 0:
            damage += abs(rule.weight)
    return damage
