"""Judges a file as it is, whoever made it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ruleveil.core.progress import Progress, silent
from ruleveil.core.thresholds import exact
from ruleveil.formats import Dataset, as_dataset
from ruleveil.mining.nearby_rules import prefetch_nearby
from ruleveil.preparation.job import prepare
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.reporting.exposure import describe_exposure
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.report import Audit
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.verification.verdict import judge


def audit(
    data: Dataset | str | Path,
    spec: SanitizeSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    **keywords: Any,
) -> Audit:
    """What a recipient could find in a file, with all its columns. The keywords are fields of `SanitizeSpec`.

    Every rule is held to the spec's `margin` itself, since the draws of whoever hid it are unknown.
    """
    spec = SanitizeSpec.checked(merge_specs(spec, keywords | {"keep_columns": "all"}))
    dataset, margin = as_dataset(data), exact(spec.margin)
    progress("selecting", 0)
    job = replace(prepare(dataset, spec), margin=lambda _: margin)
    progress("auditing", 0)
    requirements = RequirementsBuilder(job, auditing=True).build(job.rules)
    verdict = judge(job.rows, job.rules, requirements, job.mined.spec)
    if spec.has_thresholds:
        prefetch_nearby(job.mined, job.rules, like=None)
    return describe_exposure(job, verdict, job.mined, job.mined.visible, None)
