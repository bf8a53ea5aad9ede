"""Puts the verdict and the cost into the report."""

from typing import NamedTuple

from ruleveil._utils.arrays import Floats
from ruleveil.core.file_rows import FileRows
from ruleveil.core.progress import Stopwatch
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.rounds import Hidden
from ruleveil.mining.nearby_rules import prefetch_nearby
from ruleveil.mining.rule_index import RuleIndex
from ruleveil.preparation.analyst import Analyst
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.chain_notes import about_the_chain
from ruleveil.reporting.exposure import describe_exposure
from ruleveil.reporting.figures.measuring import usual_figures
from ruleveil.reporting.group_notes import about_groups
from ruleveil.reporting.headline import release_headline
from ruleveil.reporting.notes import about_columns, already_shown, cautions, obstacles
from ruleveil.reporting.pooling import pooling_note, poolings
from ruleveil.reporting.sales import changed_lines, sales_cost, sales_sums
from ruleveil.reporting.side_effects import Cost, SideEffects, countable_rules
from ruleveil.reporting.singling_out import anonymity_in_words, singled_out
from ruleveil.reporting.treatment_notes import about_treatments
from ruleveil.schemas.figures import Figure, worst_in_words
from ruleveil.schemas.links import Cut, LinkResult
from ruleveil.schemas.report import CostThresholds, Measures, Report, RuleChange, SensitiveResult
from ruleveil.schemas.reservations import reservations
from ruleveil.schemas.spec import Secrecy
from ruleveil.verification.totals import Recounted
from ruleveil.verification.verdict import RuleVerdict, Verdict

_ONLY_SHORT_RULES = (
    "There are too many rules at these thresholds to count them all, so the counts of lost and ghost rules "
    "cover only rules of up to {} items. This does not affect what is hidden."
)


class CountedCost(NamedTuple):
    """What some edits cost."""

    cost: Cost
    lost: list[RuleChange]
    ghosts: list[RuleChange]
    sales: Floats
    figures: list[Figure]
    visible: RuleIndex | None
    """The copy's rules, if they could all be mined."""
    max_length: int | None
    """The length to which the rules had to be limited."""


def count_cost(job: PreparedJob, hidden: Hidden) -> CountedCost:
    """Count the cost of the edits. That needs no written file, so it can run while that is made."""
    if job.spec.has_thresholds:
        prefetch_nearby(hidden.mined, hidden.rules, like=job.mined)
    before, after, max_length = countable_rules(job.mined, hidden.mined, hidden.edits.unknown) or (
        None,
        None,
        None,
    )
    doomed = [*hidden.rules, *job.unlinked_itemsets()]
    effects = SideEffects.between(before, after.rules, doomed) if before and after else None
    cost = Cost(job.data, hidden.data, hidden.edits, effects)
    sales = sales_sums(job.data, job.columns.sales, hidden.edits)
    figures = usual_figures(job, hidden)
    return CountedCost(
        cost, cost.lost_rules(), cost.ghost_rules(), sales, figures, None if max_length else after, max_length
    )


def build_report(
    job: PreparedJob,
    driver: Driver,
    hidden: Hidden,
    counted: CountedCost,
    recounted: Recounted,
    verdict: Verdict,
    written: FileRows,
    digest: str,
    stopwatch: Stopwatch,
) -> Report:
    """`written` is the file as it was read back, and `digest` is its SHA-256."""
    spec, promised, copy = job.spec, job.spec.has_thresholds, hidden.data
    cost, lost, ghosts, sums, figures, visible, max_length = counted
    effects = cost.effects
    with stopwatch.stage("measuring"):
        surviving = sum(each.visible for each in verdict.rules if promised)
        newly_hidden = sum(job.was_visible(each.rule) and not each.visible for each in verdict.rules)
        metrics = cost.metrics(hidden.rules, surviving, newly_hidden, job.thresholds)
        sales = sales_cost(sums, copy.labels, job.columns, recounted)
    with stopwatch.stage("auditing"):
        released = Analyst(copy, hidden.classes, job.analyst.by_size)
        audit = describe_exposure(job, verdict, hidden.mined, visible, released)
    identified = singled_out(job, written)
    pooling = list(poolings(job, copy))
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
        output_sha256=digest if verdict.passed else None,
        spec=spec.model_dump(mode="json", exclude_none=True) | as_run,
        transactions_before=job.data.n,
        transactions_after=copy.n - sales.transactions_left_out,
        sensitive=[_result(job, each) for each in verdict.rules],
        cuts=_cuts(job, sums, effects),
        uncatalogued=job.uncatalogued,
        shown_by_totals=job.columns.group_links.given_away if job.columns.group_links else 0,
        sales=sales,
        figures=figures,
        worst_figure=worst_in_words(figures),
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
        columns_left_out=[
            name for name in job.dataset.summary.other_columns if name not in job.columns.kept.names
        ],
        columns=job.columns.kept.described(job.dataset, verdict.faults),
        singled_out=identified,
        anonymity=anonymity_in_words(identified),
        notes=[
            *hidden.notes,
            *already_shown(verdict),
            *map(pooling_note, pooling),
            *([_ONLY_SHORT_RULES.format(max_length)] if max_length else []),
            *about_groups(job, hidden, recounted),
            *about_the_chain(job, hidden),
            *cautions(job, verdict, counted=effects is not None),
            *about_columns(job, verdict),
            *about_treatments(job),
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
