"""Turns added cells into mentions: the lines that move, and those that are invented."""

from collections.abc import Callable, Sequence

import numpy as np

from ruleveil._utils.arrays import (
    Floats,
    Ints,
    distinct,
    gathered,
    offsets,
    pack,
    positions,
    run_starts,
    sorted_order,
    spans,
)
from ruleveil.core.moves import Moves
from ruleveil.edits import Edits
from ruleveil.formats.layouts.draft import Additions
from ruleveil.formats.layouts.placing import Lists
from ruleveil.formats.layouts.planning import Contents

_MOSTLY_TOGETHER = 0.8
_SAMPLE = 300_000


def invented_cells(edits: Edits) -> Ints:
    """The added (row, item id) that no move accounts for."""
    arrivals = distinct(pack(edits.moves.destinations, edits.moves.items))
    cells = edits.added[positions(arrivals, pack(*edits.added.T)) < 0]
    if len(cells) + len(edits.moves) != len(edits.added):
        raise ValueError("each move must end in an added cell of its own")
    return cells[np.lexsort(cells.T[::-1])]


def additions(
    contents: Contents, edits: Edits, orders: Callable[[Ints], Sequence[Ints]], random: np.random.Generator
) -> Additions:
    """`orders` ranks some mentions in each order that a transaction may keep. Only inventing is random."""
    if not len(edits.added):
        none = np.zeros(0, np.int64)
        return Additions(none, none, none, none, np.zeros(0), np.zeros(0), none > 0, {})
    moves, invented, items = edits.moves, invented_cells(edits), contents.mentions.items
    of_move, lines = _moving_lines(contents, edits)
    groups = contents.groups_of(np.concatenate([moves.destinations[of_move], invented[:, 0]]))
    donors = np.concatenate([lines, _mentions_of(items, invented[:, 1], random.random(len(invented)))])
    moved = np.concatenate([moves.sources[of_move] >= 0, np.zeros(len(invented), np.bool_)])
    listed = _telling_mentions(contents, groups, donors)
    # A donor whose order is left out stands in a list of its own, after all the others.
    apart = distinct(donors[~np.isin(donors, listed, kind="table")])
    entries = np.append(listed, apart)
    beyond = max(int(groups.max()) + 1, len(contents.firsts))
    owners = np.append(contents.groups[contents.mention_rows[listed]], beyond + np.arange(len(apart)))
    by_mention = sorted_order(entries)
    models = by_mention[np.searchsorted(entries[by_mention], donors)]
    lists = Lists(owners, items[entries], orders(entries))
    line_places = _line_places(contents.mention_cells[listed], moves, of_move)
    places = np.concatenate([line_places, random.random(len(invented))])
    anchors, shifts = lists.places(groups, models, places)
    anchors = np.where(anchors < 0, -1, entries[anchors])
    earlier = {
        start + line: texts
        for start, move in enumerate(of_move.tolist() if moves.earlier_lines else [])
        if moves.sources[move] < 0 and (not start or of_move[start - 1] != move)
        for line, texts in enumerate(moves.earlier_lines.get(move, ()))
    }
    new_items = np.concatenate([moves.items[of_move], invented[:, 1]]).astype(items.dtype)
    return Additions(groups, new_items, donors, anchors, shifts, places, moved, earlier)


def _telling_mentions(contents: Contents, gaining: Ints, donors: Ints) -> Ints:
    """Group by group: those of the groups that gain some, and of enough others to show their order."""
    owners = contents.by_mention(contents.groups)
    is_chosen = np.zeros(max(int(gaining.max()) + 1, len(contents.firsts)), np.bool_)
    is_chosen[gaining] = is_chosen[owners[:_SAMPLE]] = True
    is_chosen[owners[donors[:: 1 + 10 * len(donors) // _SAMPLE]]] = True
    mentions = np.flatnonzero(gathered(is_chosen, owners))
    return mentions if contents.are_adjacent else mentions[sorted_order(owners[mentions])]


def _moving_lines(contents: Contents, edits: Edits) -> tuple[Ints, Ints]:
    """For each line that moves, its move and its mention; or the item's first, if the source is not here."""
    moves, items = edits.moves, contents.mentions.items
    _check_sources(moves, edits.removed)
    # The order in which the moves are listed must not show in the file.
    listed = np.lexsort([moves.items, moves.destinations])
    here = moves.sources[listed] >= 0
    sought = contents.transactions.find(moves.sources[listed[here]], moves.items[listed[here]])
    suspects = contents.mentions_of(sought)
    suspects = suspects[sorted_order(contents.mention_cells[suspects])]
    cells = contents.mention_cells[suspects]
    starts, counts = np.searchsorted(cells, sought), np.empty(len(listed), np.int64)
    counts[here] = np.searchsorted(cells, sought, "right") - starts
    counts[~here] = [len(moves.earlier_lines.get(move, ())) or 1 for move in listed[~here].tolist()]
    of_move, lines = np.repeat(listed, counts), np.empty(counts.sum(), np.int64)
    lines[spans(offsets(counts)[:-1][here], counts[here])] = suspects[spans(starts, counts[here])]
    absent = moves.sources[of_move] < 0
    sold = np.flatnonzero(contents.transactions.item_counts)  # For an item that is not, the next stands in.
    models = sold[np.minimum(np.searchsorted(sold, moves.items[of_move[absent]]), len(sold) - 1)]
    lines[absent] = _mentions_of(items, models, np.zeros(absent.sum()))
    return of_move, lines


def _line_places(cells: Ints, moves: Moves, of_move: Ints) -> Floats:
    """The lines of one move stay together, unless the file often lists an item's repeats further down.

    `cells` are those of some transactions' mentions, as they are listed.
    """
    places = moves.places[of_move]
    adjacent = np.count_nonzero(np.diff(cells) == 0)
    if adjacent >= _MOSTLY_TOGETHER * (len(cells) - len(distinct(cells))):
        return places
    lines = np.arange(len(of_move))
    repeats = lines - np.maximum.accumulate(np.where(run_starts(of_move), lines, 0))
    # The later digits of a place are as good as random, and a replay has the same ones.
    return places + (1 - places) * (repeats * (997 * places + 0.618) % 1)


def _check_sources(moves: Moves, removed: Ints) -> None:
    departures = pack(moves.sources, moves.items)[moves.sources >= 0]
    if np.count_nonzero(positions(distinct(pack(*removed.T)), distinct(departures)) >= 0) < len(departures):
        raise ValueError("each move must start from a removed cell of its own")


def _mentions_of(items: Ints, wanted: Ints, shares: Floats) -> Ints:
    """For each wanted item, the entry of `items` that is this share of the way through those that hold it."""
    if not len(wanted):
        return wanted
    entries = np.flatnonzero(np.isin(items, wanted))
    entries = entries[np.argsort(items[entries], kind="stable")]
    starts, ends = np.searchsorted(items[entries], wanted), np.searchsorted(items[entries], wanted, "right")
    return entries[starts + (shares * (ends - starts)).astype(np.int64)]
