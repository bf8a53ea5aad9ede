"""`ruleveil sanitize`."""

from pathlib import Path
from typing import Annotated

import typer

from ruleveil.errors import InvalidSpec, NotHidden
from ruleveil.schemas.merge import Fields, merge_specs
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.report import ledger_path
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil_cli.backends.base import Backend, Sanitized
from ruleveil_cli.backends.private import privately
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.data_notes import WithNote, check_note_paths, save_beside
from ruleveil_cli.options import (
    File,
    Private,
    check_distinct,
    given,
    laid_over,
    with_backend_for_hiding,
    with_reading,
    with_spec,
)
from ruleveil_cli.summaries import describe_file, save_report
from ruleveil_cli.terminal import say
from ruleveil_cli.verdicts import describe_job, describe_report

PANEL = FILE_PANEL


@with_backend_for_hiding
@with_reading
@with_spec
def sanitize(
    file: File,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The copy to share. For a folder, a new folder or a .zip.")
    ],
    report: Annotated[Path | None, typer.Option(help="The confidential report: .json or .html.")] = None,
    data_note: WithNote = True,
    hider: Annotated[str | None, typer.Option(help="An id from `ruleveil hiders`.")] = None,
    effort: Annotated[str | None, typer.Option(help="For `balanced`: fast, normal or thorough.")] = None,
    based_on: Annotated[str | None, typer.Option(help="An earlier release: its report, or job id.")] = None,
    erase: Annotated[
        bool,
        typer.Option(
            "--erase",
            help="With --url, leave nothing on the service. "
            "With --recipient or --policy, what was sent stays with the recipient.",
        ),
    ] = False,
    private: Private = False,
    *,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Write a copy of a file in which an analyst cannot find the secret rules or products' partners."""
    backend = privately(backend, private)
    fields = merge_specs(fields, given(hider=hider, based_on=False if based_on == "false" else based_on))
    fields = _checked_early(fields, effort, backend)
    _check_paths([file, *([backend.catalogue.path] if backend.catalogue else [])], output, report)
    if data_note:
        check_note_paths(output, file, report)
    if report and not backend.shows_secrets:
        raise InvalidSpec("--report needs a key with the scope `read`, as a report names the secrets")
    sent_before = report is not None and ledger_path(report).exists()
    if sent_before and backend.keeps_ledgers:
        raise InvalidSpec(
            f"{report} goes with the ledger of a release made without --url; choose another name"
        )
    try:
        with backend.opened(file, reading, keep=not erase) as data:
            _check_name(output, data.summary.extension)
            copy = data.sanitize(fields, output)
            kept_here = _save_for_next_release(copy, report)
            to_share = save_beside(output, copy.data_note if data_note else None, copy.replaced_keys)
    except NotHidden as error:
        # The report of a release that went out is needed for the next one, and a failure must not replace it.
        if report and not sent_before:
            save_report(error.report, report)
        describe_report(error.report)
        raise
    describe_file(data.summary.model_copy(update={"notes": []}))  # the report has them
    if copy.report:
        describe_report(copy.report)
    elif copy.job:
        describe_job(copy.job)
    if copy.held_back:
        raise copy.held_back
    say(" ".join(filter(None, [to_share, kept_here, copy.whereabouts])), "bold")


def _checked_early(fields: Fields, effort: str | None, backend: Backend) -> Fields:
    """The fields to send. If the policy can be read, a fault in them is found before the upload."""
    can_check = not backend.is_addressed or backend.shows_secrets
    policy = backend.policy() if can_check else {}
    if effort:
        fields = fields | {
            "options": laid_over(merge_specs(policy, fields).get("options"), {"effort": effort})
        }
    if "rows" in fields:
        fields = fields | {"rows": laid_over(policy.get("rows"), fields["rows"])}
    if can_check:
        SanitizeSpec.checked(merge_specs(policy, fields))
    return fields


def _check_paths(sources: list[Path], output: Path, report: Path | None) -> None:
    private = [report, ledger_path(report)] if report else []
    if not sources[0].is_dir():
        for source in sources:
            check_distinct(source, output, *private)
        return
    from ruleveil.client.output_folders import check_output

    check_output(output, True, sources)
    for source in sources:
        check_distinct(source, *private)
    if any(path.resolve().is_relative_to(output.resolve()) for path in private):
        raise InvalidSpec("the report names the secrets, so it must not go with the copy")


def _check_name(output: Path, extension: str) -> None:
    """Excel warns of a workbook whose name and contents disagree."""
    if extension == ".xlsx" and output.suffix.lower() == ".xls":
        raise InvalidSpec(f"the copy is an .xlsx workbook; name it {output.with_suffix('.xlsx')}")


def _save_for_next_release(copy: Sanitized, report: Path | None) -> str:
    """Save the report, if one is wanted, with its ledger. Returns a sentence that names those files."""
    if not (report and copy.report):
        return ""
    save_report(copy.report, report)
    if not copy.local_release:
        return f"Keep {report} private."
    copy.local_release.save_ledger(ledger_path(report))
    return f"Keep {report} and {ledger_path(report)} private."
