"""Puts links in the owner's terms: names, money, the mark that hides each, and whether one does already."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, counted, pack, spans, sums_by
from ruleveil.core.measures import RuleCounts
from ruleveil.discovery.search import Candidate
from ruleveil.discovery.shortlist import Entry
from ruleveil.discovery.sides import Side
from ruleveil.formats.descriptions import describe_items
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.line_amounts import find_sales
from ruleveil.preparation.secrets import ids_of
from ruleveil.schemas.discovery import Finding, GroupLink, Hidden, LinkSide
from ruleveil.schemas.marks import Products

_ALL_THEIRS = "all their products"
_DEALT_ALONE = -1


def describe_findings(job: PreparedJob, entries: Sequence[Entry]) -> list[Finding]:
    writer = _Writer(job, [each for entry in entries for each in (entry.best, *entry.related)])
    return [
        Finding(
            **dict(writer.link(entry.best)), within=entry.within, related=[*map(writer.link, entry.related)]
        )
        for entry in entries
    ]


class _Writer:
    def __init__(self, job: PreparedJob, candidates: Sequence[Candidate]) -> None:
        self._job = job
        self._data = job.data
        self._dataset = job.dataset.untreated
        self._examples = {
            (each, side): self._commonest(side.cells_in(each.shared))
            for each in candidates
            for side in (each.subject, each.partner)
        }
        self._names = describe_items(self._dataset, self._examples.values())

    def link(self, candidate: Candidate) -> GroupLink:
        shared = len(candidate.shared)
        subject = self._side(candidate, candidate.subject)
        partner = self._side(candidate, candidate.partner)
        revenues = [side.revenue for side in (subject, partner) if side.revenue is not None]
        return GroupLink(
            subject=subject,
            partner=partner,
            baskets=shared,
            expected=shared - candidate.link.excess,
            lift=RuleCounts(shared, subject.baskets, partner.baskets, self._data.n).lift,
            link=candidate.link.z,
            revenue=round(sum(revenues), 2) if revenues else None,
            hidden=self._hidden(candidate) if self._job.spec.sensitive else None,
            mark=self._mark(candidate.partner),
        )

    def _commonest(self, cells: Ints) -> str:
        items, counts = counted(self._data.items[cells])
        return self._data.labels[items[counts.argmax()]]

    def _side(self, candidate: Candidate, side: Side) -> LinkSide:
        code = self._examples[candidate, side]
        example = self._names.get(code, code)
        money = self._money
        figures = partial(
            LinkSide,
            products=len(side.items),
            baskets=len(side.rows),
            revenue=None if money is None else round(money[side.cells_in(candidate.shared)].sum(), 2),
        )
        if (level := side.level) and level.column:
            value = level.values[side.group]
            is_rest = side is candidate.partner and len(side.items) < len(level.items_of(side.group))
            name = f"other {value}" if is_rest else value
            return figures(level=level.column, value=value, name=name, example=example)
        if len(side.items) == 1:
            return figures(level=None, value=code, name=example, example=None)
        return figures(level=None, value=None, name=_ALL_THEIRS, example=example)

    @cached_property
    def _money(self) -> Floats | None:
        """By cell. Amounts in several currencies have no sum."""
        sales = find_sales(self._dataset)
        has_currencies = any(bound.shown_by is None for bound in self._dataset.roles.bounds)
        if sales.money is None or has_currencies:
            return None
        return sums_by(sales.rows.cells, sales.money[:], len(self._data.items))

    def _mark(self, side: Side) -> Products:
        """By its column if that means just these products, since it then covers later ones too."""
        level = side.level
        if level and level.column and level.selects_only(side.group, side.items):
            return Products(products={level.column: level.values[side.group]})
        return Products(products=list(self._data.names(side.items.tolist())))

    def _hidden(self, candidate: Candidate) -> Hidden:
        if not self._job.spec.unlinks:
            return "no"
        first, second = self._meeting_items(candidate)
        circles = self._circles
        is_hidden = (circles[first] != circles[second]) | (circles[first] == _DEALT_ALONE)
        is_hidden |= np.isin(pack(np.minimum(first, second), np.maximum(first, second)), self._secret_pairs)
        return "yes" if is_hidden.all() else "partly" if is_hidden.any() else "no"

    def _meeting_items(self, candidate: Candidate) -> tuple[Ints, Ints]:
        """The subject's item and the partner's, for each time that two are in one basket."""
        data = self._data
        own = candidate.subject.cells_in(candidate.shared)
        others = candidate.partner.cells_in(candidate.shared)
        starts = np.searchsorted(data.cell_rows[others], data.cell_rows[own])
        counts = np.searchsorted(data.cell_rows[others], data.cell_rows[own], "right") - starts
        return np.repeat(data.items[own], counts), data.items[others[spans(starts, counts)]]

    @cached_property
    def _circles(self) -> Ints:
        """By item. Those with one number still meet in a release: the ones that stay put, or one range."""
        secrets = self._job.secrets
        circles = np.zeros(len(self._data.labels), np.int64)
        circles[list(ids_of(secrets.products, self._data))] = _DEALT_ALONE
        for number, products in enumerate(secrets.ranges, start=1):
            circles[list(ids_of(products, self._data))] = number
        circles[list(ids_of(self._job.protected, self._data))] = 0
        return circles

    @cached_property
    def _secret_pairs(self) -> Ints:
        pairs = (ids_of(rule.items, self._data) for rule in self._job.secrets.rules if len(rule.items) == 2)
        first, second = np.array([pair for pair in pairs if len(pair) == 2], np.int64).reshape(-1, 2).T
        return pack(first, second)
