"""Kernels that propose a step. Most aim at a term that costs, since a move drawn blindly seldom helps."""

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import as_bool, as_int, kernel_part
from ruleveil.hiding.unlinking.relocation.counting import entry_of, group_in, holds, holds_all
from ruleveil.hiding.unlinking.relocation.records import MAX_MOVES, ZERO, Layers, Lists, Search

_TRIES = 24
_SCAN = 400


@kernel_part
def uniform(layers: Layers) -> float:
    """Xorshift64*, so that a seed gives the same search whichever NumPy is installed."""
    control = layers.control[0]
    state = control.random
    state ^= state >> np.uint64(12)
    state ^= state << np.uint64(25)
    state ^= state >> np.uint64(27)
    control.random = state
    return float((state * np.uint64(0x2545F4914F6CDD1D)) >> np.uint64(11)) / 2.0**53


@kernel_part
def _below(layers: Layers, count: int) -> int:
    return int(uniform(layers) * count)


@kernel_part
def _any_of(layers: Layers, lists: Lists, which: int) -> int:
    first, end = lists.starts[which], lists.starts[which + 1]
    return lists.values[first + _below(layers, end - first)] if end > first else -1


@kernel_part
def propose(layers: Layers, search: Search) -> None:
    """Fill `search.moves`, perhaps with nothing."""
    control, choice = layers.control[0], uniform(layers)
    control.moves = 0
    control.work += 30
    term, homeward = -1, 1.0
    if choice < 0.25 and control.failing:
        term, homeward = search.failing[_below(layers, control.failing)], 0.1
    elif choice < 0.55 and control.costly:
        term, homeward = search.costly[_below(layers, control.costly)], 0.4
    elif choice < 0.75 and search.conditions and control.vacancies:
        # Let another transaction give up the line, in place of one that did.
        term = _below(layers, search.conditions)
    if term >= 0:
        _mend(layers, search, term, homeward)
    elif control.arrivals:
        place = _below(layers, control.arrivals)
        row, item = search.arrivals[place, 0], search.arrivals[place, 1]
        if _is_away(layers, row, item, as_bool(True)):
            _add_move(layers, search, row, _destination(layers, search, row, item, as_int(ZERO), 0.5), item)
        else:
            control.arrivals -= 1
            search.arrivals[place, 0] = search.arrivals[control.arrivals, 0]
            search.arrivals[place, 1] = search.arrivals[control.arrivals, 1]


@kernel_part
def _mend(layers: Layers, search: Search, place: int, homeward: float) -> None:
    """Change one of a term's counters in the direction that lowers its cost."""
    term = search.terms[place]
    counter, must_rise = term.itemset, term.sign < 0
    if term.left != ZERO and homeward < 1 and uniform(layers) < 0.25:
        counter, must_rise = term.left, not must_rise
    item = -1
    for _ in range(_TRIES):
        item = _any_of(layers, layers.itemsets, counter)
        if layers.data_item[item] >= 0:
            break
    if layers.data_item[item] < 0:
        return
    if must_rise:
        _raise(layers, search, counter, item)
    else:
        _lower(layers, search, counter, item, homeward)


@kernel_part
def _lower(layers: Layers, search: Search, counter: int, item: int, homeward: float) -> None:
    """Move the item out of a group that holds the counter's itemset."""
    control, layer = layers.control[0], layers.layer_of[item]
    rarest = layers.itemsets.values[layers.itemsets.starts[counter]]
    for attempt in range(_TRIES):
        control.work += 12
        row = _any_of(layers, layers.holders, rarest)
        if attempt % 4 == 3 and control.arrivals:
            row = search.arrivals[_below(layers, control.arrivals), 0]
        group = group_in(layers, row, layer) if row >= 0 else -1
        if group < 0 or not holds_all(layers, group, counter, as_int(-1)):
            continue
        for place in range(layers.groups[group].first_row, layers.groups[group].end_row):
            row = layers.group_rows[place]
            control.work += layers.groups[row].end - layers.groups[row].first
            for entry in range(layers.groups[row].first, layers.groups[row].end):
                own = as_int(layers.entries[entry].item)
                if layers.entries[entry].lines > 0 and layers.item_in[layer, own] == item:
                    to = (
                        _destination(layers, search, row, own, counter, homeward)
                        if search.movable[own]
                        else -1
                    )
                    if not _add_move(layers, search, row, to, own):
                        control.moves = 0
                        return
        return


