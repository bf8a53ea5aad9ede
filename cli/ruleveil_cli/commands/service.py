"""The commands that run the service. Their libraries are imported late, to keep other commands quick."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from ruleveil_cli.store import opened_store

if TYPE_CHECKING:
    from ruleveil_store.store import Store

# A job's process runs the `ruleveil` script's import again, so it is made in advance.
PRELOAD = ["ruleveil_cli.main"]


@contextmanager
def _importing() -> Iterator[None]:
    """Imports leave little garbage, and looking for it takes a third of their time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Start the HTTP service. Without RULEVEIL_BROKER_URL it also runs the jobs."""
    with _importing():
        from ruleveil_service.server import listen, run_server
        from ruleveil_store.broker import CeleryBroker, NotifyWorker
        from ruleveil_worker.embedded import embedded_workers

    with opened_store() as store, listen(host, port) as listener, ExitStack() as stack:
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
        typer.echo(f"Open the console at this address, which works once, within an hour: {url}/#code={code}")
    if first_key_file(store).exists():
        typer.echo(f"Your API key is in {first_key_file(store)}")


def worker() -> None:
    """Run jobs from the queue at RULEVEIL_BROKER_URL."""
    with _importing():
        from ruleveil_worker.celery_app import run_worker

    with opened_store() as store:
        run_worker(store, PRELOAD)


def migrate() -> None:
    """Create or upgrade the tables at RULEVEIL_DATABASE_URL."""
    with opened_store(upgrade=True):
        typer.echo("The database is up to date.")


def check(
    digests: Annotated[bool, typer.Option("--digests", help="Read every upload and output too.")] = False,
) -> None:
    """Check that the file store has every file that the database refers to, as after a restore."""
    from ruleveil_store.errors import BlobsUnreachable, SetupError
    from ruleveil_store.file_check import faulty_files, unknown_bundles

    with opened_store() as store:
        try:
            faults, unknown = list(faulty_files(store, digests=digests)), unknown_bundles(store)
        except BlobsUnreachable as error:
            raise SetupError(f"the file store is not answering: {error.code}") from None
    for file, fault in faults:
        typer.echo(f"{file.holder} of the owner {file.owner!r}: {file.bundle}/{file.name} is {fault}")
    if unknown:
        typer.echo(f"Folders in the file store that no record refers to: {len(unknown)}. They do no harm.")
    if faults:
        typer.echo("Restore those files, or have their owners delete what is named.")
        raise typer.Exit(1)
    typer.echo("Every file is there.")
