"""From a path to a dataset: container, then recognition, then layout."""

from pathlib import Path

from ruleveil.errors import UnreadableFile
from ruleveil.formats.containers import open_container
from ruleveil.formats.detection import recognise
from ruleveil.formats.detection.header import find_header
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.schemas.read_options import ReadOptions


def load(path: Path, options: ReadOptions, *, find_margins: bool = False) -> GridDataset:
    """With `find_margins`, a title and totals are looked for even if `options` came from another file."""
    container = open_container(path, options)
    grid = container.read().without_blank_rows()
    if not len(grid):
        raise UnreadableFile("the file is empty: all its rows are blank")
    options = container.options
    if find_margins and not container.named:
        margins = {"skip_rows": None, "skip_footer": None, "skip_totals": options.skip_totals is not False}
        options = find_header(grid, options.model_copy(update=margins))
    return recognise(container, grid, options)
