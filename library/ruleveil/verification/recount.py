"""A plain recount of items in a part. Sharing no code with the miner or the hiders, it shares no bug."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import Part
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.views.definition import View


@dataclass(frozen=True)
class Lens:
    """What to look at. Every part numbers the slices as here, so that the parts' counts add up."""

    view: View
    since: int
    """Only the rows that this release, or a later one, sent first."""
    slices: tuple[str, ...]
    """A view that does not slice has one, named `""`."""
    before: int | None = None
    """Only the rows that were sent before this release."""

    def includes(self, rows: FileRows) -> Bools:
        chosen = rows.classes.release >= self.since
        return chosen if self.before is None else chosen & (rows.classes.release < self.before)


class Recount:
    """A *mention* is an item on a row, and a *basket* is one of the view's transactions."""

    def __init__(self, part: Part, lens: Lens) -> None:
        self.rows, self.view, self.n_slices = part.rows, lens.view, len(lens.slices)
        self.mention_rows, keys, self.mention_items, self._numbers = self._mentions(lens)
        # Neighbouring mentions are mostly of one basket, so only the first of each run is sorted.
        is_first = np.diff(keys, prepend=-1) != 0
        keys, baskets = np.unique(keys[is_first], return_inverse=True)
        self.mention_baskets = baskets[np.cumsum(is_first) - 1]
        self.slice_of = keys // 2**32
        """By basket."""
        self._slice_starts = np.searchsorted(self.slice_of, np.arange(self.n_slices + 1))
        self._known_holders: dict[str, Ints] = {}

    def mentions_of(self, name: str) -> Ints:
        order, items = self._by_item
        number = self._numbers.get(name, -1)
        return order[np.searchsorted(items, number) : np.searchsorted(items, number, "right")]

    def baskets_with(self, names: Sequence[str], rows: Bools | None = None) -> Ints:
        """The baskets that hold all these items, ascending, perhaps through certain rows only."""
        if not names:
            return np.arange(len(self.slice_of))
        found, *others = sorted((self._holders(name, rows) for name in names), key=len)
        for other in others:
            found = found[other[np.searchsorted(other[:-1], found)] == found]
        return found

    def _holders(self, name: str, rows: Bools | None) -> Ints:
        if rows is None and name in self._known_holders:
            return self._known_holders[name]
        mentions = self.mentions_of(name)
        if rows is not None:
            mentions = mentions[rows[self.mention_rows[mentions]]]
        baskets = without_repeats(self.mention_baskets[mentions])
        if rows is None:
            self._known_holders[name] = baskets
        return baskets

    def per_slice(self, baskets: Ints) -> Ints:
        """For ascending baskets, which are numbered slice by slice."""
        return np.diff(np.searchsorted(baskets, self._slice_starts))

    @property
    def slice_sizes(self) -> Ints:
        return np.diff(self._slice_starts)

    @cached_property
    def basket_rows(self) -> tuple[Ints, Ints]:
        """Each (basket, row) that has a mention."""
        keys = self.mention_baskets * 2**32 + self.mention_rows
        return np.divmod(without_repeats(keys[np.diff(keys, prepend=-1) != 0]), 2**32)

    @cached_property
    def _by_item(self) -> tuple[Ints, Ints]:
        keys = np.sort(self.mention_items.astype(np.int64) << 32 | np.arange(len(self.mention_items)))
        return keys & 2**32 - 1, keys >> 32

    def _mentions(self, lens: Lens) -> tuple[Ints, Ints, Ints, dict[str, int]]:
        """Each mention's row; its basket, as slice * 2^32 + group; its item's number; and those by name."""
        rows, data, spec = self.rows, self.rows.transactions, self.view.spec
        baskets = owners = np.repeat(np.arange(len(data.indptr) - 1), np.diff(data.indptr))
        items, numbers = data.items, data.ids
        if self.view.names and not (spec and spec.item):
            items, numbers = _numbered(items, [self.view.names.get(label, label) for label in data.labels])
        if spec:
            baskets = owners = owners[rows.cells]
            items = items[rows.cells]
        included = lens.includes(rows)[owners]
        if spec:
            included &= self.view.includes(rows)
            if spec.group_by:
                baskets = rows.column(spec.group_by[0]).codes.astype(np.int64)
                for name in spec.group_by[1:]:
                    baskets = np.unique(baskets * 2**32 + rows.column(name).codes, return_inverse=True)[1]
            if spec.slice_by:
                column, places = rows.column(spec.slice_by), {name: k for k, name in enumerate(lens.slices)}
                slices = np.array([places.get(name, -1) for name in column.values], np.int64)[column.codes]
                baskets, included = baskets + slices * 2**32, included & (slices >= 0)
            if spec.item:
                column = rows.column(spec.item)
                items, numbers = _numbered(column.codes, column.values)
        if included.all():
            return owners, baskets, items, numbers
        return owners[included], baskets[included], items[included], numbers


def without_repeats(values: Ints) -> Ints:
    """Ascending."""
    values = np.sort(values)
    return values[np.diff(values, prepend=-1) > 0]


def _numbered(codes: Ints, names: Sequence[str]) -> tuple[Ints, dict[str, int]]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return np.array([numbers[name] for name in names], np.int64)[codes], numbers


def slice_sizes(part: Part, lens: Lens) -> Ints:
    return part.derived(Recount, lens).slice_sizes


def rows_in_baskets(part: Part, lens: Lens) -> int:
    return len(part.derived(Recount, lens).basket_rows[0])


def rows_seen(part: Part, lens: Lens) -> int:
    """Those in its scope that are not empty, whatever its view makes of them."""
    return int(np.count_nonzero(lens.includes(part.rows) & (np.diff(part.data.indptr) > 0)))


def rule_counts(part: Part, lens: Lens, rule: SensitiveRule) -> Ints:
    """For the rule's items, its antecedent and its consequent: the baskets that hold them, by slice."""
    recount = part.derived(Recount, lens)
    return np.array(
        [
            recount.per_slice(recount.baskets_with(side)) if side else recount.slice_sizes
            for side in (rule.items, rule.antecedent, rule.consequent)
        ]
    )


def counts_sent(part: Part, lens: Lens, items: tuple[str, ...], release: int) -> Ints:
    """By slice: the baskets that hold the items through rows that were sent before this release."""
    recount = part.derived(Recount, lens)
    return recount.per_slice(recount.baskets_with(items, part.rows.classes.release < release))
