"""`ruleveil anonymize`."""

from pathlib import Path
from typing import Annotated

import typer

from ruleveil.operations.registry import ANONYMIZE
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.sharing_specs import AnonymizeSpec
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import SHARING_PANEL
from ruleveil_cli.options import File, check_distinct, given, with_backend, with_reading
from ruleveil_cli.sharing import Output, ReportPath, say_what_to_share, write_output_and_report
from ruleveil_cli.terminal import percent, plural, say, table

PANEL = SHARING_PANEL


@with_backend
@with_reading
def anonymize(
    file: File,
    output: Output,
    report: ReportPath = None,
    k: Annotated[int, typer.Option("--k", "-k", help="The least number of transactions to hide among.")] = 5,
    m: Annotated[int, typer.Option("--m", "-m", help="How many of a basket's items may be known.")] = 2,
    taxonomy: Annotated[Path | None, typer.Option(help="A CSV: item, category, its parent, ...")] = None,
    *,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Write baskets in which no few items single out a transaction (k^m-anonymity)."""
    from ruleveil.sharing import anonymity  # It loads numba, which other commands need not wait for.

    if taxonomy:
        check_distinct(taxonomy, output, report)
    spec = AnonymizeSpec.checked(given(k=k, m=m, taxonomy=taxonomy and anonymity.read_taxonomy(taxonomy)))
    result = write_output_and_report(ANONYMIZE, spec, backend, file, reading, output, report)
    smallest = plural(result.smallest_count, "transaction")
    say(f"Recounted: any {plural(m, 'item')} that occur together do so in at least {smallest}.", "bold green")
    rows = [
        ["Generalised", f"{len(result.generalised):,}", percent(result.share_generalised)],
        ["Suppressed", f"{len(result.suppressed):,}", percent(result.share_suppressed)],
    ]
    table(["", "Items", "Of all occurrences"], rows)
    say_what_to_share(
        output, report, f"{plural(result.transactions_after, 'basket')}, sorted, with no other column"
    )
