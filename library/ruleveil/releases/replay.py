"""Makes the edits of earlier releases again, so that each line stands where the recipient last saw it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, members, pack
from ruleveil._utils.hashing import hashes
from ruleveil.core.file_rows import FileRows
from ruleveil.core.moves import Moves
from ruleveil.edits import Edits
from ruleveil.releases.crowds import Corrections, Crowds
from ruleveil.releases.history import History
from ruleveil.releases.matching import by_key, mixed, pair_in_order, with_rank

Places = Callable[[Ints], tuple[Floats, Floats]]
"""As `Dataset.places`."""


@dataclass(frozen=True, eq=False)
class Replay:
    edits: Edits
    """With the moves that end in this file."""
    departed: Ints
    """The (row, item) whose lines are not in this file: they went to rows that it lacks, or they wait."""
    homeless: Ints
    """The (row, item) whose lines came late, or went to rows that were cancelled since. They need another."""
    strays: Ints
    """The (row, item) whose lines belong in one of the rows that were not sent."""
    held_back: int
    """The moved lines that stay as they were sent, or stay out, until there is a crowd."""
    crowds: Crowds


def replay(history: History, rows: FileRows, places: Places, corrections: Corrections) -> Replay:
    """`rows` and `places` are the file's. Corrections reach the moved lines where a crowd hides them."""
    whole, sources, destinations, known_places = _recorded_moves(history)
    partners = _paired(history, rows, sources, destinations)
    from_rows = np.append(sources[:, 0], -1)[partners]
    all_places = np.where(
        np.isnan(known_places), _places_as_sent(history, destinations, places), known_places
    )
    moves = Moves(from_rows, destinations[:, 0], destinations[:, 1], all_places).followed_by(whole)
    arrivals = np.column_stack([moves.destinations, moves.items])
    edited = history.ledger.edited_items
    only_moved = np.array([edited.get(label, False) for label in history.data.labels])

    def is_stale(cells: Ints) -> Bools:
        return history.restated[cells[:, 0]] & only_moved[cells[:, 1]] & corrections.may_move

    left = np.delete(sources, partners[partners >= 0], axis=0)
    left = left[only_moved[left[:, 1]]]
    late = corrections.late_lines if corrections.may_move else left[:0]
    strays = _strays(history, corrections, left, late)
    left = _except(left, strays)
    late = _except(late, strays)
    stale = left[is_stale(left)]
    unplaced = np.concatenate([stale, late])
    cancelled = (moves.sources < 0) & is_stale(arrivals)
    altered = _are_altered(history, rows, moves, corrections.columns)
    changes = np.append(moves.destinations[cancelled | altered], late[:, 0])
    crowds = Crowds(history, rows, corrections, changes, stale[:, 0])
    is_free = crowds.allow(moves.destinations)
    homeless = unplaced[crowds.allow(unplaced[:, 0])]
    as_sent = altered & ~is_free
    unpaired = np.column_stack([moves.sources, moves.items])[as_sent]
    moves = replace(moves, sources=np.where(as_sent, -1, moves.sources)).take(~(cancelled & is_free))
    edits = Edits(
        _except(history.edits.removed, np.concatenate([homeless, strays])),
        _except(history.edits.added, arrivals[cancelled & is_free]),
        moves=_with_earlier_lines(history, moves, list(rows.columns)),
    )
    return Replay(
        edits,
        departed=_except(np.concatenate([left, late, unpaired]), homeless),
        homeless=homeless,
        strays=strays,
        held_back=len(unplaced) - len(homeless) + int(np.count_nonzero((cancelled | altered) & ~is_free)),
        crowds=crowds,
    )


def _strays(history: History, corrections: Corrections, left: Ints, late: Ints) -> Ints:
    """The lines that went, or can go, to an unsent row. A line of a chosen item would get its row sent."""
    went = history.ledger.is_of_erased_choice[history.match[left[:, 0]]] & history.restated[left[:, 0]]
    was_there = history.ledger.erased[history.match[late[:, 0]]] | (history.sent_cells(late) >= 0)
    is_unseen = history.was_unsent[late[:, 0]] & was_there
    cells = np.concatenate([left[went], late[is_unseen]])
    return cells[~corrections.chosen_items[cells[:, 1]]]


def _are_altered(history: History, rows: FileRows, moves: Moves, columns: Sequence[str]) -> Bools:
    """For each move, whether its lines now hold something else than they were sent with."""
    local = np.flatnonzero(moves.sources >= 0)
    sources = np.column_stack([moves.sources, moves.items])[local]
    destinations = np.column_stack([moves.destinations, moves.items])[local]
    altered = np.zeros(len(moves), np.bool_)
    for sent, own in _line_hashes(history, rows, sources, destinations, columns):
        altered[local] |= sent != own
    return altered


def _with_earlier_lines(history: History, moves: Moves, columns: Sequence[str]) -> Moves:
    orphans = np.flatnonzero(moves.sources < 0)
    arrivals = np.column_stack([moves.destinations, moves.items])[orphans]
    lines = _lines_sent(history.ledger.sent, history.sent_cells(arrivals))
    for place in np.flatnonzero(history.data.item_counts[arrivals[:, 1]] == 0).tolist():
        # No line of the file can lend this item a value for a column that it was sent without.
        lines[place] = [dict.fromkeys(columns, "") | line for line in lines[place]]
    return replace(moves, earlier_lines=dict(zip(orphans.tolist(), lines, strict=True)))


