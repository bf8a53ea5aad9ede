"""The main job: prepare, hide, write, verify, report."""

import weakref
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ruleveil._utils.atomic_files import staged
from ruleveil.core.progress import Progress, Stopwatch, silent
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.rounds import hide
from ruleveil.operations.result import Result
from ruleveil.preparation.job import PreparedJob, prepare
from ruleveil.preparation.job_input import Catalogue, job_input
from ruleveil.releases import Background, load_ledger
from ruleveil.reporting.build import build_report
from ruleveil.reporting.notes import refusal
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.report import ledger_path
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.tables import Source, as_target
from ruleveil.verification.read_back import WrittenFile
from ruleveil.verification.verdict import verify


def sanitize(
    data: Dataset | Source,
    spec: SanitizeSpec | None = None,
    /,
    *,
    output: str | Path | None = None,
    catalogue: Catalogue = None,
    background: Background | None = None,
    progress: Progress = silent,
    **keywords: Any,
) -> Result:
    """Write a verified copy of the data to `output`, or raise `NotHidden` and write nothing.

    Without `output`, take the copy from `Result.table()`. The keywords are fields of `SanitizeSpec`, and are
    merged into `spec`. `background` stands in for `based_on`.
    """
    if isinstance(keywords.get("based_on"), Path):
        keywords["based_on"] = str(keywords["based_on"])
    spec = SanitizeSpec.checked(merge_specs(spec, keywords))
    if background is None and spec.based_on:
        background = Background(load_ledger(ledger_path(spec.based_on)))
    dataset = job_input(data, catalogue, spec.rows)
    if output is None and dataset.summary.container != "parquet":
        raise InvalidSpec("give `output`: only the release of a table or of Parquet can come back as a table")
    with ExitStack() as cleanup:
        result = make_release(
            dataset, spec, cleanup.enter_context(as_target(output)), progress, background=background
        )
        weakref.finalize(result, cleanup.pop_all().close)
    return result


def make_release(
    dataset: Dataset,
    spec: SanitizeSpec,
    output: Path,
    progress: Progress,
    *,
    background: Background | None = None,
    job: PreparedJob | None = None,
    driver: Driver | None = None,
) -> Result:
    """A caller that tries several hiders brings the `job`, and one that hides elsewhere the `driver`."""
    stopwatch = Stopwatch(progress)
    driver = driver or Driver.of(spec.hider, spec.options, unlinks=spec.unlinks)
    with staged(output, dataset.path) as draft:  # The draft becomes the output only if nothing is raised.
        with stopwatch.stage("selecting"):
            job = job or prepare(dataset, spec, background)
        with stopwatch.stage("mining"):
            job.mined.prefetch(job.thresholds)
        for may_borrow in (True, False):  # Another recipient's edits may not hold in this one's views.
            with stopwatch.stage("hiding"):
                edited = hide(job, driver, progress, may_borrow=may_borrow)
            with stopwatch.stage("writing"):
                written = dataset.write(edited.edits, draft, job.columns.kept)
            with stopwatch.stage("verifying"):
                file = WrittenFile(draft, dataset, written, edited.rows, edited.edits)
                verdict = verify(file, edited.rules, edited.requirements, job.mined.spec)
            if verdict.passed or not edited.borrowed_from:
                break
        as_sent = file.as_sent()
        del file  # It holds the whole output, and the report needs room to mine.
        report = build_report(job, driver, edited, draft, verdict, stopwatch)
        if not verdict.passed:
            raise refusal(job, verdict, report, edited.notes)
    return Result(report, output, job, edited, *as_sent)
