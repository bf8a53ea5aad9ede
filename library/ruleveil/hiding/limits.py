"""Hard limits on edits. A hider keeps within them, and the driver checks that it did.

A limit either locks some items or rows, or is a budget that edits draw on. The search knows only
those two forms, so a new limit needs a class here, a field of the spec and its name in `Feature`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct, pack, unpack
from ruleveil.catalogue.hider import Feature
from ruleveil.core.thresholds import exact
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.schemas.spec import HidingSpec

FREE = -1
"""The account of an edit that a budget does not count."""

_NAMED = 5


@dataclass(frozen=True, eq=False)
class EditState:
    """How far a job has got. A hider may run several times, and its limits cover all the runs."""

    original: Transactions
    start: Transactions
    """The original, with the edits of earlier releases made again."""
    edited: Transactions
    """The original, with all edits so far."""
    released_rows: Bools | None
    """By row: whether it was released before. None if there is no earlier release."""
    protected: frozenset[str]


class EditLimit(ABC):
    feature: ClassVar[Feature]
    """The field of the spec that asks for it."""
    blame: ClassVar[str]
    """A clause that tells the owner how it stood in the way."""
    names_items: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def remaining(cls, spec: HidingSpec, state: EditState) -> Self | None:
        """The limit on further edits to `state.edited`, or None if the job has no such limit."""

    @abstractmethod
    def allows(self, edits: Edits) -> bool: ...

    def after(self, edits: Edits) -> Self:
        """What is left of it once these edits are made."""
        return self

    @abstractmethod
    def blocks(self, rows: Ints, items: Ints) -> Bools:
        """Which of these (row, item) cells it keeps from being removed."""

    def explain(self, blocked_items: Sequence[str]) -> str:
        return f"{self.blame} {_some(blocked_items)}" if self.names_items else self.blame


@dataclass(frozen=True, eq=False)
class Lock(EditLimit):
    locked: Bools

    def allows(self, edits: Edits) -> bool:
        return not self.blocks(*edits.cells.T).any()


class RowLock(Lock):
    """`locked` is by row."""

    def blocks(self, rows: Ints, items: Ints) -> Bools:
        return np.isin(rows, np.flatnonzero(self.locked))


class ItemLock(Lock):
    """`locked` is by item id."""

    def blocks(self, rows: Ints, items: Ints) -> Bools:
        return self.locked[items]


@dataclass(frozen=True, eq=False)
class Budget(EditLimit):
    """Each edited cell draws 1 from an account."""

    allowance: Ints
    """By account."""

    @abstractmethod
    def accounts(self, items: Ints, *, removing: bool) -> Ints:
        """The account that an edit of each of these items draws on, or `FREE`."""

    @property
    def max_moves(self) -> int | None:
        return None

    def after(self, edits: Edits) -> Self:
        return replace(self, allowance=self._left(edits))

    def allows(self, edits: Edits) -> bool:
        return bool((self._left(edits) >= 0).all())

    def blocks(self, rows: Ints, items: Ints) -> Bools:
        return np.isin(self.accounts(items, removing=True), np.flatnonzero(self.allowance <= 0))

    def _left(self, edits: Edits) -> Ints:
        _, other_items = unpack(np.setdiff1d(distinct(pack(*edits.cells.T)), pack(*edits.removed.T)))
        drawn = np.append(
            self.accounts(edits.removed[:, 1], removing=True), self.accounts(other_items, removing=False)
        )
        return self.allowance - np.bincount(drawn[drawn != FREE], minlength=len(self.allowance))


class ReleasedRows(RowLock):
    feature = "based_on"
    blame = "rows of the earlier release show it"

    @classmethod
    def remaining(cls, spec: HidingSpec, state: EditState) -> Self | None:
        return None if state.released_rows is None else cls(state.released_rows)


class ProtectedItems(ItemLock):
    feature = "protect"
    blame, names_items = "`protect` keeps", True

    @classmethod
    def remaining(cls, spec: HidingSpec, state: EditState) -> Self | None:
        return (
            cls(np.array([label in state.protected for label in state.edited.labels]))
            if state.protected
            else None
        )


class MaxItemLoss(Budget):
    """Each item has an account of its own, for removals."""

    feature = "max_item_loss"
    blame, names_items = "`max_item_loss` allows no further loss of", True

    @classmethod
    def remaining(cls, spec: HidingSpec, state: EditState) -> Self | None:
        if spec.max_item_loss is None:
            return None
        share, counts = exact(spec.max_item_loss), state.original.item_counts
        allowed = np.array([math.floor(share * count) for count in counts.tolist()])
        return cls(np.maximum(allowed - counts + state.edited.item_counts, 0))

    def accounts(self, items: Ints, *, removing: bool) -> Ints:
        return items.astype(np.int64) if removing else np.full(len(items), FREE)

    def _left(self, edits: Edits) -> Ints:
        """A line that only moves is not lost."""
        return super()._left(edits) + np.bincount(edits.added[:, 1], minlength=len(self.allowance))


class MaxEdits(Budget):
    """All edits draw on one account."""

    feature = "max_edits"
    blame = "`max_edits` allows too few edits"

    @classmethod
    def remaining(cls, spec: HidingSpec, state: EditState) -> Self | None:
        if spec.max_edits is None:
            return None
        return cls(np.array([max(0, spec.max_edits - len(Edits.between(state.start, state.edited)))]))

    def accounts(self, items: Ints, *, removing: bool) -> Ints:
        return np.zeros(len(items), np.int64)

    @property
    def max_moves(self) -> int:
        return int(self.allowance[0]) // 2

    def blocks(self, rows: Ints, items: Ints) -> Bools:
        """Even with edits to spare, as a hider makes none that cannot finish hiding a rule."""
        return np.ones(len(items), np.bool_)


# From the most specific obstacle to the most general, which is the order in which a failure names them.
_KINDS: tuple[type[EditLimit], ...] = (ReleasedRows, ProtectedItems, MaxItemLoss, MaxEdits)


def remaining_limits(spec: HidingSpec, state: EditState) -> tuple[EditLimit, ...]:
    return tuple(limit for kind in _KINDS if (limit := kind.remaining(spec, state)))


def blamed_limits(notes: Sequence[str]) -> list[Feature]:
    """Those that a hider's notes give as the cause of a failure."""
    return [kind.feature for kind in _KINDS if any(kind.blame in note for note in notes)]


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")
