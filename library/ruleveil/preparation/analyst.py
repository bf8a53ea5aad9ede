"""The analyst's queries on one file. Each compares like transactions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import numbered
from ruleveil.core.file_rows import FileRows
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.mining.class_counts import Meetings
from ruleveil.mining.links import ItemLink, Link, LinkCounter, Partners, Ranking
from ruleveil.mining.product_links import Likeness
from ruleveil.preparation.sliced_links import SlicedLinks
from ruleveil.views.grouping import Shares
from ruleveil.views.requirements import Scope

Items = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Analyst:
    data: Transactions
    classes: RowClasses
    by_size: bool

    def within(self, scope: Scope) -> "Analyst":
        rows = scope.rows(FileRows(self.data, known_classes=self.classes))
        return (
            self if rows.transactions is self.data else Analyst(rows.transactions, rows.classes, self.by_size)
        )

    def rule_links(self, rule: SensitiveRule) -> list[ItemLink]:
        return self._links.rule_links(rule)

    def weakest_link(self, rule: SensitiveRule) -> ItemLink:
        return min(self.rule_links(rule), key=lambda link: link.z)

    def ranking(self, product: Items, among: Items = (), without: Items = ()) -> Ranking:
        """What goes with a product, among the transactions that hold some items, and `without` some more."""
        partners = self._partners
        if among:
            rows = self.data.supporters(among)
            partners = Partners(self.data.take(rows), self.classes.strata[rows], by_size=self.by_size)
        return partners.of(product, (*among, *without))

    def meetings(self, product: Items) -> Meetings:
        return self._partners.meetings(product)

    @cached_property
    def _links(self) -> LinkCounter:
        return LinkCounter(self.data, self.classes.strata, self.by_size)

    @cached_property
    def _partners(self) -> Partners:
        return Partners(self.data, numbered(self.classes.strata, self.classes.kind), by_size=self.by_size)


class ProductLinks:
    """How far each product meets some partners, taken together, in an analyst's file."""

    def __init__(self, analyst: Analyst, dealt: Collection[str]) -> None:
        self._data = analyst.data
        self._shares = Shares.plain(np.flatnonzero(analyst.data.lengths))
        likeness = Likeness.of([analyst.data], analyst.classes, dealt, by_size=analyst.by_size)
        self._links = SlicedLinks(self._shares, likeness)

    def link(self, product: int, partners: Sequence[int]) -> Link:
        holding, *others = (
            self._shares.of_rows(self._data.supporters([each]))[0] for each in (product, *partners)
        )
        if not (len(holding) and partners):
            return Link(0.0, 0.0)
        return Link(
            *np.ravel(
                self._links.link(
                    self._links.odds(holding), self._links.scores(map(self._links.groups_of, others))
                )
            ).tolist()
        )
