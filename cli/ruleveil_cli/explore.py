"""The commands that show what a file holds, and which hiders there are."""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.spec import MineSpec, SanitizeSpec
from ruleveil_cli.backend import Backend
from ruleveil_cli.options import (
    AsJson,
    Fields,
    File,
    check_distinct,
    layered,
    with_backend,
    with_backend_and_policy,
    with_reading,
    with_thresholds,
)
from ruleveil_cli.sharing.private import Bloom, Frugal, Private, privately
from ruleveil_cli.summaries import describe_file, describe_rules
from ruleveil_cli.terminal import percent, say, table


@with_backend
@with_reading
def inspect(file: File, as_json: AsJson = False, *, reading: ReadOptions, backend: Backend) -> None:
    """Show how a file is read: its layout, counts, first transactions and commonest items."""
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
    table(["First transactions"], ([", ".join(items)] for items in summary.preview))
    top = (
        [top.item, f"{top.count:,}", percent(top.count / summary.transactions)] for top in summary.top_items
    )
    table(["Commonest items", "Transactions", "Share"], top)


@with_backend_and_policy
@with_reading
@with_thresholds
def mine(
    file: File,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write all rules as CSV.")] = None,
    top: Annotated[int, typer.Option(min=0, help="How many rules to print.")] = 20,
    private: Private = False,
    frugal: Frugal = None,
    bloom: Bloom = None,
    *,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """List the association rules of a file."""
    backend = privately(backend, private, frugal, bloom)
    fields = layered(backend.policy(), fields)
    about_hiding = SanitizeSpec.model_fields.keys() - MineSpec.model_fields.keys()
    spec = MineSpec.checked({name: value for name, value in fields.items() if name not in about_hiding})
    check_distinct(file, output)
    with backend.opened(file, reading) as data:
        rules = data.mine(spec)
        first = list(islice(rules, top))
        if output:
            rules.write_csv(output)
    describe_file(data.summary)
    describe_rules(len(rules), first, output)
    if not len(rules):
        say("Lower the thresholds; `ruleveil preview` counts the rules at several.")
    elif len(rules) > top and not output:
        say(f"{len(rules) - top:,} more are not shown; -o RULES.csv writes them all.")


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
