"""A first look at an input of any size: a file, a table, or the files of a folder."""

import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from ruleveil import tables
from ruleveil._utils.folders import several_files
from ruleveil._utils.spilling import spilling
from ruleveil._utils.threads import in_threads
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import UnreadableFile
from ruleveil.formats import Dataset, folders
from ruleveil.formats.containers import container_of
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import open_source
from ruleveil.formats.containers.streamed import Runner, Streamed, naming
from ruleveil.formats.loading import first_rows_of, whole_dataset
from ruleveil.formats.memory import check_room
from ruleveil.schemas.read_options import ReadOptions


def scan(
    source: tables.Source | Sequence[Path], options: ReadOptions | None = None, /, **keywords: Any
) -> "Scan":
    """Look at a file, an Arrow-compatible table, a folder or a list of files, with the options of `read`."""
    options = ReadOptions.checked({**dict(options or ReadOptions()), **keywords})
    with ExitStack() as cleanup:
        files = several_files(source) or {"": cleanup.enter_context(tables.as_file(source))}
        scanned = Scan(files, options)
        # A table's file lasts as long as something may read it.
        weakref.finalize(scanned.container.source, cleanup.pop_all().close)
    return scanned


class Scan:
    """An input that has been read only if it is small. `files` is by name, and the only file has none."""

    def __init__(self, files: Mapping[str, Path], options: ReadOptions) -> None:
        self.paths: Sequence[Path] = list(files.values())
        self.is_several = "" not in files
        """Whether it is a folder or a list of files. The output is then a zip of files with their names."""
        self.container = container = container_of_files(files, options)
        self.part_count = 1
        if isinstance(container, Streamed):
            check_room(container.extent.cells)
            self.part_count = container.part_count
        self._whole = whole_dataset(container, in_threads, silent) if self.part_count == 1 else None
        self.media_type, self.extension = container.released_as()

    @cached_property
    def head(self) -> Dataset:
        """The first rows. If there is one part, they are the whole."""
        if self.part_count == 1:
            return self.whole()
        container = container_of(self.container.source, self.container.options)
        assert isinstance(container, Streamed)
        return first_rows_of(container)

    @property
    def sha256(self) -> str:
        return self.container.sha256

    def whole(self, runner: Runner = in_threads, progress: Progress = silent) -> Dataset:
        """Read all of it. The `runner` parses the parts."""
        if self._whole is None:
            progress("reading", 0)
            with spilling():
                self._whole = whole_dataset(self.container, runner, progress)
        return self._whole


def container_of_files(paths: Mapping[str, Path], options: ReadOptions) -> Container:
    """That of the largest file, which reads them all."""
    files = {}
    for name, path in paths.items():
        with naming(name):
            files[name] = open_source(path)
    largest = max(files, key=lambda name: files[name].unpacked_size)
    folders.check_kinds(largest, files)
    with naming(largest):
        container = container_of(files[largest], options, [files[name] for name in files if name != largest])
    if largest and not container.joins_files:
        raise UnreadableFile(f"{container.name} is read only as one file; save it as CSV or Parquet")
    if largest and not options.encoding:
        folders.check_encodings(files, container.options.encoding)
    container.files = files
    return container
