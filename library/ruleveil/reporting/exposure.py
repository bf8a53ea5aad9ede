"""A verdict for each sensitive rule in each view, and how near it lies to being found."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.mining.rule_index import RuleIndex
from ruleveil.operations.prepare import Plan
from ruleveil.reporting.nearby_rules import Crowd
from ruleveil.schemas.marks import Pattern
from ruleveil.schemas.report import Audit, Measures, Return, RuleAudit, Sides, Verdict, ViewVerdict
from ruleveil.verification.recount import Tally
from ruleveil.views.candidates import CheckedView

_BEYOND_CHANCE = 5
_LARGE_GROUP = 10
_EXAMPLES = 5
_LISTED_SLICES = 20


class Auditor:
    """`data` is what the first look sees, and `rules` are its rules, unless they were too many to mine."""

    def __init__(
        self,
        plan: Plan,
        data: Transactions,
        looks: list[CheckedView],
        margins: Mapping[SensitiveRule, Fraction],
        rules: RuleIndex | None,
    ) -> None:
        self._plan, self._spec = plan, plan.spec
        self._data = data
        self._looks = looks
        self._margins = margins
        self._rules = rules
        self._plain = {secret: looks[0].recount.tallies(secret)[0] for secret in margins}

    def audit(self) -> Audit:
        rules = [self._audit_rule(secret) for secret in self._margins]
        leaks = (
            view for rule in rules for view in rule.views if view.verdict == "visible" and not view.required
        )
        exposing = list(dict.fromkeys(column for view in leaks for column in view.columns))
        return Audit(
            passed=all(rule.hidden for rule in rules) and set(exposing) <= set(self._spec.accept_exposure),
            rules=rules,
            exposing_columns=exposing,
            not_checked=list(self._not_checked()),
        )

    def _audit_rule(self, secret: SensitiveRule) -> RuleAudit:
        tally = self._plain[secret]
        verdicts = [self._verdict(secret, look) for look in self._looks]
        reverse = self._looks[0].recount.tallies(secret.reversed()) if secret.antecedent else []
        more_specific, examples = self._more_specific(secret)
        return RuleAudit(
            antecedent=list(secret.antecedent),
            consequent=list(secret.consequent),
            measures=Measures.of(tally.both, tally.antecedent, tally.consequent, tally.n),
            visible=tally.shows(self._spec),
            hidden=not any(verdict.required and verdict.verdict == "visible" for verdict in verdicts),
            returns=self._return(tally) if tally.both else None,
            reverse_visible=any(other.shows(self._spec) for other in reverse),
            more_specific_rules=more_specific,
            more_specific_examples=examples,
            views=verdicts,
        )

    def _verdict(self, secret: SensitiveRule, look: CheckedView) -> ViewVerdict:
        tallies = look.recount.tallies(secret)
        margin = self._margins[secret] if look.required else Fraction(0)
        showing = [tally for tally in tallies if tally.shows(self._spec, margin)]
        verdict: Verdict = "by_chance" if showing else "hidden" if tallies else "not_applicable"
        if showing := [tally for tally in showing if look.required or self._is_plain(tally, look)]:
            verdict = "visible"
        strongest = max(tallies, key=lambda tally: tally.strength(self._spec), default=None)
        return ViewVerdict(
            view=look.name,
            columns=look.columns,
            required=look.required,
            verdict=verdict,
            count=strongest.both if strongest else 0,
            transactions=strongest.n if strongest else 0,
            confidence=strongest.both / strongest.antecedent if strongest and strongest.both else 0,
            visible_in=sorted(tally.slice for tally in showing if tally.slice)[:_LISTED_SLICES],
        )

    def _is_plain(self, tally: Tally, look: CheckedView) -> bool:
        """More than coincidence, and more than a consequent that large groups all hold anyway."""
        vacuous = look.groups and tally.consequent == tally.n <= self._data.n / _LARGE_GROUP
        return not vacuous and tally.both >= min(
            _BEYOND_CHANCE, self._spec.thresholds.min_count(self._data.n)
        )

    def _return(self, tally: Tally) -> Return:
        depth, crowd = self._depth(tally), self._crowd
        lowered = self._spec.thresholds.lowered(depth)
        exact = crowd is not None and depth <= crowd.depth
        counts_itself = exact and not tally.is_itemset
        return Return(
            lowered_by=float(depth),
            min_support=float(lowered.support / (tally.n if lowered.absolute else 1)),
            min_confidence=float(lowered.confidence),
            other_rules=max(0, crowd.size(depth) - counts_itself) if crowd else None,
            other_rules_exact=exact,
        )

    def _depth(self, tally: Tally) -> Fraction:
        return max(Fraction(0), 1 - tally.strength(self._spec))

    @cached_property
    def _crowd(self) -> Crowd | None:
        deepest = max(self._depth(tally) for tally in self._plain.values() if tally.both)
        return Crowd(self._data, self._spec, self._rules.rules, deepest) if self._rules else None

    def _more_specific(self, secret: SensitiveRule) -> tuple[int | None, list[Sides]]:
        if self._rules is None:
            return None, []
        found = self._rules.rules.take(self._rules.more_specific_than(secret))
        examples = found.take(slice(_EXAMPLES))
        return len(found), [Sides(antecedent=[*r.antecedent], consequent=[*r.consequent]) for r in examples]

    def _not_checked(self) -> Iterator[str]:
        yield "What a recipient knows from other sources, or from releases that this one is not based on."
        yield "Measures other than support and confidence: ranking by lift may still point to a hidden rule."
        if self._rules is None:
            yield "More specific rules and the rules at lower thresholds: there were too many to mine."
        if not self._plan.released_columns:
            return
        yield "Views that combine columns, unless declared, and slices under their `min_transactions`."
        yield "Whether a kept column, such as an order's total, betrays that a row was removed."
        viewed = {column for look in self._looks for column in look.columns}
        if others := [name for name in self._plan.released_columns if name not in viewed]:
            yield f"Views through {', '.join(others)}: no value belongs to one transaction or item."
        if any(isinstance(mark, Pattern) for mark in self._spec.sensitive):
            yield "Rules that match a pattern only in a view. The views are checked for the selected rules."
