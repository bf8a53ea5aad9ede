"""Puts the verdict and the cost into the report."""

from pathlib import Path

from ruleveil._utils.arrays import Floats
from ruleveil._utils.atomic_files import sha256
from ruleveil.core.parts import settled
from ruleveil.core.progress import Stopwatch
from ruleveil.edits import Edits
from ruleveil.hiding.driver import Driver
from ruleveil.mining.nearby_rules import prefetch_nearby
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.attempt import Attempt
from ruleveil.reporting.exposure import describe_exposure
from ruleveil.reporting.headline import release_headline
from ruleveil.reporting.notes import already_shown, cautions, obstacles
from ruleveil.reporting.pooling import pooling_note
from ruleveil.reporting.sales import changed_lines, sales_cost
from ruleveil.reporting.side_effects import Cost, SideEffects, countable_rules
from ruleveil.schemas.links import Cut, LinkResult
from ruleveil.schemas.report import CostThresholds, Measures, Metrics, Report, RuleChange, SensitiveResult
from ruleveil.schemas.reservations import reservations
from ruleveil.schemas.spec import Secrecy
from ruleveil.verification.verdict import RuleVerdict

_ONLY_SHORT_RULES = (
    "There are too many rules at these thresholds to count them all, so the counts of lost and ghost rules "
    "cover only rules of up to {} items. This does not affect what is hidden."
)


def build_report(
    job: PreparedJob, driver: Driver, attempt: Attempt, output: Path, stopwatch: Stopwatch
) -> Report:
    spec, promised, original, copy = job.spec, job.spec.has_thresholds, job.original, attempt.copy
    hidden, verdict, sums = attempt.hidden, attempt.verdict, attempt.sums
    with stopwatch.stage("measuring"):
        if promised:
            prefetch_nearby(hidden.mined, hidden.rules, like=job.mined)
        unknown = (attempt.only_part.edits if attempt.only_part else Edits()).unknown
        before, after, max_length = countable_rules(job.mined, hidden.mined, unknown) or (None, None, None)
        doomed = [*hidden.rules, *job.unlinked_itemsets()]
        effects = SideEffects.between(before, after.rules, doomed) if before and after else None
        cost, surviving = (
            Cost(original, copy, sums.counts, effects),
            sum(each.visible for each in verdict.rules if promised),
        )

        settled(lambda: [each.rule.counts(job.data) for each in verdict.rules], original)

        def measure() -> tuple[list[SensitiveResult], Metrics, list[RuleChange], list[RuleChange]]:
            newly_hidden = sum(job.was_visible(each.rule) and not each.visible for each in verdict.rules)
            metrics = cost.metrics(hidden.rules, surviving, newly_hidden, job.thresholds)
            return (
                [_result(job, each) for each in verdict.rules],
                metrics,
                cost.lost_rules(),
                cost.ghost_rules(),
            )

        results, metrics, lost, ghosts = settled(measure, original, copy)
        sales = sales_cost(sums.sales, original.labels, job.survey.totals_by)
    with stopwatch.stage("auditing"):
        audit = describe_exposure(job, verdict, hidden.mined, None if max_length else after, copy)
    pooling = [pool.described(recipient) for recipient, pool in sums.pooling.items()]
    changed = cost.changed_items()
    named = [
        *(item for rule in hidden.rules for item in rule.items),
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
    if job.background.based_on:
        as_run["based_on"] = job.background.based_on
    report = Report(
        secrecy=secrecy,
        stand_ins="cut" if spec.cuts_stand_ins else "keep",
        verified=verdict.passed,
        obstacles=obstacles(job, driver, verdict, hidden.notes),
        input_sha256=job.dataset.sha256,
        output_sha256=sha256(output) if verdict.passed else None,
        spec=spec.model_dump(mode="json", exclude_none=True) | as_run,
        transactions_before=job.data.n,
        transactions_after=copy.n,
        sensitive=results,
        cuts=_cuts(job, sums.sales, effects),
        uncatalogued=job.uncatalogued,
        sales=sales,
        cost_thresholds=CostThresholds(
            min_support=float(job.thresholds.least(job.data.n) / job.data.n),
            min_confidence=float(job.thresholds.confidence),
            given=promised,
            max_length=max_length,
        ),
        counts=cost.counts(surviving),
        metrics=metrics,
        lost_rules=lost,
        ghost_rules=ghosts,
        changed_items=changed,
        descriptions=job.selection.descriptions(job.dataset, named),
        audit=audit,
        pooling=pooling,
        columns_left_out=[name for name in job.dataset.summary.other_columns if name not in job.survey.kept],
        notes=[
            *hidden.notes,
            *already_shown(verdict),
            *map(pooling_note, pooling),
            *([_ONLY_SHORT_RULES.format(max_length)] if max_length else []),
            *cautions(job, verdict, sums.stale_totals, counted=effects is not None),
        ],
        hider_details=hidden.details,
        timings=stopwatch.seconds,
    )
    doubts = reservations(report) if verdict.passed else None
    return report.model_copy(update={"headline": release_headline(report), "reservations": doubts})


def _cuts(job: PreparedJob, sales: Floats, effects: SideEffects | None) -> list[Cut]:
    """Those that changed this file. One that begins now leaves the rows that were sent before as they are."""
    ids = job.data.ids
    cuts = (
        Cut.of(
            name,
            job.secrets.rules,
            changed_lines(sales, ids[name]),
            int(effects.lost_by_item[ids[name]]) if effects else None,
        )
        for name, since in job.secrets.cuts.items()
        if job.data.count_named([name]) and not (job.repeats_only and since == job.release)
    )
    return sorted((cut for cut in cuts if cut.lines), key=Cut.costliest_first)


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
