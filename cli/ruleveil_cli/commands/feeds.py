"""`ruleveil feeds`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ruleveil.errors import InvalidSpec
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_cli.options import given, with_prefixed_catalogue_reading, with_reading, with_service
from ruleveil_cli.service_access import Service
from ruleveil_cli.terminal import BAD_INPUT, NEEDS_APPROVAL, OUTAGE, moment, plural, record, say

if TYPE_CHECKING:
    from ruleveil.client.resources import Feed, RecipientProgress

app = typer.Typer(name="feeds", help="Send each file that arrives in a source.", no_args_is_help=True)

Source = Annotated[str, typer.Argument(help="The location that it watches; see `ruleveil feeds locations`.")]
Catalogue = Annotated[
    str | None, typer.Option(help="A glob for the files that are product catalogues, such as 'products*'.")
]
OnlyRecipient = Annotated[str | None, typer.Option(help="Only for this recipient.")]
_RECIPIENT = "Who gets each file. It needs a policy and a destination. Repeatable."


@app.command()
@with_service
def locations(*, service: Service) -> None:
    """Print a line for each location that the operator has given you: its name, kind and user."""
    for location in service.client.locations():
        record(location.name, location.kind, location.used_by)


@app.command()
@with_service
@with_prefixed_catalogue_reading
@with_reading
def create(
    source: Source,
    recipient: Annotated[list[str], typer.Option(help=_RECIPIENT)],
    catalogue: Catalogue = None,
    *,
    reading: ReadOptions,
    catalogue_reading: CatalogueOptions,
    service: Service,
) -> None:
    """Watch a source. Its files, those already there included, are sanitized and delivered in order."""
    feed = service.client.create_feed(
        source, recipient, reading=reading, catalogue=catalogue, catalogue_reading=catalogue_reading
    )
    say(f"{feed.id} watches {feed.source} for {', '.join(each.name for each in feed.recipients)}.")
    say(f"To follow it: {service.command('feeds', 'show', feed.source, '--wait')}")


@app.command()
@with_service
@with_prefixed_catalogue_reading
@with_reading
def change(
    source: Source,
    recipient: Annotated[list[str] | None, typer.Option(help=f"{_RECIPIENT} Name all that it keeps.")] = None,
    catalogue: Catalogue = None,
    *,
    reading: ReadOptions,
    catalogue_reading: CatalogueOptions,
    service: Service,
) -> None:
    """Change a feed's recipients, or how it reads files. Reading options replace all the earlier ones."""
    changes = given(
        recipients=recipient,
        catalogue=catalogue,
        reading=reading if reading.model_fields_set else None,
        catalogue_reading=catalogue_reading if catalogue_reading.model_fields_set else None,
    )
    if not changes:
        raise InvalidSpec("give --recipient, --catalogue or a reading option")
    _describe(service.client.update_feed(source, **changes), service)


@app.command("list")
@with_service
def list_feeds(*, service: Service) -> None:
    """Print a line for each feed and recipient: the feed's id, its source, the recipient and its state."""
    for feed in service.client.feeds():
        for each in feed.recipients:
            record(feed.id, feed.source, each.name, each.step.state if each.step else "up_to_date")
        if not feed.recipients:
            record(feed.id, feed.source, None, None)


@app.command()
@with_service
def show(
    source: Source,
    wait: Annotated[bool, typer.Option("--wait", help="First wait until it has done all it can.")] = False,
    *,
    service: Service,
) -> None:
    """Say how far each recipient has got.

    It exits with 2 if one has stopped, 4 if the source is out of reach, and 5 if approval is awaited.
    """
    feed = service.client.wait_for_feed(source) if wait else service.client.feed(source)
    _describe(feed, service)
    troubles = ((feed.stopped, BAD_INPUT), (feed.problem, OUTAGE), (feed.awaiting_approval, NEEDS_APPROVAL))
    raise typer.Exit(next((code for trouble, code in troubles if trouble), 0))


@app.command()
@with_service
def arrivals(source: Source, *, service: Service) -> None:
    """Print a line for each arrival and recipient, newest first: id, time, name, recipient, state and job."""
    for arrival in service.client.arrivals(source):
        for step in arrival.steps:
            record(arrival.id, moment(arrival.created_at), arrival.name, step.recipient, step.state, step.job)


@app.command()
@with_service
def resume(source: Source, recipient: OnlyRecipient = None, *, service: Service) -> None:
    """Try again the files at which a feed has stopped."""
    _describe(service.client.resume_feed(source, recipient), service)


@app.command()
@with_service
def skip(
    source: Source,
    arrival: Annotated[str, typer.Argument(help="The file's name, or the arrival's id.")],
    recipient: OnlyRecipient = None,
    *,
    service: Service,
) -> None:
    """Never send this file, and go on with the next."""
    _describe(service.client.skip_arrival(source, arrival, recipient), service)


@app.command()
@with_service
def delete(source: Source, *, service: Service) -> None:
    """Stop watching, and cancel what has yet to be sent. Datasets, jobs and releases stay."""
    feed = service.client.feed(source)
    service.client.delete(feed)
    say(f"Deleted {feed.id}, which watched {feed.source}.")


def _describe(feed: "Feed", service: Service) -> None:
    if feed.problem:
        say(f"The feed goes on trying, but {feed.problem}.", "bold red")
    for each in feed.recipients:
        _describe_recipient(feed.source, each, service)
    for left in feed.not_taken:
        say(f"Not taken: {left.name}, as {left.reason}.", "yellow")


def _describe_recipient(source: str, progress: "RecipientProgress", service: Service) -> None:
    name, step = progress.name, progress.step
    if step is None:
        say(f"{name} is up to date.")
        return
    behind = f", with {plural(progress.unfinished - 1, 'file')} behind it" if progress.unfinished > 1 else ""
    if step.error:
        say(f"{name} has stopped at {step.file}{behind}: {step.error.detail} [{step.error.code}]", "bold red")
        say(f"  To try again: {service.command('feeds', 'resume', source, '--recipient', name)}")
        skipping = service.command("feeds", "skip", source, step.arrival, "--recipient", name)
        say(f"  Or never send it: {skipping}")
    elif step.state == "awaiting_approval":
        say(f"{name} waits for the approval of {step.file}{behind}.", "yellow")
        say(f"  With another key: {service.command('jobs', 'review', step.job, '-o', 'review')}")
    else:
        say(f"{name} is at {step.file} ({step.state}){behind}.")
        if step.job and step.state == "delivering" and (cause := service.client.delivery(step.job).waits_for):
            say(f"  Its delivery waits for {cause}.", "yellow")
