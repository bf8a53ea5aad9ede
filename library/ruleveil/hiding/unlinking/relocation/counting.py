"""Kernels that keep the counters right as items come and go."""

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import as_bool, as_int, kernel, kernel_part
from ruleveil.hiding.unlinking.relocation.records import Layers


@kernel_part
def entry_of(layers: Layers, group: int, item: int) -> int:
    for entry in range(layers.groups[group].first, layers.groups[group].end):
        if layers.entries[entry].item == item:
            return entry
    return -1


@kernel_part
def holds(layers: Layers, group: int, item: int) -> bool:
    entry = entry_of(layers, group, item)
    return entry >= 0 and layers.entries[entry].lines > 0


@kernel_part
def holds_all(layers: Layers, group: int, counter: int, but: int) -> bool:
    itemsets = layers.itemsets
    for place in range(itemsets.starts[counter], itemsets.starts[counter + 1]):
        item = itemsets.values[place]
        if item != but and not holds(layers, group, item):
            return False
    return True


@kernel_part
def group_in(layers: Layers, row: int, layer: int) -> int:
    if layer == 0:
        return row
    for place in range(layers.row_groups.starts[row], layers.row_groups.starts[row + 1]):
        if layers.groups[layers.row_groups.values[place]].layer == layer:
            return layers.row_groups.values[place]
    return -1


@kernel_part
def has_room(layers: Layers, row: int, entries: int) -> bool:
    """Whether the row, and each group of it, has this many entries to spare."""
    if layers.groups[row].end + entries > layers.groups[row].limit:
        return False
    for place in range(layers.row_groups.starts[row], layers.row_groups.starts[row + 1]):
        group = layers.groups[layers.row_groups.values[place]]
        if group.end + entries > group.limit:
            return False
    return True


@kernel_part
def toggle(layers: Layers, row: int, item: int, change: int, counting: bool) -> None:
    """Add an item to a row (1) or take it out (-1). If `counting`, the counters' `pending` follow."""
    first, end = layers.row_groups.starts[row], layers.row_groups.starts[row + 1]
    for place in range(first - 1, end):
        group = row if place < first else layers.row_groups.values[place]
        own = as_int(layers.item_in[layers.groups[group].layer, item])
        if own >= 0 and _change_entry(layers, group, own, change) and counting:
            _count(layers, group, own, change)


@kernel_part
def _change_entry(layers: Layers, group: int, item: int, change: int) -> bool:
    """Whether the group gained or lost the item."""
    record, place = layers.groups[group], entry_of(layers, group, item)
    if place < 0:
        place = record.end
        record.end += 1
        layers.entries[place].item, layers.entries[place].lines, layers.entries[place].is_home = (
            item,
            0,
            False,
        )
    entry = layers.entries[place]
    held = entry.lines > 0
    entry.lines += change
    flipped = held != (entry.lines > 0)
    if record.layer == 0:
        layers.control[0].edits += 1 if held == entry.is_home else -1
    if entry.lines == 0 and not entry.is_home:
        record.end -= 1
        last = layers.entries[record.end]
        entry.item, entry.lines, entry.is_home = last.item, last.lines, last.is_home
    return flipped


@kernel_part
def _count(layers: Layers, group: int, item: int, change: int) -> None:
    control, marks, itemsets = layers.control[0], layers.marks, layers.itemsets
    control.mark += 1
    mark, record = control.mark, layers.groups[group]
    for entry in range(record.first, record.end):
        if layers.entries[entry].lines > 0:
            marks[layers.entries[entry].item] = mark
    marks[item] = mark
    first, end = layers.anchor_starts[item], layers.anchor_starts[item + 1]
    control.work += 10 + record.end - record.first + (end - first) // 2
    for anchor in range(first, end):
        if marks[layers.anchors[anchor]] != mark:
            continue
        for place in range(layers.filed.starts[anchor], layers.filed.starts[anchor + 1]):
            counter = layers.filed.values[place]
            at, stop = itemsets.starts[counter], itemsets.starts[counter + 1]
            while at < stop and marks[itemsets.values[at]] == mark:
                at += 1
            control.work += 3
            if at == stop:
                tally = layers.counters[counter]
                tally.pending += change
                if not tally.touched:
                    tally.touched = True
                    layers.touched[control.touched] = counter
                    control.touched += 1


@kernel_part
def settle(layers: Layers, keep: bool) -> None:
    control = layers.control[0]
    for place in range(control.touched):
        tally = layers.counters[layers.touched[place]]
        tally.count += tally.pending if keep else 0
        tally.pending, tally.touched = 0, False
    control.touched = 0


@kernel
def toggle_all(layers: Layers, cells: Ints, change: int) -> None:
    for place in range(len(cells)):
        toggle(layers, cells[place, 0], cells[place, 1], change, as_bool(True))
    settle(layers, as_bool(True))
