"""What a recipient could still find: the verdict, and how near each hidden rule lies to being found."""

from collections.abc import Iterator
from fractions import Fraction

from ruleveil.core.thresholds import Thresholds
from ruleveil.mining import MinedData, RuleIndex
from ruleveil.mining.nearby_rules import NearbyRules
from ruleveil.preparation.analyst import Analyst
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.headline import analyst_finds
from ruleveil.reporting.links import LinkReporter, shown_before
from ruleveil.schemas.report import Audit, Measures, Return, RuleAudit, Sides
from ruleveil.verification.verdict import RuleVerdict, Verdict

_EXAMPLES = 5
_LISTED_SECRETS = 100


def describe_exposure(
    job: PreparedJob, verdict: Verdict, mined: MinedData, visible: RuleIndex | None, released: Analyst | None
) -> Audit:
    """`mined` is the judged file, and `visible` are its rules, unless they were too many to mine.

    `released` is None if the judged file is the job's own input.
    """
    thresholds = job.thresholds if job.spec.has_thresholds else None
    depths = [_depth(judged, thresholds) for judged in verdict.rules if thresholds and judged.counts.count]
    nearby = NearbyRules(mined, visible.rules, max(depths)) if visible and depths else None
    own = job.analyst
    links = LinkReporter(job, own if released else None, released or own, verdict).results()
    shown = shown_before(job, verdict)
    moves_unseen = released is None and any(link.kind == "product" for link in links)
    return Audit(
        passed=verdict.passed,
        headline=analyst_finds(links, any_shown_before=bool(shown)),
        links=links,
        shown_before=[*map(str, shown[:_LISTED_SECRETS])],
        views=verdict.checked_views,
        rules=[_audit_rule(judged, thresholds, visible, nearby) for judged in verdict.rules],
        exposing_columns=verdict.exposing_columns,
        not_checked=list(_not_checked(job, verdict, counted=visible is not None, moves_unseen=moves_unseen)),
    )


def _audit_rule(
    judged: RuleVerdict, thresholds: Thresholds | None, visible: RuleIndex | None, nearby: NearbyRules | None
) -> RuleAudit:
    more_specific = visible.rules.take(visible.more_specific_than(judged.rule)) if visible else None
    examples = () if more_specific is None else more_specific.take(slice(_EXAMPLES))
    return RuleAudit(
        antecedent=list(judged.rule.antecedent),
        consequent=list(judged.rule.consequent),
        measures=Measures.of(judged.counts),
        visible=judged.visible,
        hidden=judged.hidden,
        returns=_return(judged, thresholds, nearby) if thresholds and judged.counts.count else None,
        reverse_visible=judged.reverse_visible,
        more_specific_rules=None if more_specific is None else len(more_specific),
        more_specific_examples=[Sides.of(rule.antecedent, rule.consequent) for rule in examples],
        views=judged.views,
    )


def _depth(judged: RuleVerdict, thresholds: Thresholds) -> Fraction:
    return thresholds.for_rule(judged.rule).shortfall(judged.counts)


def _return(judged: RuleVerdict, thresholds: Thresholds, nearby: NearbyRules | None) -> Return:
    depth = _depth(judged, thresholds)
    lowered, n = thresholds.lowered(depth), judged.counts.n
    is_exact = nearby is not None and depth <= nearby.depth
    counts_itself = is_exact and bool(judged.rule.antecedent)
    return Return(
        lowered_by=float(depth),
        min_support=float(lowered.least(n) / Fraction(n)),
        min_confidence=float(lowered.confidence),
        other_rules=max(0, nearby.count(depth) - counts_itself) if nearby else None,
        other_rules_exact=is_exact,
    )


def _not_checked(job: PreparedJob, verdict: Verdict, *, counted: bool, moves_unseen: bool) -> Iterator[str]:
    yield "What a recipient knows from other sources, or from releases that this one is not based on."
    if job.spec.unlinks:
        yield "What totals show, such as two products that were launched in the same month."
    else:
        yield "Links in views. Under secrecy `thresholds` they are measured only in the file as it is mined."
    if moves_unseen:
        yield (
            "Whether the secret products were moved. That needs the original. If they have few sales, "
            "their true partners cannot be told from chance, "
            "so even a file that was never sanitized can pass."
        )
    if not counted:
        yield "More specific rules and the rules at lower thresholds: there were too many to mine."
    if doubts := [name for name in job.columns.kept.doubts if name not in verdict.faults]:
        yield f"Whether {', '.join(doubts)} could show which lines were edited. That needs the original."
    if not job.columns.released:
        return
    yield "Views that combine columns, unless declared, and slices under their `min_transactions`."
    unviewed = (name for name in job.columns.released if name not in verdict.checked_columns)
    plans = job.dataset.roles.plans
    if others := [name for name in unviewed if name not in plans or plans[name].forms_views]:
        yield f"Views through {', '.join(others)}: no value belongs to one transaction or item."
