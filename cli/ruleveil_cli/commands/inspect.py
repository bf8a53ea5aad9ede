"""`ruleveil inspect`."""

import typer

from ruleveil.schemas.read_options import ReadOptions
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.options import AsJson, File, with_backend, with_reading
from ruleveil_cli.summaries import describe_file
from ruleveil_cli.terminal import percent, say, table

PANEL = FILE_PANEL


@with_backend
@with_reading
def inspect(file: File, as_json: AsJson = False, *, reading: ReadOptions, backend: Backend) -> None:
    """Show how a file is read: its layout, counts, columns, first transactions and commonest items."""
    with backend.opened(file, reading) as data:
        summary = data.summary
    if as_json:
        typer.echo(summary.model_dump_json(indent=2))
        return
    describe_file(summary)
    chosen = summary.reading.model_dump(exclude_defaults=True, exclude={"layout", "recognise"})
    say(
        "Read with: "
        + ", ".join(f"{name}={value!r}" for name, value in chosen.items() if value != 0 or name == "header")
    )
    if len(summary.roles) > 2:
        roles = ([column.name, column.role, column.remark] for column in summary.roles)
        table(["Column", "Role", "Remark"], roles, text_columns=3)
    table(["First transactions"], ([", ".join(items)] for items in summary.preview))
    top = (
        [top.item, f"{top.count:,}", percent(top.count / summary.transactions)] for top in summary.top_items
    )
    table(["Commonest items", "Transactions", "Share"], top)