@kernel_part
def _raise(layers: Layers, search: Search, counter: int, item: int) -> None:
    """Move the item into a group that lacks only that of the counter's itemset."""
    control, layer, own = layers.control[0], layers.layer_of[item], layers.data_item[item]
    first, end = layers.itemsets.starts[counter], layers.itemsets.starts[counter + 1]
    other = layers.itemsets.values[first + (layers.itemsets.values[first] == item and end > first + 1)]
    for _ in range(_TRIES):
        control.work += 12
        row = _any_of(layers, layers.holders, other) if other != item else _below(layers, len(search.bands))
        group = group_in(layers, row, layer) if row >= 0 and search.bands[row] >= 0 else -1
        if group >= 0 and not holds(layers, group, item) and holds_all(layers, group, counter, item):
            _add_move(layers, search, _source(layers, search, own, search.bands[row]), row, own)
            return


@kernel_part
def _source(layers: Layers, search: Search, item: int, band: int) -> int:
    control = layers.control[0]
    if uniform(layers) < 0.8:
        row = _away_in_band(layers, search, search.arrivals, control.arrivals, item, band, as_bool(True))
        if row >= 0:
            return row
    for _ in range(2 * _TRIES):
        control.work += 3
        row = _any_of(layers, layers.holders, item)
        if row >= 0 and search.bands[row] == band and holds(layers, row, item):
            return row
    return -1


@kernel_part
def _destination(
    layers: Layers, search: Search, source: int, item: int, counter: int, homeward: float
) -> int:
    """A row of the source's band. It is one that lost the item, with the chance `homeward`."""
    control, band = layers.control[0], search.bands[source]
    if band < 0:
        return -1
    if uniform(layers) < homeward:
        row = _away_in_band(layers, search, search.vacancies, control.vacancies, item, band, as_bool(False))
        if row >= 0 or homeward == 1:
            return row
    layer = layers.layer_of[layers.itemsets.values[layers.itemsets.starts[counter]]] if counter != ZERO else 0
    own = as_int(layers.item_in[layer, item])
    for _ in range(_TRIES):
        control.work += 12
        row = _any_of(layers, search.band_rows, band)
        if holds(layers, row, item) or not _is_on_sale(search, row, item):
            continue
        group = group_in(layers, row, layer)
        if counter == ZERO or group < 0 or not holds_all(layers, group, counter, own):
            return row
        if group != group_in(layers, source, layer) and holds(layers, group, own):
            return row
    return -1


@kernel_part
def _is_on_sale(search: Search, row: int, item: int) -> bool:
    days, stores, launches, listings, stocked = search.on_sale
    return bool(days[row] >= launches[item] and stocked[listings[item], stores[row]])


@kernel_part
def _is_away(layers: Layers, row: int, item: int, arrived: bool) -> bool:
    entry = entry_of(layers, row, item)
    return (
        entry >= 0
        and layers.entries[entry].is_home != arrived
        and (layers.entries[entry].lines > 0) == arrived
    )


@kernel_part
def _away_in_band(
    layers: Layers, search: Search, cells: Ints, count: int, item: int, band: int, arrived: bool
) -> int:
    place = _below(layers, count)
    for _ in range(min(count, _SCAN)):
        layers.control[0].work += 1
        row = cells[place, 0]
        if cells[place, 1] == item and search.bands[row] == band and _is_away(layers, row, item, arrived):
            return row
        place = place + 1 if place + 1 < count else 0
    return -1


@kernel_part
def _add_move(layers: Layers, search: Search, source: int, destination: int, item: int) -> bool:
    """With the move that goes the other way, if rows keep their length. False if it is not possible."""
    control = layers.control[0]
    if source < 0 or destination < 0 or control.moves + 2 > MAX_MOVES or holds(layers, destination, item):
        return False
    if not _is_on_sale(search, destination, item):
        return False
    back = -1
    if control.swaps:
        first, end = layers.groups[destination].first, layers.groups[destination].end
        start, is_filled = _below(layers, end - first), False
        for step in range(end - first):
            entry = layers.entries[first + (start + step) % (end - first)]
            column = search.swap_columns[entry.item]
            if entry.lines > 0 and max(column, -1 - column) == search.swap_columns[item]:
                is_filled = True
                if column >= 0 and not holds(layers, source, entry.item):
                    back = as_int(entry.item)
                    break
        if back < 0 and (is_filled or not control.allows_blanks):
            return False
    for place in range(control.moves):  # Each row is checked as it is before the step, so it may change once.
        for row in (source, destination):
            if row == search.moves[place, 1] or (row == search.moves[place, 0] and row == destination):
                return False
    for from_row, to_row, moved in ((source, destination, item), (destination, source, back)):
        if moved >= 0:
            search.moves[control.moves, 0], search.moves[control.moves, 1] = from_row, to_row
            search.moves[control.moves, 2] = moved
            control.moves += 1
    return True
