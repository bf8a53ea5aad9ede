"""`ruleveil locations`, for the operator. The store is imported late, to keep other commands quick."""

from typing import Annotated, Literal

import typer

from ruleveil_cli.store import opened_store
from ruleveil_cli.terminal import record, say

app = typer.Typer(help="Give owners places to collect from and deliver to.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="What the owner calls it.")]
Owner = Annotated[str, typer.Option(help="Whose it is. The embedded service's first owner is `local`.")]


@app.command()
def create(
    kind: Annotated[
        Literal["source", "destination"],
        typer.Argument(help="A feed watches a source. One recipient reads a destination."),
    ],
    name: Name,
    place: Annotated[str, typer.Argument(help="A folder that exists, or s3://bucket/prefix.")],
    owner: Owner,
    profile: Annotated[
        str | None, typer.Option(help="Use RULEVEIL_PROFILE_S3_* in place of RULEVEIL_S3_*.")
    ] = None,
) -> None:
    """Add a location. It may not overlap another, or the service's own storage."""
    from ruleveil_store.locations.records import create_location

    with opened_store() as store:
        location = create_location(store, owner, name, kind, place, profile)
    say(f"{owner} has the {kind} {name} at {location.url}.")


@app.command("list")
def list_locations() -> None:
    """Print a line for each location, with tabs between its owner, name, kind, place and profile."""
    from ruleveil_store.locations.records import all_locations

    with opened_store() as store, store.reading() as session:
        for location, owner in all_locations(session):
            record(owner, location.name, location.kind, location.url, location.profile)


@app.command()
def delete(name: Name, owner: Owner) -> None:
    """Take away a location that no feed or recipient uses. Its files stay."""
    from ruleveil_store.locations.records import delete_location

    with opened_store() as store, store.writing() as session:
        delete_location(session, owner, name)
    say(f"Deleted the location {name}. Empty it before you give it to anyone else.")
