"""Lays a problem out as a `Board`: the data and each view become layers of groups, slots and counters."""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from ruleveil._utils.arrays import Ints, offsets
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.incidence import index_groups, index_holders, only
from ruleveil.hiding.search.layers import Feeds, Layer, data_layer, limits, view_layer
from ruleveil.hiding.search.ledger import Ledger
from ruleveil.hiding.search.menu import Menu
from ruleveil.hiding.search.records import EDIT, FEED, GOAL, MOVER, RULE, SLOT, ZERO, Board, Records, records

MAX_HOLDERS = 4_000_000


@dataclass(frozen=True, eq=False)
class Layout:
    """A board, and its state before any edit."""

    board: Board
    menu: Menu
    stock: Ints
    counts: Ints
    itemsets: Transactions
    """Those of the first counters, which are the data's."""


def lay_out(problem: Problem, ledger: Ledger, menu: Menu) -> Layout:
    layers = [data_layer(problem, ledger, menu), *(view_layer(view, menu) for view in problem.views)]
    groups, itemsets = (
        _stack([layer.groups for layer in layers]),
        _stack([layer.itemsets for layer in layers]),
    )
    stock, feeds = _merge([*((layer.stock, layer.feeds) for layer in layers), *limits(problem, menu)])
    goals = _goals(layers)
    group_table, entries, words, kinds = index_groups(groups, itemsets)

    room = np.full(len(itemsets), max(64, MAX_HOLDERS // len(itemsets)))
    room[goals["whole"]] = len(stock)  # Hiding must be able to reach every supporter.
    movable = np.bincount(feeds.slots, np.minimum(feeds.amounts, 0), len(stock)) <= -stock
    order = _rare_first(kinds, np.random.default_rng(problem.seed))
    holder_starts, holders = index_holders(group_table, entries, words, movable, order, room)

    slots, movers = _slots(groups, len(stock), feeds)
    own = layers[0].itemsets
    board = Board(
        edits=_edits(problem.data, menu, feeds),
        feeds=records(FEED, len(feeds.slots), slot=feeds.slots, amount=feeds.amounts),
        slots=slots,
        movers=movers,
        groups=group_table,
        entries=entries,
        words=words,
        holder_starts=holder_starts,
        holders=holders,
        rules=_rules(ledger, len(own) - len(ledger.itemsets)),
        goals=goals,
    )
    counts = np.concatenate([layer.counts for layer in layers])
    plain = replace(only(own, own.items < len(problem.data.labels)), labels=problem.data.labels)
    return Layout(board, menu, stock, counts, plain)


def _edits(data: Transactions, menu: Menu, feeds: Feeds) -> Records:
    """An edit that removes no single item is booked to an item past the last."""
    starts = offsets(np.bincount(feeds.edits, minlength=len(menu)))
    items = np.where((menu.lengths > 0) & ~menu.drops, data.items[menu.cells], len(data.labels))
    sizes = np.where(menu.drops, 1, menu.lengths + menu.added.lengths)
    return records(EDIT, len(menu), first_feed=starts[:-1], end_feed=starts[1:], item=items, size=sizes)


def _slots(groups: Transactions, count: int, feeds: Feeds) -> tuple[Records, Records]:
    starts = offsets(np.bincount(feeds.slots, minlength=count))
    owners = np.append(groups.cell_rows, np.full(count - len(groups.items), -1))
    order = np.argsort(feeds.slots, kind="stable")
    return (
        records(SLOT, count, group=owners, first_mover=starts[:-1], end_mover=starts[1:]),
        records(MOVER, len(order), edit=feeds.edits[order], amount=feeds.amounts[order]),
    )


def _firsts(parts: Iterable[Sized]) -> list[int]:
    """Where each part starts, if they are put one after another."""
    return [0, *accumulate(map(len, parts))][:-1]


def _stack(parts: Sequence[Transactions]) -> Transactions:
    """One after another, with item ids of their own."""
    firsts = _firsts(part.labels for part in parts)
    return Transactions(
        offsets(np.concatenate([part.lengths for part in parts])),
        np.concatenate([part.items + first for part, first in zip(parts, firsts, strict=True)]),
        ("",) * (firsts[-1] + len(parts[-1].labels)),
    )


def _merge(parts: Sequence[tuple[Ints, Feeds]]) -> tuple[Ints, Feeds]:
    """All the stocks, and their feeds in order of edit and slot, each pair once."""
    stocks, feeds = zip(*parts, strict=True)
    pairs = [
        part.edits << 32 | part.slots + first for part, first in zip(feeds, _firsts(stocks), strict=True)
    ]
    keys, places = np.unique(np.concatenate(pairs), return_inverse=True)
    amounts = np.bincount(places, np.concatenate([part.amounts for part in feeds]), len(keys))
    return np.concatenate(stocks).astype(np.int32), Feeds(
        keys >> 32, keys & 0xFFFFFFFF, amounts.astype(np.int32)
    )


def _rare_first(kinds: Ints, rng: np.random.Generator) -> Ints:
    """A random order of the groups in which each kind comes up once before any comes up twice."""
    by_kind = np.lexsort((rng.random(len(kinds)), kinds))
    repeats = np.arange(len(kinds)) - offsets(np.bincount(kinds))[kinds[by_kind]]
    return by_kind[np.argsort(repeats + rng.random(len(kinds)))]


def _goals(layers: Sequence[Layer]) -> Records:
    goals = np.concatenate([layer.goals for layer in layers], dtype=GOAL)
    firsts = np.repeat(_firsts(layer.itemsets for layer in layers), [len(layer.goals) for layer in layers])
    for field in ("whole", "left", "total"):
        goals[field] += firsts
    return goals


def _rules(ledger: Ledger, first_counter: int) -> Records:
    whole, left, weight = (ledger.rules[field] for field in ("whole", "left", "weight"))
    left = np.where(left < 0, ZERO, left + first_counter)
    return records(RULE, len(whole), whole=whole + first_counter, left=left, weight=weight)
