"""A file's first rows, from which its owner can see what reading options it needs."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ruleveil.errors import RuleveilError
from ruleveil.formats.containers import open_container
from ruleveil.formats.containers.base import Container
from ruleveil.schemas.read_options import ReadOptions

_CELLS, _CHARACTERS, _ALL_CHARACTERS = 1 << 14, 200, 1 << 20
_SMALL_FILE = 2**21
_START = 2**18


class Glimpse(NamedTuple):
    first_rows: list[list[str]] | None = None
    """With any title and header. None if the file cannot be split into cells."""
    sheets: Sequence[str] = ()


def glimpse(path: Path, options: ReadOptions) -> Glimpse:
    """Reads the whole file."""
    # A question about the columns must not hide the rows that answer it.
    options = options.model_copy(update={"recognise": False, "as_shown": options.as_shown is not False})
    try:
        container = open_container(path, options)
    except RuleveilError:
        return Glimpse()
    with suppress(RuleveilError):  # A question about the worksheet still leaves their names.
        container.note_start(container.read().without_blank_rows())
    return glimpse_of(container)


def quick_glimpse(path: Path, options: ReadOptions) -> Glimpse:
    """Parses only the start of a large file, which shows nothing unless it is plain text."""
    if path.stat().st_size <= _SMALL_FILE:
        return glimpse(path, options)
    if options.container in ("xlsx", "parquet", "json"):
        return Glimpse()
    start = path.with_name("start")
    with path.open("rb") as file:
        start.write_bytes(b"".join(file.readlines(_START)))
    return glimpse(start, options)


def glimpse_of(container: Container) -> Glimpse:
    """From a container that has been read."""
    rows, size = [], 0
    for row in container.start.values() if container.start else ():
        rows.append([cell[:_CHARACTERS] for cell in row[:_CELLS]])
        if (size := size + sum(map(len, rows[-1]))) > _ALL_CHARACTERS:
            break
    return Glimpse(rows or None, container.sheets)
