"""The main job: read, mine, select, hide, write, verify, report."""

from collections.abc import Mapping
from copy import copy
from pathlib import Path
from typing import Any

from ruleveil._utils.atomic_files import staged
from ruleveil.catalogue import hiders
from ruleveil.catalogue.hider import Hider
from ruleveil.core.progress import Progress, Stopwatch, silent
from ruleveil.formats import Dataset, as_dataset
from ruleveil.hiding.driver import Driver
from ruleveil.operations.hide import Editor
from ruleveil.operations.prepare import Plan
from ruleveil.operations.result import Result
from ruleveil.releases import Ledger
from ruleveil.reporting import notes
from ruleveil.reporting.build import verify_and_report
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.report import ledger_path
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.verification.read_back import Written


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

    The keywords are those of `SanitizeSpec`, and override `spec`. `earlier` stands in for `based_on`.
    """
    if isinstance(keywords.get("based_on"), Path):
        keywords["based_on"] = str(keywords["based_on"])
    spec = SanitizeSpec.checked(merge_specs(spec, keywords))
    if earlier is None and spec.based_on:
        earlier = Ledger.load(ledger_path(spec.based_on))
    dataset = as_dataset(data)
    return release(Plan(dataset, spec, earlier, progress), hiders()[spec.hider], spec.options, Path(output))


def release(plan: Plan, hider: Hider, options: Mapping[str, Any], output: Path) -> Result:
    """Run one hider on a plan, which stays fit for another."""
    plan = copy(plan)
    plan.stopwatch = watch = Stopwatch(plan.stopwatch.progress, plan.stopwatch.seconds)
    editor = Editor(plan, Driver(hider, hider.options.checked(options)))
    with staged(output, plan.dataset.path) as draft:
        with watch.stage("hiding"):
            after, edits = editor.edit()
        with watch.stage("writing"):
            written = Written(plan, edits, draft)
        report = verify_and_report(editor, after, edits, written)
        if not report.verified:
            reasons = [*notes.already_shown(plan, editor.secrets), *editor.driver.notes]
            raise notes.failure(report, plan.spec.accept_exposure, reasons)
    return Result(report, output, edits, after, plan)