def _recorded_moves(history: History) -> tuple[Moves, Ints, Ints, Floats]:
    """The moves that the file has both ends of; then the loose ends, and the places of those that arrive."""
    old, edits = history.ledger.edits.moves, history.edits
    items = history.items_now[old.items]
    starts, ends = (
        np.column_stack([history.rows_now[rows], items]) for rows in (old.sources, old.destinations)
    )
    has_start, has_end = _among(starts, edits.removed), _among(ends, edits.added)
    whole, arrives = has_start & has_end, has_end & ~has_start
    erased = history.frozen & history.ledger.erased[history.match]
    found_starts, found_ends = (cells[erased[cells[:, 0]]] for cells in (edits.removed, edits.added))
    return (
        Moves(starts[whole, 0], ends[whole, 0], items[whole], old.places[whole]),
        np.concatenate([starts[has_start & ~has_end], found_starts]),
        np.concatenate([ends[arrives], found_ends]),
        np.append(old.places[arrives], np.full(len(found_ends), np.nan)),
    )


def _paired(history: History, rows: FileRows, sources: Ints, destinations: Ints) -> Ints:
    """For each destination, the source whose lines are most like those that were sent there, or -1."""
    partners = np.full(len(destinations), -1)
    if not (len(sources) and len(destinations)):
        return partners
    free = history.restated[sources[:, 0]]
    classes = rows.classes.move_classes
    offered, wanted = (pack(classes[cells[:, 0]], cells[:, 1]) for cells in (sources, destinations))
    signatures = [(wanted, offered)]
    # A column that was corrected, or that is counted anew in each order, agrees least and is given up first.
    by_column = _line_hashes(history, rows, sources, destinations, list(rows.columns))
    for sent, own in sorted(by_column, key=_disagreements):
        signatures.append((mixed(signatures[-1][0], sent), mixed(signatures[-1][1], own)))
    for sent, own in reversed(signatures):
        pair_in_order(sent, own, partners, free, np.arange(len(sources)))
    return partners


def _line_hashes(
    history: History, rows: FileRows, sources: Ints, destinations: Ints, columns: Sequence[str]
) -> Iterator[tuple[Ints, Ints]]:
    """For each column that a line takes along: what each destination was sent, and what each source holds."""
    sent = history.ledger.sent
    names = [name for name in columns if rows.columns[name].per_line and name in sent.columns]
    then = _cell_hashes(sent, history.sent_cells(destinations), names)
    now = _cell_hashes(rows, history.data.find(*sources.T), names)
    for was, is_now in zip(then, now, strict=True):
        yield mixed(destinations[:, 1], was), mixed(sources[:, 1], is_now)


def _cell_hashes(rows: FileRows, cells: Ints, names: Sequence[str]) -> Iterator[Ints]:
    """For each column, a hash of what the lines of each of these cells hold."""
    if not (names and len(cells)):
        return
    wanted, which = np.unique(cells, return_inverse=True)
    entries = np.flatnonzero(np.isin(rows.cells, wanted))
    owners = np.searchsorted(wanted, rows.cells[entries])
    for name in names:
        column = rows.columns[name]
        used, codes = np.unique(column.codes[entries], return_inverse=True)
        sums = np.zeros(len(wanted), np.int64)
        np.add.at(sums, owners, hashes(column.values[code] for code in used.tolist())[codes])
        yield sums[which]


def _disagreements(sides: tuple[Ints, Ints]) -> int:
    return int(np.count_nonzero(by_key(*map(with_rank, sides)) < 0))


def _places_as_sent(history: History, arrivals: Ints, places: Places) -> Floats:
    """The places that put each arrival just before the line that followed it then."""
    data = history.data
    cells, owners = (
        data.cells_of(arrivals[:, 0]),
        np.repeat(np.arange(len(arrivals)), data.lengths[arrivals[:, 0]]),
    )
    own_places, sent = (
        history.ledger.places[history.sent_cells(arrivals)],
        history.sent_cells(data.pairs(cells)),
    )
    follows = (sent >= 0) & (history.ledger.places[sent] > own_places[owners])
    next_starts = np.ones(len(arrivals))
    np.minimum.at(next_starts, owners[follows], places(cells[follows])[0])
    starts, ends = places(data.indptr[arrivals[:, 0]])
    lines = np.rint(1 / (ends - starts))
    return (np.rint(next_starts * lines) + (1 + own_places) / 3) / (lines + 1)


def _lines_sent(sent: FileRows, cells: Ints) -> list[list[dict[str, str]]]:
    """For each cell, the text that each of its lines had in each column."""
    if not len(cells):
        return []
    order, starts = members(sent.cells, len(sent.transactions.items))
    return [
        [
            {name: column.values[column.codes[entry]] for name, column in sent.columns.items()}
            for entry in order[starts[cell] : starts[cell + 1]].tolist()
        ]
        or [{}]
        for cell in cells.tolist()
    ]


def _among(cells: Ints, others: Ints) -> Bools:
    return np.isin(pack(*cells.T), pack(*others.T))


def _except(cells: Ints, others: Ints) -> Ints:
    return cells[~_among(cells, others)]
