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
from ruleveil.schemas.merge import Fields
from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil_cli.backends.base import CatalogueFile, Finished, OpenedFile, Sanitized
from ruleveil_cli.terminal import progress_bar

if TYPE_CHECKING:
    from ruleveil.formats import Dataset


@dataclass
class LocalBackend:
    catalogue: CatalogueFile | None

    keeps_ledgers = False
    shows_secrets = True
    is_addressed = False

    def hiders(self) -> list[HiderInfo]:
        return catalogue()

    def policy(self) -> dict[str, Any]:
        return {}

    @contextmanager
    def opened(self, file: Path, reading: ReadOptions, *, keep: bool = False) -> Iterator[OpenedFile]:
        with progress_bar() as progress:
            yield LocalFile(self._read(file, reading), progress)

    def _read(self, file: Path, reading: ReadOptions) -> "Dataset":
        dataset = ruleveil.read(file, reading)
        if self.catalogue:
            try:
                dataset.catalogue = ruleveil.read_catalogue(self.catalogue.path, item=self.catalogue.item)
            except ruleveil.RuleveilError as error:
                error.add_note(f"This is about the catalogue, {self.catalogue.path}.")
                raise
        return dataset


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
        return Finished(self._call(operation, spec, output))

    def sanitize(self, fields: Fields, output: Path) -> Sanitized:
        release = self._call(SANITIZE, SANITIZE.spec.checked(fields), output)
        return Sanitized(release.report, local_release=release)

    def _call(self, operation: Operation[SpecT, Any], spec: SpecT, output: Path | None) -> Any:
        return operation.call(self.dataset, spec, output, self.progress)
