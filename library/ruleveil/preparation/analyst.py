"""The analyst's queries on one file, from sums over its parts. They are to be asked within `settled`.

Like transactions are compared across all the parts. Where a file has so many `totals_by` groups that the
tables would not fit in memory, they are compared within each part, and the excesses and variances add up.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, numbered
from ruleveil._utils.tallies import Tally
from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import Part, Parts, StoredParts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.mining.class_counts import ClassCounts, Holders, Meetings
from ruleveil.mining.links import (
    ItemLink,
    Link,
    LinkCounter,
    LinkTest,
    Partners,
    Ranking,
    Shape,
    size_classes,
)
from ruleveil.mining.product_links import Likeness
from ruleveil.preparation.sliced_links import SlicedLinks
from ruleveil.views import product_view
from ruleveil.views.requirements import Scope

_MAX_LINK_CLASSES = 1 << 14
_MAX_RANKING_CELLS = 1 << 23
_SPARSE_ENTRY_BYTES, _LINK_BYTES = 12, 500
Items = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Frame:
    """Which rows of a file are compared, and in which classes. It is the same for every part."""

    keys: Ints
    """Columns of a release, a totals group, a kind and a size class: all that the file has."""
    by_size: bool
    products: frozenset[str]
    since: int
    is_odd: bool | None = None
    """For only every other row."""

    @classmethod
    def of(cls, survey: Tally, since: int, products: frozenset[str], *, by_size: bool) -> Self:
        """`survey` is the total of `survey_classes`. A file with no row from `since` on is taken whole."""
        return cls(survey.keys, by_size, products, since if (survey.keys[0] >= since).any() else 0)

    @cached_property
    def halves(self) -> tuple[Self, Self]:
        """As in an audit: the rows that partners are picked in, and those that they are tested in."""
        return replace(self, is_odd=False), replace(self, is_odd=True)

    @cached_property
    def shapes(self) -> dict[bool, Shape]:
        """Without and with a stratum for each kind."""
        width = int(self.keys[3].max(initial=0)) + 1
        strata = {by_kind: numbered(*self.keys[: 2 + by_kind]) for by_kind in (False, True)}
        return {by_kind: Shape(int(each.max(initial=0)) + 1, width) for by_kind, each in strata.items()}

    def strata(self, rows: FileRows, *, by_kind: bool) -> Ints:
        columns = map(np.append, self.keys[: 2 + by_kind], _stratum_keys(rows))
        return numbered(*columns)[self.keys.shape[1] :]


def survey_classes(part: Part) -> Tally:
    return Tally.of([*_stratum_keys(part.rows), size_classes(part.data.lengths)], [None])


def _stratum_keys(rows: FileRows) -> list[Ints]:
    """Those of `RowClasses.strata`, and the kind."""
    classes = rows.classes
    return [classes.release, np.where(classes.cramped, 0, classes.totals_group + 1), classes.kind]


@dataclass(frozen=True, eq=False)
class Analyst:
    parts: Parts
    frame: Frame

    @property
    def halves(self) -> tuple["Analyst", "Analyst"]:
        picking, testing = self.frame.halves
        return Analyst(self.parts, picking), Analyst(self.parts, testing)

    def count(self, names: Sequence[str]) -> int:
        return self.parts.total(_count, self.frame, tuple(names))

    def rule_links(self, rule: SensitiveRule) -> list[ItemLink]:
        return [self._link(LinkTest.of(self.parts.ids, *names)) for names in rule.link_tests()]

    def weakest_link(self, rule: SensitiveRule) -> ItemLink:
        return min(self.rule_links(rule), key=lambda link: link.z)

    def product_link(self, product: int, partners: Sequence[int]) -> Link:
        """Lines are dealt within a part, so each part is a test of its own."""
        if not partners:
            return Link(0.0, 0.0)
        return Link(*self.parts.total(_product_link, self.frame, product, tuple(partners)).tolist())

    def ranking(self, product: Items, among: Items = ()) -> Ranking:
        return Ranking.of(self.meetings(product, among), (*product, *among))

    def meetings(self, product: Items, among: Items = ()) -> Meetings:
        if not self._ranks_across_parts:
            return self.parts.total(_meetings, self.frame, among, product)
        everyone = self.parts.total(_everyone, self.frame, among)
        holders = self.parts.total(_holders, self.frame, among, product)
        return Meetings.of(everyone, holders, len(self.parts.labels))

    def forgetful(self) -> "Analyst":
        """With no answers kept. Stored parts keep all for as long as they live, and a ranking's are large."""
        parts = self.parts
        if not isinstance(parts, StoredParts):
            return self
        return Analyst(StoredParts(parts.runner, parts.parts, parts.blank.rows), self.frame)

    @property
    def link_bytes(self) -> int:
        """About what the sums for one test take."""
        return _LINK_BYTES + (16 * self.frame.shapes[False].classes if self._links_across_parts else 0)

    def ranking_bytes(self, holders: int) -> int:
        """About the most that the sums take, for a product in this many transactions."""
        parts = self.parts
        if not self._ranks_across_parts:
            return _SPARSE_ENTRY_BYTES * len(parts.labels)
        table = self.frame.shapes[True].classes * len(parts.labels)
        return _SPARSE_ENTRY_BYTES * min(table, holders * self._mean_length)

    def _link(self, test: LinkTest) -> ItemLink:
        if not self._links_across_parts:
            return ItemLink.of(test, self.parts.total(_link_sums, self.frame, test))
        return ItemLink.of(test, self.frame.shapes[False].sums(self.parts.total(_tables, self.frame, test)))

    @cached_property
    def _mean_length(self) -> int:
        return int(self.parts.item_counts.sum()) // max(self.parts.n, 1) + 1

    @property
    def _links_across_parts(self) -> bool:
        return self.parts.part_count == 1 or self.frame.shapes[False].classes <= _MAX_LINK_CLASSES

    @property
    def _ranks_across_parts(self) -> bool:
        cells = self.frame.shapes[True].classes * len(self.parts.labels)
        return self.parts.part_count == 1 or cells <= _MAX_RANKING_CELLS


