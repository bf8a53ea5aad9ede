"""The verifier's own check of each kind of hiding condition. It repeats the hiders' arithmetic on purpose."""

from fractions import Fraction
from functools import singledispatch

from ruleveil.core.conditions import BelowThresholds, HidingCondition
from ruleveil.core.measures import RuleCounts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.schemas.spec import MineSpec
from ruleveil.verification.recount import Recount


@singledispatch
def failing_slices(
    condition: HidingCondition, recount: Recount, spec: MineSpec, *, margin: bool
) -> list[str]:
    """The slices of a view in which the condition fails. A view that does not slice has one, named `""`."""
    raise NotImplementedError(f"the verifier cannot check {type(condition).__name__}")


@failing_slices.register
def _(condition: BelowThresholds, recount: Recount, spec: MineSpec, *, margin: bool) -> list[str]:
    rule, least = condition.rule, 1 - (condition.margin if margin else 0)
    return [name for name, counts in recount.counts(rule).items() if strength(rule, counts, spec) >= least]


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
