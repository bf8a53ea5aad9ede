"""Puts the verdict and the cost into the report."""

from pathlib import Path

from ruleveil._utils.atomic_files import sha256
from ruleveil.core.parts import OnePart
from ruleveil.core.progress import Stopwatch
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.rounds import EditedData
from ruleveil.mining.nearby_rules import prefetch_nearby
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.exposure import describe_exposure
from ruleveil.reporting.headline import release_headline
from ruleveil.reporting.notes import already_shown, cautions
from ruleveil.reporting.pooling import describe_pooling, pooling_note
from ruleveil.reporting.sales import sales_cost
from ruleveil.reporting.side_effects import Cost, EditCounts, SideEffects, countable_rules
from ruleveil.schemas.links import LinkResult
from ruleveil.schemas.report import CostThresholds, Measures, Report, SensitiveResult
from ruleveil.schemas.spec import Secrecy
from ruleveil.verification.verdict import RuleVerdict, Verdict

_ONLY_SHORT_RULES = (
    "There are too many rules at these thresholds to count them all, so the counts of lost and ghost rules "
    "cover only rules of up to {} items. This does not affect what is hidden."
)


def build_report(
    job: PreparedJob, driver: Driver, edited: EditedData, output: Path, verdict: Verdict, stopwatch: Stopwatch
) -> Report:
    spec, promised = job.spec, job.spec.has_thresholds
    with stopwatch.stage("measuring"):
        if promised:
            prefetch_nearby(edited.mined, edited.rules, like=job.mined)
        counted = countable_rules(job.mined, edited.mined, edited.edits.unknown)
        before, after, max_length = counted or (None, None, None)
        doomed = [*edited.rules, *job.unlinked_itemsets()]
        effects = SideEffects.between(before, after.rules, doomed) if before and after else None
        released = OnePart(edited.rows)
        cost = Cost(OnePart(job.rows), released, EditCounts.of(edited.edits, job.data), effects)
        lost, ghosts, sales = cost.lost_rules(), cost.ghost_rules(), sales_cost(job, edited.edits)
    with stopwatch.stage("auditing"):
        audit = describe_exposure(job, verdict, edited.mined, None if max_length else after, released)
        pooling = list(describe_pooling(job, edited.data))
    surviving = sum(judged.visible for judged in verdict.rules if promised)
    newly_hidden = sum(job.was_visible(judged.rule) and not judged.visible for judged in verdict.rules)
    changed = cost.changed_items()
    named = [
        *(item for rule in edited.rules for item in rule.items),
        *(item for link in audit.links for item in _named_in(link)),
        *(change.item for change in changed),
        *(product.item for product in sales.products),
        *(item for rule in (*lost, *ghosts) for item in (*rule.antecedent, *rule.consequent)),
    ]
    secrecy: Secrecy = "unlinked" if spec.unlinks else "thresholds"
    as_run = {
        "secrecy": secrecy,
        "seed": job.seed,
        "hider": driver.hider.id,
        "options": driver.options.model_dump(mode="json"),
    }
    return Report(
        headline=release_headline(audit.headline, passed=verdict.passed, unlinks=spec.unlinks),
        secrecy=secrecy,
        verified=verdict.passed,
        input_sha256=job.dataset.sha256,
        output_sha256=sha256(output) if verdict.passed else None,
        spec=spec.model_dump(mode="json", exclude_none=True) | as_run,
        transactions_before=job.data.n,
        transactions_after=edited.data.n,
        sensitive=[_result(job, judged) for judged in verdict.rules],
        sales=sales,
        cost_thresholds=CostThresholds(
            min_support=float(job.thresholds.least(job.data.n) / job.data.n),
            min_confidence=float(job.thresholds.confidence),
            given=promised,
            max_length=max_length,
        ),
        counts=cost.counts(surviving),
        metrics=cost.metrics(edited.rules, surviving, newly_hidden, job.thresholds),
        lost_rules=lost,
        ghost_rules=ghosts,
        changed_items=changed,
        descriptions=job.selection.descriptions(job.dataset, named),
        audit=audit,
        pooling=pooling,
        columns_left_out=[name for name in job.dataset.summary.other_columns if name not in job.columns.kept],
        notes=[
            *edited.notes,
            *already_shown(verdict),
            *map(pooling_note, pooling),
            *([_ONLY_SHORT_RULES.format(max_length)] if max_length else []),
            *cautions(job, verdict, counted=effects is not None, edited=bool(len(edited.edits))),
        ],
        hider_details=edited.details,
        timings=stopwatch.seconds,
    )


def _named_in(link: LinkResult) -> list[str]:
    partners, stand_ins = (each.item for each in link.best_partners), (each.item for each in link.stand_ins)
    return [*link.antecedent, *link.consequent, *partners, *stand_ins]


def _result(job: PreparedJob, judged: RuleVerdict) -> SensitiveResult:
    rule = judged.rule
    return SensitiveResult(
        antecedent=list(rule.antecedent),
        consequent=list(rule.consequent),
        before=Measures.of(rule.counts(job.data)),
        after=Measures.of(judged.counts),
        margin=float(job.margin(rule)) if job.spec.has_thresholds else 0,
        visible_before=job.was_visible(rule),
        hidden=judged.hidden,
    )
