"""Joins the ledgers of several releases into one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ruleveil._utils.arrays import Bools, Floats, Ints, offsets, pack
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.moves import Moves
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.matching import by_key

Secret = TypeVar("Secret")


def merged(ledgers: Sequence[Ledger]) -> Ledger:
    """Newest first. Each transaction is as the newest release that holds it has it."""
    if len(ledgers) == 1:
        return ledgers[0]
    all_ids = np.concatenate([ledger.ids for ledger in ledgers])
    is_newest = by_key(all_ids, all_ids) == np.arange(len(all_ids))
    masks = np.split(is_newest, offsets(np.array([len(ledger.ids) for ledger in ledgers]))[1:-1])
    parts = [(ledger, np.flatnonzero(mask)) for ledger, mask in zip(ledgers, masks, strict=True)]
    sent, ids = stacked([ledger.sent.take(rows) for ledger, rows in parts]), all_ids[is_newest]
    keys = [ledger.keys[rows] for ledger, rows in parts if ledger.keys is not None]
    is_unsent = np.concatenate([ledger.is_unsent for ledger in ledgers])
    is_omitted = np.concatenate([np.isin(ledger.ids, ledger.omitted) for ledger in ledgers])
    is_waiting = np.concatenate([ledger.is_waiting for ledger in ledgers])
    return Ledger(
        sent=sent,
        places=np.concatenate(
            [ledger.places[ledger.sent.transactions.cells_of(rows)] for ledger, rows in parts]
        ),
        ids=ids,
        keys=np.concatenate(keys) if sum(map(len, keys)) == len(ids) else None,
        edits=_edits(ledgers, masks, ids, sent.transactions),
        erased=np.concatenate([ledger.erased for ledger in ledgers])[is_newest],
        rules=tuple(dict.fromkeys(rule for ledger in ledgers for rule in ledger.rules)),
        seed=ledgers[0].seed,
        bin_edges=ledgers[0].bin_edges,
        marks=tuple(dict.fromkeys(mark for ledger in ledgers for mark in ledger.marks)),
        unlinked_rules=_least(ledger.unlinked_rules for ledger in ledgers),
        products=_least(ledger.products for ledger in ledgers),
        dealt=ledgers[0].dealt,
        totals_by=ledgers[0].totals_by,
        unsent=all_ids[is_unsent & is_newest & ~np.isin(all_ids, all_ids[~is_unsent])],
        chosen=tuple(dict.fromkeys(name for ledger in ledgers for name in ledger.chosen)),
        waiting=all_ids[is_waiting & is_newest],
        omitted=all_ids[is_omitted & is_newest],
        cancelled=ledgers[0].cancelled,
        sent_keys=_sent_keys(ledgers, is_newest),
        salt=next((ledger.salt for ledger in ledgers if ledger.salt), None),
        key_check=next((ledger.key_check for ledger in ledgers if ledger.key_check), None),
        roles={name: held for ledger in reversed(ledgers) for name, held in ledger.roles.items()},
        erased_items={
            name: bool(only_moved)
            for name, only_moved in _least(dict(ledger.erased_items) for ledger in ledgers).items()
        },
    )


def with_earlier_parts(own: Ledger, earlier: Ledger, rows: Ints) -> Ledger:
    """`own`, in which these rows hold only late lines, with what the same orders were sent with before."""
    is_wanted = np.isin(earlier.ids, own.ids[rows])
    old_rows = np.flatnonzero(is_wanted)
    both = stacked([earlier.sent.take(old_rows), own.sent])
    lines = both.transactions
    owners = np.append(by_key(earlier.ids[old_rows], own.ids), np.arange(len(own.ids)))
    data, cells = Transactions.from_lines(owners[lines.cell_rows], lines.items, lines.labels, len(own.ids))
    # A line that has come twice counts once.
    is_first = by_key(cells, cells) == np.arange(len(cells))
    entries = is_first[both.cells]
    columns = {name: column.with_codes(column.codes[entries]) for name, column in both.columns.items()}
    places = np.append(earlier.places[earlier.sent.transactions.cells_of(old_rows)], own.places)
    cell_places = np.empty(len(data.items))
    cell_places[cells[is_first]] = places[is_first]
    edits = _edits([own, earlier], [np.ones(len(own.ids), np.bool_), is_wanted], own.ids, data)
    whole = replace(
        own,
        sent=FileRows(data, cells[both.cells[entries]], columns, own.sent.classes),
        places=cell_places,
        edits=replace(edits, removed=np.unique(edits.removed, axis=0), added=np.unique(edits.added, axis=0)),
    )
    erased = np.isin(own.ids, earlier.ids[is_wanted & earlier.erased])
    return whole.without_edits(erased) if erased.any() else whole


def _sent_keys(ledgers: Sequence[Ledger], chosen: Bools) -> NDArray[np.bytes_] | None:
    if all(ledger.sent_keys is None for ledger in ledgers):
        return None
    return np.concatenate([ledger.known_keys for ledger in ledgers])[chosen]


def _least(numberings: Iterable[dict[Secret, int]]) -> dict[Secret, int]:
    least: dict[Secret, int] = {}
    for numbering in numberings:
        least |= {secret: min(number, least.get(secret, number)) for secret, number in numbering.items()}
    return least


def stacked(parts: Sequence[FileRows]) -> FileRows:
    """With every column of any part, blank where a part lacks it."""
    labels = sorted({label for part in parts for label in part.transactions.labels})
    datas = [part.transactions.relabelled(labels) for part in parts]
    lengths = np.concatenate([data.lengths for data in datas])
    data = Transactions(offsets(lengths), np.concatenate([data.items for data in datas]), tuple(labels))
    firsts = offsets(np.array([len(data.items) for data in datas]))
    names = dict.fromkeys(name for part in parts for name in part.columns)
    classes = zip(*(part.classes.arrays.values() for part in parts), strict=True)
    return FileRows(
        data,
        np.concatenate([part.cells + first for part, first in zip(parts, firsts, strict=False)]),
        {name: _stacked_column(parts, name) for name in names},
        RowClasses(*map(np.concatenate, classes)),
    )


def _stacked_column(parts: Sequence[FileRows], name: str) -> Column:
    known: dict[str, int] = {}
    codes = []
    for part in parts:
        column = part.columns.get(name) or Column(np.zeros(len(part.cells), np.int32), [""])
        codes.append(
            np.array([known.setdefault(text, len(known)) for text in column.values], np.int32)[column.codes]
        )
    return Column(np.concatenate(codes), list(known))


def _edits(ledgers: Sequence[Ledger], newest: Sequence[Bools], ids: Ints, data: Transactions) -> Edits:
    removed: list[Ints] = []
    added: list[Ints] = []
    ends, places = [], []
    for ledger, is_newest in zip(ledgers, newest, strict=True):
        rows, moves = np.append(by_key(ledger.ids, ids), -1), ledger.edits.moves
        items = np.array([data.ids[label] for label in ledger.sent.transactions.labels], np.int64)
        for found, cells in ((removed, ledger.edits.removed), (added, ledger.edits.added)):
            found.append(np.column_stack([rows[cells[:, 0]], items[cells[:, 1]]])[is_newest[cells[:, 0]]])
        ends.append(np.column_stack([rows[moves.sources], rows[moves.destinations], items[moves.items]]))
        places.append(moves.places)
    edits = Edits(np.concatenate(removed), np.concatenate(added))
    return Edits(
        edits.removed, edits.added, moves=_standing(np.concatenate(ends), np.concatenate(places), edits)
    )


def _standing(ends: Ints, places: Floats, edits: Edits) -> Moves:
    """The moves that the edits still bear out, each once. An older release may know both ends of one."""
    for side, cells in enumerate((edits.removed, edits.added)):
        ends[~np.isin(pack(ends[:, side], ends[:, 2]), pack(*cells.T)), side] = -1
    whole_first = np.argsort((ends[:, :2] < 0).any(axis=1), kind="stable")
    ends, places = ends[whole_first], places[whole_first]
    for side in (0, 1):
        claims = pack(ends[:, side], ends[:, 2])
        ends[by_key(claims, claims) != np.arange(len(claims)), side] = -1
    return Moves(ends[:, 0], ends[:, 1], ends[:, 2], places).take((ends[:, 0] >= 0) | (ends[:, 1] >= 0))
