"""Try several hiders on one problem, and rank them."""

from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ruleveil._utils.spilling import spilling
from ruleveil.catalogue.hider import INVENTING, SHOWING
from ruleveil.core.progress import Progress, Stopwatch, silent
from ruleveil.errors import InvalidSpec, NotHidden, NothingToHide, RuleveilError
from ruleveil.formats import Input
from ruleveil.operations.sanitize import make_release
from ruleveil.preparation.filtered_upload import check_not_filtered
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.job_input import Catalogue, background_for, job_input, with_sent_items
from ruleveil.preparation.preparing import prepare
from ruleveil.releases import Background
from ruleveil.releases.background import Gatherer
from ruleveil.reporting.links import partners_found
from ruleveil.schemas.compare import CompareSpec, Comparison, ProductLoss, Trial
from ruleveil.schemas.links import SalesChange
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.reservations import largest_loss
from ruleveil.schemas.spec import SanitizeSpec


class _CannotBuild(InvalidSpec):
    def __init__(self) -> None:
        super().__init__("this hider cannot build on the earlier release, so its copy could not be sent")


@spilling()
def compare(
    data: Input,
    spec: CompareSpec | None = None,
    /,
    progress: Progress = silent,
    *,
    scratch: Path | None = None,
    catalogue: Catalogue = None,
    background: Background | Gatherer | None = None,
    **keywords: Any,
) -> Comparison:
    """Mine once, and run each hider as `sanitize` would. The keywords are those of `CompareSpec`.

    Each output is written under `scratch`, verified and deleted: two copies, merged, would undo the hiding.
    """
    spec = CompareSpec.checked(merge_specs(spec, keywords))
    dataset, chosen = job_input(data, catalogue, spec, progress), spec.chosen
    progress("selecting", 0)
    known = background_for(dataset, background, spec.based_on)
    job = prepare(with_sent_items(dataset, known), spec, known)
    check_not_filtered(job)
    jobs, trials = _Jobs(job), list[Trial]()
    for place, hider in enumerate(chosen):
        # The stages of one trial would only flicker past, so they all count as one step of the comparison.
        step = partial(_report_step, progress, place / len(chosen))
        with TemporaryDirectory(dir=scratch, prefix=".ruleveil-") as folder:
            trials += filter(None, [_trial(jobs, spec, hider, Path(folder) / "output", step)])
    as_run = spec.model_dump(mode="json", exclude_none=True) | {
        "seed": job.seed,
        "hiders": [trial.hider for trial in trials],
    }
    if known.based_on:
        as_run["based_on"] = known.based_on
    return Comparison(input_sha256=dataset.sha256, spec=as_run, ranking=sorted(trials, key=_standing))


class _Jobs:
    """Hiders share a prepared job, unless they differ in secrecy or in building on a release."""

    def __init__(self, first: PreparedJob) -> None:
        self._first = first
        self._jobs = {(first.spec.unlinks, bool(first.release)): first}

    def of(self, spec: SanitizeSpec) -> PreparedJob:
        first, background = self._first, self._first.background
        if background.earlier and not spec.can_build_on_a_release:
            if first.overlap.sent_before or not background.is_assumed:
                raise _CannotBuild
            background = replace(background, earlier=None, based_on=None)
        key = spec.unlinks, background.earlier is not None
        if key not in self._jobs:
            self._jobs[key] = prepare(first.dataset, spec, background, first.mined)
        return self._jobs[key]


def _report_step(progress: Progress, done: float, _stage: str, _stage_done: float) -> None:
    progress("comparing", done)


def _trial(jobs: _Jobs, compared: CompareSpec, hider: str, output: Path, progress: Progress) -> Trial | None:
    """None for a hider that was not asked for by name, and that an earlier release rules out."""
    code = message = None
    try:
        spec = compared.for_hider(hider, compared.options.get(hider, {}))
        job = jobs.of(spec)
        report = make_release(job, spec, output, Stopwatch(progress)).report
    except NotHidden as error:
        report, code, message = error.report, error.code, str(error)
    except NothingToHide:
        raise
    except RuleveilError as error:
        if isinstance(error, _CannotBuild) and not compared.names_hiders:
            return None
        return Trial(hider=hider, verified=False, code=error.code, message=str(error))
    except Exception as error:  # a fault in one hider, perhaps another package's, must not cost the others
        return Trial(hider=hider, verified=False, code="hider_crashed", message=repr(error))
    loss = largest_loss(report)
    return Trial(
        hider=hider,
        verified=report.verified,
        code=code,
        message=message,
        counts=report.counts,
        metrics=report.metrics,
        secrecy=report.secrecy,
        invents_data=bool(spec.edit_kinds & INVENTING),
        edits_show=bool(spec.edit_kinds & SHOWING),
        can_build_on_a_release=spec.can_build_on_a_release,
        still_linked=sum(link.linked for link in report.audit.links),
        predicted=sum("predicted" in link.leaks for link in report.audit.links),
        cuts=report.cuts,
        partners_found=partners_found(report.audit.links),
        headline=report.headline,
        sales=report.sales
        and SalesChange(lines=report.sales.lines, units=report.sales.units, money=report.sales.money),
        largest_loss=ProductLoss(**loss._asdict()) if loss else None,
        edits=round(report.metrics.cell_distortion * len(job.data.items)),
        seconds=report.timings["hiding"],
        notes=report.notes,
    )


def _standing(trial: Trial) -> list[float]:
    failure = trial.metrics.hiding_failure if trial.metrics else None
    damage = trial.counts.damage if trial.counts else None
    figures = not trial.verified, failure, trial.findable, damage, trial.edits, trial.seconds
    return [inf if figure is None else figure for figure in figures]
