"""The backend that calls the library. Modules that load numba are imported late."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ruleveil
from ruleveil.catalogue import catalogue
from ruleveil.catalogue.hider import HiderInfo
from ruleveil.core.progress import Progress
from ruleveil.schemas.compare import CompareSpec, Comparison
from ruleveil.schemas.preview import Preview
from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil.schemas.report import Audit, Report, ledger_path
from ruleveil.schemas.spec import MineSpec, PreviewSpec, SanitizeSpec
from ruleveil_cli.backend import Data, Mined, Released
from ruleveil_cli.summaries import save_report
from ruleveil_cli.terminal import progress_bar

if TYPE_CHECKING:
    from ruleveil.formats import Dataset
    from ruleveil.operations.result import Result


class Local:
    keeps_ledgers = False

    def hiders(self) -> list[HiderInfo]:
        return catalogue()

    def policy(self) -> dict[str, Any]:
        return {}

    @contextmanager
    def opened(self, file: Path, reading: ReadOptions, *, keep: bool = False) -> Iterator[Data]:
        with progress_bar() as progress:
            yield LocalData(ruleveil.read(file, reading), progress)


@dataclass
class LocalData:
    dataset: "Dataset"
    progress: Progress

    @property
    def summary(self) -> Summary:
        return self.dataset.summary

    def mine(self, spec: MineSpec) -> Mined:
        return ruleveil.mine(self.dataset, spec, progress=self.progress)

    def preview(self, spec: PreviewSpec) -> Preview:
        return ruleveil.preview(self.dataset, spec, progress=self.progress)

    def audit(self, spec: SanitizeSpec) -> Audit:
        return ruleveil.audit(self.dataset, spec, progress=self.progress)

    def compare(self, spec: CompareSpec) -> Comparison:
        return ruleveil.compare(self.dataset, spec, progress=self.progress)

    def sanitize(self, spec: SanitizeSpec, output: Path) -> Released:
        return LocalRelease(ruleveil.sanitize(self.dataset, spec, output=output, progress=self.progress))


@dataclass
class LocalRelease:
    result: "Result"

    @property
    def report(self) -> Report:
        return self.result.report

    def record(self, report: Path | None) -> str:
        if not report:
            return ""
        save_report(self.report, report)
        self.result.ledger().save(ledger_path(report))
        return f"Keep {report} and {ledger_path(report)} private."
