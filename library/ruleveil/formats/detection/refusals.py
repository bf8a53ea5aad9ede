"""Shapes that are not read, and that would pass for something else."""

from ruleveil.errors import UnreadableFile
from ruleveil.formats.detection.cells import Cells
from ruleveil.formats.detection.top_row import names_key_and_item
from ruleveil.schemas.read_options import ReadOptions

_ORANGE_TYPES = {"d", "c", "s", "t", "discrete", "continuous", "string", "time", "basket"}


def refuse_known_shapes(cells: Cells, options: ReadOptions) -> None:
    first, types, later = cells.row(0), cells.texts(cells.codes[1:2]), cells.texts(cells.codes[2:])
    if options.delimiter == "\t" and later and types <= _ORANGE_TYPES - later and later.isdisjoint(first):
        raise UnreadableFile("this is an Orange table with extra header rows; delete the two under the names")
    if len(first) == 1 and names_key_and_item(first[0].split(",")):
        raise UnreadableFile("each line of this CSV file is in quotes as a whole; remove those quotes")
    dashed = cells.matches(r"\S*\d (-|->|=>|\x{2013}) .+")
    if not options.layout and 1 < cells.n == cells.distinct[0] == dashed[:, 0].sum() == dashed.sum():
        raise UnreadableFile(
            f"lines that start with an id and a dash, as in {first[0][:40]!r}, are not read; "
            "put a colon or a comma in place of that dash"
        )
