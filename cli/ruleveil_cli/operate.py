"""The commands that run the service. Its libraries are imported late, to keep other commands quick."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ruleveil_store.store import Store

# A job's process runs the `ruleveil` script's import again, so it is made in advance.
PRELOAD = ["ruleveil_cli.main"]

keys = typer.Typer(help="Manage API keys.", no_args_is_help=True)


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Start the HTTP service. Without RULEVEIL_BROKER_URL it also runs the jobs."""
    from ruleveil_service.server import listen, run_server
    from ruleveil_store.broker import CeleryBroker, NotifyWorker
    from ruleveil_worker.embedded import embedded_workers

    with _opened_store() as store, listen(host, port) as listener, ExitStack() as stack:
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        if store.settings.broker_url:
            notify_worker: NotifyWorker = CeleryBroker(store.settings).notify_worker
        else:
            notify_worker = stack.enter_context(embedded_workers(store, PRELOAD))
            _say_how_to_sign_in(store, url)
        typer.echo(f"Serving on {url} (API reference: {url}/docs)")
        run_server(store, notify_worker, listener)


def _say_how_to_sign_in(store: "Store", url: str) -> None:
    from ruleveil_store.owners import create_first_owner, first_key_file

    if code := create_first_owner(store):
        typer.echo(f"Open the console with this link, which works once, within an hour: {url}/#code={code}")
    if first_key_file(store).exists():
        typer.echo(f"Your API key is in {first_key_file(store)}")


def worker() -> None:
    """Run jobs from the queue at RULEVEIL_BROKER_URL."""
    from ruleveil_worker.celery_app import run_worker

    with _opened_store() as store:
        run_worker(store, PRELOAD)


def migrate() -> None:
    """Create or upgrade the tables at RULEVEIL_DATABASE_URL."""
    with _opened_store(upgrade=True):
        typer.echo("The database is up to date.")


@keys.command()
def create(
    owner: Annotated[str, typer.Option(help="Whose data the key opens; made if new.")],
    name: Annotated[str, typer.Option(help="Who or what uses the key.")] = "",
    scope: Annotated[
        list[str] | None,
        typer.Option(help="read, write, download, delete or admin. Repeatable; all by default."),
    ] = None,
) -> None:
    """Print a new API key. Only its hash is kept, so it cannot be shown again."""
    from ruleveil_store.models import SCOPES
    from ruleveil_store.owners import create_key

    if unknown := sorted(set(scope or ()).difference(SCOPES)):
        raise typer.BadParameter(f"{unknown[0]!r} is not one of {', '.join(SCOPES)}", param_hint="--scope")
    with _opened_store() as store, store.writing() as session:
        key = create_key(session, owner, name, [known for known in SCOPES if known in (scope or SCOPES)])
    typer.echo(key)


@keys.command("list")
def list_keys(owner: Annotated[str | None, typer.Option(help="Only this owner's keys.")] = None) -> None:
    """Print a line for each key, with tabs between its id, owner, state, scopes and name."""
    from ruleveil_store.owners import all_keys

    with _opened_store() as store, store.reading() as session:
        for key, owner_name in all_keys(session, owner):
            state = "revoked" if key.revoked_at else "active"
            typer.echo("\t".join([key.id, owner_name, state, ",".join(key.scopes), key.name]))


@keys.command()
def revoke(key_id: Annotated[str, typer.Argument(help="From `ruleveil keys list`.")]) -> None:
    """Stop a key from working, at once and for good."""
    from ruleveil_store.events import OPERATOR
    from ruleveil_store.models import Key
    from ruleveil_store.owners import revoke_key

    with _opened_store() as store, store.writing() as session:
        key = session.get(Key, key_id)
        if key is None:
            raise typer.BadParameter("no key has this id; see `ruleveil keys list`", param_hint="KEY_ID")
        revoke_key(session, key, OPERATOR)
    typer.echo(f"Revoked {key_id}.")


@contextmanager
def _opened_store(*, upgrade: bool = False) -> Iterator["Store"]:
    from ruleveil_store.logs import configure_logs
    from ruleveil_store.schema import prepare_schema
    from ruleveil_store.settings import Settings
    from ruleveil_store.store import Store

    os.umask(0o077)
    configure_logs()
    store = Store(Settings.load())
    try:
        store.make_folders()
        prepare_schema(store.engine, upgrade=upgrade)
        yield store
    finally:
        store.engine.dispose()
