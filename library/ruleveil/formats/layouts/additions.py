"""Turns added cells into mentions: the lines that move, and those that are invented."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, distinct, offsets, pack, positions, spans
from ruleveil.core.moves import Moves
from ruleveil.edits import Edits
from ruleveil.formats.layouts.draft import Additions
from ruleveil.formats.layouts.placing import Lists
from ruleveil.formats.layouts.planning import Contents

_MOSTLY_TOGETHER = 0.8


def invented_cells(edits: Edits) -> Ints:
    """The added (row, item id) that no move accounts for."""
    arrivals = distinct(pack(edits.moves.destinations, edits.moves.items))
    cells = edits.added[positions(arrivals, pack(*edits.added.T)) < 0]
    if len(cells) + len(edits.moves) != len(edits.added):
        raise ValueError("each move must end in an added cell of its own")
    return cells[np.lexsort(cells.T[::-1])]


def additions(
    contents: Contents, edits: Edits, orders: Sequence[Ints], random: np.random.Generator
) -> Additions:
    """`orders` ranks the mentions in each order that a transaction may keep. Only inventing is random."""
    if not len(edits.added):
        none = np.zeros(0, np.int64)
        return Additions(none, none, none, none, np.zeros(0), np.zeros(0), none > 0, {})
    moves, invented = edits.moves, invented_cells(edits)
    owners, items = contents.groups[contents.mention_rows], contents.mentions.items
    of_move, lines = _moving_lines(contents, edits, owners)
    groups = contents.groups_of(np.concatenate([moves.destinations[of_move], invented[:, 0]]))
    donors = np.concatenate([lines, _mentions_of(items, invented[:, 1], random.random(len(invented)))])
    moved = np.concatenate([moves.sources[of_move] >= 0, np.zeros(len(invented), np.bool_)])
    entries = np.argsort(owners, kind="stable")
    models = np.empty(len(entries), np.int64)
    models[entries] = np.arange(len(entries))
    lists = Lists(owners[entries], items[entries], [order[entries] for order in orders])
    places = np.concatenate([_line_places(contents, lists, moves, of_move), random.random(len(invented))])
    anchors, shifts = lists.places(groups, models[donors], places)
    anchors = np.where(anchors < 0, -1, entries[anchors])
    earlier = {
        start + line: texts
        for start, move in enumerate(of_move.tolist() if moves.earlier_lines else [])
        if moves.sources[move] < 0 and (not start or of_move[start - 1] != move)
        for line, texts in enumerate(moves.earlier_lines.get(move, ()))
    }
    return Additions(groups, items[donors], donors, anchors, shifts, places, moved, earlier)


def _moving_lines(contents: Contents, edits: Edits, owners: Ints) -> tuple[Ints, Ints]:
    """For each line that moves, its move and its mention; or the item's first, if the source is not here."""
    moves, items = edits.moves, contents.mentions.items
    _check_sources(moves, edits.removed)
    # The order in which the moves are listed must not show in the file.
    listed = np.lexsort([moves.items, moves.destinations])
    here = moves.sources[listed] >= 0
    suspects = np.flatnonzero(np.isin(items, moves.items))
    suspects = suspects[np.argsort(pack(owners[suspects], items[suspects]), kind="stable")]
    cells = pack(owners[suspects], items[suspects])
    sought = pack(contents.groups_of(moves.sources[listed[here]]), moves.items[listed[here]])
    starts, counts = np.searchsorted(cells, sought), np.empty(len(listed), np.int64)
    counts[here] = np.searchsorted(cells, sought, "right") - starts
    counts[~here] = [len(moves.earlier_lines.get(move, ())) or 1 for move in listed[~here].tolist()]
    of_move, lines = np.repeat(listed, counts), np.empty(counts.sum(), np.int64)
    lines[spans(offsets(counts)[:-1][here], counts[here])] = suspects[spans(starts, counts[here])]
    absent = moves.sources[of_move] < 0
    lines[absent] = _mentions_of(items, moves.items[of_move[absent]], np.zeros(absent.sum()))
    return of_move, lines


def _line_places(contents: Contents, lists: Lists, moves: Moves, of_move: Ints) -> Floats:
    """The lines of one move stay together, unless the file often lists an item's repeats further down."""
    places = moves.places[of_move]
    adjacent = np.count_nonzero(np.diff(pack(lists.owners, lists.items)) == 0)
    if adjacent >= _MOSTLY_TOGETHER * (len(lists.items) - len(contents.transactions.items)):
        return places
    counted = np.arange(len(of_move))
    repeats = counted - np.maximum.accumulate(np.where(np.diff(of_move, prepend=-1) != 0, counted, 0))
    # The later digits of a place are as good as random, and a replay has the same ones.
    return places + (1 - places) * (repeats * (997 * places + 0.618) % 1)


def _check_sources(moves: Moves, removed: Ints) -> None:
    departures = pack(moves.sources, moves.items)[moves.sources >= 0]
    if np.count_nonzero(positions(distinct(pack(*removed.T)), distinct(departures)) >= 0) < len(departures):
        raise ValueError("each move must start from a removed cell of its own")


def _mentions_of(items: Ints, wanted: Ints, shares: Floats) -> Ints:
    """For each wanted item, the entry of `items` that is this share of the way through those that hold it."""
    entries = np.flatnonzero(np.isin(items, wanted))
    entries = entries[np.argsort(items[entries], kind="stable")]
    starts, ends = np.searchsorted(items[entries], wanted), np.searchsorted(items[entries], wanted, "right")
    return entries[starts + (shares * (ends - starts)).astype(np.int64)]
