"""`ruleveil jobs`: a release's way out of the service."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleveil.errors import InvalidSpec
from ruleveil.operations.registry import SANITIZE
from ruleveil.schemas.report import ledger_path
from ruleveil_cli.data_notes import WithNote, check_note_paths, save_beside
from ruleveil_cli.options import check_writable, given, with_service
from ruleveil_cli.service_access import Service
from ruleveil_cli.summaries import save_report
from ruleveil_cli.terminal import moment, progress_bar, record, say
from ruleveil_cli.verdicts import describe_job, describe_report

if TYPE_CHECKING:
    from ruleveil.client import Job, Recipient

app = typer.Typer(name="jobs", help="Review, approve, send and withdraw releases.", no_args_is_help=True)

JobId = Annotated[str, typer.Argument(metavar="JOB", help="The job's id; see `ruleveil jobs list`.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write the file.")]

_AWAITING = "awaiting-approval"
_DAY = 24 * 3600


@app.command("list")
@with_service
def list_jobs(
    recipient: Annotated[str | None, typer.Option(help="Only this recipient's.")] = None,
    awaiting_approval: Annotated[bool, typer.Option("--awaiting-approval", help="Only those.")] = False,
    *,
    service: Service,
) -> None:
    """Print a line for each `sanitize` job, newest first: its id, time, state, recipient and upload."""
    client = service.client
    jobs = list(client.jobs(kind=SANITIZE.kind, **given(recipient=recipient)))
    recipients: dict[str | None, Recipient] = {each.id: each for each in client.recipients()}
    files = {each.id: each.name for each in client.datasets()}
    for job in jobs:
        to = recipients.get(job.recipient)
        state = _state(job, to)
        if state == _AWAITING or not awaiting_approval:
            record(job.id, moment(job.created_at), state, to and to.name, files.get(job.dataset))


@app.command()
@with_service
def report(
    job_id: JobId,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save the report too: .json or .html.")
    ] = None,
    *,
    service: Service,
) -> None:
    """Print the verdict of a `sanitize` job, or why it failed."""
    check_writable(output)
    job = service.client.job(job_id)
    if job.kind != SANITIZE.kind:
        raise InvalidSpec(f"{job.id} is a `{job.kind}` job, and this command is for `sanitize`")
    if job.error:
        say(f"The job failed: {job.error.detail} [{job.error.code}]", "bold red")
        if "report" not in job.links and not output:
            return
    found = service.client.report(job)
    describe_report(found)
    if output:
        if ledger_path(output).exists():
            raise InvalidSpec(
                f"{output} goes with the ledger of a release made without --url; choose another name"
            )
        save_report(found, output)
        say(f"Keep {output} private.", "bold")


@app.command()
@with_service
def review(job_id: JobId, output: Output, *, service: Service) -> None:
    """Save a job's output to look at. This releases nothing."""
    check_writable(output)
    with progress_bar("fetching") as progress:
        service.client.review(job_id, output, progress=progress)
    describe_job(service.client.job(job_id))
    say(f"Do not send {output}: it is not recorded as sent.", "bold")
    say(f"To sign it off: {service.command('jobs', 'approve', job_id, output)}")


@app.command()
@with_service
def approve(
    job_id: JobId,
    reviewed: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The file from `review`.")],
    *,
    service: Service,
) -> None:
    """Sign off the very bytes that you reviewed. The key that submitted the job cannot."""
    service.client.approve(job_id, reviewed)
    if service.is_delivered(job_id):
        say(f"Approved {job_id}. It now goes to the recipient's destination.")
    else:
        say(f"Approved {job_id}. `ruleveil jobs download` or `link` now releases it.")


@app.command()
@with_service
def download(job_id: JobId, output: Output, data_note: WithNote = True, *, service: Service) -> None:
    """Release a job's output as a file. That of a folder goes to a new folder, or to a .zip file."""
    job = service.client.job(job_id)
    if not job.output_files:
        check_writable(output)
    wants_note = data_note and job.kind == SANITIZE.kind
    if wants_note:
        check_note_paths(output)
    with progress_bar("fetching") as progress:
        note = service.download(job, output, progress)
    describe_job(job)
    if wants_note and note is None:
        say("This release was made by an earlier version, which wrote no data note.", "yellow")
    say(save_beside(output, note if wants_note else None, service.client.replaced_keys(job)), "bold")


@app.command()
@with_service
def link(
    job_id: JobId,
    days: Annotated[int, typer.Option(min=1, max=90, help="How long the URL works.")] = 7,
    *,
    service: Service,
) -> None:
    """Release a job's output through a download URL that needs no key, and print only that URL."""
    with service.at_the_gate(job_id, "", "link", job_id, "--days", days):
        typer.echo(service.client.link(job_id, expires_in=days * _DAY).url)


@app.command()
@with_service
def deliver(job_id: JobId, *, service: Service) -> None:
    """Write a job's output to its recipient's destination, unless it is there, and wait until it is."""
    service.client.deliver(job_id)
    with service.at_the_gate(job_id, "", "deliver", job_id):
        delivery = service.client.wait_for_delivery(job_id)
    say(f"Delivered {job_id} to {delivery.destination}, as {delivery.folder}.")


@app.command()
@with_service
def withdraw(job_id: JobId, *, service: Service) -> None:
    """Say that a release was never sent. Its download URLs stop, and no later copy is checked against it."""
    service.client.withdraw(job_id)
    say(f"{job_id} does not count as sent. Destroy any copy of its file.")


def _state(job: "Job", recipient: "Recipient | None") -> str:
    if job.status != "succeeded":
        return job.status
    if job.released_at:
        return "released"
    return _AWAITING if recipient and recipient.requires_approval and not job.approved_by else "ready"
