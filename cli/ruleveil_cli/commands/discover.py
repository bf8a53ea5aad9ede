"""`ruleveil discover`."""

import json
from typing import Annotated

import typer

from ruleveil.operations.registry import DISCOVER
from ruleveil.schemas.discovery import DiscoverSpec, Discovery, Finding, LinkSide
from ruleveil.schemas.merge import Fields, merge_specs
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.options import (
    AsJson,
    File,
    given,
    with_backend_for_hiding,
    with_products,
    with_reading,
    with_spec,
)
from ruleveil_cli.summaries import describe_file
from ruleveil_cli.terminal import plural, say

PANEL = FILE_PANEL

_LONGEST_MARK = 25
"""In products."""
_HIDDEN = {"yes": "already hidden", "partly": "partly hidden", "no": "not hidden"}


@with_backend_for_hiding
@with_reading
@with_spec
@with_products
def discover(
    file: File,
    levels: Annotated[
        list[str] | None,
        typer.Option("--level", help="Group products only by this column; '' for none. Repeatable."),
    ] = None,
    top: Annotated[int | None, typer.Option(help="How many links to give. By default, 20.")] = None,
    as_json: AsJson = False,
    *,
    products: Fields,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Rank the links that a recipient would learn, each with the mark that hides it."""
    fields = fields | products | given(top=top)
    if levels:
        fields["levels"] = [column for column in levels if column]
    spec = DiscoverSpec.checked(merge_specs(backend.policy(), fields))
    with backend.opened(file, reading) as data:
        found = data.run(DISCOVER, spec).result
    if as_json:
        typer.echo(found.model_dump_json(indent=2))
        return
    describe_file(data.summary)
    _describe_search(found)
    for place, finding in enumerate(found.findings, start=1):
        _describe_finding(place, finding)
    say()
    if found.findings:
        say("To hide a link, add its mark to the spec's `sensitive` list. --json also gives related links.")
    else:
        say("No link stands out from chance.")
    if found.untested:
        say(f"{plural(found.untested, 'slow seller')} were tested only as partners, or within their groups.")


def _describe_search(found: Discovery) -> None:
    levels = ", ".join(["product", *found.levels])
    if found.products is None:
        say(f"The strongest links of the whole file, by {levels}. --products names a recipient's.")
    else:
        theirs = f"{plural(found.products, 'product')} (from `{found.products_from}`)"
        say(f"What goes with the recipient's {theirs}, by {levels}:")


def _describe_finding(place: int, finding: Finding) -> None:
    figures = [
        f"{plural(finding.baskets, 'order')} ({finding.expected:,.0f} by chance)",
        f"lift {finding.lift:.1f}",
        f"link {finding.link:.1f}",
        *([] if finding.revenue is None else [f"revenue {finding.revenue:,.2f}"]),
        *([_HIDDEN[finding.hidden]] if finding.hidden else []),
    ]
    say()
    say(f"{place:2}. {_side(finding.subject)} + {_side(finding.partner)}", "bold")
    say(f"    {', '.join(figures)}")
    if finding.partner.example:
        say(f"    Most often with: {finding.partner.example}")
    say(f"    Mark: {_mark(finding)}")


def _side(side: LinkSide) -> str:
    if side.level:
        return f"{side.name} ({side.level})"
    return side.name if side.value in (None, side.name) else f"{side.name} [{side.value}]"


def _mark(finding: Finding) -> str:
    products = finding.mark.products
    if isinstance(products, list) and len(products) > _LONGEST_MARK:
        return f"a list of {len(products):,} products, which --json gives"
    text = finding.mark.model_dump()
    readable = json.dumps(text, ensure_ascii=False)
    # The terminal's own escapes for unprintable characters are not JSON.
    return readable if readable.isprintable() else json.dumps(text)
