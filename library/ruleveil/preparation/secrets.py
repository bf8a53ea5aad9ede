"""The rules and products whose links must be hidden, and the partners on which a product is judged."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ruleveil._utils.arrays import distinct
from ruleveil._utils.threads import in_threads
from ruleveil.core.file_rows import FileRows
from ruleveil.core.names import other_spellings
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.preparation.analyst import Analyst
from ruleveil.preparation.selection import Selection, respellings
from ruleveil.releases import Ledger
from ruleveil.views.definition import View
from ruleveil.views.grouping import Grouping
from ruleveil.views.requirements import Scope

TELLING_LINK = 2
"""A weaker partner may be chance, and would only dilute the test."""
_FEWER_GROUPS = 0.8
_FEWEST_SALES = 3
"""No ranking counts fewer meetings than this."""


@dataclass(frozen=True)
class Secrets:
    """Each comes with the number of the first release that unlinked it: 0 if it was never sent otherwise."""

    rules: dict[SensitiveRule, int]
    products: dict[str, int]
    uncatalogued: frozenset[str] = frozenset()
    """The products that are secret only until the catalogue says what they are."""
    resting: dict[str, int] = field(default_factory=dict)
    """What earlier releases dealt though it is no secret, and this file does not hold."""
    cuts: dict[str, int] = field(default_factory=dict)
    """Items that are no secret themselves, but are dealt so that their rules have no stand-ins."""
    spared: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For a cut item, the best sellers that it may go on meeting as often as it did."""
    ranges: tuple[frozenset[str], ...] = ()
    """Products whose shoppers are kept as one range's. They still meet, so none is another's partner."""

    @property
    def dealt(self) -> dict[str, int]:
        return self.products | self.cuts

    @cached_property
    def rule_items(self) -> frozenset[str]:
        return frozenset(item for rule in self.rules for item in rule.items)

    def possible_cuts(self, partners: Iterable[str]) -> frozenset[str]:
        """Those of some partners that may have been cut, for all that an audit can know."""
        return self.rule_items.intersection(partners)

    def range_of(self, product: str) -> frozenset[str]:
        """Empty for a product that is dealt alone."""
        return next((each for each in self.ranges if product in each), frozenset())

    def cut_for(self, rule: SensitiveRule) -> str | None:
        """The rule's item that has been cut for longest, if any is."""
        return min(filter(self.cuts.__contains__, rule.items), key=self.cuts.__getitem__, default=None)


def find_secrets(
    selection: Selection,
    earlier: Ledger | None,
    data: Transactions,
    protected: Collection[str],
    *,
    unlinks: bool,
) -> Secrets:
    """What the marks select and what earlier releases unlinked, in every spelling that the file has.

    Under `thresholds` nothing is unlinked, and these are only reported on.
    """
    if unlinks:
        rules = [*selection.named, *(pair for pattern in selection.patterns for pair in pattern.pairs())]
    else:
        products = set(selection.products)
        rules = [*selection.named, *(rule for rule in selection.rules if products.isdisjoint(rule.items))]
    known_rules = earlier.unlinked_rules if earlier else {}
    known_products = earlier.products if earlier else {}
    rules += respellings(known_rules, data)
    marked = [*selection.products, *known_products]
    marked += [name for name in other_spellings(marked, data.labels) if name not in protected]
    uncatalogued = selection.uncatalogued.difference(marked, protected) if unlinks else frozenset()

    dealt = earlier.dealt | known_products if earlier else {}

    def since(items: Collection[str]) -> int:
        """A rule has been unlinked for as long as one of its items has been dealt, or was never sent."""
        if not (earlier and earlier.sent_names.issuperset(items)):
            return 0
        return min(dealt.get(name, earlier.next_release) for name in items)

    return Secrets(
        {rule: since(rule.items) for rule in rules if len(rule.items) > 1} | known_rules,
        {name: since([name]) for name in [*marked, *sorted(uncatalogued)]} | known_products,
        uncatalogued,
        {name: dealt[name] for name in (earlier.dealt if earlier else ()) if not data.count_named([name])},
    )


def strongest_partners(
    analysts: Sequence[Analyst], products: Sequence[str], secrets: Secrets
) -> dict[str, tuple[str, ...]]:
    """For each product, the ten best partners that each analyst finds. All have the same labels."""
    data = analysts[0].data
    range_ids = {each: ids_of(each, data) for each in (frozenset[str](), *secrets.ranges)}

    def partners_of(name: str) -> tuple[str, ...]:
        if data.count_named([name]) < _FEWEST_SALES:
            return ()
        without = range_ids[secrets.range_of(name)]
        rankings = (analyst.ranking((data.ids[name],), without=without) for analyst in analysts)
        best = (ranking.best(TELLING_LINK) for ranking in rankings)
        return data.names(sorted(set().union(*best)))

    return dict(zip(products, in_threads(partners_of, products), strict=True))


def ids_of(names: Collection[str], data: Transactions) -> tuple[int, ...]:
    """Of those that the data has, ascending."""
    return tuple(sorted(data.ids[name] for name in names if name in data.ids))


def grouping_analysts(rows: FileRows, views: Sequence[View], scope: Scope) -> Iterator[Analyst]:
    """One for each view that joins many transactions, such as a customer's."""
    for view in views:
        if view.spec and view.is_grouped and view.spec.columns == view.spec.group_by and not view.names:
            grouping = Grouping.of(rows, view, scope, 1)
            count = len(grouping.shares.slices)
            if count <= _FEWER_GROUPS * len(distinct(grouping.shares.rows)):
                yield Analyst(
                    grouping.transactions(rows.transactions), RowClasses.uniform(count), by_size=True
                )
