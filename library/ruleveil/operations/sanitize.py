"""The main job: prepare, hide, write, verify, report."""

import weakref
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruleveil._utils.atomic_files import check_target, whole_or_absent
from ruleveil.core.progress import Progress, Stopwatch, silent
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.steps import StepRunner
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Scan
from ruleveil.hiding.driver import Driver
from ruleveil.in_parts.job import LargeJob
from ruleveil.in_parts.release import attempt_in_parts
from ruleveil.operations.as_received import found_by_recipient
from ruleveil.operations.one_part import attempt_in_memory
from ruleveil.operations.preparing import Input, Preparer, as_gatherer, as_input, catalogue_for, steps_for
from ruleveil.operations.result import Result
from ruleveil.preparation.cuts import plan_cuts, spared_links
from ruleveil.preparation.job import SmallJob
from ruleveil.preparation.job_input import Catalogue
from ruleveil.preparation.secret_key import keyed_entropy
from ruleveil.releases import Background
from ruleveil.releases.background import Gatherer
from ruleveil.reporting.attempt import Attempt
from ruleveil.reporting.build import build_report
from ruleveil.reporting.notes import refusal
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.tables import as_target

_MAX_PLANS = 3


def sanitize(
    data: Input,
    spec: SanitizeSpec | None = None,
    /,
    *,
    output: str | Path | None = None,
    catalogue: Catalogue = None,
    background: Background | Gatherer | None = None,
    progress: Progress = silent,
    runner: StepRunner | None = None,
    **keywords: Any,
) -> Result:
    """Write a verified copy of the data to `output`, or raise `NotHidden` and write nothing.

    Without `output`, take the copy from `Result.table()`. The keywords are fields of `SanitizeSpec`, and are
    merged into `spec`. `background` stands in for `based_on`, and `runner` runs the steps of a job in parts.
    """
    if isinstance(keywords.get("based_on"), Path):
        keywords["based_on"] = str(keywords["based_on"])
    spec = SanitizeSpec.checked(merge_specs(spec, keywords))
    gather, data = as_gatherer(background, spec.based_on), as_input(data)
    extension = data.extension if isinstance(data, Scan) else f".{data.summary.container}"
    if output is None and not extension.startswith(".parquet"):
        raise InvalidSpec("give `output`: only the release of a table or of Parquet can come back as a table")
    with ExitStack() as cleanup:
        target = cleanup.enter_context(as_target(output))
        check_target(target, data.paths if isinstance(data, Scan) else [data.path])
        steps = steps_for(runner, progress, cleanup)
        stopwatch = Stopwatch(progress)
        with stopwatch.stage("selecting"):
            job = Preparer(spec, catalogue_for(data, catalogue), gather, steps).prepare(data)
        result = make_release(job, spec, target, stopwatch)
        weakref.finalize(result, cleanup.pop_all().close)
    return result


def make_release(
    job: SmallJob | LargeJob,
    spec: SanitizeSpec,
    output: Path,
    stopwatch: Stopwatch,
    driver: Driver | None = None,
) -> Result:
    """Several hiders can share a `job`. A caller that hides elsewhere brings the `driver`."""
    driver = driver or Driver.of(spec.hider, spec.options, unlinks=spec.unlinks)
    if isinstance(job, LargeJob):
        stopwatch.progress = job.runner.announce
    with whole_or_absent(output) as draft:  # The draft becomes the output only if nothing is raised.
        with stopwatch.stage("mining"):
            # Parts are mined once, at the lower support that their hider tracks.
            if isinstance(job, SmallJob):
                job.mined.prefetch(job.thresholds)
        predicted: list[SensitiveRule] = []
        for number in range(_MAX_PLANS):
            with stopwatch.stage("hiding"):
                job = _planned(job, number, predicted)
            attempt = _attempt(job, driver, draft, stopwatch)
            predicted = attempt.verdict.predicted_rules
            if not _may_do_better(job, attempt):
                break
        if attempt.verdict.passed:
            with stopwatch.stage("verifying"):
                breaches = [*attempt.verdict.breaches, *found_by_recipient(job, attempt.copy)]
            attempt = replace(attempt, verdict=replace(attempt.verdict, breaches=breaches))
        report = build_report(job, driver, attempt, draft, stopwatch)
        if not attempt.verdict.passed:
            raise refusal(job, attempt.verdict, report, attempt.hidden.notes)
    return Result(report, output, _stands_alone(job, attempt), attempt.records, attempt.only_part)


def _planned(job: SmallJob | LargeJob, number: int, predicted: list[SensitiveRule]) -> SmallJob | LargeJob:
    """The job with its cuts chosen, and with draws that only the owner's key gives."""
    if not job.spec.unlinks:
        return job
    cuts = plan_cuts(job, also=predicted)
    return job.with_plan(
        secrets=replace(job.secrets, cuts=cuts, spared={} if number else spared_links(job, cuts)),
        entropy=keyed_entropy(job.background.key, job.seed, job.original, number),
    )


def _attempt(job: SmallJob | LargeJob, driver: Driver, draft: Path, stopwatch: Stopwatch) -> Attempt:
    for may_borrow in (True, False):  # Another recipient's edits may not hold in this one's views.
        if isinstance(job, LargeJob):
            attempt = attempt_in_parts(job, driver, draft, stopwatch, may_borrow=may_borrow)
        else:
            attempt = attempt_in_memory(job, driver, draft, stopwatch, may_borrow=may_borrow)
        if attempt.verdict.passed or not attempt.hidden.is_borrowed:
            break
    return attempt


def _may_do_better(job: SmallJob | LargeJob, attempt: Attempt) -> bool:
    """Whether a failed attempt is worth another plan, with more cuts and new draws.

    Stand-ins may show only by customer, or with earlier releases. And where a hider names no obstacle, chance
    has left a link that it could not see.
    """
    stopping = attempt.verdict.stopping
    if not (stopping and job.spec.unlinks):
        return False
    is_unforeseen = not (attempt.hidden.notes or any(breach.shown_before for breach in stopping))
    return is_unforeseen or all(breach.stand_ins for breach in stopping)


def _stands_alone(job: SmallJob | LargeJob, attempt: Attempt) -> bool:
    """Whether the release is safe beside one of other transactions that it was not checked with.

    Thresholds can be passed in a union, a rule's items can meet in a customer's other orders, and two
    releases that each begin a cut may choose different items.
    """
    is_regrouped = any(requirement.view.is_grouped for requirement in attempt.hidden.requirements.each)
    begins_a_cut = job.release in job.secrets.cuts.values()
    is_at_risk = job.spec.has_thresholds or (job.secrets.rules and is_regrouped) or begins_a_cut
    return job.spec.unlinks and not is_at_risk
