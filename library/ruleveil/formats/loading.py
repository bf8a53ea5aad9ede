"""From a container to a dataset: its grid, then recognition, then the layout."""

from ruleveil.core.names import nearest
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import AmbiguousFile, UnreadableFile
from ruleveil.formats import folders
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.streamed import Runner, Streamed
from ruleveil.formats.detection import recognise
from ruleveil.formats.detection.doubts import sign_of_reused_keys
from ruleveil.formats.detection.header import find_header
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.path_columns import path_columns

_NAMED = 5


def dataset_of(container: Container, *, find_margins: bool = False) -> GridDataset:
    """With `find_margins`, a title and totals are looked for even if the options came from another file."""
    grid = _filled(container, container.read())
    options = container.options
    if find_margins and not container.named:
        margins = {"skip_rows": None, "skip_footer": None, "skip_totals": options.skip_totals is not False}
        options = find_header(grid, options.model_copy(update=margins))
    return recognise(container, grid, options)


def whole_dataset(container: Container, runner: Runner, progress: Progress) -> GridDataset:
    """All the transactions of the container's files, of which there must be some."""
    if not isinstance(container, Streamed):
        return _checked(dataset_of(container))
    grid = _filled(container, container.read_parts(runner, progress, container.part_count))
    with container.naming_lines():
        if "" in container.files:
            return _checked(recognise(container, grid, container.options))
        return _checked(_of_folder(container, grid))


def first_rows_of(container: Streamed) -> GridDataset:
    """The first part of one large file."""
    grid = _filled(container, container.read_parts(map, silent, 1))
    dataset = recognise(
        container, grid, container.options.model_copy(update={"skip_footer": 0}), is_start=True
    )
    dataset.options = dataset.options.model_copy(update={"skip_footer": container.options.skip_footer})
    return dataset


def _filled(container: Container, grid: Grid) -> Grid:
    grid = grid.without_blank_rows()
    if not len(grid):
        raise UnreadableFile("the file is empty: all its rows are blank")
    container.note_start(grid)
    return grid


def _of_folder(container: Streamed, grid: Grid) -> GridDataset:
    given = container.options
    if container.named:
        dataset = recognise(container, grid, given)
    else:
        grid, options = folders.without_margins(container, grid)
        joined = {"skip_rows": given.skip_rows and 0, "skip_footer": 0}
        dataset = recognise(container, grid, options.model_copy(update=joined))
        dataset.options = dataset.options.model_copy(update=options.model_dump(include=set(joined)))
    dataset.path_columns = path_columns(
        list(container.files),
        dataset.row_files,
        dataset.contents,
        dataset.frame.names,
        are_lines=dataset.layout == "long",
    )
    if given.recognise and (sign := sign_of_reused_keys(dataset, is_key_given=bool(given.transaction))):
        raise AmbiguousFile(sign)
    return dataset


def _checked(dataset: GridDataset) -> GridDataset:
    if not dataset.transactions.n:
        raise UnreadableFile(
            f"the file holds no transaction: read as {dataset.layout}, no row has an item to mine"
        )
    for name in dataset.ignored_in_vain[:_NAMED]:
        hint = nearest(name, dataset.transactions.labels)
        dataset.container.notes.append(f"{name!r} is to be ignored, but no item has that name{hint}.")
    return dataset
