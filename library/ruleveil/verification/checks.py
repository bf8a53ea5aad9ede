"""The verifier's own check of each kind of hiding condition. It repeats the hiders' arithmetic on purpose."""

from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, singledispatch

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.core.column_values import underlying
from ruleveil.core.conditions import (
    LEAST_EXCESS,
    BelowThresholds,
    HidingCondition,
    UnlinkedProduct,
    UnlinkedRange,
    UnlinkedRule,
)
from ruleveil.core.measures import RuleCounts
from ruleveil.core.parts import Parts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.schemas.spec import MineSpec
from ruleveil.verification import recount
from ruleveil.verification.product_links import product_terms
from ruleveil.verification.rule_links import SliceLinks, rule_links
from ruleveil.verification.slices import possible_slices
from ruleveil.verification.stand_ins import StandInSearch
from ruleveil.views.requirements import (
    BEYOND_CHANCE,
    LARGE_GROUP,
    LEAST_LIFT,
    WAIVER_BOUND,
    Requirement,
    Requirements,
)

_FEW_CONDITIONS = 200
"""For no more than these, counting every link costs less than a pass to see which could matter."""


class CheckedView:
    """Some rows of the written file, as one view sees them. No transaction of the view is in two parts.

    `possible` is the same file with its unknown cells taken as present.
    """

    def __init__(
        self,
        file: Parts,
        requirement: Requirement,
        requirements: Requirements,
        spec: MineSpec,
        possible: Parts | None = None,
    ) -> None:
        self.file, self.view, self.spec, self.release = file, requirement.view, spec, requirements.release
        self._requirements, self._possible = requirements, possible
        self._has_few_conditions = len(requirement.conditions) <= _FEW_CONDITIONS
        scope = requirement.scope
        self.lens = recount.Lens(self.view, scope.since, possible_slices(file, self.view), scope.before)
        self._last: tuple[SensitiveRule, dict[str, RuleCounts[int]]] | None = None

    @cached_property
    def _sizes(self) -> Ints:
        return self.file.total(recount.slice_sizes, self.lens) if self.lens.slices else np.empty(0, np.int64)

    @cached_property
    def _large_slices(self) -> list[int]:
        spec = self.view.spec
        return np.flatnonzero(
            self._sizes >= (spec.min_transactions if spec and spec.slice_by else 1)
        ).tolist()

    @cached_property
    def rows(self) -> int:
        return self.file.total(recount.rows_seen, self.lens)

    @cached_property
    def rows_in_baskets(self) -> int:
        return self.file.total(recount.rows_in_baskets, self.lens)

    @cached_property
    def may_blame_earlier(self) -> bool:
        requirements = self._requirements
        new_columns = list(requirements.new_columns)
        return (
            requirements.may_blame_earlier
            and self.lens.since < self.release
            and requirements.new_columns.isdisjoint(underlying(self.view.columns, new_columns))
        )

    def slice_names(self, failing: Bools) -> list[str]:
        return [self.lens.slices[k] for k in self._large_slices if failing[k]]

    def counts(self, rule: SensitiveRule) -> dict[str, RuleCounts[int]]:
        """By the name of each slice that is large enough. Empty if the rule has no meaning in this view."""
        if self._last is None or self._last[0] != rule:  # Several checks ask about one rule in turn.
            renamed = rule.renamed(self.view.names)
            self._last = rule, self._count(renamed) if renamed and self.lens.slices else {}
        return self._last[1]

    def _count(self, rule: SensitiveRule) -> dict[str, RuleCounts[int]]:
        count, antecedent, consequent = self.file.total(recount.rule_counts, self.lens, rule)
        if self._possible and rule.antecedent:
            antecedent = self._possible.total(recount.rule_counts, self.lens, rule)[1]
        table = np.column_stack([count, antecedent, consequent, self._sizes])
        return {self.lens.slices[k]: RuleCounts(*table[k].tolist()) for k in self._large_slices}

    def rule_links(self, rule: SensitiveRule, *, as_sent_before: bool = False) -> list[SliceLinks]:
        """There are none if the rule means nothing in this view, or is too rare to have any."""
        renamed = rule.renamed(self.view.names)
        if not (renamed and self.lens.slices):
            return []
        if not self._has_few_conditions and all(c.count <= LEAST_EXCESS for c in self.counts(rule).values()):
            return []
        lens = replace(self.lens, before=self.release) if as_sent_before else self.lens
        return rule_links(self.file, lens, renamed, by_size=self._requirements.by_size)

    def linked_slices(self, links: list[SliceLinks], bound: float) -> list[str]:
        """Those in which even the weakest link is above the bound."""
        return self.slice_names(np.all([link.above(bound) for link in links], axis=0)) if links else []

    @cached_property
    def stand_ins(self) -> StandInSearch:
        requirements = self._requirements
        rule_items = {
            name for check in requirements.checks for each in check.conditions for name in each.items
        }
        products = requirements.secret_products
        return StandInSearch(self.file, self.lens, products, rule_items, by_size=requirements.by_size)

    def product_link(self, condition: UnlinkedProduct, *, as_sent_before: bool = False) -> SliceLinks:
        terms = self.file.total(product_terms, *self._about(condition, as_sent_before))
        return SliceLinks(terms[0], terms[1:].max(axis=0))

    def product_excess_by_part(self, condition: UnlinkedProduct) -> Floats:
        return np.array([terms[0] for terms in self.file.by_part(product_terms, *self._about(condition))])

    def _about(self, condition: UnlinkedProduct, as_sent_before: bool = False) -> tuple[Hashable, ...]:
        products, by_size = self._requirements.products, self._requirements.by_size
        return self.lens, condition, products, by_size, self.release if as_sent_before else None


