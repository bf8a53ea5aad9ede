"""Reads a file whole, unless a quick estimate shows that it cannot fit."""

from contextlib import suppress

from ruleveil.core.names import nearest
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers import check_bytes, container_of
from ruleveil.formats.containers.base import Container
from ruleveil.formats.cutting.inputs import Input
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.loading import dataset_of, with_transactions
from ruleveil.formats.memory import Size, check_memory, job_megabytes

_MOST_A_BYTE = 50  # of memory, for each byte of text or each cell
_NAMED = 5
_LEEWAY = 0.95  # the estimates may be a little high, and reading counts exactly


def read_whole(unread: Container) -> GridDataset:
    check_bytes(unread.source)
    if unread.can_be_cut:
        check_fits(Input({"": unread.source}, unread))
    elif unread.name != "xlsx":  # A worksheet has a limit of its own.
        check_memory(_size_by_punctuation(unread).to_read, "reading the file", can_be_cut=False)
    container = container_of(unread.source, unread.options)
    dataset = with_transactions(dataset_of(container, container.read()))
    for name in dataset.ignored_in_vain[:_NAMED]:
        hint = nearest(name, dataset.transactions.labels)
        dataset.container.notes.append(f"{name!r} is to be ignored, but no item has that name{hint}.")
    return dataset


def check_fits(whole: Input) -> None:
    extent = whole.extent
    size = Size(extent.rows, extent.cells)
    if size.to_read <= job_megabytes() << 20 < _MOST_A_BYTE * (extent.text + 3 * extent.cells):
        with suppress(UnreadableFile, InvalidSpec):  # All of a file may settle what its start does not.
            size = whole.size
    check_memory(size.to_read, "reading the file", can_be_cut=True)
    limits.ROWS.check(int(_LEEWAY * extent.rows))
    limits.CELLS.check(int(_LEEWAY * extent.cells))


def _size_by_punctuation(container: Container) -> Size:
    counts = container.source.survey.byte_counts
    lines, commas, spaces, records, lists = (float(counts[mark]) for mark in b"\n, {[")
    if container.name == "spmf":
        return Size(lines, lines + spaces, lines + spaces)
    if container.name == "arff":
        return Size(lines, lines + commas)
    if records > 2 * lists > 4:  # Orders with their line items. A cell holds all of an order's.
        return Size(lists, lists, records, 0, records, container.source.unpacked_size)
    return Size(max(records, lists), commas, max(records, commas * (lists > records)))
