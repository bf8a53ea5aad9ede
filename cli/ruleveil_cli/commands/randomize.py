"""`ruleveil randomize`."""

from typing import Annotated

import typer

from ruleveil.operations.registry import RANDOMIZE
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.sharing_specs import RandomizeSpec
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import SHARING_PANEL
from ruleveil_cli.options import File, given, with_backend, with_reading
from ruleveil_cli.sharing import Output, ReportPath, say_what_to_share, write_output_and_report
from ruleveil_cli.terminal import percent, plural, say, table

PANEL = SHARING_PANEL


@with_backend
@with_reading
def randomize(
    file: File,
    output: Output,
    report: ReportPath = None,
    p: Annotated[float, typer.Option("--p", "-p", help="The chance that a cell is not flipped.")] = 0.9,
    min_support: Annotated[
        float | None, typer.Option(help="The share at which to measure the error.")
    ] = None,
    min_count: Annotated[int | None, typer.Option(help="Or the number of transactions.")] = None,
    *,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Flip cells at random (MASK), and measure the error at a minimum support."""
    spec = RandomizeSpec.checked(given(p=p, min_support=min_support, min_count=min_count))
    result = write_output_and_report(RANDOMIZE, spec, backend, file, reading, output, report)
    say(f"{percent(result.true_share)} of the output's 1s are true.", "bold green")
    say(f"The original has {plural(result.frequent_itemsets, 'frequent itemset')}. From the output:")
    rows = (
        [
            each.estimator,
            f"{each.found:,}",
            f"{each.missed:,}",
            f"{each.spurious:,}",
            percent(each.support_error),
        ]
        for each in result.accuracy
    )
    table(["Estimator", "Found", "Missed", "Spurious", "Support error"], rows)
    say("Release one copy only: the noise of several cancels out.", "yellow")
    say_what_to_share(
        output, report, "a shuffled one-hot table with no other column, for `ruleveil mine-randomized`"
    )
