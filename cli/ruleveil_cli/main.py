"""The list of commands, and how their failures end."""

import atexit
import gc
import io
import sys
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from typing import Annotated

import typer

from ruleveil.errors import RuleveilError
from ruleveil.operations.registry import OPERATIONS
from ruleveil_cli.commands import (
    RECIPIENT_PANEL,
    SERVICE_PANEL,
    feeds,
    jobs,
    keys,
    locations,
    policies,
    recipients,
    service,
    uploads,
)
from ruleveil_cli.failures import exit_code
from ruleveil_cli.terminal import BAD_INPUT, complain

# Plain tracebacks: rich ones can print local variables, which hold the owner's data.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""Imports leave little garbage, and a command spends much of its time on them."""

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _add_commands() -> None:
    for name in ("inspect", *OPERATIONS, "hiders", "party"):
        function = name.replace("-", "_")
        module_name = f"ruleveil_cli.commands.{function}"
        if find_spec(module_name):  # A job kind need not have a command.
            module = import_module(module_name)
            app.command(name, rich_help_panel=module.PANEL)(getattr(module, function))
    for group in (policies.app, recipients.app, feeds.app, uploads.catalogues, jobs.app, uploads.datasets):
        app.add_typer(group, rich_help_panel=RECIPIENT_PANEL)
    for command in (service.serve, service.worker, service.migrate, service.check):
        app.command(rich_help_panel=SERVICE_PANEL)(command)
    app.add_typer(keys.app, name="keys", rich_help_panel=SERVICE_PANEL)
    app.add_typer(locations.app, name="locations", rich_help_panel=SERVICE_PANEL)


_add_commands()


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(version("ruleveil"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Share a transaction database without showing what goes with your secret products or rules."""


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Collecting all that was imported would only delay the exit.
    if isinstance(sys.stdout, io.TextIOWrapper):  # An item's name may not fit the output's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="ruleveil")
    except RuleveilError as error:
        complain("\n".join([f"{error} [{error.code}]", *getattr(error, "__notes__", ())]))
        sys.exit(exit_code(error))
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(BAD_INPUT)
