"""The backend that calls the library. Modules that load numba are imported late."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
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
from ruleveil_cli.terminal import progress_bar, term_as_interrupt

if TYPE_CHECKING:
    from ruleveil.formats import Dataset, ProductCatalogue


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
        from ruleveil._utils.spilling import spilling

        with term_as_interrupt(), progress_bar() as progress, ExitStack() as scopes:
            scan = ruleveil.scan(file, reading)
            catalogue = self._catalogue()
            if scan.part_count > 1:  # Within one scope, each step takes over the memory of the last.
                scopes.enter_context(spilling())
            dataset = scan.whole(progress=progress)
            dataset.catalogue = catalogue
            yield self._file(dataset, scan.is_several, progress)

    def _file(self, dataset: "Dataset", is_several: bool, progress: Progress) -> "LocalFile":
        return LocalFile(dataset, is_several, progress)

    def _catalogue(self) -> "ProductCatalogue | None":
        if not self.catalogue:
            return None
        try:
            return ruleveil.read_catalogue(self.catalogue.path, self.catalogue.options)
        except ruleveil.RuleveilError as error:
            error.add_note(f"This is about the catalogue, {self.catalogue.path}.")
            raise


@dataclass
class LocalFile:
    dataset: "Dataset"
    is_several: bool
    progress: Progress

    @cached_property
    def summary(self) -> Summary:
        return self.dataset.summary

    def run(
        self, operation: Operation[SpecT, ResultT], spec: SpecT, output: Path | None = None
    ) -> Finished[ResultT]:
        return Finished(self._call(operation, spec, output))

    def sanitize(self, fields: Fields, output: Path) -> Sanitized:
        with ExitStack() as unpack:
            if self.is_several:
                from ruleveil.client.output_folders import unpacking

                output = unpack.enter_context(unpacking(output, is_several=True))
            release = self._call(SANITIZE, SANITIZE.spec.checked(fields), output)
        return Sanitized(
            release.report,
            local_release=release,
            data_note=release.data_note,
            replaced_keys=release.replaced_keys(),
        )

    def _call(self, operation: Operation[SpecT, Any], spec: SpecT, output: Path | None) -> Any:
        return operation.call(self.dataset, spec, output, self.progress)
