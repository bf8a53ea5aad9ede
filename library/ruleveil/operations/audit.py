"""Judges a file as it is, whoever made it."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from ruleveil.core.progress import Progress, silent
from ruleveil.core.steps import StepRunner
from ruleveil.core.thresholds import exact
from ruleveil.in_parts.job import LargeJob
from ruleveil.mining.nearby_rules import prefetch_nearby
from ruleveil.operations.preparing import Input, Preparer, as_gatherer, as_input, catalogue_for, steps_for
from ruleveil.preparation.job_input import Catalogue
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.releases import Background
from ruleveil.reporting.exposure import describe_exposure
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.report import Audit
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.verification.verdict import JudgedFile, judge


def audit(
    data: Input,
    spec: SanitizeSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    catalogue: Catalogue = None,
    background: Background | None = None,
    runner: StepRunner | None = None,
    **keywords: Any,
) -> Audit:
    """What a recipient could find in a file, with all its rows and columns. Keywords are spec fields.

    Every rule is held to the spec's `margin` itself, since the draws of whoever hid it are unknown.
    """
    spec = SanitizeSpec.checked(merge_specs(spec, keywords | {"keep_columns": "all"}))
    spec, data, margin = spec.model_copy(update={"rows": {}}), as_input(data), exact(spec.margin)
    with ExitStack() as cleanup:
        progress("selecting", 0)
        steps = steps_for(runner, progress, cleanup)
        preparer = Preparer(spec, catalogue_for(data, catalogue), as_gatherer(background), steps, edits=False)
        job = replace(preparer.prepare(data), margin=lambda _: margin)
        (job.runner.announce if isinstance(job, LargeJob) else progress)("auditing", 0)
        requirements = RequirementsBuilder(job, auditing=True).build(job.rules)
        if isinstance(job, LargeJob):
            file = job.judged(job.original.parts, requirements)
        else:
            file = JudgedFile.of(job.part.rows, job.part.earlier)
        verdict = judge(file, job.rules, requirements, job.counted)
        if spec.has_thresholds:
            prefetch_nearby(job.mined, job.rules, like=None)
        return describe_exposure(job, verdict, job.mined, job.mined.visible, None)
