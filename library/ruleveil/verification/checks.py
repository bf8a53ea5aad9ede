"""The verifier's own check of each kind of hiding condition. It repeats the hiders' arithmetic on purpose."""

from fractions import Fraction
from functools import cached_property, singledispatch

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.column_values import underlying
from ruleveil.core.conditions import (
    LINK_BOUND,
    BelowThresholds,
    HidingCondition,
    UnlinkedProduct,
    UnlinkedRange,
    UnlinkedRule,
)
from ruleveil.core.file_rows import FileRows
from ruleveil.core.measures import RuleCounts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.schemas.spec import MineSpec
from ruleveil.verification.links import LinkRecount, SliceLinks
from ruleveil.verification.recount import Recount
from ruleveil.views.definition import View
from ruleveil.views.requirements import BEYOND_CHANCE, LARGE_GROUP, LEAST_LIFT, WAIVER_BOUND, Requirements


class CheckedView:
    """Some rows of the written file, as one view sees them."""

    def __init__(
        self,
        rows: FileRows,
        view: View,
        requirements: Requirements,
        spec: MineSpec,
        possible: FileRows | None = None,
    ) -> None:
        self.spec, self._requirements = spec, requirements
        self.recount = Recount(rows, view, Recount(possible, view) if possible else None)
        self.links = LinkRecount(self.recount, requirements.products, by_size=requirements.by_size)
        may_blame = requirements.may_blame_earlier and requirements.new_columns.isdisjoint(
            underlying(view.columns, list(rows.columns))
        )
        self.sent_before: Bools = (rows.classes.release < requirements.release) & may_blame
        """By row."""

    @cached_property
    def as_sent_before(self) -> "CheckedView":
        rows = self.recount.rows.take(np.flatnonzero(self.sent_before))
        return CheckedView(rows, self.recount.view, self._requirements, self.spec)

    def slice_names(self, failing: Bools) -> list[str]:
        return [self.recount.slice_names[k] for k in self.recount.large_slices if failing[k]]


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
    by_slice = view.recount.counts(condition.rule)
    return [name for name, counts in by_slice.items() if _is_visible(condition, counts, view)]


@slices_shown_before.register
def _(condition: BelowThresholds, view: CheckedView) -> list[str]:
    recount, rule = view.recount, condition.rule.renamed(view.recount.view.names)
    if not rule:
        return []
    sent = recount.per_slice(recount.baskets_with(rule.items, view.sent_before)).tolist()
    fixed, by_slice = dict(zip(recount.slice_names, sent, strict=True)), recount.counts(condition.rule)
    least = {name: RuleCounts(fixed[name], c.antecedent, c.consequent, c.n) for name, c in by_slice.items()}
    return [
        name for name, counts in least.items() if strength(rule, counts, view.spec) >= 1 - condition.margin
    ]


@failing_slices.register
def _(condition: UnlinkedRule, view: CheckedView) -> list[str]:
    return view.slice_names(view.links.is_rule_linked(condition.rule, LINK_BOUND))


@slices_shown_before.register
def _(condition: UnlinkedRule, view: CheckedView) -> list[str]:
    return view.slice_names(view.as_sent_before.links.is_rule_linked(condition.rule, WAIVER_BOUND))


@failing_slices.register
def _(condition: UnlinkedProduct, view: CheckedView) -> list[str]:
    if view.recount.view.names or not view.recount.large_slices:
        return []
    link = view.links.product_link(condition.product, condition.partners)
    return view.slice_names(link.above(condition.bound) | link.below(condition.bound) & condition.two_sided)


@slices_shown_before.register
def _(condition: UnlinkedProduct, view: CheckedView) -> list[str]:
    link = view.links.product_link(condition.product, condition.partners, view.sent_before)
    return view.slice_names(link.above(WAIVER_BOUND) | link.below(WAIVER_BOUND))


@failing_slices.register
def _(condition: UnlinkedRange, view: CheckedView) -> list[str]:
    if view.recount.view.names or not view.recount.large_slices:
        return []
    links = [view.links.product_link(each.product, each.partners) for each in condition.products]
    return view.slice_names(SliceLinks(*np.sum(links, axis=0)).above(condition.bound))


def _is_visible(condition: BelowThresholds, counts: RuleCounts[int], view: CheckedView) -> bool:
    recount, reached = view.recount, strength(condition.rule, counts, view.spec)
    if recount.view.declared:
        return reached >= 1 - condition.margin
    rows = recount.rows.transactions.n
    beyond_chance = counts.count >= BEYOND_CHANCE or counts.count >= support_threshold(view.spec, rows)
    has_large_groups = recount.view.is_grouped and counts.n * LARGE_GROUP <= view.links.row_count
    return reached >= 1 and beyond_chance and not (has_large_groups and counts.lift < LEAST_LIFT)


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
