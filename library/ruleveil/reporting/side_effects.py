"""What the edits cost: rules lost and invented, and how far the data moved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.measures import RuleCounts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.mining import MinedData, RuleIndex, Rules
from ruleveil.mining.mined_data import SHORT_LENGTHS
from ruleveil.mining.recount import count_in, count_some_in
from ruleveil.schemas.report import Counts, ItemChange, Measures, Metrics, RuleChange

_LISTED_RULES = 1000
_LISTED_ITEMS = 50


def certain_rules(mined: MinedData, unknown: Ints) -> RuleIndex | None:
    """The rules that are visible whatever the unknown (row, item) cells hold. None if there are too many."""
    if not (mined.visible and len(unknown)):
        return mined.visible
    rules, thresholds = mined.visible.rules, mined.spec.thresholds
    most = count_in(Edits(added=unknown).apply(mined.data), rules.itemsets)
    return RuleIndex(rules.take(thresholds.confident(rules.counts, most[rules.antecedent])))


def countable_rules(
    original: MinedData, copy: MinedData, unknown: Ints
) -> tuple[RuleIndex, RuleIndex, int | None] | None:
    """The rules of both files, and the length to which they had to be limited, if any."""
    for max_length in (None, *SHORT_LENGTHS):
        before = original.up_to(max_length).visible
        if before and (after := certain_rules(copy.up_to(max_length), unknown)):
            return before, after, max_length
    return None


@dataclass(frozen=True)
class SideEffects:
    """`lost` and `ghost` leave out the sensitive rules and are ordered by falling support."""

    rules_before: int
    rules_after: int
    harmless: int
    unavoidable: int
    lost: Rules
    ghost: Rules
    lost_by_item: Ints
    """By item id, the lost rules that hold it and could have been kept."""

    @property
    def damage(self) -> int:
        return len(self.lost) - self.unavoidable + len(self.ghost)

    @classmethod
    def between(
        cls, before: RuleIndex, after: Rules, sensitive_rules: Sequence[SensitiveRule]
    ) -> "SideEffects":
        sensitive, unavoidable = before.classify(sensitive_rules)
        origin = before.locate(after)
        lost = ~sensitive
        lost[origin[origin >= 0]] = False
        return cls(
            rules_before=len(before.rules),
            rules_after=len(after),
            harmless=int((~sensitive).sum()),
            unavoidable=int((lost & unavoidable).sum()),
            lost=_commonest_first(before.rules.take(lost)),
            ghost=_commonest_first(after.take(origin < 0)),
            lost_by_item=before.count_by_item(lost & ~unavoidable),
        )


@dataclass(frozen=True)
class Cost:
    """`before` and `after` share their item ids. `effects` is None if the rules were too many to mine."""

    before: Transactions
    after: Transactions
    edits: Edits
    effects: SideEffects | None

    def counts(self, surviving: int) -> Counts:
        effects, change = self.effects, self.after.item_counts - self.before.item_counts
        return Counts(
            rules=effects.rules_before if effects else None,
            surviving=surviving,
            lost=len(effects.lost) if effects else None,
            unavoidable=effects.unavoidable if effects else None,
            ghost=len(effects.ghost) if effects else None,
            damage=effects.damage if effects else None,
            removed=int(-change[change < 0].sum()),
            added=int(change[change > 0].sum()),
            moved=len(self.edits.moves),
        )

    def metrics(
        self, sensitive_rules: Sequence[SensitiveRule], surviving: int, newly_hidden: int, at: Thresholds
    ) -> Metrics:
        effects, occurrences = self.effects, int(self.before.item_counts.sum())
        lost = len(effects.lost) if effects else 0
        touched = int(np.count_nonzero(self.edits.rows < len(self.before)))
        misses = _share(lost, effects.harmless) if effects else None
        return Metrics(
            hiding_failure=_share(surviving, len(sensitive_rules)),
            misses_cost=misses,
            artifactual_patterns=_share(len(effects.ghost), effects.rules_after) if effects else None,
            dissimilarity=_share(
                int(np.abs(self.after.item_counts - self.before.item_counts).sum()), occurrences
            ),
            cell_distortion=_share(len(self.edits), occurrences),
            side_effect_factor=misses,
            recovery_factor=self._recovery_factor(sensitive_rules, at.min_count(self.after.n)),
            accuracy=_share(self.before.n - touched, self.before.n),
            completeness=None if misses is None else 1 - misses,
            true_positive_privacy_rate=(_share(newly_hidden, newly_hidden + lost) if lost else 1.0)
            if effects
            else None,
        )

    def lost_rules(self) -> list[RuleChange]:
        pairs = _remeasured(self.effects.lost, self.after) if self.effects else []
        return [RuleChange(**sides, before=was, after=now) for sides, was, now in pairs]

    def ghost_rules(self) -> list[RuleChange]:
        pairs = _remeasured(self.effects.ghost, self.before) if self.effects else []
        return [RuleChange(**sides, before=was, after=now) for sides, now, was in pairs]

    def changed_items(self) -> list[ItemChange]:
        was, now = self.before.item_counts, self.after.item_counts
        shares = (was - now) / np.maximum(was, 1)
        most_changed = np.argsort(-np.abs(shares), kind="stable")[:_LISTED_ITEMS]
        return [
            ItemChange(
                item=self.before.labels[i], before=was[i], after=now[i], share_removed=max(shares[i], 0)
            )
            for i in most_changed
            if shares[i]
        ]

    def _recovery_factor(self, sensitive_rules: Sequence[SensitiveRule], min_count: int) -> float:
        """The share of the sensitive itemsets that are still frequent, or that all their subsets point to."""

        itemsets = {tuple(sorted(rule.items)) for rule in sensitive_rules}
        subsets = {names: [*combinations(names, len(names) - 1)] for names in itemsets if len(names) >= 3}
        asked = itemsets.union(*subsets.values())
        frequent = {names for names in asked if self.after.count_named(names) >= min_count}
        recoverable = sum(
            names in frequent or (names in subsets and frequent.issuperset(subsets[names]))
            for names in itemsets
        )
        return _share(recoverable, len(itemsets))


def _remeasured(
    rules: Rules, other: Transactions
) -> Iterator[tuple[dict[str, list[str]], Measures, Measures]]:
    """For the rules that a report lists, their measures where they were mined, and in the other file."""
    rules = rules.take(slice(_LISTED_RULES))
    wanted = np.column_stack([rules.itemset, rules.antecedent, rules.consequent])
    here = rules.itemsets.counts[wanted].tolist()
    there = count_some_in(other, rules.itemsets, wanted.ravel()).reshape(-1, 3).tolist()
    for rule, own, others in zip(rules, here, there, strict=True):
        sides = {"antecedent": list(rule.antecedent), "consequent": list(rule.consequent)}
        yield sides, _measures(own, rules.itemsets.n), _measures(others, other.n)


def _measures(counts: Sequence[int], n: int) -> Measures:
    count, left, right = counts
    return Measures.of(RuleCounts(count, left, right, n))


def _commonest_first(rules: Rules) -> Rules:
    return rules.take(np.argsort(-rules.counts, kind="stable"))


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
