"""The plain CSV files that these methods read and write."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ruleveil._utils.spreadsheet_cells import cell_of, text_of


def write_rows(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Write the rows so that a spreadsheet takes no cell for a formula."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(map(cell_of, row) for row in rows)


def read_rows(path: Path) -> Iterator[list[str]]:
    """The rows that `write_rows` was given."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.reader(file):
            yield list(map(text_of, row))
