"""`ruleveil keys`. The store is imported late, to keep other commands quick."""

from typing import Annotated

import typer

from ruleveil_cli.store import opened_store

app = typer.Typer(help="Manage API keys.", no_args_is_help=True)


@app.command()
def create(
    owner: Annotated[str, typer.Option(help="Whose data the key opens; made if new.")],
    name: Annotated[str, typer.Option(help="Who or what uses the key.")] = "",
    scope: Annotated[
        list[str] | None,
        typer.Option(help="read, write, download, delete, admin or approve. Repeatable; all by default."),
    ] = None,
) -> None:
    """Print a new API key. Only its hash is kept, so it cannot be shown again."""
    from ruleveil_store.models import SCOPES
    from ruleveil_store.owners import create_key

    if unknown := sorted(set(scope or ()).difference(SCOPES)):
        raise typer.BadParameter(f"{unknown[0]!r} is not one of {', '.join(SCOPES)}", param_hint="--scope")
    with opened_store() as store, store.writing() as session:
        key = create_key(session, owner, name, [known for known in SCOPES if known in (scope or SCOPES)])
    typer.echo(key)


@app.command("list")
def list_keys(owner: Annotated[str | None, typer.Option(help="Only this owner's keys.")] = None) -> None:
    """Print a line for each key, with tabs between its id, owner, state, scopes and name."""
    from ruleveil_store.owners import all_keys

    with opened_store() as store, store.reading() as session:
        for key, owner_name in all_keys(session, owner):
            state = "revoked" if key.revoked_at else "active"
            typer.echo("\t".join([key.id, owner_name, state, ",".join(key.scopes), key.name]))


@app.command()
def revoke(key_id: Annotated[str, typer.Argument(help="From `ruleveil keys list`.")]) -> None:
    """Stop a key from working, at once and for good."""
    from ruleveil_store.events import OPERATOR
    from ruleveil_store.models import Key
    from ruleveil_store.owners import revoke_key

    with opened_store() as store, store.writing() as session:
        key = session.get(Key, key_id)
        if key is None:
            raise typer.BadParameter("no key has this id; see `ruleveil keys list`", param_hint="KEY_ID")
        revoke_key(session, key, OPERATOR)
    typer.echo(f"Revoked {key_id}.")
