"""The main job: prepare, hide, write, verify, report."""

import weakref
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ruleveil._utils.atomic_files import check_target, whole_or_absent
from ruleveil.core.progress import Progress, Stopwatch, silent
from ruleveil.core.steps import StepRunner
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Scan
from ruleveil.hiding.driver import Driver
from ruleveil.in_parts.job import LargeJob
from ruleveil.in_parts.release import attempt_in_parts
from ruleveil.operations.one_part import attempt_in_memory
from ruleveil.operations.preparing import Input, Preparer, as_gatherer, as_input, catalogue_for, steps_for
from ruleveil.operations.result import Result
from ruleveil.preparation.job import SmallJob
from ruleveil.preparation.job_input import Catalogue
from ruleveil.releases import Background
from ruleveil.releases.background import Gatherer
from ruleveil.reporting.build import build_report
from ruleveil.reporting.notes import refusal
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.tables import as_target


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
        for may_borrow in (True, False):  # Another recipient's edits may not hold in this one's views.
            if isinstance(job, LargeJob):
                attempt = attempt_in_parts(job, driver, draft, stopwatch, may_borrow=may_borrow)
            else:
                attempt = attempt_in_memory(job, driver, draft, stopwatch, may_borrow=may_borrow)
            if attempt.verdict.passed or not attempt.hidden.is_borrowed:
                break
        report = build_report(job, driver, attempt, draft, stopwatch)
        if not attempt.verdict.passed:
            raise refusal(job, attempt.verdict, report, attempt.hidden.notes)
    # Thresholds can be passed in a union, and a rule's items can meet in a customer's other orders.
    is_regrouped = any(requirement.view.is_grouped for requirement in attempt.hidden.requirements.each)
    stands_alone = spec.unlinks and not spec.has_thresholds and not (job.secrets.rules and is_regrouped)
    return Result(report, output, stands_alone, attempt.records, attempt.only_part)
