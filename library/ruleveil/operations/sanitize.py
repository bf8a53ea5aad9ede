"""The main job: prepare, hide, write, verify, report."""

from pathlib import Path
from typing import Any

from ruleveil._utils.atomic_files import staged
from ruleveil.core.progress import Progress, Stopwatch, silent
from ruleveil.formats import Dataset, as_dataset
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.rounds import hide
from ruleveil.operations.result import Result
from ruleveil.preparation.job import PreparedJob, prepare
from ruleveil.releases import Ledger
from ruleveil.reporting.build import build_report
from ruleveil.reporting.notes import refusal
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.report import ledger_path
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.verification.read_back import WrittenFile
from ruleveil.verification.verdict import verify


def sanitize(
    data: Dataset | str | Path,
    spec: SanitizeSpec | None = None,
    /,
    *,
    output: str | Path,
    earlier: Ledger | None = None,
    progress: Progress = silent,
    **keywords: Any,
) -> Result:
    """Write a verified copy of the data to `output`, or raise `NotHidden` and write nothing.

    The keywords are fields of `SanitizeSpec`, and are merged into `spec`. `earlier` stands in for `based_on`.
    """
    if isinstance(keywords.get("based_on"), Path):
        keywords["based_on"] = str(keywords["based_on"])
    spec = SanitizeSpec.checked(merge_specs(spec, keywords))
    if earlier is None and spec.based_on:
        earlier = Ledger.load(ledger_path(spec.based_on))
    return make_release(as_dataset(data), spec, Path(output), progress, earlier=earlier)


def make_release(
    dataset: Dataset,
    spec: SanitizeSpec,
    output: Path,
    progress: Progress,
    *,
    earlier: Ledger | None = None,
    job: PreparedJob | None = None,
    driver: Driver | None = None,
) -> Result:
    """A caller that tries several hiders brings the `job`, and one that hides elsewhere the `driver`."""
    stopwatch = Stopwatch(progress)
    driver = driver or Driver.of(spec.hider, spec.options, unlinks=spec.unlinks)
    with staged(output, dataset.path) as draft:  # The draft becomes the output only if nothing is raised.
        with stopwatch.stage("selecting"):
            job = job or prepare(dataset, spec, earlier)
        with stopwatch.stage("mining"):
            job.mined.prefetch(job.thresholds)
        with stopwatch.stage("hiding"):
            edited = hide(job, driver, progress)
        with stopwatch.stage("writing"):
            written = dataset.write(edited.edits, draft, job.columns.kept)
        with stopwatch.stage("verifying"):
            file = WrittenFile(draft, dataset, written, edited.rows, edited.edits)
            verdict = verify(file, edited.rules, edited.requirements, job.mined.spec)
        report = build_report(job, driver, edited, draft, verdict, stopwatch)
        if not verdict.passed:
            raise refusal(job, verdict, report, edited.notes)
    return Result(report, output, job, edited)
