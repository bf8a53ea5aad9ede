"""From a spec's marks to the sensitive rules that they select."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.names import check_items, spellings
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.core.transactions import Transactions
from ruleveil.errors import LimitExceeded, UnknownRule
from ruleveil.formats import Dataset
from ruleveil.mining import MinedData, RuleIndex, Rules
from ruleveil.mining.cohesion import cohesive_rules
from ruleveil.preparation.globs import matching_items
from ruleveil.schemas.marks import Cohesion, Itemset, Pattern, Reversible, RuleById, RuleByItems, Sensitive
from ruleveil.schemas.spec import HidingSpec

MAX_RULES = 20_000


@dataclass(frozen=True)
class Matcher:
    """A pattern, with its globs resolved to the items that they match."""

    mark: Pattern
    thresholds: Thresholds
    """At which it selects: the spec's own, lowered by the margin."""
    items: dict[str, set[str]]
    """By the part of a rule that must hold one of them, as `Rules` names it."""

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
    patterns: tuple[Matcher, ...]

    def descriptions(self, dataset: Dataset, items: Iterable[str]) -> dict[str, str]:
        """The usual text of these items in the label column that a pattern matches, if one does."""
        columns = (pattern.mark.match.column for pattern in self.patterns)
        if not (column := next(filter(None, columns), None)):
            return {}
        texts = dataset.rows([column]).commonest_values(column)
        return {item: texts[item] for item in sorted(set(items)) if texts.get(item)}


def select(dataset: Dataset, spec: HidingSpec, mined: MinedData) -> Selection:
    data, lowered = dataset.transactions, spec.thresholds.lowered(exact(spec.margin))
    patterns = tuple(_matcher(mark, lowered, dataset) for mark in spec.sensitive if isinstance(mark, Pattern))
    if patterns:
        mined.prefetch(lowered)
    named = list(_named(spec.sensitive, mined))
    check_items((item for rule in named for item in rule.items), data.labels)
    rules = _limited([*named, *pattern_matches(patterns, mined)])
    return Selection(_limited([*rules, *_respelled(rules, data)]), patterns)


def pattern_matches(patterns: Sequence[Matcher], mined: MinedData) -> tuple[SensitiveRule, ...]:
    """What the patterns select in some data, which may be an edited copy."""
    if not patterns:
        return ()
    index = RuleIndex(mined.rules(patterns[0].thresholds))
    return _limited(rule for pattern in patterns for rule in pattern.select(index))


def _matcher(mark: Pattern, thresholds: Thresholds, dataset: Dataset) -> Matcher:
    globs = mark.match
    given = {"antecedent": globs.antecedent, "consequent": globs.consequent, "itemset": globs.any}
    items = {part: matching_items(glob, dataset, globs.column) for part, glob in given.items() if glob}
    return Matcher(mark, thresholds, items)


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


def _respelled(rules: Sequence[SensitiveRule], data: Transactions) -> Iterator[SensitiveRule]:
    """`Tea => jam` gives away `tea => jam`. Spellings that never occur together give away nothing."""
    twins = spellings(data.labels)
    for rule in rules:
        if not any(item in twins for item in rule.items):
            continue
        for names in product(*(twins.get(item, [item]) for item in rule.items)):
            twin = rule.renamed(dict(zip(rule.items, names, strict=True)))
            if twin and data.count_named(twin.items):
                yield twin


def _with_reverses(mark: Reversible, rules: list[SensitiveRule]) -> list[SensitiveRule]:
    return rules + [rule.reversed() for rule in rules if mark.both_ways]


def _as_sensitive(rules: Rules) -> list[SensitiveRule]:
    _check_size(len(rules))
    return [SensitiveRule.of(rule.antecedent, rule.consequent) for rule in rules]


def _limited(rules: Iterable[SensitiveRule]) -> tuple[SensitiveRule, ...]:
    distinct = tuple(dict.fromkeys(rules))
    _check_size(len(distinct))
    return distinct


def _check_size(count: int) -> None:
    if count > MAX_RULES:
        raise LimitExceeded(
            f"the spec selects {count:,} sensitive rules, and the limit is {MAX_RULES:,}: "
            "narrow the marks or raise the thresholds"
        )
