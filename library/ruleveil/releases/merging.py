"""Joins the ledgers of several releases into one."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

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
        roles={name: held for ledger in reversed(ledgers) for name, held in ledger.roles.items()},
        erased_items={
            name: bool(only_moved)
            for name, only_moved in _least(dict(ledger.erased_items) for ledger in ledgers).items()
        },
    )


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
