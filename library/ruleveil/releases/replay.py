"""Makes the edits of earlier releases again, so that each line stands where the recipient last saw it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, members, pack
from ruleveil._utils.hashing import hashes
from ruleveil.core.file_rows import FileRows
from ruleveil.core.moves import Moves
from ruleveil.edits import Edits
from ruleveil.releases.history import History
from ruleveil.releases.matching import by_key, mixed, pair_in_order, with_rank

Places = Callable[[Ints], tuple[Floats, Floats]]
"""As `Dataset.places`."""


@dataclass(frozen=True, eq=False)
class Replay:
    edits: Edits
    """With the moves that end in this file."""
    departed: Ints
    """The removed (row, item) whose lines went to rows that this file lacks."""
    homeless: Ints
    """The (row, item) whose lines went to rows that were cancelled since. They need another."""


def replay(history: History, rows: FileRows, places: Places, *, corrects: bool) -> Replay:
    """`rows` and `places` are the file's. With `corrects`, a month that is sent again gets exact totals."""
    whole, sources, destinations, known_places = _recorded_moves(history)
    partners = _paired(history, rows, sources, destinations)
    labels, edited = history.data.labels, history.ledger.edited_items
    only_moved = np.array([edited.get(label, False) for label in labels])

    def is_stale(cells: Ints) -> Bools:
        return history.restated[cells[:, 0]] & only_moved[cells[:, 1]] & corrects

    left = np.delete(sources, partners[partners >= 0], axis=0)
    homeless, cancelled = left[is_stale(left)], (partners < 0) & is_stale(destinations)
    all_places = np.where(
        np.isnan(known_places), _places_as_sent(history, destinations, places), known_places
    )
    arrivals, from_rows = destinations[~cancelled], np.append(sources[:, 0], -1)[partners[~cancelled]]
    orphans = np.flatnonzero(from_rows < 0)
    lines = _lines_sent(history.ledger.sent, history.sent_cells(arrivals[orphans]))
    loose = Moves(
        from_rows,
        arrivals[:, 0],
        arrivals[:, 1],
        all_places[~cancelled],
        dict(zip(orphans.tolist(), lines, strict=True)),
    )
    removed, added = (
        _except(history.edits.removed, homeless),
        _except(history.edits.added, destinations[cancelled]),
    )
    return Replay(
        Edits(removed, added, moves=loose.followed_by(whole)),
        left[~is_stale(left) & only_moved[left[:, 1]]],
        homeless,
    )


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
    free, classes = history.restated[sources[:, 0]], rows.classes.move_classes
    offered, wanted = (pack(classes[cells[:, 0]], cells[:, 1]) for cells in (sources, destinations))
    signatures = [(wanted, offered)]
    # A column that was corrected, or that is counted anew in each order, agrees least and is given up first.
    for sent, own in sorted(_line_hashes(history, rows, sources, destinations), key=_disagreements):
        signatures.append((mixed(signatures[-1][0], sent), mixed(signatures[-1][1], own)))
    for sent, own in reversed(signatures):
        pair_in_order(sent, own, partners, free, np.arange(len(sources)))
    return partners


def _line_hashes(
    history: History, rows: FileRows, sources: Ints, destinations: Ints
) -> Iterator[tuple[Ints, Ints]]:
    """For each column that a line takes along: what each destination was sent, and what each source holds."""
    sent, sent_cells, cells = (
        history.ledger.sent,
        history.sent_cells(destinations),
        history.data.find(*sources.T),
    )
    for name, column in rows.columns.items():
        if column.per_line and name in sent.columns:
            yield (
                mixed(destinations[:, 1], _cell_hashes(sent, name)[sent_cells]),
                mixed(sources[:, 1], _cell_hashes(rows, name)[cells]),
            )


def _cell_hashes(rows: FileRows, name: str) -> Ints:
    sums, column = np.zeros(len(rows.transactions.items), np.int64), rows.columns[name]
    np.add.at(sums, rows.cells, hashes(column.values)[column.codes])
    return sums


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
