"""From a path to a dataset: container, then recognition, then layout."""

from pathlib import Path

from ruleveil.errors import UnreadableFile
from ruleveil.formats.containers import open_container
from ruleveil.formats.containers.base import Container
from ruleveil.formats.detection import recognise
from ruleveil.formats.detection.header import find_header
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.schemas.read_options import ReadOptions


def load(path: Path, options: ReadOptions, *, find_margins: bool = False) -> GridDataset:
    """With `find_margins`, a title and totals are looked for even if `options` came from another file."""
    container = open_container(path, options)
    return dataset_of(container, container.read(), find_margins=find_margins)


def dataset_of(container: Container, grid: Grid, *, find_margins: bool = False) -> GridDataset:
    grid = grid.without_blank_rows()
    if not len(grid):
        raise UnreadableFile("the file is empty: all its rows are blank")
    container.note_start(grid)
    options = container.options
    if find_margins and not container.named:
        margins = {"skip_rows": None, "skip_footer": None, "skip_totals": options.skip_totals is not False}
        options = find_header(grid, options.model_copy(update=margins))
    return recognise(container, grid, options)


def with_transactions(dataset: GridDataset) -> GridDataset:
    if not dataset.transactions.n:
        raise UnreadableFile(
            f"the file holds no transaction: read as {dataset.layout}, no row has an item to mine"
        )
    return dataset
