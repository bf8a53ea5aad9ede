"""Builds the layers and their counters from the data, its views and the itemsets to count."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import (
    Bools,
    Ints,
    distinct,
    distinct_pairs,
    in_use,
    members,
    offsets,
    pack,
    spans,
    unpack,
)
from ruleveil._utils.records import records
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.unlinking.relocation.records import CONTROL, COUNTER, ENTRY, GROUP, Layers, Lists
from ruleveil.views.projection import ProjectedView

_SPARE_ENTRIES = 10
_MANY_LINES = 10_000


@dataclass(frozen=True, eq=False)
class Layer:
    """Its items are numbered as in the data or the view that it stands for."""

    groups: Transactions
    lines: Ints
    """By cell of `groups`."""
    rows: Ints
    """The rows of the data that are in it."""
    row_groups: Ints
    holdings: tuple[Ints, Ints]
    """Each (item, row of the data) that it has."""
    item_of: Ints
    itemsets: Transactions
    counts: Ints

    @classmethod
    def of_data(cls, data: Transactions, itemsets: Transactions, counts: Ints) -> "Layer":
        rows, items = np.arange(len(data)), np.arange(len(data.labels))
        counted = (itemsets.item_counts > 0)[data.items]
        holdings = data.items[counted], data.cell_rows[counted]
        return cls(data, np.ones(len(data.items), np.int64), rows, rows, holdings, items, itemsets, counts)

    @classmethod
    def of_view(cls, view: ProjectedView, places: Ints, itemsets: Transactions, counts: Ints) -> "Layer":
        """With only the items that are counted, and the groups of the rows that the search has.

        `places` has each row's number in the search, or -1, which its last entry gives for any later row.
        """
        is_counted = itemsets.item_counts > 0
        rows, groups = view.row_groups
        rows = places.take(rows, mode="clip")
        rows, groups = rows[rows >= 0], groups[rows >= 0]
        used, group_places = in_use(groups, view.n_groups)
        is_used = np.zeros(view.n_groups, np.bool_)
        is_used[used] = True
        entries = np.flatnonzero(is_counted[view.items] & is_used[view.groups])
        is_searched = places.take(view.rows[entries], mode="clip") >= 0
        own = entries[is_searched]
        own = own[np.unique(pack(view.cells[own], view.items[own]), return_index=True)[1]]
        entries = np.append(own, entries[~is_searched])
        keys, lines = np.unique(
            pack(group_places[view.groups[entries]], view.items[entries]), return_counts=True
        )
        return cls(
            groups=Transactions.from_pairs(*unpack(keys), view.labels, len(used)),
            lines=np.minimum(lines, _MANY_LINES),
            rows=rows,
            row_groups=group_places[groups],
            holdings=distinct_pairs(view.items[own], places[view.rows[own]]),
            item_of=np.where(np.append(is_counted, False)[view.item_of], view.item_of, -1),
            itemsets=itemsets,
            counts=counts,
        )


def lists_of(owners: Ints, values: Ints, count: int) -> Lists:
    order, starts = members(owners, count)
    return Lists(starts, values[order].astype(np.int64))


def build_layers(parts: Sequence[Layer], home: Transactions, movable: Bools, changing: Bools) -> Layers:
    """The counters number on from `ZERO`, layer by layer. `changing` adds the items that go the other way."""
    first_items = offsets(np.array([len(part.groups.labels) for part in parts]))
    first_groups = offsets(np.array([len(part.groups) for part in parts]))
    n_items, data = int(first_items[-1]), parts[0].groups
    placed = list(zip(parts, first_items.tolist(), first_groups.tolist(), strict=False))
    item_in = np.array(
        [np.where(part.item_of < 0, -1, part.item_of + first) for part, first, _ in placed], np.int32
    )

    member_rows = np.concatenate([part.rows for part in parts])
    member_groups = np.concatenate([part.row_groups + first for part, _, first in placed])
    group_rows = lists_of(member_groups, member_rows, int(first_groups[-1]))
    lengths = np.concatenate([part.groups.lengths for part in parts])
    starts = offsets(lengths + _SPARE_ENTRIES)
    groups = records(
        GROUP,
        len(lengths),
        first=starts[:-1],
        end=starts[:-1] + lengths,
        limit=starts[1:],
        first_row=group_rows.starts[:-1],
        end_row=group_rows.starts[1:],
        layer=np.repeat(np.arange(len(parts)), np.diff(first_groups)),
    )
    filled = np.zeros(lengths.sum(), ENTRY)
    filled["item"] = np.concatenate([part.groups.items + first for part, first, _ in placed])
    filled["lines"] = np.concatenate([part.lines for part in parts])
    filled["is_home"][home.cells_in(data)] = True
    entries, as_bytes = np.zeros(starts[-1], ENTRY), f"V{ENTRY.itemsize}"  # NumPy copies fields one by one.
    entries.view(as_bytes)[spans(starts[:-1], lengths)] = filled.view(as_bytes)

    holders = lists_of(
        np.concatenate([part.holdings[0] + first for part, first, _ in placed]),
        np.concatenate([part.holdings[1] for part in parts]),
        n_items,
    )
    itemsets = _rarest_first(placed, np.diff(holders.starts))
    data_item = np.full(n_items + 1, -1)
    by_rising_count = np.flatnonzero(movable)[np.argsort(data.item_counts[movable], kind="stable")]
    data_item[item_in[:, by_rising_count]] = by_rising_count
    counts = np.concatenate([[0], *(part.counts for part in parts)])
    return Layers(
        groups,
        entries,
        group_rows.values,
        lists_of(member_rows[len(data) :], member_groups[len(data) :], len(data)),
        item_in,
        data_item[:-1],
        np.repeat(np.arange(len(parts)), np.diff(first_items)),
        holders,
        records(COUNTER, len(counts), count=counts),
        itemsets,
        *_file_counters(itemsets, np.isin(np.arange(n_items), item_in[:, changing])),
        np.zeros(n_items, np.int64),
        np.zeros(len(counts), np.int64),
        records(CONTROL, 1),
    )


def _rarest_first(placed: Sequence[tuple[Layer, int, int]], item_counts: Ints) -> Lists:
    lengths = np.concatenate([[0], *(part.itemsets.lengths for part, _, _ in placed)])
    items = np.concatenate([part.itemsets.items.astype(np.int64) + first for part, first, _ in placed])
    order = np.lexsort([item_counts[items], np.repeat(np.arange(len(lengths)), lengths)])
    return Lists(offsets(lengths), items[order])


def _file_counters(itemsets: Lists, changing: Bools) -> tuple[Ints, Ints, Lists]:
    lengths = np.diff(itemsets.starts)
    places = np.flatnonzero(changing[itemsets.values])
    counters, items = np.repeat(np.arange(len(lengths)), lengths)[places], itemsets.values[places]
    firsts = itemsets.starts[counters]
    keys = pack(items, itemsets.values[firsts + ((places == firsts) & (lengths[counters] > 1))])
    pairs = distinct(keys)
    owners, anchors = unpack(pairs)
    filed = lists_of(np.searchsorted(pairs, keys), counters, len(pairs))
    return offsets(np.bincount(owners, minlength=len(changing))), anchors, filed
