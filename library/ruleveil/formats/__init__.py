"""Read a file as transactions, and write it again with edits."""

from pathlib import Path
from typing import Any

from ruleveil.errors import UnreadableFile
from ruleveil.formats.dataset import Dataset, Written
from ruleveil.formats.loading import load
from ruleveil.formats.versions import Revision, append, delete
from ruleveil.schemas.read_options import ReadOptions

__all__ = ["Dataset", "Revision", "Written", "append", "as_dataset", "delete", "read"]


def read(path: str | Path, options: ReadOptions | None = None, /, **keywords: Any) -> Dataset:
    """Keywords are fields of `ReadOptions`, and override `options`."""
    dataset = load(Path(path), ReadOptions.checked({**dict(options or ReadOptions()), **keywords}))
    if not dataset.transactions.n:
        raise UnreadableFile(
            f"the file holds no transaction: read as {dataset.layout}, no row has an item to mine"
        )
    return dataset


def as_dataset(data: Dataset | str | Path) -> Dataset:
    """A path is read with no option."""
    return data if isinstance(data, Dataset) else read(data)
