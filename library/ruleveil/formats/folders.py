"""Several files as one dataset. They must be alike, and their rows are joined under one header."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from ruleveil.errors import UnreadableFile
from ruleveil.formats.containers import binary_container
from ruleveil.formats.containers.encodings import is_accented_utf8
from ruleveil.formats.containers.source import Source
from ruleveil.formats.containers.streamed import Streamed, check_columns_agree
from ruleveil.formats.containers.text import Text
from ruleveil.formats.detection.cells import Cells
from ruleveil.formats.detection.header import MOST_TITLES, MOST_TOTALS, count_totals, find_header
from ruleveil.formats.grid import Grid
from ruleveil.schemas.read_options import ReadOptions


def check_kinds(name: str, files: Mapping[str, Source]) -> None:
    """Every file must be in the container of the one with this name."""
    ours = binary_container(files[name].start) or "text"
    for other, source in files.items():
        if (theirs := binary_container(source.start) or "text") != ours:
            raise UnreadableFile(
                f"{other!r} is {theirs if source.start else 'empty'}, but {name!r} is {ours}; "
                "the files of one dataset must be of one kind"
            )


def check_encodings(files: Mapping[str, Source], encoding: str | None) -> None:
    """Read in a code page, the same product would have another name in a file of UTF-8."""
    for name, source in files.items() if encoding and not encoding.startswith("utf") else ():
        if is_accented_utf8(source):
            raise UnreadableFile(f"{name!r} is UTF-8, but other files are not; save them all as UTF-8")


def without_margins(container: Streamed, grid: Grid) -> tuple[Grid, ReadOptions]:
    """The rows of data of all the text files, below one header. Each may have its own title and footer.

    Also returns the container's options, with the header and the titles that the longest file has.
    """
    names, given = list(container.files), container.options
    starts = np.searchsorted(container.files_of(grid.lines), np.arange(len(names) + 1)).tolist()
    files = {name: grid.part(*bounds) for name, bounds in zip(names, pairwise(starts), strict=True)}
    longest = max(names, key=lambda name: len(files[name]))
    options = find_header(files[longest], given) if given.recognise else given
    options = options.model_copy(update={"skip_footer": given.skip_footer})
    above = options.skip_rows or 0
    header = files[longest].part(above, above + bool(options.header))
    data = []
    for name, rows in files.items():
        if len(header) and len(rows):
            first, below = _first_row(name, rows, longest, header, above), _footer(rows, options)
        else:
            first, below = above, options.skip_footer or 0
            _check_delimiter(container, name, longest, files[longest])
        data.append(rows.part(first, len(rows) - below).regular())
    return Grid.stack([header.regular(), *data], grid.lexicon), options


def _first_row(name: str, rows: Grid, own_name: str, header: Grid, above: int) -> int:
    """That of the data, in a file that must have this header."""
    top, (ours,) = rows.part(0, above + MOST_TITLES).values(), header.values()
    if ours not in top:
        check_columns_agree(name, top[min(above, len(top) - 1)], own_name, ours)
    return top.index(ours) + 1


def _footer(rows: Grid, options: ReadOptions) -> int:
    if options.skip_footer is not None:
        return options.skip_footer
    return count_totals(rows.part(max(0, len(rows) - MOST_TOTALS), len(rows)).values(), Cells(rows))


def _check_delimiter(container: Streamed, name: str, own_name: str, own_rows: Grid) -> None:
    """With no header to compare, each line of a file with another delimiter would pass for one item."""
    delimiter = container.options.delimiter or ""
    start = Text(container.files[name], container.options.encoding).start
    theirs = [mark for mark in ",;\t|" if mark in start]
    if theirs and delimiter not in start and own_rows.width > 1:
        raise UnreadableFile(
            f"{name!r} has {theirs[0]!r} between its cells, but {own_name!r} has {delimiter!r}; "
            "the files of one dataset must be alike"
        )
