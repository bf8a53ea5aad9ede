"""Kernels that try steps, and keep or undo each."""

import math

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import as_bool, as_int, kernel, kernel_part
from ruleveil._utils.records import Records
from ruleveil.hiding.unlinking.relocation.counting import entry_of, has_room, settle, toggle
from ruleveil.hiding.unlinking.relocation.proposals import propose, uniform
from ruleveil.hiding.unlinking.relocation.records import CONDITION, RULE, Layers, Search

_WIDTH = 3.0
"""A rule this many transactions past its threshold bears half the part of its cost that comes gradually."""
_LEAST_MULTIPLIER, _MOST_MULTIPLIER = 0.03, 1e3
_NEAR = 12


@kernel_part
def _violation(layers: Layers, term: Records) -> float:
    counters = layers.counters
    count = counters[term.itemset].count + counters[term.itemset].pending
    others = term.by_left * (counters[term.left].count + counters[term.left].pending)
    if term.kind != RULE:
        others += term.by_right * (counters[term.right].count + counters[term.right].pending)
        others += term.by_given * (counters[term.given].count + counters[term.given].pending)
    return term.sign * min(count - term.least, count - others - term.offset)


@kernel_part
def _cost(layers: Layers, term: Records) -> float:
    violation, jump = _violation(layers, term), layers.control[0].jump
    if violation <= 0:
        return 0.0
    if term.kind == RULE:
        return term.weight * (jump + (1 - jump) * violation / (violation + _WIDTH))
    return term.weight * (violation + 0.5)


@kernel
def sweep(layers: Layers, search: Search, rise: float, fall: float) -> float:
    """Adjust the multipliers, and list the terms that cost. Returns the number of lost and ghost rules."""
    control, damage = layers.control[0], 0.0
    control.failing = control.costly = 0
    control.work += 2 * len(search.terms)
    for place in range(len(search.terms)):
        term = search.terms[place]
        violation = _violation(layers, term)
        if term.kind == CONDITION:
            factor = rise if violation > 0 else fall
            term.weight = min(max(term.weight * factor, _LEAST_MULTIPLIER), _MOST_MULTIPLIER)
        term.cost = _cost(layers, term)
        if violation <= 0:
            continue
        if term.kind == CONDITION:
            search.failing[control.failing] = place
            control.failing += 1
        elif term.kind != RULE or violation < _NEAR or uniform(layers) * violation < _NEAR / 2:
            search.costly[control.costly] = place
            control.costly += 1
        damage += term.weight if term.kind == RULE else 0
    control.arrivals = _drop_stale(layers, search.arrivals, control.arrivals, as_bool(True))
    control.vacancies = _drop_stale(layers, search.vacancies, control.vacancies, as_bool(False))
    return damage


@kernel
def _drop_stale(layers: Layers, cells: Ints, count: int, arrived: bool) -> int:
    """Only once a list is mostly stale or repeated, since this takes a sort."""
    if count <= layers.control[0].edits + 16:
        return count
    keys = np.unique(cells[:count, 0].astype(np.int64) << 32 | cells[:count, 1])
    layers.control[0].work += 30 * count
    count = 0
    for key in keys:
        row, item = key >> 32, key & 0xFFFFFFFF
        entry = entry_of(layers, row, item)
        if entry >= 0 and layers.entries[entry].is_home != arrived == (layers.entries[entry].lines > 0):
            cells[count, 0], cells[count, 1] = row, item
            count += 1
    return count


@kernel
def run_steps(layers: Layers, search: Search, work: int) -> None:
    control = layers.control[0]
    stop = control.work + work
    while control.work < stop:
        propose(layers, search)
        if control.moves:
            _try_step(layers, search)


@kernel_part
def _try_step(layers: Layers, search: Search) -> None:
    control, moves = layers.control[0], search.moves
    edits_before, made = control.edits, 0
    while (
        made < control.moves and has_room(layers, moves[made, 0], 2) and has_room(layers, moves[made, 1], 2)
    ):
        _move(layers, search, moves[made, 0], moves[made, 1], moves[made, 2], as_bool(True))
        made += 1
    keep = made == control.moves and control.edits <= control.max_edits
    for place in range(made):
        keep = keep and search.sizes[moves[place, 0]] > 0
    if keep:
        rise = _change_in_cost(layers, search, as_bool(False)) + control.edit_cost * (
            control.edits - edits_before
        )
        keep = rise <= 0 or rise < -control.temperature * math.log(1 - uniform(layers))
    if keep:
        _change_in_cost(layers, search, as_bool(True))
        for place in range(made):
            control.vacancies = _note(search.vacancies, control.vacancies, moves[place, 0], moves[place, 2])
            control.arrivals = _note(search.arrivals, control.arrivals, moves[place, 1], moves[place, 2])
    else:
        for place in range(made - 1, -1, -1):
            _move(layers, search, moves[place, 1], moves[place, 0], moves[place, 2], as_bool(False))
    settle(layers, keep)


@kernel_part
def _move(layers: Layers, search: Search, source: int, destination: int, item: int, counting: bool) -> None:
    for row, change in ((source, as_int(-1)), (destination, as_int(1))):
        toggle(layers, row, item, change, counting)
        search.sizes[row] += change


@kernel_part
def _change_in_cost(layers: Layers, search: Search, store: bool) -> float:
    control, change = layers.control[0], 0.0
    control.step += 1
    for touched in range(control.touched):
        counter = layers.touched[touched]
        if layers.counters[counter].pending == 0:
            continue
        first, end = search.readers.starts[counter], search.readers.starts[counter + 1]
        control.work += 5 * (end - first)
        for place in range(first, end):
            term = search.terms[search.readers.values[place]]
            if term.seen != control.step:
                term.seen = control.step
                cost = _cost(layers, term)
                change += cost - term.cost
                if store:
                    term.cost = cost
    return change


@kernel_part
def _note(cells: Ints, count: int, row: int, item: int) -> int:
    if count == len(cells):
        return count
    cells[count, 0], cells[count, 1] = row, item
    return count + 1
