"""One part of a job, with all that editing it takes. A small file is its job's only part."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.formats import Dataset
from ruleveil.formats.roles import Roles
from ruleveil.preparation.secrets import Secrets
from ruleveil.preparation.selection import veiled_mark
from ruleveil.releases import History, Ledger
from ruleveil.releases.matching import hashes
from ruleveil.releases.replay import Replay, replay
from ruleveil.schemas.spec import HidingSpec, MineSpec


@dataclass(frozen=True, eq=False)
class Plan:
    """What is settled once for the whole file."""

    spec: HidingSpec
    """As it was asked for."""
    counted: MineSpec
    """It always has thresholds: if none were given, those for counting the cost."""
    seed: int
    """The report shows it, so only the margins and hiding under `thresholds` may rest on it alone."""
    entropy: int = field(repr=False)
    """What the hider draws from."""
    release: int
    """The number of this release in its chain, from 0."""
    rules: tuple[SensitiveRule, ...]
    """Those that the spec selects, then those that only an earlier release hid."""
    secrets: Secrets
    protected: frozenset[str]
    has_one_length: bool

    @property
    def thresholds(self) -> Thresholds:
        return self.counted.thresholds

    @property
    def corrects(self) -> bool:
        """Whether lines may move among rows that were sent before, so that a corrected month adds up."""
        return "move" in self.spec.edit_kinds and not self.has_one_length and self.spec.max_edits is None


def fields_of(value: Plan, kind: type[Plan]) -> dict[str, Any]:
    """Those that it has as a `kind`, to make another kind of plan from."""
    return {each.name: getattr(value, each.name) for each in fields(kind)}


@dataclass(frozen=True, eq=False)
class Arrangement:
    """What a hider's edits must respect of how the file lists its transactions."""

    places: tuple[Floats, Floats]
    """As `Dataset.places`."""
    order_scales: Floats
    """For each transaction, its typical quantity or, if the file has none, its size."""

    @classmethod
    def of(cls, dataset: Dataset, roles: Roles) -> Self:
        data = dataset.transactions
        if roles.quantity is None:
            return cls(dataset.places(), data.lengths.astype(np.float64))
        rows = roles.rows.entry_rows
        sums = np.bincount(rows, np.log1p(np.abs(roles.quantity)), len(data))
        return cls(dataset.places(), sums / np.bincount(rows, minlength=len(data)) + 1e-6 * data.lengths)


@dataclass(frozen=True)
class Overlap:
    """How the file stands to the earlier releases. It adds up over parts."""

    sent_before: int = 0
    """Transactions."""
    late_lines: int = 0
    unsettled_lines: int = 0
    """The late lines that can be neither moved nor withheld."""
    new_columns: frozenset[str] = frozenset()
    absent_items: frozenset[str] = frozenset()
    """The items of the rows that only earlier releases hold."""

    def __add__(self, other: "Overlap") -> "Overlap":
        return Overlap(
            self.sent_before + other.sent_before,
            self.late_lines + other.late_lines,
            self.unsettled_lines + other.unsettled_lines,
            self.new_columns | other.new_columns,
            self.absent_items | other.absent_items,
        )


@dataclass(frozen=True, eq=False)
class PreparedPart(Plan):
    rows: FileRows
    """With every column that a view reads, and each transaction's class."""
    item_columns: Ints | None
    """As `Dataset.item_columns`."""
    arrange: Callable[[], Arrangement]
    history: History | None = None
    others: Mapping[str, History] = field(default_factory=dict)
    """By name, the other recipients that hold some of these transactions."""

    @property
    def data(self) -> Transactions:
        return self.rows.transactions

    @cached_property
    def arrangement(self) -> Arrangement:
        return self.arrange()

    @property
    def earlier(self) -> FileRows | None:
        """The rows of earlier releases that the file lacks, and that a recipient can add to it."""
        return self.history.absent if self.history and self.history.absent.transactions.n else None

    @property
    def overlap(self) -> Overlap:
        if not self.history:
            return Overlap()
        late, absent = len(self.late_lines), self.history.absent.transactions
        return Overlap(
            sent_before=int(self.history.frozen.sum()),
            late_lines=late,
            unsettled_lines=0 if self.settles_late_lines else late,
            new_columns=self.history.new_columns(self.rows),
            absent_items=frozenset(absent.names(np.flatnonzero(absent.item_counts).tolist())),
        )

    @cached_property
    def replay(self) -> Replay | None:
        if self.history is None:
            return None
        return replay(self.history, self.rows, self.arrangement.places, corrects=self.corrects)

    def has_same_secrets(self, other: Ledger) -> bool:
        def present(products: Iterable[str], rules: Iterable[SensitiveRule]) -> set[tuple[str, ...]]:
            secrets = [*((name,) for name in products), *(rule.items for rule in rules)]
            return {items for items in secrets if self.data.count_named(items)}

        own = present(self.secrets.products, self.secrets.rules if self.spec.unlinks else self.rules)
        theirs = present(other.products, other.unlinked_rules if other.unlinks else other.rules)
        has_same_marks = set(other.marks) == set(map(veiled_mark, self.spec.sensitive))
        has_our_cuts = self.secrets.cuts.keys() <= other.dealt.keys()
        return other.unlinks == self.spec.unlinks and has_our_cuts and (has_same_marks or own == theirs)

    @cached_property
    def late_lines(self) -> Ints:
        """The (row, item) of each secret's item that a transaction has gained since it was sent.

        It would show its true partners if it stayed, and no hider may edit such a transaction.
        """
        names = {*self.secrets.products, *(item for rule in self.secrets.rules for item in rule.items)}
        if not (self.history and self.spec.unlinks):
            return Edits().removed
        return self.history.gained([self.data.ids[name] for name in names if name in self.data.ids])

    @property
    def settles_late_lines(self) -> bool:
        """By moving or else withholding them. If a limit rules that out, the links must pass as they are."""
        spec = self.spec
        may_withhold = not spec.totals_by and spec.max_item_loss is None and spec.max_edits is None
        return self.protected.isdisjoint(self.data.names(self.late_lines[:, 1])) and (
            self.corrects or may_withhold
        )


def key_hashes(dataset: Dataset) -> Ints | None:
    keys = dataset.keys()
    return None if keys is None else hashes(keys)


def item_columns_of(columns: Mapping[str, int] | None, labels: Iterable[str]) -> Ints | None:
    return None if columns is None else np.array([columns.get(label, 0) for label in labels])
