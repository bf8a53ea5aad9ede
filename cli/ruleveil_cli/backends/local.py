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
from ruleveil.operations.registry import SANITIZE, Operation, ResultT, SpecT
from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil_cli.backends.base import Finished, OpenedFile
from ruleveil_cli.terminal import progress_bar

if TYPE_CHECKING:
    from ruleveil.formats import Dataset


class LocalBackend:
    keeps_ledgers = False

    def hiders(self) -> list[HiderInfo]:
        return catalogue()

    def policy(self) -> dict[str, Any]:
        return {}

    @contextmanager
    def opened(self, file: Path, reading: ReadOptions, *, keep: bool = False) -> Iterator[OpenedFile]:
        with progress_bar() as progress:
            yield LocalFile(ruleveil.read(file, reading), progress)


@dataclass
class LocalFile:
    dataset: "Dataset"
    progress: Progress

    @property
    def summary(self) -> Summary:
        return self.dataset.summary

    def run(
        self, operation: Operation[SpecT, ResultT], spec: SpecT, output: Path | None = None
    ) -> Finished[ResultT]:
        returned = self._call(operation, spec, output)
        if operation.kind == SANITIZE.kind:
            return Finished(returned.report, local_release=returned)
        return Finished(returned)

    def _call(self, operation: Operation[SpecT, Any], spec: SpecT, output: Path | None) -> Any:
        return operation.call(self.dataset, spec, output, self.progress)
