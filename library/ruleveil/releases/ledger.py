"""The record of what a recipient has been sent."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ruleveil._utils.arrays import Bools, Floats, Ints, pack
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.moves import Moves
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.schemas.columns import ColumnSpec

UNKNOWN_KEY = b"\x1f"
"""Stands for a key that an earlier version did not record. No key is a lone separator."""
_VEIL = "sha256:"


def veiled(text: str) -> str:
    """Stands for a name or a mark that must be recognised again, but not stored."""
    return _VEIL + hashlib.sha256(text.encode()).hexdigest()


def _no_ids() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Ledger:
    """Of one release, or of several merged. While it has its edits, it is as secret as the original."""

    sent: FileRows
    """Each transaction as it was released, or would have been if `orders_with` had chosen it."""
    places: Floats
    """For each cell that was sent, how far along its transaction it stood."""
    ids: Ints
    """By row. A transaction has the same one in every release that holds it."""
    keys: Ints | None
    """A hash of each transaction's key, if the file had keys."""
    edits: Edits
    """What made `sent` out of the original. A move has -1 for an end that lies in another release."""
    erased: Bools
    """By row: whether its edits have been erased, and must be found by comparing it with a later file."""
    rules: tuple[SensitiveRule, ...]
    """The sensitive rules, which later releases hide too."""
    seed: int
    bin_edges: list[str]
    """How a table's numbers became items."""
    marks: tuple[str, ...] = ()
    """Veiled. They matched some item once, so it is no typo if they match none later."""
    unlinked_rules: dict[SensitiveRule, int] = field(default_factory=dict)
    """Each with the number of the first release that unlinked it."""
    products: dict[str, int] = field(default_factory=dict)
    dealt: dict[str, int] = field(default_factory=dict)
    """The cut and the uncatalogued items, each with the release since which it has always been dealt."""
    erased_items: dict[str, bool] = field(default_factory=dict)
    """As `edited_items`, for the edits that have been erased."""
    roles: dict[str, ColumnSpec] = field(default_factory=dict)
    """By the veiled name of each column, what later files are held to."""
    totals_by: list[str] | None = None
    """That of the newest release. None in the ledger of an earlier version."""
    unsent: Ints = field(default_factory=_no_ids)
    """The ids of the transactions that were hidden with the others, but never chosen to be sent."""
    chosen: tuple[str, ...] = ()
    """The items by which orders were chosen."""
    waiting: Ints = field(default_factory=_no_ids)
    """The ids of the corrected transactions whose moved lines wait for a crowd."""
    omitted: Ints = field(default_factory=_no_ids)
    """The ids of the transactions that came again and were not sent again, as that would have told why."""
    cancelled: Ints = field(default_factory=_no_ids)
    """The ids of the cancelled transactions whose moved lines have been put right."""
    sent_keys: NDArray[np.bytes_] | None = None
    """By row, its key in the recipient's files as UTF-8, or nothing if they do not hold it."""
    salt: str | None = None
    """With the owner's key, it gives the recipient's pseudonyms."""
    key_check: str | None = None
    """Tells whether a key is the one that gave them."""

    @cached_property
    def is_unsent(self) -> Bools:
        return np.isin(self.ids, self.unsent)

    @property
    def known_keys(self) -> NDArray[np.bytes_]:
        """As `sent_keys`, also in a ledger that has none."""
        return np.full(len(self.ids), UNKNOWN_KEY) if self.sent_keys is None else self.sent_keys

    @cached_property
    def is_waiting(self) -> Bools:
        return np.isin(self.ids, self.waiting)

    @cached_property
    def is_of_erased_choice(self) -> Bools:
        """By row: whether it is of a release whose unsent transactions have been erased."""
        releases = self.sent.classes.release
        return np.isin(releases, releases[self.is_unsent & self.erased])

    @property
    def next_release(self) -> int:
        return int(self.sent.classes.release.max(initial=0)) + 1

    @property
    def unlinks(self) -> bool:
        return bool(self.unlinked_rules or self.products or self.dealt)

    @cached_property
    def original(self) -> Transactions:
        """As far as it is known: a row whose edits are erased is as it was sent."""
        return Edits(self.edits.added, self.edits.removed).apply(self.sent.transactions)

    @cached_property
    def edited_items(self) -> dict[str, bool]:
        """For each item that was edited, whether its lines were only moved."""
        edits, moves, data = self.edits, self.edits.moves, self.sent.transactions
        unmoved: set[str] = set()
        for cells, ends in ((edits.removed, moves.sources), (edits.added, moves.destinations)):
            unmoved.update(data.names(np.unique(cells[~np.isin(pack(*cells.T), pack(ends, moves.items)), 1])))
        unmoved.update(name for name, only_moved in self.erased_items.items() if not only_moved)
        names = {*data.names(np.unique(edits.cells[:, 1])), *self.erased_items}
        return {name: name not in unmoved for name in sorted(names)}

    @cached_property
    def sent_names(self) -> frozenset[str]:
        data = self.sent.transactions
        return frozenset(data.names(np.flatnonzero(data.item_counts).tolist()))

    def originals(self, rows: Ints) -> FileRows:
        """These rows before they were edited, less those whose edits have been erased."""
        rows = rows[~self.erased[rows]]
        return FileRows(self.original.take(rows), known_classes=self.sent.classes.take(rows))

    def knows(self, name: str) -> bool:
        """Whether an earlier file had this item, even if it was withheld whole."""
        return name in self.sent.transactions.ids or veiled(name) in self.erased_items

    def as_sent(self) -> Self:
        """With no cell or name that was not sent. An unsent transaction keeps only its key and its class."""
        data = self.sent.transactions
        held = self
        if self.is_unsent.any():
            emptied = Edits.dropping(data, np.flatnonzero(self.is_unsent)).apply(data)
            places = self.places[~self.is_unsent[data.cell_rows]]
            held = replace(self, sent=self.sent.edited(emptied), places=places)
        sent = held.sent_names
        veiling = held._renamed(lambda name: name if name in sent or name.startswith(_VEIL) else veiled(name))
        return veiling.without_edits(np.ones(len(self.ids), np.bool_))

    def without_edits(self, rows: Bools) -> Self:
        """Erases what these rows' edits took out, and every name and value that only they held."""
        data, moves = self.sent.transactions, self.edits.moves
        removed, added = (cells[~rows[cells[:, 0]]] for cells in (self.edits.removed, self.edits.added))
        used = np.union1d(data.items, removed[:, 1])
        labels = data.names(used.tolist())
        sources, destinations = (
            np.where(rows[ends], -1, ends) for ends in (moves.sources, moves.destinations)
        )
        kept = (sources >= 0) | (destinations >= 0)
        for cells in (removed, added):
            cells[:, 1] = np.searchsorted(used, cells[:, 1])
        moves = Moves(sources, destinations, np.searchsorted(used, moves.items), moves.places).take(kept)
        columns = {name: without_unused_values(column) for name, column in self.sent.columns.items()}
        gone = set(data.labels).difference(labels)
        return replace(
            self,
            sent=replace(self.sent, transactions=data.relabelled(labels), columns=columns),
            edits=Edits(removed, added, moves=moves),
            erased=self.erased | rows,
            erased_items={
                veiled(name) if name in gone else name: only_moved
                for name, only_moved in self.edited_items.items()
            },
        )

    def unveiled(self, labels: Iterable[str]) -> Self:
        """With the veiled names that a new file has again."""
        secret = {
            *self.products,
            *self.dealt,
            *(item for rule in (*self.rules, *self.unlinked_rules) for item in rule.items),
        }
        if all(name in self.sent.transactions.ids for name in {*secret, *self.erased_items}):
            return self
        names = {veiled(label): label for label in labels}
        erased_items = {names.get(name, name): only_moved for name, only_moved in self.erased_items.items()}
        return replace(self._renamed(lambda name: names.get(name, name)), erased_items=erased_items)

    def keeping(self, wanted: Callable[[SensitiveRule | str], bool]) -> Self:
        """With only some of its sensitive rules and products."""
        return replace(
            self,
            rules=tuple(filter(wanted, self.rules)),
            unlinked_rules={rule: since for rule, since in self.unlinked_rules.items() if wanted(rule)},
            products={name: since for name, since in self.products.items() if wanted(name)},
        )

    def _renamed(self, rename: Callable[[str], str]) -> Self:
        def renamed(rule: SensitiveRule) -> SensitiveRule:
            return SensitiveRule.of(map(rename, rule.antecedent), map(rename, rule.consequent))

        return replace(
            self,
            rules=tuple(dict.fromkeys(map(renamed, self.rules))),
            unlinked_rules={renamed(rule): since for rule, since in self.unlinked_rules.items()},
            products={rename(name): since for name, since in self.products.items()},
            dealt={rename(name): since for name, since in self.dealt.items()},
        )


def without_unused_values(column: Column) -> Column:
    used = np.bincount(column.codes, minlength=len(column.values)) > 0
    values = [column.values[code] for code in np.flatnonzero(used).tolist()]
    return replace(column, codes=(np.cumsum(used, dtype=np.int32) - 1)[column.codes], values=values)
