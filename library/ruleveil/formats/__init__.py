"""Read a file as transactions, and write it again with edits."""

import weakref
from contextlib import ExitStack
from typing import Any

from ruleveil._utils.table_logs import refuse_logged_files
from ruleveil.formats.containers import container_of
from ruleveil.formats.containers.source import open_source
from ruleveil.formats.cutting import Cut, Scan, scan
from ruleveil.formats.cutting.fitting import read_whole
from ruleveil.formats.dataset import Dataset, Written
from ruleveil.formats.product_catalogue import ProductCatalogue, read_catalogue
from ruleveil.formats.versions import Revision, append, delete
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.tables import Source, as_file

__all__ = [
    "Cut",
    "Dataset",
    "ProductCatalogue",
    "Revision",
    "Scan",
    "Written",
    "append",
    "as_dataset",
    "delete",
    "read",
    "read_catalogue",
    "scan",
]


def read(source: Source, options: ReadOptions | None = None, /, **keywords: Any) -> Dataset:
    """A file, or an Arrow-compatible table. Keywords are fields of `ReadOptions`, and override `options`."""
    options = ReadOptions.checked({**dict(options or ReadOptions()), **keywords})
    with ExitStack() as cleanup:
        path = cleanup.enter_context(as_file(source))
        refuse_logged_files([path])
        dataset = read_whole(container_of(open_source(path), options))
        weakref.finalize(dataset.container, cleanup.pop_all().close)
    return dataset


def as_dataset(data: Dataset | Source) -> Dataset:
    """A path or a table is read with no option."""
    return data if isinstance(data, Dataset) else read(data)
