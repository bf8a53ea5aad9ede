"""Finds where the data starts and ends: title, header and totals."""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from ruleveil.errors import AmbiguousFile
from ruleveil.formats import words
from ruleveil.formats.detection.cells import FEW, Cells
from ruleveil.formats.detection.refusals import refuse_known_shapes
from ruleveil.formats.detection.row_names import header_above_row_names
from ruleveil.formats.detection.top_row import TopRow, are_titles
from ruleveil.formats.frame import Frame
from ruleveil.formats.grid import Grid
from ruleveil.schemas.read_options import ReadOptions

MOST_TITLES, MOST_TOTALS = 20, 3
_FIRST_ROWS = 1000
_REMARK = r'(?i)([#%](\s|$|#)|"?sep=).*'
_TITLE = rf"(?i).*(\b(export(ed)?|report|generated|printed|created)\b|```|: |:$|\s({words.DATE}))"
_TOTAL = (
    r"(?i)((grand|sub)\s?)?(totals?|sum|summe|gesamt)\b.{0,20}|\(?\d+ (rows|records)\b.*|end of .*|all|```"
)


def find_header(grid: Grid, options: ReadOptions) -> ReadOptions:
    start = min(options.skip_rows or 0, len(grid) - 1)
    cells = Cells(grid.part(start, len(grid)))
    refuse_known_shapes(cells, options)
    found = find_row_names(grid, options)
    if not found:
        titles = count_titles(cells, options) if options.skip_rows is None else 0
        header = (
            _is_header(TopRow(cells, titles, options), options) if options.header is None else options.header
        )
        found = {"header": header, "skip_rows": titles}
    last = grid.part(max(0, len(grid) - MOST_TOTALS), len(grid)).values()
    found["skip_footer"] = count_totals(last, cells) * found["header"]
    return with_found(options, found)


def with_found(options: ReadOptions, found: Mapping[str, Any]) -> ReadOptions:
    """The options, with what was found for those that were left out."""
    return options.model_copy(update={**found, **options.model_dump(include={*found}, exclude_none=True)})


def find_row_names(grid: Grid, options: ReadOptions) -> dict[str, Any]:
    """The options for a header that is one cell short, or none if the file has no such header."""
    is_open = options.row_names != "none" and bool(options.recognise or options.row_names)
    if not is_open or options.container != "text" or options.header is False:
        return {}
    first = options.skip_rows or 0
    # A footer need not be as wide as the data.
    end = len(grid) - (MOST_TOTALS if len(grid) - first > FEW + MOST_TOTALS else 0)
    start = grid.part(first, min(first + _FIRST_ROWS, end))
    at = header_above_row_names(start, options) if len(start) else None
    if at is None or at > (MOST_TITLES if options.skip_rows is None else 0):
        return {}
    return {"header": True, "skip_rows": at, "row_names": "numbers"}


def check_first_row(frame: Frame, options: ReadOptions) -> None:
    """Units or more titles under the header would be read, and released, as a transaction."""
    cells = Cells(frame.rows)
    top = TopRow(cells, 0, options)
    is_odd = top.misfits or top.is_named() or not cells.stated[0].any()
    if len(frame.header) and len(frame.rows) > FEW and top.is_new and is_odd:
        raise AmbiguousFile(
            f"{top} looks like units or a second header; delete it, or set `skip_rows` to the number of "
            "rows above the header that is meant, even if that is 0"
        )


def _is_header(top: TopRow, options: ReadOptions) -> bool:
    if top.is_header():
        return True
    is_title = options.skip_rows is None and re.match(_TITLE, " ".join(top.row))
    if top.is_new and (is_title or top.is_stranger()):
        raise AmbiguousFile(
            f"{top} may be a title, a header or data; set `header` to true or false, "
            "or `skip_rows` to the number of rows above the data"
        )
    return False


def count_titles(cells: Cells, options: ReadOptions) -> int:
    """Remarks, and whatever stands above a header without filling its columns or returning as data."""
    is_remark = cells.matches(_REMARK)[:, 0]
    remarks = int(is_remark.argmin())
    # Spaces part the words of a title too, so its width tells nothing.
    widths = cells.filled.sum(axis=1) * (~is_remark & (options.delimiter != " "))
    for at in range(0 if options.header is False else min(MOST_TITLES, cells.n - 1)):
        above, row = cells.texts(cells.codes[remarks:at]), cells.row(at)
        set_apart = (
            above and widths[:at].max() < len(row) and above.isdisjoint(cells.texts(cells.codes[at + 1 :]))
        )
        if (
            len(row) > 1
            and (set_apart or are_titles(row, options))
            and TopRow(cells, at, options).is_header()
        ):
            return at
    return remarks


def count_totals(last: list[list[str]], cells: Cells) -> int:
    """How many of a file's last rows are a footer. `cells` are its first."""
    data = cells.texts(cells.codes[:-MOST_TOTALS, 0])
    labels = (next(filter(None, row)) for row in reversed(last))
    return len(list(takewhile(lambda label: label not in data and re.fullmatch(_TOTAL, label), labels)))
