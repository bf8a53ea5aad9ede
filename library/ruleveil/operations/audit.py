"""What a recipient could still find in a file."""

from pathlib import Path
from typing import Any

from ruleveil.core.progress import Progress, silent
from ruleveil.core.thresholds import exact
from ruleveil.formats import Dataset, as_dataset
from ruleveil.operations.prepare import Plan
from ruleveil.reporting.exposure import Auditor
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.report import Audit
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.views.candidates import looks_at


def audit(
    data: Dataset | str | Path,
    spec: SanitizeSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    **keywords: Any,
) -> Audit:
    """Judge a file as it is, with all its columns. The keywords are those of `SanitizeSpec`.

    Every rule is held to the spec's `margin` itself, since the draws of whoever hid it are unknown.
    """
    spec = SanitizeSpec.checked(merge_specs(spec, keywords | {"keep_columns": "all"}))
    plan = Plan(as_dataset(data), spec, progress=progress)
    with plan.stopwatch.stage("auditing"):
        margins = dict.fromkeys(plan.secrets, exact(spec.margin))
        return Auditor(plan, plan.data, looks_at(plan.frame, plan, plan.secrets), margins, plan.rules).audit()
