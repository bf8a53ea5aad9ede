"""What the commands for the other ways to share have in common."""

from pathlib import Path
from typing import Annotated, TypeVar

import typer

from ruleveil._utils.atomic_files import write_privately
from ruleveil.core.model import Model
from ruleveil.operations.registry import Operation, SpecT
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.options import check_distinct
from ruleveil_cli.summaries import describe_file
from ruleveil_cli.terminal import say

ReportT = TypeVar("ReportT", bound=Model)

Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write the CSV file to share.")]
ReportPath = Annotated[Path | None, typer.Option(help="Where to write the confidential report, as JSON.")]


def write_output_and_report(
    operation: Operation[SpecT, ReportT],
    spec: SpecT,
    backend: Backend,
    file: Path,
    reading: ReadOptions,
    output: Path,
    report: Path | None,
) -> ReportT:
    """Run an operation that turns one file into another. A service keeps nothing of it."""
    check_distinct(file, output, report)
    with backend.opened(file, reading) as data:
        result = data.run(operation, spec, output).result
    if report:
        write_privately(report, result.model_dump_json(indent=2) + "\n")
    describe_file(data.summary)
    return result


def say_what_to_share(output: Path, report: Path | None, what: str) -> None:
    keep = f" Keep {report} private." if report else ""
    say(f"Share {output}: {what}.{keep}", "bold")
