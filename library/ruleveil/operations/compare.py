"""Try several hiders on one problem, and rank them."""

from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ruleveil.catalogue import hiders
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import NotHidden, RuleveilError
from ruleveil.formats import Dataset, as_dataset
from ruleveil.operations.prepare import Plan
from ruleveil.operations.sanitize import release
from ruleveil.schemas.compare import CompareSpec, Comparison, Trial
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import HidingSpec, SanitizeSpec


def compare(
    data: Dataset | str | Path,
    spec: CompareSpec | None = None,
    /,
    progress: Progress = silent,
    *,
    scratch: Path | None = None,
    **keywords: Any,
) -> Comparison:
    """Mine once, and run each hider as `sanitize` would. The keywords are those of `CompareSpec`.

    Each output is written under `scratch`, verified and deleted: two copies, merged, would undo the hiding.
    """
    spec = CompareSpec.checked(merge_specs(spec, keywords))
    plan = Plan(as_dataset(data), spec, progress=progress)
    chosen = spec.chosen
    trials: list[Trial] = []
    plan.stopwatch.progress = lambda stage, done: progress("comparing", len(trials) / len(chosen))
    for hider in chosen:
        plan.stopwatch.progress("comparing", 0)
        with TemporaryDirectory(dir=scratch, prefix=".ruleveil-") as folder:
            trials.append(_trial(plan, hider, spec.options.get(hider, {}), Path(folder) / "output"))
    as_run = spec.model_dump(mode="json", exclude_none=True) | {"seed": plan.seed, "hiders": chosen}
    return Comparison(input_sha256=plan.dataset.sha256, spec=as_run, ranking=sorted(trials, key=_standing))


def _trial(plan: Plan, hider: str, options: dict[str, Any], output: Path) -> Trial:
    code = message = None
    try:
        # Refuse whatever `sanitize` would.
        shared = plan.spec.model_dump(include=set(HidingSpec.model_fields), exclude_unset=True)
        SanitizeSpec.checked(shared | {"hider": hider, "options": options})
        report = release(plan, hiders()[hider], options, output).report
    except NotHidden as error:
        report, code, message = error.report, error.code, str(error)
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
        edits=round(report.metrics.cell_distortion * len(plan.data.items)),
        seconds=report.timings["hiding"],
        notes=report.notes,
    )


def _standing(trial: Trial) -> list[float]:
    failure = trial.metrics.hiding_failure if trial.metrics else None
    damage = trial.counts.damage if trial.counts else None
    figures = not trial.verified, failure, damage, trial.edits, trial.seconds
    return [inf if figure is None else figure for figure in figures]
