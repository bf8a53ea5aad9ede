"""A file's first rows, from which its owner can see what reading options it needs."""

from pathlib import Path

from ruleveil.errors import RuleveilError
from ruleveil.formats.containers import open_container
from ruleveil.schemas.read_options import ReadOptions

_ROWS, _CELLS, _CHARACTERS = 12, 60, 200
_SMALL_FILE = 2**21
_START = 2**18


def first_rows(path: Path, options: ReadOptions) -> list[list[str]] | None:
    """With any title and header. None if the file cannot be split into cells."""
    # A question about the columns must not hide the rows that answer it.
    options = options.model_copy(update={"recognise": False, "as_shown": options.as_shown is not False})
    try:
        grid = open_container(path, options).read().without_blank_rows()
    except RuleveilError:
        return None
    return [[cell[:_CHARACTERS] for cell in row[:_CELLS]] for row in grid.part(0, _ROWS).values()]


def quick_first_rows(path: Path, options: ReadOptions) -> list[list[str]] | None:
    """Parses only the start of a large file, which gives None unless it is plain text."""
    if path.stat().st_size <= _SMALL_FILE:
        return first_rows(path, options)
    if options.container in ("xlsx", "parquet", "json"):
        return None
    start = path.with_name("start")
    with path.open("rb") as file:
        start.write_bytes(b"".join(file.readlines(_START)))
    return first_rows(start, options)
