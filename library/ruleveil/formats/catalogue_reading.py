"""Reads a product catalogue from a file."""

from pathlib import Path
from typing import Any

from ruleveil.core.file_rows import Column
from ruleveil.errors import AmbiguousFile, UnreadableFile
from ruleveil.formats import words
from ruleveil.formats.containers import open_container
from ruleveil.formats.detection.catalogue_margins import find_margins
from ruleveil.formats.detection.cells import FEW
from ruleveil.formats.detection.row_names import are_row_numbers
from ruleveil.formats.frame import Frame, listed
from ruleveil.formats.product_catalogue import NAME, ProductCatalogue, is_key, label_columns
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.tables import Source, as_file

_MARGINS = {"header", "skip_rows", "skip_footer", "row_names"}


def read_catalogue(
    table: Source, options: CatalogueOptions | None = None, /, **keywords: Any
) -> ProductCatalogue:
    """From a file or an Arrow-compatible table. Keywords are fields of `CatalogueOptions`."""
    given = CatalogueOptions.checked({**dict(options or CatalogueOptions()), **keywords})
    with as_file(table) as path:
        frame, margins = _read_frame(path, given)
    columns = {}
    for number, name in enumerate(frame.names):
        if not frame.is_spare(number):
            codes, values = frame.column(number)
            columns[name] = Column(codes, list(values))
    if len(columns) < 2:
        raise UnreadableFile(f"a catalogue needs item codes and at least one more column; {frame.listing()}")
    item = frame.names[frame.find([given.item], "item")[0]] if given.item else _code_column(columns)
    label = [frame.names[number] for number in frame.find(given.label, "label")] or label_columns(
        columns, item
    )
    reading = given.model_copy(update={"item": item, "label": label, **margins.model_dump(include=_MARGINS)})
    return ProductCatalogue(columns, reading, given)


def _read_frame(path: Path, given: CatalogueOptions) -> tuple[Frame, ReadOptions]:
    """The table, and the options that say where it starts and ends."""
    container = open_container(path, ReadOptions.checked(given.model_dump(exclude={"label"})))
    grid = container.read().without_blank_rows()
    if not len(grid):
        raise UnreadableFile("the file is empty: all its rows are blank")
    if container.named:
        options = container.options.model_copy(update={"header": True})
    else:
        options = find_margins(grid, container.options)
    frame = Frame.of(grid, options)
    names = frame.row_names
    if names and not given.row_names and not are_row_numbers(grid.lexicon.values.take(names.cells)):
        options = options.model_copy(update={"row_names": "key"})
        frame = Frame.of(grid, options)
    return frame, options


def _code_column(columns: dict[str, Column]) -> str:
    """The likeliest by its title and its values, until there are items to compare it with."""
    titled = [name for name in columns if words.is_called(name, words.ITEM)]
    codes = [name for name in titled if not words.is_called(name, words.ITEM_NAME, NAME)]
    keys = [name for name in columns if is_key(columns[name])]
    if found := codes or titled or keys:
        return next(filter(keys.__contains__, found), found[0])
    most_varied = max(columns, key=lambda name: len(columns[name].values))
    if len(columns[most_varied].values) < FEW:
        raise AmbiguousFile(f"which of {listed(list(columns))} holds the item codes? Give it as `item`")
    return most_varied
