"""`ruleveil sanitize`."""

from pathlib import Path
from typing import Annotated

import typer

from ruleveil.errors import InvalidSpec, NotHidden
from ruleveil.operations.registry import SANITIZE
from ruleveil.schemas.merge import Fields, merge_specs
from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil.schemas.report import Report, ledger_path
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_cli.backends.base import Backend, Finished
from ruleveil_cli.backends.private import privately
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.options import (
    File,
    Private,
    check_distinct,
    given,
    with_backend_and_policy,
    with_reading,
    with_spec,
)
from ruleveil_cli.summaries import describe_file, save_report
from ruleveil_cli.terminal import say
from ruleveil_cli.verdicts import describe_report

PANEL = FILE_PANEL


@with_backend_and_policy
@with_reading
@with_spec
def sanitize(
    file: File,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to write the copy to share.")],
    report: Annotated[Path | None, typer.Option(help="The confidential report: .json or .html.")] = None,
    hider: Annotated[str | None, typer.Option(help="An id from `ruleveil hiders`.")] = None,
    effort: Annotated[str | None, typer.Option(help="For `balanced`: fast, normal or thorough.")] = None,
    based_on: Annotated[str | None, typer.Option(help="An earlier release: its report, or job id.")] = None,
    erase: Annotated[bool, typer.Option("--erase", help="With --url, leave nothing on the service.")] = False,
    private: Private = False,
    *,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Write a copy of a file in which an analyst cannot find the secret rules or products' partners."""
    backend = privately(backend, private)
    chosen = given(hider=hider, based_on=False if based_on == "false" else based_on)
    spec = SanitizeSpec.checked(merge_specs(merge_specs(backend.policy(), fields), chosen))
    spec = SanitizeSpec.checked(merge_specs(spec, {"options": spec.options | given(effort=effort)}))
    check_distinct(file, output, report, report and ledger_path(report))
    sent_before = report is not None and ledger_path(report).exists()
    if sent_before and backend.keeps_ledgers:
        raise InvalidSpec(
            f"{report} goes with the ledger of a release made without --url; choose another name"
        )
    try:
        with backend.opened(file, reading, keep=not erase) as data:
            _check_name(output, data.summary)
            finished = data.run(SANITIZE, spec, output)
            advice = _save_for_next_release(finished, report)
    except NotHidden as error:
        # The report of a release that went out is needed for the next one, and a failure must not replace it.
        if report and not sent_before:
            save_report(error.report, report)
        describe_report(error.report)
        raise
    describe_file(data.summary.model_copy(update={"notes": []}))  # the report has them
    describe_report(finished.result)
    say(f"Share {output}. {advice}".rstrip(), "bold")


def _check_name(output: Path, summary: Summary) -> None:
    """Excel warns of a workbook whose name and contents disagree."""
    if summary.extension == ".xlsx" and output.suffix.lower() == ".xls":
        raise InvalidSpec(f"the copy is an .xlsx workbook; name it {output.with_suffix('.xlsx')}")


def _save_for_next_release(finished: Finished[Report], report: Path | None) -> str:
    """Save the report, if one is wanted, with its ledger. Returns sentences that say what is kept where."""
    sentences = []
    if report:
        save_report(finished.result, report)
        private = str(report)
        if finished.local_release:
            finished.local_release.save_ledger(ledger_path(report))
            private += f" and {ledger_path(report)}"
        sentences.append(f"Keep {private} private.")
    if job := finished.kept_job:
        sentences.append(f"The service keeps {job.dataset}; build on it with --based-on {job.id}")
    return " ".join(sentences)
