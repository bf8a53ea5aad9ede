"""A first look at an input of any size."""

import hashlib
import math
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ruleveil import tables
from ruleveil._utils.arrays import Ints, offsets
from ruleveil.core.steps import PartFiles
from ruleveil.errors import InvalidSpec, RuleveilError, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers import container_of
from ruleveil.formats.containers.source import Source, open_source
from ruleveil.formats.cutting import assignment
from ruleveil.formats.cutting.batches import Batch
from ruleveil.formats.cutting.cut import Cut, deal
from ruleveil.formats.cutting.engine import engine
from ruleveil.formats.cutting.files import digest_of, files_in, named_files, naming
from ruleveil.formats.cutting.inputs import Input
from ruleveil.formats.cutting.pieces import Piece
from ruleveil.formats.cutting.stitching import Stitcher
from ruleveil.formats.cutting.tallies import KeyRun
from ruleveil.formats.dataset import Dataset
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.basket import Baskets
from ruleveil.formats.layouts.excerpt import Whole
from ruleveil.formats.loading import load, with_transactions
from ruleveil.schemas.read_options import ReadOptions

_CAN_BE_CUT = ("text", "parquet")


def scan(
    source: tables.Source | Sequence[Path], options: ReadOptions | None = None, /, **keywords: Any
) -> "Scan":
    """A file, an Arrow-compatible table, a folder or a list of files, with the options of `read`."""
    options = ReadOptions.checked({**dict(options or ReadOptions()), **keywords})
    with ExitStack() as cleanup:
        if isinstance(source, Sequence) and not isinstance(source, str):
            files = named_files(list(map(Path, source)))
        elif isinstance(source, str | PathLike) and Path(source).is_dir():
            files = files_in(Path(source))
        else:
            files = {"": cleanup.enter_context(tables.as_file(source))}
        owner = _Owner()
        weakref.finalize(owner, cleanup.pop_all().close)
    return Scan(files, options, owner)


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
        with naming(name):
            self._container = container = container_of(self._sources[name], options)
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
        digests = {name: source.sha256 for name, source in self._sources.items()}
        return digest_of(digests) if self.is_several else digests[""]

    @cached_property
    def _input(self) -> Input:
        if not self.can_be_cut:
            raise UnreadableFile(
                f"{self._container.name} is read only as one file and in one part; save it as CSV or Parquet"
            )
        return Input(self._sources, self._container)

    @property
    def can_be_cut(self) -> bool:
        return self._container.name in _CAN_BE_CUT

    def _count_parts(self) -> int:
        whole, size = self._input, limits.part_cells()
        cells = whole.least_cells
        if cells > size:
            limits.PARTS.check(math.ceil(cells / max(size, limits.PART_CELLS)))
            cells = whole.cells
        elif whole.extent.text > size:
            with suppress(RuleveilError):  # All of a file may settle what its start does not.
                cells = whole.cells
        return min(limits.PARTS.most, max(1, math.ceil(cells / size)))

    def whole(self) -> Dataset:
        """All of it in memory. Several files are joined, and are written as one."""
        return self.head if self.part_count == 1 else self._read_whole()

    def _read_whole(self) -> Dataset:
        if self.is_several:
            return with_transactions(self._joined(self._input.batches()))
        dataset = with_transactions(load(self.paths[0], self._options))
        weakref.finalize(dataset.container, id, self._owner)
        return dataset

    def _read_head(self) -> Dataset:
        def first_batches(count: int) -> Iterator[tuple[int, Batch]]:
            for file, batch in self._input.batches():
                yield file, batch.part(0, count)
                if (count := count - len(batch)) <= 0:
                    return

        return self._joined(first_batches(self._input.head_rows))

    def _joined(self, batches: Iterator[tuple[int, Batch]]) -> GridDataset:
        with TemporaryDirectory(prefix="ruleveil-") as folder:
            files = PartFiles(Path(folder))
            cut = self._dealt(files, batches, lambda batch, _: np.zeros(len(batch), np.int64), ["whole"])
            dataset = cut.read(files, 0)
        assert isinstance(dataset, GridDataset)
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
        whole, sample = self._input, self._input.sample
        tag = hashlib.sha256(f"{self.sha256} {whole.reading!r} {count} {together!r}".encode()).hexdigest()
        names = [f"part-{tag[:12]}-{number}" for number in range(count)]
        # A recipient who could make the same cut would see which links were edited part by part.
        with engine(files.folder, salt=int(self.sha256[-15:], 16)) as duck:
            assign = assignment.by_key(duck, sample.key, count)
            if together is not None:
                (column,) = sample.frame.find([together], "together")
                room = limits.part_cells() * whole.extent.rows / whole.cells
                batches = (batch for _, batch in whole.batches())
                assign, is_together = assignment.by_group(duck, batches, sample.key, column, count, room)
                together = together if is_together else None
            key_run = KeyRun(sample)
            cut = self._dealt(files, key_run.watching(whole.batches()), assign, names)
        facts = Whole(
            cut.whole.file_starts,
            together,
            key_run.is_run,
            is_padded=isinstance(sample, Baskets) and sample.is_padded,
            running_totals=frozenset(c for c in sample.others if sample.side(c).runs_across_orders),
        )
        cut = replace(cut, whole=facts)
        for name in cut.names:
            files.keep(name)
        return cut

    def recut(self, files: PartFiles, homes: Ints, name: str) -> Cut:
        """`homes` has the part of each row of data, or -1 for one that is left out. No part is empty."""
        names = [f"{name}-{number}" for number in range(int(homes.max()) + 2)]
        limits.PARTS.check(len(names) - 1)

        def assign(batch: Batch, first: int) -> Ints:
            return homes[first : first + len(batch)].astype(np.int64) % len(names)

        cut = replace(self._dealt(files, self._input.batches(), assign, names), names=names[:-1])
        files.draft(names[-1]).unlink(missing_ok=True)
        for part in cut.names:
            files.keep(part)
        return cut

    def _dealt(
        self,
        files: PartFiles,
        batches: Iterator[tuple[int, Batch]],
        assign: assignment.Assignment,
        names: Sequence[str],
    ) -> Cut:
        whole = self._input
        part_rows, file_rows = deal(batches, assign, list(map(files.draft, names)), len(whole.sources))
        if not part_rows.any():
            raise UnreadableFile("the file is empty: it has no row of data")
        return Cut(
            names=[name for name, rows in zip(names, part_rows, strict=True) if rows],
            whole=Whole(offsets(file_rows)),
            form=whole.form,
            reading=whole.reading.model_copy(update={"skip_rows": 0, "skip_footer": 0, "skip_totals": False}),
            header=whole.header,
            start=self._container.source.start[:4],
            sha256=self.sha256,
            file_names=list(whole.sources),
        )

    def stitch(self, cut: Cut, files: PartFiles, written: Sequence[str | None], output: Path) -> None:
        """`written` has the name that `Cut.write` was given for each part, or None if none of it is sent."""
        if len(written) != cut.count:
            raise ValueError("stitching needs a name for each part")
        pieces = [Piece.fetch(files, name) for name in written if name]
        with TemporaryDirectory(dir=files.folder) as folder, engine(Path(folder)) as duck:
            Stitcher(self._input, cut.whole.file_starts, pieces, duck, Path(folder)).write(output)