@singledispatch
def failing_slices(condition: HidingCondition, view: CheckedView) -> list[str]:
    """The slices of a view in which the condition fails. A view that does not slice has one, named `""`."""
    raise NotImplementedError(f"the verifier cannot check {type(condition).__name__}")


@singledispatch
def slices_shown_before(condition: HidingCondition, view: CheckedView) -> list[str]:
    """Those in which the rows of earlier releases are to blame, so that no edit now could help."""
    return []


@failing_slices.register
def _(condition: BelowThresholds, view: CheckedView) -> list[str]:
    by_slice = view.counts(condition.rule)
    return [name for name, counts in by_slice.items() if _is_visible(condition, counts, view)]


@slices_shown_before.register
def _(condition: BelowThresholds, view: CheckedView) -> list[str]:
    rule = condition.rule.renamed(view.view.names)
    if not rule:
        return []
    sent = view.file.total(recount.counts_sent, view.lens, rule.items, view.release).tolist()
    fixed, by_slice = dict(zip(view.lens.slices, sent, strict=True)), view.counts(condition.rule)
    least = {name: RuleCounts(fixed[name], c.antecedent, c.consequent, c.n) for name, c in by_slice.items()}
    return [
        name for name, counts in least.items() if strength(rule, counts, view.spec) >= 1 - condition.margin
    ]


@failing_slices.register
def _(condition: UnlinkedRule, view: CheckedView) -> list[str]:
    return view.linked_slices(view.rule_links(condition.rule), condition.bound)


@slices_shown_before.register
def _(condition: UnlinkedRule, view: CheckedView) -> list[str]:
    links = view.rule_links(condition.rule, as_sent_before=True)
    return view.linked_slices(links, min(WAIVER_BOUND, condition.bound))


@failing_slices.register
def _(condition: UnlinkedProduct, view: CheckedView) -> list[str]:
    if view.view.names or not view.lens.slices:
        return []
    link = view.product_link(condition)
    return view.slice_names(link.above(condition.bound) | link.below(condition.bound) & condition.two_sided)


@slices_shown_before.register
def _(condition: UnlinkedProduct, view: CheckedView) -> list[str]:
    link = view.product_link(condition, as_sent_before=True)
    return view.slice_names(link.above(WAIVER_BOUND) | link.below(WAIVER_BOUND))


@failing_slices.register
def _(condition: UnlinkedRange, view: CheckedView) -> list[str]:
    if view.view.names or not view.lens.slices:
        return []
    links = [view.product_link(each) for each in condition.products]
    return view.slice_names(SliceLinks(*np.sum(links, axis=0)).above(condition.bound))


def _is_visible(condition: BelowThresholds, counts: RuleCounts[int], view: CheckedView) -> bool:
    reached = strength(condition.rule, counts, view.spec)
    if view.view.declared:
        return reached >= 1 - condition.margin
    if reached < 1:
        return False
    beyond_chance = counts.count >= BEYOND_CHANCE or counts.count >= support_threshold(view.spec, view.rows)
    has_large_groups = view.view.is_grouped and counts.n * LARGE_GROUP <= view.rows_in_baskets
    return beyond_chance and not (has_large_groups and counts.lift < LEAST_LIFT)


def strength(rule: SensitiveRule, counts: RuleCounts[int], spec: MineSpec) -> Fraction:
    """The lesser of support and confidence, each as a multiple of its threshold: 1 or more is visible."""
    if not counts.count:
        return Fraction(0)
    support = counts.count / support_threshold(spec, counts.n)
    if not rule.antecedent or not spec.min_confidence:
        return support
    return min(support, Fraction(counts.count, counts.antecedent) / Fraction(str(spec.min_confidence)))


def support_threshold(spec: MineSpec, n: int) -> Fraction:
    return Fraction(spec.min_count or Fraction(str(spec.min_support)) * n)
