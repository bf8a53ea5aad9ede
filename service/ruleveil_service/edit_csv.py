"""The edit list as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator

from ruleveil._utils.spreadsheet_cells import quoted
from ruleveil.schemas.report import Edit

_FIELDS = tuple(Edit.model_fields)
_USERS_TEXT = {"key", "item", "to_key"}


def edit_lines(edits: Iterable[Edit]) -> Iterator[str]:
    """A header, then a line for each edit, with line ends.

    Keys and items are JSON strings, so a spreadsheet takes none of them for a formula, a number or a date.
    """
    yield ",".join(_FIELDS) + "\n"
    line = io.StringIO()
    writer = csv.writer(line, lineterminator="\n")
    for edit in edits:
        writer.writerow(
            quoted(value) if name in _USERS_TEXT and value is not None else value for name, value in edit
        )
        yield line.getvalue()
        line.seek(0)
        line.truncate()
