"""Decides whether a job's file is one part or many, and prepares the job accordingly."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ruleveil.catalogue import DEFAULT_HIDER
from ruleveil.catalogue.hider import INVENTING
from ruleveil.core.progress import Progress
from ruleveil.core.steps import PartFiles, StepRunner
from ruleveil.errors import LimitExceeded
from ruleveil.formats import Dataset, ProductCatalogue, Scan, limits, scan
from ruleveil.in_parts.job import LargeJob
from ruleveil.in_parts.lineages import NeedsOnePart
from ruleveil.in_parts.preparing import BYTES_A_CELL, prepare_in_parts
from ruleveil.preparation.job import SmallJob, prepare
from ruleveil.preparation.job_input import Catalogue, as_catalogue, job_input
from ruleveil.preparation.part import key_hashes
from ruleveil.preparation.several import Several
from ruleveil.releases import Background, History, Ledger
from ruleveil.releases.background import Gatherer, StoredBackground
from ruleveil.releases.ledger_file import stored_ledgers
from ruleveil.schemas.marks import Pattern
from ruleveil.schemas.report import ledger_path
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.tables import Source

Input = Dataset | Scan | Source | Sequence[Path]

_MOST_HISTORY = 1 << 30
_HISTORY_PARTS = 2
"""Ledgers of up to this many parts' size are held in memory beside a small file."""


def catalogue_for(data: Dataset | Scan, given: Catalogue) -> ProductCatalogue | None:
    return as_catalogue(given) or (data if isinstance(data, Dataset) else data.head).catalogue


def as_gatherer(background: Background | Gatherer | None, based_on: object = None) -> Gatherer:
    if callable(background):
        return background
    if background is None and isinstance(based_on, str):
        stored = StoredBackground(earlier=stored_ledgers(ledger_path(based_on)))
    else:
        stored = StoredBackground.of(background or Background())
    return lambda *_: stored


def _background_of(dataset: Dataset, gather: Gatherer) -> StoredBackground:
    keys = cache(partial(key_hashes, dataset))

    def holds_some_of(ledger: Ledger) -> bool:
        return bool(History(ledger, dataset.transactions, keys()).frozen.any())

    return gather(dataset.summary.reading, holds_some_of)


def _load_background(stored: StoredBackground) -> Background:
    if stored.size > _MOST_HISTORY:
        raise LimitExceeded("the earlier releases are too large to hold in memory beside this file")
    return stored.loaded()


def background_in_memory(
    dataset: Dataset, given: Background | Gatherer | None, based_on: object
) -> Background:
    return _load_background(_background_of(dataset, as_gatherer(given, based_on)))


def as_input(data: Input) -> Dataset | Scan:
    """A path or a table is read with no option."""
    return data if isinstance(data, Dataset | Scan) else scan(data)


def steps_for(runner: StepRunner | None, progress: Progress, cleanup: ExitStack) -> Callable[[], StepRunner]:
    """The caller's runner or else, when first needed, one with a private temporary folder."""

    def local() -> StepRunner:
        folder = cleanup.enter_context(TemporaryDirectory(prefix="ruleveil-"))
        return StepRunner(PartFiles(Path(folder)), progress)

    return (lambda: runner) if runner else cache(local)


@dataclass(frozen=True)
class Preparer:
    spec: SanitizeSpec
    catalogue: ProductCatalogue | None
    gather: Gatherer
    steps: Callable[[], StepRunner]
    edits: bool = True
    """False for an audit."""

    def prepare(self, data: Dataset | Scan) -> SmallJob | LargeJob:
        if isinstance(data, Dataset) or data.part_count == 1:
            return self._small(data)
        if self._obstacle:
            return self._whole(data, self._obstacle)
        if self.edits and "move" not in self.spec.edit_kinds:
            with suppress(
                LimitExceeded
            ):  # Only a search for moves spares the whole file's rules from a part.
                return self._whole(data, "")
        return self._in_parts(data, self.gather)

    def _small(self, data: Dataset | Scan) -> SmallJob | LargeJob:
        dataset, several = self._in_memory(data)
        stored = _background_of(dataset, self.gather)
        if stored.size > _HISTORY_PARTS * BYTES_A_CELL * limits.part_cells() and not self._obstacle:
            again = data if isinstance(data, Scan) else scan(data.path, data.summary.reading)
            if again.can_be_cut:
                return self._in_parts(again, lambda *_: stored)
        return self._in_one_part(dataset, several, stored)

    def _in_parts(self, data: Scan, gather: Gatherer) -> SmallJob | LargeJob:
        try:
            return prepare_in_parts(data, self.spec, self.catalogue, gather, self.steps())
        except NeedsOnePart as obstacle:
            return self._whole(data, str(obstacle))

    def _whole(self, data: Scan, obstacle: str) -> SmallJob:
        try:
            dataset, several = self._in_memory(data)
            return self._in_one_part(dataset, several, _background_of(dataset, self.gather))
        except LimitExceeded as error:
            raise LimitExceeded(f"{obstacle}; and {error}") from None

    def _in_one_part(self, dataset: Dataset, several: Several | None, stored: StoredBackground) -> SmallJob:
        return replace(prepare(dataset, self.spec, _load_background(stored)), several=several)

    def _in_memory(self, data: Dataset | Scan) -> tuple[Dataset, Several | None]:
        several = None
        if isinstance(data, Scan):
            whole = data.whole()
            several = Several(data, self.steps().files) if data.is_several and self.edits else None
            data = several.dataset if several else whole
        return job_input(data, self.catalogue, self.spec.rows), several

    @property
    def _obstacle(self) -> str | None:
        """Why the job needs the whole file at once, if it does."""
        spec = self.spec
        if not self.edits:
            return None
        if spec.hider != DEFAULT_HIDER or spec.edit_kinds & INVENTING:
            return f"only `{DEFAULT_HIDER}`, with no edit that invents data, can work on a file in parts"
        has_patterns = any(isinstance(mark, Pattern) for mark in spec.sensitive)
        if not spec.unlinks and has_patterns and (spec.keep_columns or spec.views):
            return "in a file in parts, a pattern is hidden in the views of kept columns only by `unlinked`"
        return None
