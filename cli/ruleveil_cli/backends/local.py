"""The backend that calls the library. Modules that load numba are imported late."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import ruleveil
from ruleveil.catalogue import catalogue
from ruleveil.catalogue.hider import HiderInfo
from ruleveil.core.progress import Progress
from ruleveil.core.steps import PartFiles, StepRunner
from ruleveil.operations.registry import MINE, SANITIZE, Operation, ResultT, SpecT
from ruleveil.schemas.merge import Fields
from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil_cli.backends.base import CatalogueFile, Finished, OpenedFile, Sanitized
from ruleveil_cli.terminal import by_parts, progress_bar, term_as_interrupt

if TYPE_CHECKING:
    from ruleveil.core.parts import Counted
    from ruleveil.formats import Dataset, Scan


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
        with term_as_interrupt(), progress_bar() as bar, TemporaryDirectory(prefix="ruleveil-") as folder:
            scan = self._scan(file, reading)
            progress = by_parts(bar, scan.part_count)
            yield self._file(scan, StepRunner(PartFiles(Path(folder)), progress), progress)

    def _file(self, scan: "Scan", runner: StepRunner, progress: Progress) -> "LocalFile":
        return LocalFile(scan, runner, progress)

    def _scan(self, file: Path, reading: ReadOptions) -> "Scan":
        scan = ruleveil.scan(file, reading)
        if self.catalogue:
            try:
                scan.head.catalogue = ruleveil.read_catalogue(self.catalogue.path, item=self.catalogue.item)
            except ruleveil.RuleveilError as error:
                error.add_note(f"This is about the catalogue, {self.catalogue.path}.")
                raise
        return scan


@dataclass
class LocalFile:
    scan: "Scan"
    runner: StepRunner
    progress: Progress

    @property
    def parts(self) -> int:
        return self.scan.part_count

    @property
    def extension(self) -> str:
        return self.scan.extension

    @cached_property
    def summary(self) -> Summary:
        return self._described[0]

    @cached_property
    def dataset(self) -> "Dataset":
        """All of it in memory."""
        dataset = self.scan.whole()
        dataset.catalogue = self.scan.head.catalogue
        self.summary = dataset.summary
        return dataset

    @cached_property
    def _described(self) -> tuple[Summary, "Counted"]:
        from ruleveil.operations.describe import describe

        return describe(self.scan, self.runner)

    def run(
        self, operation: Operation[SpecT, ResultT], spec: SpecT, output: Path | None = None
    ) -> Finished[ResultT]:
        return Finished(self._call(operation, spec, output))

    def sanitize(self, fields: Fields, output: Path) -> Sanitized:
        with ExitStack() as unpack:
            if self.scan.is_several:
                from ruleveil.client.output_folders import unpacking

                output = unpack.enter_context(unpacking(output, is_several=True))
            release = self._call(SANITIZE, SANITIZE.spec.checked(fields), output)
        return Sanitized(release.report, local_release=release)

    def _call(self, operation: Operation[SpecT, Any], spec: SpecT, output: Path | None) -> Any:
        if operation is MINE and self.parts > 1:  # The summary and the rules come from one cutting.
            return operation.call(self._described[1], spec, output, self.runner.announce)
        data = self.scan if operation.in_parts else self.dataset
        return operation.call(data, spec, output, self.progress, self.runner)
