"""The verifier's own check of each kind of hiding condition. It repeats the hiders' arithmetic on purpose."""

from fractions import Fraction
from functools import cached_property, singledispatch
from itertools import compress, starmap

import numpy as np

from ruleveil._utils.arrays import Bools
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
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.schemas.spec import MineSpec
from ruleveil.verification.product_links import Deal
from ruleveil.verification.recount import CountedRows, Recount
from ruleveil.verification.rule_links import RuleLinks, SliceLinks
from ruleveil.verification.stand_ins import StandInSearch
from ruleveil.views.requirements import (
    BEYOND_CHANCE,
    LARGE_GROUP,
    LEAST_LIFT,
    WAIVER_BOUND,
    Requirement,
    Requirements,
)


class CheckedView:
    """Some rows of the written file, as one view sees them.

    `possible` is the same file with its unknown cells taken as present.
    """

    def __init__(
        self,
        file: CountedRows,
        requirement: Requirement,
        requirements: Requirements,
        spec: MineSpec,
        possible: CountedRows | None = None,
    ) -> None:
        self.view, self.spec, self.release = requirement.view, spec, requirements.release
        self._scope, self._requirements = requirement.scope, requirements
        self.recount = Recount(file, self.view, self._scope.includes(file.rows))
        self._possible = possible and Recount(possible, self.view, self._scope.includes(possible.rows))
        self._last: tuple[SensitiveRule, dict[str, RuleCounts[int]]] | None = None

    @cached_property
    def rows(self) -> int:
        """Those in its scope that are not empty, whatever its view makes of them."""
        return int(np.count_nonzero(self.recount.chosen))

    @cached_property
    def rows_in_baskets(self) -> int:
        return len(self.recount.basket_rows[0])

    @cached_property
    def was_sent(self) -> Bools:
        """By row: whether an earlier release sent it."""
        return self.recount.file.rows.classes.release < self.release

    @cached_property
    def may_blame_earlier(self) -> bool:
        requirements = self._requirements
        new_columns = list(requirements.new_columns)
        return (
            requirements.may_blame_earlier
            and self._scope.since < self.release
            and requirements.new_columns.isdisjoint(underlying(self.view.columns, new_columns))
        )

    def slice_names(self, failing: Bools) -> list[str]:
        return list(compress(self.recount.slices, failing))

    def counts(self, rule: SensitiveRule) -> dict[str, RuleCounts[int]]:
        """By the name of each slice that is large enough. Empty if the rule has no meaning in this view."""
        if self._last is None or self._last[0] != rule:  # Several checks ask about one rule in turn.
            renamed = rule.renamed(self.view.names)
            self._last = rule, self._count(renamed) if renamed and self.recount.slices else {}
        return self._last[1]

    def _count(self, rule: SensitiveRule) -> dict[str, RuleCounts[int]]:
        recount = self.recount
        sides = (
            (recount, rule.items),
            (self._possible or recount, rule.antecedent),
            (recount, rule.consequent),
        )
        counts = (
            each.per_slice(each.baskets_with(side)) if side else recount.slice_sizes for each, side in sides
        )
        table = np.column_stack([*counts, recount.slice_sizes])
        return dict(zip(recount.slices, starmap(RuleCounts, table.tolist()), strict=True))

    def rule_links(self, rule: SensitiveRule, *, as_sent_before: bool = False) -> list[SliceLinks]:
        """There are none if the rule means nothing in this view, or is too rare to have any."""
        renamed = rule.renamed(self.view.names)
        if not renamed or all(counts.count <= LEAST_EXCESS for counts in self.counts(rule).values()):
            return []
        return (self._links_as_sent_before if as_sent_before else self._links).of(renamed)

    @cached_property
    def _links(self) -> RuleLinks:
        return RuleLinks(self.recount, by_size=self._requirements.by_size)

    @cached_property
    def _links_as_sent_before(self) -> RuleLinks:
        now = self.recount
        before = Recount(now.file, self.view, now.chosen & self.was_sent, now.slices)
        return RuleLinks(before, by_size=self._requirements.by_size)

    def linked_slices(self, links: list[SliceLinks], bound: float) -> list[str]:
        """Those in which even the weakest link is above the bound."""
        return self.slice_names(np.all([link.above(bound) for link in links], axis=0)) if links else []

    @cached_property
    def stand_ins(self) -> StandInSearch:
        requirements = self._requirements
        rule_items = {
            name for check in requirements.checks for each in check.conditions for name in each.items
        }
        return StandInSearch(
            self.recount, requirements.secret_products, rule_items, by_size=requirements.by_size
        )

    def product_link(self, condition: UnlinkedProduct, *, as_sent_before: bool = False) -> SliceLinks:
        """Two dealt items seem linked if one counts in sizes, so a possible cut is tried both ways."""
        rows = self.was_sent if as_sent_before else None
        link = self._deal.link(condition.product, condition.partners, rows)
        if self._requirements.possible_cuts.isdisjoint(condition.partners):
            return link
        return link.or_weaker(self._deal_with_possible_cuts.link(condition.product, condition.partners, rows))

    @cached_property
    def _deal(self) -> Deal:
        return Deal(self.recount, self._requirements.products, by_size=self._requirements.by_size)

    @cached_property
    def _deal_with_possible_cuts(self) -> Deal:
        requirements = self._requirements
        dealt = requirements.products | requirements.possible_cuts
        return Deal(self.recount, dealt, by_size=requirements.by_size)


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
    sent = view.recount.per_slice(view.recount.baskets_with(rule.items, view.was_sent)).tolist()
    fixed, by_slice = dict(zip(view.recount.slices, sent, strict=True)), view.counts(condition.rule)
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
    if view.view.names or not view.recount.slices:
        return []
    link = view.product_link(condition)
    return view.slice_names(link.above(condition.bound) | link.below(condition.bound) & condition.two_sided)


@slices_shown_before.register
def _(condition: UnlinkedProduct, view: CheckedView) -> list[str]:
    link = view.product_link(condition, as_sent_before=True)
    return view.slice_names(link.above(WAIVER_BOUND) | link.below(WAIVER_BOUND))


@failing_slices.register
def _(condition: UnlinkedRange, view: CheckedView) -> list[str]:
    if view.view.names or not view.recount.slices:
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
