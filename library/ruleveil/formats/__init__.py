"""Read a file as transactions, and write it again with edits."""

import weakref
from contextlib import ExitStack
from typing import Any

from ruleveil.errors import UnreadableFile
from ruleveil.formats.dataset import Dataset, Written
from ruleveil.formats.loading import load
from ruleveil.formats.product_catalogue import ProductCatalogue, read_catalogue
from ruleveil.formats.versions import Revision, append, delete
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.tables import Source, as_file

__all__ = [
    "Dataset",
    "ProductCatalogue",
    "Revision",
    "Written",
    "append",
    "as_dataset",
    "delete",
    "read",
    "read_catalogue",
]


def read(source: Source, options: ReadOptions | None = None, /, **keywords: Any) -> Dataset:
    """A file, or an Arrow-compatible table. Keywords are fields of `ReadOptions`, and override `options`."""
    options = ReadOptions.checked({**dict(options or ReadOptions()), **keywords})
    with ExitStack() as cleanup:
        dataset = load(cleanup.enter_context(as_file(source)), options)
        if not dataset.transactions.n:
            raise UnreadableFile(
                f"the file holds no transaction: read as {dataset.layout}, no row has an item to mine"
            )
        weakref.finalize(dataset.container, cleanup.pop_all().close)
    return dataset


def as_dataset(data: Dataset | Source) -> Dataset:
    """A path or a table is read with no option."""
    return data if isinstance(data, Dataset) else read(data)
