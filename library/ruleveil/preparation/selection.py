"""From a spec's marks to the sensitive rules that they select."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.names import speller_of
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded, LimitExceeded, UnknownItem, UnknownRule
from ruleveil.formats import Dataset
from ruleveil.formats.descriptions import describe_items
from ruleveil.mining import MinedData, RuleIndex, Rules
from ruleveil.mining.cohesion import cohesive_rules
from ruleveil.preparation.findable import check_stand_alone
from ruleveil.preparation.globs import ItemFinder, Selector
from ruleveil.releases import Background
from ruleveil.releases.ledger import veiled
from ruleveil.schemas.marks import (
    Cohesion,
    Itemset,
    Pattern,
    Products,
    Reversible,
    RuleById,
    RuleByItems,
    Sensitive,
)

MAX_RULES = 20_000


@dataclass(frozen=True)
class Matcher:
    """A pattern, with its globs resolved to the items that they match."""

    mark: Pattern
    items: dict[str, set[str]]
    """By the part of a rule that must hold one of them, as `Rules` names it."""

    @property
    def products(self) -> set[str]:
        """With one glob, the pattern is about everything that goes with its items."""
        return set().union(*self.items.values()) if len(self.items) == 1 else set()

    def pairs(self) -> Iterator[SensitiveRule]:
        """With several globs, each rule of two items that they match, whatever its support."""
        if len(self.items) == 1:
            return
        left, right, either = (self.items.get(part) for part in ("antecedent", "consequent", "itemset"))
        lefts, rights = sorted(left or either or ()), sorted(right or either or ())
        _check_size(len(lefts) * len(rights), "pairs of items", "mark one side as `products` instead")
        for a, b in product(lefts, rights):
            if a != b and (either is None or a in either or b in either):
                yield SensitiveRule((a,), (b,))

    def matches(self, rule: SensitiveRule) -> bool:
        parts = {"antecedent": rule.antecedent, "consequent": rule.consequent, "itemset": rule.items}
        return all(not names.isdisjoint(parts[part]) for part, names in self.items.items())

    def select(self, index: RuleIndex) -> list[SensitiveRule]:
        rules = index.rules
        chosen: Bools = np.ones(len(rules), np.bool_)
        for part, names in self.items.items():
            items = [item for item, label in enumerate(rules.itemsets.labels) if label in names]
            chosen &= (index.overlaps(items) > 0)[getattr(rules, part)]
        return _with_reverses(self.mark, _as_sensitive(rules.take(np.flatnonzero(chosen))))


@dataclass(frozen=True)
class Selection:
    rules: tuple[SensitiveRule, ...]
    """Named rules in the spec's order, then the patterns' matches, then other spellings of them all."""
    named: tuple[SensitiveRule, ...]
    """Those that do not come from a pattern."""
    patterns: tuple[Matcher, ...]
    marked_products: frozenset[str]
    label_column: str | None
    """The first column, such as a description, that a mark matches in place of the items' names."""
    unconfirmed: tuple[str, ...]
    """The names and globs of a policy that match nothing, here or before."""
    uncatalogued: frozenset[str]
    """Items that a mark might select, if only the catalogue had them."""
    is_catalogued: bool
    """Whether some marked product has no sales here, but is in the catalogue."""

    @cached_property
    def products(self) -> list[str]:
        return sorted(self.marked_products.union(*(pattern.products for pattern in self.patterns)))

    def descriptions(self, dataset: Dataset, items: Iterable[str]) -> dict[str, str]:
        """The items' names. One that has none gets its usual text in the label column."""
        wanted = sorted(set(items))
        names = describe_items(dataset.untreated, wanted)
        label = self.label_column
        if len(names) < len(wanted) and label and label in dataset.summary.columns:
            names = dataset.untreated.rows([label]).commonest_values(label) | names
        return {item: names[item] for item in wanted if names.get(item)}

    def covers(self, secret: SensitiveRule | str) -> bool:
        """Whether its marks are about this rule or product."""
        if isinstance(secret, str):
            return secret in self.products
        return secret in self.rules or any(
            pattern.matches(secret) or (pattern.mark.both_ways and pattern.matches(secret.reversed()))
            for pattern in self.patterns
        )


