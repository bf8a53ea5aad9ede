"""`ruleveil hiders`."""

import json

import typer

from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.options import AsJson, with_backend
from ruleveil_cli.terminal import table

PANEL = FILE_PANEL


@with_backend
def hiders(as_json: AsJson = False, *, backend: Backend) -> None:
    """List the hiding methods."""
    if as_json:
        typer.echo(json.dumps([hider.model_dump(mode="json") for hider in backend.hiders()], indent=2))
        return
    rows = (
        [
            hider.id + " (default)" * hider.default,
            hider.summary,
            ", ".join(hider.edits),
            "yes" * hider.can_fail,
        ]
        for hider in backend.hiders()
    )
    table(["Hider", "Method", "Edits", "Can fail"], rows, text_columns=4)
