"""Judges a file as it is, whoever made it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ruleveil._utils.spilling import spilling
from ruleveil.core.progress import Progress, silent
from ruleveil.core.thresholds import exact
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Input
from ruleveil.mining.nearby_rules import prefetch_nearby
from ruleveil.preparation.analyst import Analyst
from ruleveil.preparation.chosen_orders import by_reason_for_choice
from ruleveil.preparation.job_input import Catalogue, job_input
from ruleveil.preparation.preparing import prepare
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.releases import Background
from ruleveil.reporting.exposure import describe_exposure
from ruleveil.schemas.columns import ColumnSpec
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.read_options import Summary
from ruleveil.schemas.report import Audit
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.verification.verdict import JudgedFile, judge


@spilling()
def audit(
    data: Input,
    spec: SanitizeSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    catalogue: Catalogue = None,
    background: Background | None = None,
    **keywords: Any,
) -> Audit:
    """What a recipient could find in a file, with all its rows and columns. Keywords are spec fields.

    Every rule is held to the spec's `margin` itself, since the draws of whoever hid it are unknown.
    """
    spec = SanitizeSpec.checked(merge_specs(spec, keywords))
    dataset = job_input(data, catalogue, spec.model_copy(update={"rows": {}}), progress)
    progress("selecting", 0)
    # The file holds its columns already, so none is left out or treated.
    summary = dataset.summary
    spec = spec.model_copy(update={"keep_columns": summary.other_columns, "columns": _roles(spec, summary)})
    job = prepare(dataset, spec, background, is_original=False)
    job = replace(job, margin=lambda _: exact(spec.margin))
    if spec.orders_with:
        with suppress(InvalidSpec):  # The columns that chose the orders may not have been sent.
            rows = by_reason_for_choice(job.rows, job.chosen_names, job.secrets)
            job = replace(job, rows=rows, analyst=Analyst(job.data, rows.classes, job.analyst.by_size))
    progress("auditing", 0)
    requirements = RequirementsBuilder(job, auditing=True).build(job.rules)
    verdict = judge(JudgedFile(job.rows, job.earlier), job.rules, requirements, job.counted)
    if spec.has_thresholds:
        prefetch_nearby(job.mined, job.rules, like=None)
    return describe_exposure(job, verdict, job.mined, job.mined.visible, None)


def _roles(spec: SanitizeSpec, summary: Summary) -> dict[str, ColumnSpec]:
    """The spec's corrections. A column that it treats need not have been sent."""
    return {
        name: ColumnSpec(role=own.role, date_order=own.date_order)
        for name, own in spec.columns.items()
        if not own.send or name in (*summary.columns, *summary.nested_columns)
    }
