"""Plays an analyst who ignores the groups of the totals, and one who reads nothing but the totals.

Exact totals keep two products in the same stores and days. A link that this leaves is one that no test
within the groups can see, and no deal can end.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Ints, distinct, members, numbered
from ruleveil._utils.threads import in_threads
from ruleveil.core.column_values import underlying
from ruleveil.core.conditions import LINK_BOUND, bound_among
from ruleveil.core.file_rows import FileRows
from ruleveil.formats import Dataset
from ruleveil.mining.bands import bands_of, dealing_room
from ruleveil.mining.group_totals import GroupTotals
from ruleveil.mining.links import Partners, Ranking
from ruleveil.preparation.secrets import Secrets, ids_of
from ruleveil.preparation.totals_groups import totals_groups

_MOST_FOUND = 0.15
_PLAYED = 20
"""So many of the best-selling products are played, and as many of the rules."""


@dataclass(frozen=True)
class GroupLinks:
    """The shares of the secrets' best partners that are still among the ten best, and linked."""

    found: float
    found_in_widest: float
    """What the widest groups would leave too, as of products that sell in one season."""
    found_in_totals: float
    """By an analyst who reads only the groups' totals, and asks which rise and fall together."""

    @property
    def given_away(self) -> float:
        """The larger share that an analyst finds because the groups are so fine, or 0 if it is small."""
        is_due_to_groups = self.found - self.found_in_widest > _MOST_FOUND / 2
        found = max(self.found * is_due_to_groups, self.found_in_totals)
        return found if found > _MOST_FOUND else 0


class _Query(NamedTuple):
    """The analyst asks what goes with some items, and must not find `partners`."""

    items: tuple[int, ...]
    partners: frozenset[int]
    left_out: tuple[int, ...]
    room: int
    """The fewest transactions among which a line will be lost."""
    is_rule: bool


class GroupAnalyst:
    """`kinds` tells sales from returns, as any analyst can. `earlier` rows add their groups' totals."""

    def __init__(
        self,
        dataset: Dataset,
        secrets: Secrets,
        kinds: Ints,
        earlier: FileRows | None,
        *,
        by_size: bool,
        cuts_stand_ins: bool,
    ) -> None:
        self._earlier = earlier
        self._dataset = dataset
        self._data = dataset.transactions
        self._secrets = secrets
        self._kinds = kinds
        self._cuts_stand_ins = cuts_stand_ins
        self._sure_link = bound_among(len(self._data.labels))
        self._dealing_room = dealing_room(len(kinds))
        self._sizes = self._data.lengths * by_size
        self._partners = Partners(self._data, numbered(kinds), by_size=by_size)

    def links(self, groups: Ints, widest: Sequence[str]) -> GroupLinks:
        """`groups` is by row."""
        found = self._found(groups)
        found_in_widest = 0.0
        if found > _MOST_FOUND:
            rows = self._dataset.rows(underlying(widest, self._dataset.summary.all_columns))
            found_in_widest = self._found(totals_groups(rows, widest))
        return GroupLinks(found, found_in_widest, self._found_in_totals(groups))

    def _found(self, groups: Ints) -> float:
        classes = numbered(groups, self._kinds)
        rooms = {query.room for query in self._queries}
        bands_by_room = {room: bands_of(classes, self._sizes, room) for room in rooms}
        members_by_room = {
            room: members(bands, int(bands.max()) + 1) for room, bands in bands_by_room.items()
        }

        def best_for(query: _Query) -> list[int]:
            rows, starts = members_by_room[query.room]
            own = bands_by_room[query.room][self._data.supporters(query.items)]
            # The same file must always get the same groups, and these draws go into no release.
            drawn = rows[np.random.default_rng(query.items).integers(starts[own], starts[own + 1])]
            ranking = Ranking(self._partners.meetings_in(distinct(drawn)), query.left_out)
            return ranking.best(LINK_BOUND)

        return self._share_among(best_for)

    def _found_in_totals(self, groups: Ints) -> float:
        wanted = {item for query in self._queries for item in (*query.items, *query.partners)}
        files = [(self._data, groups)]
        if earlier := self._earlier:
            files.append(
                (earlier.transactions, numbered(earlier.classes.release, earlier.classes.totals_group))
            )
        totals = GroupTotals(files, wanted)
        return self._share_among(lambda query: totals.best(query.items[0], self._sure_link, query.left_out))

    def _share_among(self, best_for: Callable[[_Query], list[int]]) -> float:
        """The larger of two shares of partners that are found: the products', and the rules'."""
        hits = in_threads(lambda query: len(query.partners.intersection(best_for(query))), self._queries)
        is_rule = np.array([query.is_rule for query in self._queries], np.int64)
        found = np.bincount(is_rule, list(hits), 2)
        sought = np.bincount(is_rule, [len(query.partners) for query in self._queries], 2)
        return float((found / np.maximum(sought, 1)).max())

    @cached_property
    def _queries(self) -> list[_Query]:
        data, secrets = self._data, self._secrets
        products = sorted(ids_of(secrets.products, data), key=lambda item: -data.item_counts[item])
        rules = dict.fromkeys(rule.undirected for rule in secrets.rules if data.count_named(rule.items))
        commonest = sorted(rules, key=lambda rule: -data.count_named(rule.items))[:_PLAYED]
        itemsets = [ids_of(rule.items, data) for rule in commonest]
        queries = [*in_threads(self._of_product, products[:_PLAYED]), *in_threads(self._of_rule, itemsets)]
        return [query for query in queries if query.partners]

    def _of_product(self, item: int) -> _Query:
        own_range = ids_of(self._secrets.range_of(self._data.labels[item]), self._data)
        ranking = self._partners.of((item,), own_range)
        partners = frozenset(ranking.best(LINK_BOUND))
        return _Query((item,), partners, ranking.left_out, self._dealing_room, is_rule=False)

    def _of_rule(self, items: tuple[int, ...]) -> _Query:
        """A rule that is not dealt is brought down to chance within each size class, however small."""
        partner = max(items, key=lambda item: self._data.item_counts[item])
        others = tuple(item for item in items if item != partner)
        is_dealt = not self._secrets.products.keys().isdisjoint(self._data.names(items))
        if self._cuts_stand_ins and not is_dealt:
            own, theirs = (
                self._partners.of(side, items).best(self._sure_link) for side in ((partner,), others)
            )
            is_dealt = not set(own).isdisjoint(theirs)
        return _Query(
            others, frozenset([partner]), others, self._dealing_room if is_dealt else 1, is_rule=True
        )
