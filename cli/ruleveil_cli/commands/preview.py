"""`ruleveil preview`."""

from itertools import groupby
from operator import attrgetter
from typing import Annotated

import typer

from ruleveil.operations.registry import PREVIEW
from ruleveil.schemas.merge import Fields, merge_specs
from ruleveil.schemas.preview import ExpectedCost, Preview
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.spec import PreviewSpec
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.naming import Names
from ruleveil_cli.options import AsJson, File, given, with_backend_for_hiding, with_reading, with_spec
from ruleveil_cli.summaries import LISTED, describe_file, say_how_many_more
from ruleveil_cli.terminal import percent, plural, say, table

PANEL = FILE_PANEL


@with_backend_for_hiding
@with_reading
@with_spec
def preview(
    file: File,
    grid: Annotated[
        bool | None,
        typer.Option(help="Count rules at several thresholds. By default, only if no rule is to be hidden."),
    ] = None,
    max_length: Annotated[
        int | None, typer.Option(help="In the grid, count only rules of at most this many items.")
    ] = None,
    as_json: AsJson = False,
    *,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Count rules at several thresholds, and show what a spec would select and must cost."""
    spec = PreviewSpec.checked(
        merge_specs(backend.policy(), fields | given(grid=grid, max_length=max_length))
    )
    with backend.opened(file, reading) as data:
        found = data.run(PREVIEW, spec).result
    if as_json:
        typer.echo(found.model_dump_json(indent=2))
        return
    describe_file(data.summary)
    if found.grid:
        _describe_grid(found, spec)
    if found.sent_before:
        sent, repeated = plural(found.sent_before, "transaction"), plural(found.repeated_edits, "edit")
        say(f"An earlier release holds {sent} of these, so {repeated} will be repeated.")
    if found.products:
        _describe_products(found)
    if found.selected or (spec.sensitive and not found.products):
        _describe_rules(found, spec)
    if found.cuts:
        _describe_cuts(found)
    if found.expected_cost:
        _describe_cost(found.expected_cost)
    if found.protected_secrets:
        names = ", ".join(map(Names(found.descriptions).item, found.protected_secrets[:LISTED]))
        say(f"Both secret and protected, so hiding may fail: {names}.", "yellow")
    if any(
        column.reason or (column.released and (column.remark or column.sent_as)) for column in found.columns
    ):
        fates = ([column.name, column.role, column.fate] for column in found.columns)
        table(["Column", "Role", "In the copy"], fates, text_columns=3)
    if found.next_step:
        say(found.next_step)


def _describe_grid(found: Preview, spec: PreviewSpec) -> None:
    rows = [list(cells) for _, cells in groupby(found.grid, attrgetter("min_support"))]
    short = f" of up to {spec.max_length} items" if spec.max_length else ""
    say(f"Rules{short} by minimum support (rows) and confidence (columns):")
    table(
        ["Support", *(percent(cell.min_confidence) for cell in rows[0])],
        (
            [percent(row[0].min_support), *("too many" if c.rules is None else f"{c.rules:,}" for c in row)]
            for row in rows
        ),
    )
    if not spec.max_length and any(cell.rules is None for cell in found.grid):
        say("Where there are too many, `--max-length 3` counts or mines only the short rules.")


def _describe_products(found: Preview) -> None:
    say(f"The spec hides what goes with {plural(len(found.products), 'product')}:", "bold")
    for product in found.products[:LISTED]:
        say(f"  {Names(found.descriptions).item(product)}")
    say_how_many_more(len(found.products))
    if found.uncatalogued:
        say(f"{len(found.uncatalogued):,} of them are secret only because the catalogue lacks them.")


def _describe_cuts(found: Preview) -> None:
    say("To leave no stand-in, these items will lose all their links:", "bold")
    rows = (
        [
            Names(found.descriptions).item(cut.item),
            f"{cut.lines:,}",
            "too many" if cut.rules_lost is None else f"{cut.rules_lost:,}",
        ]
        for cut in found.cuts[:LISTED]
    )
    table(["Item", "Transactions", "Other rules at risk"], rows)
    say_how_many_more(len(found.cuts))


def _describe_cost(cost: ExpectedCost) -> None:
    say(f"About {cost.lines_to_move:,} of {plural(cost.lines, 'line')} will move.")
    if cost.rules and cost.rules_to_go is not None:
        at = f"{percent(cost.thresholds.min_support)} support"
        say(f"About {cost.rules_to_go:,} of {plural(cost.rules, 'rule')} at {at} will go with the secrets.")


def _describe_rules(found: Preview, spec: PreviewSpec) -> None:
    say(f"The spec selects {plural(len(found.selected), 'rule')}.", "bold")
    if not found.selected:
        return
    headings = (
        ["Rule", "Count", "Confidence", "Least edits"]
        if spec.has_thresholds
        else ["Rule", "Count", "Confidence"]
    )
    rows = (
        [
            Names(found.descriptions).rule(rule.antecedent, rule.consequent),
            f"{rule.measures.count:,}",
            percent(rule.measures.confidence),
            f"{rule.least_edits:,}",
        ][: len(headings)]
        for rule in found.selected[:LISTED]
    )
    table(headings, rows)
    say_how_many_more(len(found.selected))
    if spec.has_thresholds:
        least = plural(found.least_edits, "item")
        if spec.unlinks:
            say(f"The thresholds alone need at least {least} moved or removed. Unlinking may need more.")
        else:
            say(f"Hiding them all removes at least {least}.")
    if found.unavoidable is not None and not found.expected_cost:
        say(f"Of {found.rules:,} rules, {found.unavoidable:,} others imply one of these and must go too.")
