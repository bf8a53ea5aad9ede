"""A first look at an input of any size."""

import hashlib
import math
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ruleveil import tables
from ruleveil._utils.arrays import Ints
from ruleveil._utils.folders import several_files
from ruleveil.core.steps import PartFiles
from ruleveil.errors import InvalidSpec, LimitExceeded, RuleveilError, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers import container_of
from ruleveil.formats.containers.source import Source, open_source
from ruleveil.formats.cutting.assignment import Grouping, by_key
from ruleveil.formats.cutting.batches import Batch
from ruleveil.formats.cutting.cut import Cut
from ruleveil.formats.cutting.dealing import check_sizes, deal
from ruleveil.formats.cutting.engine import engine
from ruleveil.formats.cutting.files import check_encodings, check_kinds, naming
from ruleveil.formats.cutting.fitting import check_fits, read_whole
from ruleveil.formats.cutting.inputs import Input
from ruleveil.formats.cutting.pieces import Piece
from ruleveil.formats.cutting.stitching import Stitcher
from ruleveil.formats.dataset import Dataset
from ruleveil.formats.detection import confirm
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.loading import with_transactions
from ruleveil.formats.memory import check_memory
from ruleveil.schemas.read_options import ReadOptions

_FEW_ROWS = 100


def scan(
    source: tables.Source | Sequence[Path], options: ReadOptions | None = None, /, **keywords: Any
) -> "Scan":
    """A file, an Arrow-compatible table, a folder or a list of files, with the options of `read`."""
    options = ReadOptions.checked({**dict(options or ReadOptions()), **keywords})
    with ExitStack() as cleanup:
        files = several_files(source) or {"": cleanup.enter_context(tables.as_file(source))}
        owner = _Owner()
        weakref.finalize(owner, cleanup.pop_all().close)
    return Scan(files, options, owner)


def _is_too_large(cells: float) -> bool:
    return cells > limits.PARTS.most * max(limits.part_cells(), limits.SAFE_CELLS)


def _delete_drafts(files: PartFiles, cut: Cut) -> None:
    for name in cut.names:
        files.draft(name).unlink()


class _Owner:
    """A table's file lasts as long as something refers to this."""


