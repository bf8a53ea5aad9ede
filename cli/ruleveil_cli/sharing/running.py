"""What the sharing commands have in common."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

import ruleveil
from ruleveil._utils.atomic_files import write_privately
from ruleveil.core.model import Model
from ruleveil.core.progress import Progress
from ruleveil.schemas.read_options import ReadOptions
from ruleveil_cli.backend import Backend, Mined
from ruleveil_cli.options import check_distinct
from ruleveil_cli.summaries import LISTED, describe_file, describe_rules
from ruleveil_cli.terminal import progress_bar, say

if TYPE_CHECKING:
    from ruleveil.client import Client
    from ruleveil.formats import Dataset

S = TypeVar("S", bound=Model)
R = TypeVar("R", bound=Model)

Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write the CSV file to share.")]
ReportPath = Annotated[Path | None, typer.Option(help="Where to write the confidential report, as JSON.")]
RulesPath = Annotated[Path | None, typer.Option("--output", "-o", help="Write all rules as CSV.")]


def client_of(backend: Backend) -> "Client | None":
    return getattr(backend, "client", None)


class Release:
    """One file to turn into another, here or on a service, which keeps nothing."""

    def __init__(
        self, file: Path, reading: ReadOptions, output: Path, report: Path | None, backend: Backend
    ) -> None:
        check_distinct(file, output, report)
        self._file, self._reading, self._output, self._report = file, reading, output, report
        self._client = client_of(backend)

    def make(
        self, kind: str, work: Callable[["Dataset", S, Path, Progress], R], spec: S, model: type[R]
    ) -> R:
        with progress_bar() as progress:
            if client := self._client:
                with client.uploaded(self._file, self._reading, progress=progress) as remote:
                    job = client.run(kind, remote, spec, progress=progress)
                    summary, report = remote.summary, client.report(job, model)
                    client.download(job, self._output, progress=progress)
            else:
                dataset = ruleveil.read(self._file, self._reading)
                summary, report = dataset.summary, work(dataset, spec, self._output, progress)
        if self._report:
            write_privately(self._report, report.model_dump_json(indent=2) + "\n")
        describe_file(summary)
        return report

    def say_what_to_share(self, what: str) -> None:
        keep = f" Keep {self._report} private." if self._report else ""
        say(f"Share {self._output}: {what}.{keep}", "bold")


def deliver_rules(rules: Mined, output: Path | None) -> None:
    if output:
        rules.write_csv(output)
    describe_rules(len(rules), list(islice(rules, LISTED)), output)