class _Framed:
    """One part's rows within a frame, and what several questions need of them."""

    def __init__(self, part: Part, frame: Frame) -> None:
        rows = FileRows(part.data, known_classes=part.rows.classes)
        chosen = Scope(since=frame.since).includes(rows)
        if frame.is_odd is not None:
            chosen &= Scope(half=1).includes(rows) == frame.is_odd
        self.rows, self._frame = rows if chosen.all() else rows.take(np.flatnonzero(chosen)), frame
        self.data = self.rows.transactions
        self._among: tuple[Items, Partners] | None = None

    @cached_property
    def links(self) -> LinkCounter:
        frame = self._frame
        return LinkCounter(
            self.data, frame.strata(self.rows, by_kind=False), frame.by_size, frame.shapes[False]
        )

    def partners(self, among: Items) -> Partners:
        if not among:
            return self._partners
        if not (self._among and self._among[0] == among):
            rows, links = self.data.supporters(among), self.links
            partners = Partners(
                self.data.take(rows), links.strata[rows], by_size=links.by_size, shape=links.shape
            )
            self._among = among, partners
        return self._among[1]

    @cached_property
    def _partners(self) -> Partners:
        frame = self._frame
        strata = frame.strata(self.rows, by_kind=True)
        return Partners(self.data, strata, by_size=frame.by_size, shape=frame.shapes[True])

    @cached_property
    def filled(self) -> Ints:
        return np.flatnonzero(self.data.lengths)

    @cached_property
    def product_links(self) -> SlicedLinks:
        likeness = Likeness.of(
            [self.data], self.rows.classes, self._frame.products, by_size=self._frame.by_size
        )
        return SlicedLinks(product_view.Parts.plain(self.filled), likeness)


def _framed(part: Part, frame: Frame) -> _Framed:
    known = part.derived(_frames)
    if frame not in known:
        known[frame] = _Framed(part, frame)
    return known[frame]


def _frames(_: Part) -> dict[Frame, _Framed]:
    return {}


def _count(part: Part, frame: Frame, names: tuple[str, ...]) -> int:
    return _framed(part, frame).data.count_named(names)


def _tables(part: Part, frame: Frame, test: LinkTest) -> Ints:
    return _framed(part, frame).links.tables(test)


def _link_sums(part: Part, frame: Frame, test: LinkTest) -> Floats:
    return frame.shapes[False].sums(_tables(part, frame, test))


def _everyone(part: Part, frame: Frame, among: Items) -> ClassCounts:
    return _framed(part, frame).partners(among).everyone


def _holders(part: Part, frame: Frame, among: Items, product: Items) -> Holders:
    return _framed(part, frame).partners(among).holders(product)


def _meetings(part: Part, frame: Frame, among: Items, product: Items) -> Meetings:
    found = _framed(part, frame).partners(among).meetings(product)
    return replace(
        found, expected=found.expected.astype(np.float32), variance=found.variance.astype(np.float32)
    )


def _product_link(part: Part, frame: Frame, product: int, partners: Items) -> Floats:
    framed = _framed(part, frame)
    holding, *others = (
        np.searchsorted(framed.filled, framed.data.supporters([each])) for each in (product, *partners)
    )
    return np.ravel(framed.product_links.link(holding, others)) if len(holding) else np.zeros(2)
