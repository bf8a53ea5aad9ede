"""Try several hiders on one problem, and rank them."""

from functools import partial
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ruleveil.core.progress import Progress, Stopwatch, silent
from ruleveil.errors import NotHidden, NothingToHide, RuleveilError
from ruleveil.formats import Dataset
from ruleveil.operations.sanitize import make_release
from ruleveil.preparation.job import SmallJob, prepare
from ruleveil.preparation.job_input import Catalogue, job_input
from ruleveil.releases import Background
from ruleveil.reporting.links import partners_found
from ruleveil.schemas.compare import CompareSpec, Comparison, Trial
from ruleveil.schemas.links import SalesChange
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import HidingSpec, SanitizeSpec
from ruleveil.tables import Source


def compare(
    data: Dataset | Source,
    spec: CompareSpec | None = None,
    /,
    progress: Progress = silent,
    *,
    scratch: Path | None = None,
    catalogue: Catalogue = None,
    background: Background | None = None,
    **keywords: Any,
) -> Comparison:
    """Mine once, and run each hider as `sanitize` would. The keywords are those of `CompareSpec`.

    Each output is written under `scratch`, verified and deleted: two copies, merged, would undo the hiding.
    """
    spec = CompareSpec.checked(merge_specs(spec, keywords))
    dataset, chosen = job_input(data, catalogue, spec.rows), spec.chosen
    progress("selecting", 0)
    job = prepare(dataset, spec, background)
    jobs = {spec.unlinks: job}
    trials = []
    for place, hider in enumerate(chosen):
        # The stages of one trial would only flicker past, so they all count as one step of the comparison.
        step = partial(_report_step, progress, place / len(chosen))
        with TemporaryDirectory(dir=scratch, prefix=".ruleveil-") as folder:
            trials.append(_trial(jobs, spec, hider, Path(folder) / "output", step))
    as_run = spec.model_dump(mode="json", exclude_none=True) | {"seed": job.seed, "hiders": chosen}
    return Comparison(input_sha256=dataset.sha256, spec=as_run, ranking=sorted(trials, key=_standing))


def _report_step(progress: Progress, done: float, _stage: str, _stage_done: float) -> None:
    progress("comparing", done)


def _trial(
    jobs: dict[bool, SmallJob], compared: CompareSpec, hider: str, output: Path, progress: Progress
) -> Trial:
    """`jobs` has one for each secrecy so far. Unless the spec names it, that depends on the hider."""
    code = message = None
    job = jobs[compared.unlinks]
    try:
        shared = compared.model_dump(include=set(HidingSpec.model_fields), exclude_unset=True)
        spec = SanitizeSpec.checked(shared | {"hider": hider, "options": compared.options.get(hider, {})})
        if spec.unlinks not in jobs:
            jobs[spec.unlinks] = prepare(job.dataset, spec, job.background, job.mined)
        report = make_release(jobs[spec.unlinks], spec, output, Stopwatch(progress)).report
    except NotHidden as error:
        report, code, message = error.report, error.code, str(error)
    except NothingToHide:
        raise
    except RuleveilError as error:
        return Trial(hider=hider, verified=False, code=error.code, message=str(error))
    except Exception as error:  # a fault in one hider, perhaps another package's, must not cost the others
        return Trial(hider=hider, verified=False, code="hider_crashed", message=repr(error))
    return Trial(
        hider=hider,
        verified=report.verified,
        code=code,
        message=message,
        counts=report.counts,
        metrics=report.metrics,
        secrecy=report.secrecy,
        still_linked=sum(link.linked for link in report.audit.links),
        partners_found=partners_found(report.audit.links),
        headline=report.headline,
        sales=report.sales
        and SalesChange(lines=report.sales.lines, units=report.sales.units, money=report.sales.money),
        edits=round(report.metrics.cell_distortion * len(job.part.data.items)),
        seconds=report.timings["hiding"],
        notes=report.notes,
    )


def _standing(trial: Trial) -> list[float]:
    failure = trial.metrics.hiding_failure if trial.metrics else None
    damage = trial.counts.damage if trial.counts else None
    figures = not trial.verified, failure, trial.still_linked, damage, trial.edits, trial.seconds
    return [inf if figure is None else figure for figure in figures]