def select(
    dataset: Dataset,
    marks: Sequence[Sensitive],
    mined: MinedData,
    lowered: Thresholds | None,
    *,
    unlinks: bool = False,
    background: Background | None = None,
    protected: Collection[str] = (),
) -> Selection:
    """Patterns select rules at `lowered`, if given."""
    data, background = dataset.transactions, background or Background()
    finder, old_marks = (
        ItemFinder(dataset, background),
        background.earlier.marks if background.earlier else (),
    )

    uncatalogued: set[str] = set()

    def find(mark: Sensitive, selector: Selector) -> set[str]:
        found = finder.matching(selector, matched_before=veiled_mark(mark) in old_marks)
        unknown = finder.uncatalogued(selector)
        uncatalogued.update(unknown)
        # Unlinking deals them as products. Under `thresholds` they can only be taken to match.
        return found if unlinks else found | unknown.difference(protected)

    patterns = tuple(_matcher(mark, find) for mark in marks if isinstance(mark, Pattern))
    products = [find(mark, mark.products) for mark in marks if isinstance(mark, Products)]
    if patterns and lowered:
        mined.prefetch(lowered)
    named = _limited(_named(marks, mined))
    names = {item for rule in named for item in rule.items}
    matched = [*products, *(items for pattern in patterns for items in pattern.items.values())]
    check_stand_alone(names.union(*matched), dataset, protected)
    try:
        finder.check_names(names)
    except UnknownItem as error:
        raise UnknownItem(f"{error}. {dataset.how_it_was_read()}") from None
    matches: tuple[SensitiveRule, ...] = ()
    # Moving a product's lines ends nearly all its rules at once, so they need not be listed first.
    only_products = unlinks and all(len(pattern.items) == 1 for pattern in patterns)
    with suppress(*((BudgetExceeded, LimitExceeded) if only_products else ())):
        matches = pattern_matches(patterns, mined, lowered) if lowered else ()
    rules = _limited([*named, *matches])
    twins = respellings(rules, data)
    named_twins = respellings(named, data)
    return Selection(
        rules=_limited([*rules, *twins]),
        named=_limited([*named, *named_twins]),
        patterns=patterns,
        marked_products=frozenset().union(*products),
        label_column=next(filter(None, map(_label_column, marks)), None),
        unconfirmed=tuple(finder.unconfirmed),
        uncatalogued=frozenset(uncatalogued),
        is_catalogued=finder.is_catalogued,
    )


def veiled_mark(mark: Sensitive) -> str:
    return veiled(mark.model_dump_json())


def pattern_matches(
    patterns: Sequence[Matcher], mined: MinedData, thresholds: Thresholds, budget: int | None = None
) -> tuple[SensitiveRule, ...]:
    """What the patterns select in some data, which may be an edited copy or a view."""
    if not patterns:
        return ()
    index = RuleIndex(mined.rules(thresholds, budget, budget))
    return _limited(rule for pattern in patterns for rule in pattern.select(index))


def _matcher(mark: Pattern, find: Callable[[Sensitive, Selector], set[str]]) -> Matcher:
    globs = mark.match
    given = {"antecedent": globs.antecedent, "consequent": globs.consequent, "itemset": globs.any}
    selectors = {part: {globs.column: glob} if globs.column else glob for part, glob in given.items() if glob}
    return Matcher(mark, {part: find(mark, selector) for part, selector in selectors.items()})


def _label_column(mark: Sensitive) -> str | None:
    if isinstance(mark, Products) and isinstance(mark.products, dict):
        return next(iter(mark.products))
    return mark.match.column if isinstance(mark, Pattern) else None


def _named(marks: Sequence[Sensitive], mined: MinedData) -> Iterator[SensitiveRule]:
    if any(isinstance(mark, RuleById | Cohesion) for mark in marks):
        visible = mined.rules(mined.spec.thresholds)
        places = {rule_id: place for place, rule_id in enumerate(visible.ids())}
    for mark in marks:
        match mark:
            case RuleByItems():
                yield from _with_reverses(mark, [SensitiveRule.of(mark.antecedent, mark.consequent)])
            case Itemset():
                yield SensitiveRule.of((), mark.itemset)
            case RuleById():
                if mark.id not in places:
                    raise UnknownRule(f"no rule mined at these thresholds has the id {mark.id!r}")
                yield from _with_reverses(mark, _as_sensitive(visible.take(np.array([places[mark.id]]))))
            case Cohesion():
                yield from _as_sensitive(cohesive_rules(visible, **dict(mark.cohesion)))


def respellings(rules: Iterable[SensitiveRule], data: Transactions) -> list[SensitiveRule]:
    """The rules in the data's other spellings, since `Tea => jam` gives away `tea => jam`.

    Spellings that never occur together give away nothing.
    """
    spellings = speller_of(data.labels)
    twins = [
        twin
        for rule in rules
        for names in product(*map(spellings, rule.items))
        if names != rule.items and (twin := rule.renamed(dict(zip(rule.items, names, strict=True))))
    ]
    return [twin for twin in twins if data.count_named(twin.items)]


def _with_reverses(mark: Reversible, rules: list[SensitiveRule]) -> list[SensitiveRule]:
    return rules + [rule.reversed() for rule in rules if mark.both_ways]


def _as_sensitive(rules: Rules) -> list[SensitiveRule]:
    _check_size(len(rules))
    return [SensitiveRule.of(rule.antecedent, rule.consequent) for rule in rules]


def _limited(rules: Iterable[SensitiveRule]) -> tuple[SensitiveRule, ...]:
    distinct = tuple(dict.fromkeys(rules))
    _check_size(len(distinct))
    return distinct


def _check_size(
    count: int, what: str = "sensitive rules", advice: str = "narrow the marks or raise the thresholds"
) -> None:
    if count > MAX_RULES:
        raise LimitExceeded(f"the spec selects {count:,} {what}, and the limit is {MAX_RULES:,}: {advice}")