class Scan:
    """An input that may be too large to read at once."""

    def __init__(self, files: Mapping[str, Path], options: ReadOptions, owner: object) -> None:
        self.paths: Sequence[Path] = list(files.values())
        self.is_several = "" not in files
        """Whether it is a folder or a list of files. The output is then a zip of files with their names."""
        self._options, self._owner = options, owner
        self._sources: dict[str, Source] = {}
        for name, path in files.items():
            with naming(name):
                self._sources[name] = open_source(path)
        name = max(files, key=lambda name: self._sources[name].unpacked_size)
        others = {other: source for other, source in self._sources.items() if other != name}
        check_kinds(name, self._sources[name], others)
        with naming(name):
            self._container = container = container_of(self._sources[name], options, [*others.values()])
        if self.is_several and not options.encoding:
            check_encodings(self._sources, container.options.encoding)
        self.media_type, self.extension = container.source.packed_as(
            container.media_type, container.extension
        )
        if self.is_several:
            self.media_type, self.extension = "application/zip", ".zip"
        self.part_count = self._count_parts() if self.is_several or self.can_be_cut else 1
        self.head: Dataset = self._read_whole() if self.part_count == 1 else self._read_head()
        """The first rows, read as the whole is. If there is one part, it is the whole."""
        if not self.is_several:
            self.media_type, self.extension = self.head.summary.media_type, self.head.summary.extension

    @cached_property
    def sha256(self) -> str:
        """Of the file or, for several, of their names and digests."""
        return self._input.sha256 if self.is_several else self._container.source.sha256

    @cached_property
    def _input(self) -> Input:
        if not self.can_be_cut:
            raise UnreadableFile(
                f"{self._container.name} is read only as one file and in one part; save it as CSV or Parquet"
            )
        return Input(self._sources, self._container)

    @property
    def can_be_cut(self) -> bool:
        return self._container.can_be_cut

    def _count_parts(self) -> int:
        whole, size = self._input, limits.part_cells()
        cells = whole.least_cells
        if cells > size:
            cells = cells if _is_too_large(cells) else whole.cells
        elif whole.extent.text > size:
            with suppress(RuleveilError):  # All of a file may settle what its start does not.
                cells = whole.cells
        if _is_too_large(cells):
            raise LimitExceeded(
                f"the input would make more than {limits.PARTS.most} parts, which is the limit; "
                "leave out columns that are not needed, or release it in several periods"
            )
        return min(limits.PARTS.most, max(1, math.ceil(cells / size)))

    def whole(self) -> Dataset:
        """All of it in memory, if a job would then fit too. Several files are joined, and written as one."""
        if self.part_count == 1:
            return self.head
        self.check_fits_whole(kept_columns=0)
        return self._read_whole()

    def check_fits_whole(self, kept_columns: int) -> None:
        """Raises `LimitExceeded` at once if a job that keeps so many columns needs the input in parts."""
        if self.part_count > 1:
            needed = self._input.size.to_sanitize(kept_columns * (self._input.sample.layout == "long"))
            check_memory(needed, "working on the file", can_be_cut=True)

    def _read_whole(self) -> Dataset:
        if self.is_several:
            check_fits(self._input)
            return self._joined(self._input.batches(), is_all=True)
        dataset = read_whole(self._container)
        weakref.finalize(dataset.container, id, self._owner)
        return dataset

    def _read_head(self) -> Dataset:
        def first_batches(count: int) -> Iterator[tuple[int, Batch]]:
            for file, batch in self._input.batches():
                yield file, batch.part(0, count)
                if (count := count - len(batch)) <= 0:
                    return

        return self._joined(first_batches(self._input.head_rows))

    def _joined(self, batches: Iterator[tuple[int, Batch]], *, is_all: bool = False) -> GridDataset:
        with TemporaryDirectory(prefix="ruleveil-") as folder:
            files = PartFiles(Path(folder))
            cut, _ = deal(
                self._input, batches, lambda batch, _: np.zeros(len(batch), np.int64), files, ["all"]
            )
            dataset = cut.load(files, 0)
        if is_all:
            confirm(with_transactions(dataset), self._options)
        dataset.container.source, dataset.excerpt = self._container.source, None
        dataset.path, dataset.sha256 = self.paths[0], self.sha256
        margins = self._input.reading.model_dump(include={"skip_rows", "skip_footer", "skip_totals"})
        dataset.options = dataset.options.model_copy(update=margins)
        return dataset

    def cut(self, files: PartFiles, count: int, together: str | None = None) -> Cut:
        """Into at most `count` parts. Equal values of the column `together` share a part if they can."""
        if count < 1:
            raise InvalidSpec("a file is cut into at least one part")
        limits.PARTS.check(count)
        whole = self._input
        if self.part_count == 1 and not self.is_several and isinstance(self.head, GridDataset):
            whole.recognised_as(self.head)
        cut, rows = self._draft(files, count, together)
        # In a very small input, a part may get only rows that hold no item to mine.
        while count > 1 and not all(
            cut.load(PartFiles(files.folder), at).transactions.n
            for at in np.flatnonzero(rows < _FEW_ROWS).tolist()
        ):
            _delete_drafts(files, cut)
            cut, rows = self._draft(files, count := count // 2, together)
        check_sizes(whole, rows, count)
        for name in cut.names:
            files.keep(name)
        return replace(cut, given=self._options if whole.is_sample_partial else None)

    def _draft(self, files: PartFiles, count: int, together: str | None) -> tuple[Cut, Ints]:
        whole, sample = self._input, self._input.sample
        tag = hashlib.sha256(f"{self.sha256} {whole.reading!r} {count} {together!r}".encode()).hexdigest()
        names = [f"part-{tag[:12]}-{number}" for number in range(count)]
        # A recipient who could make the same cut would see which links were edited part by part.
        with engine(files.folder, salt=int(self.sha256[-15:], 16)) as duck:
            if together is None:
                return deal(whole, whole.batches(), by_key(duck, sample.key, count), files, names)
            room = limits.part_cells() * whole.extent.rows / whole.cells
            (column,) = sample.frame.find([together], "together")
            grouping = Grouping(duck, sample.key, column, count, room)
            cut, rows = deal(whole, whole.batches(), grouping.guess, files, names)
            if assign := grouping.correction():
                _delete_drafts(files, cut)
                cut, rows = deal(whole, whole.batches(), assign, files, names)
        return replace(cut, together=together if grouping.is_together else None), rows

    def recut(self, files: PartFiles, homes: Ints, name: str) -> Cut:
        """`homes` has the part of each row of data, or -1 for one that is left out. No part is empty.

        The new cut numbers only the rows that it holds, as if the input had no others.
        """
        names = [f"{name}-{number}" for number in range(int(homes.max()) + 1)]
        limits.PARTS.check(len(names))
        chosen = homes[homes >= 0]

        def batches() -> Iterator[tuple[int, Batch]]:
            first = 0
            for file, batch in self._input.batches():
                parts = homes[first : (first := first + len(batch))]
                if (parts >= 0).any():
                    yield file, batch.where(parts >= 0)

        cut, _ = deal(
            self._input, batches(), lambda batch, first: chosen[first : first + len(batch)], files, names
        )
        for part in cut.names:
            files.keep(part)
        return cut

    def stitch(self, cut: Cut, files: PartFiles, written: Sequence[str | None], output: Path) -> None:
        """`written` has the name that `Cut.write` was given for each part, or None if none of it is sent."""
        if len(written) != cut.count:
            raise ValueError("stitching needs a name for each part")
        pieces = [Piece.fetch(files, name) for name in written if name]
        with TemporaryDirectory(dir=files.folder) as folder, engine(Path(folder)) as duck:
            Stitcher(self._input, cut.file_starts, pieces, duck, Path(folder)).write(output)
