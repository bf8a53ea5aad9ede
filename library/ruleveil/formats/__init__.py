"""Read a file as transactions, and write it again with edits."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ruleveil._utils.threads import in_threads
from ruleveil.core.progress import Progress, silent
from ruleveil.formats.catalogue_reading import read_catalogue
from ruleveil.formats.dataset import Dataset, Written
from ruleveil.formats.loading import whole_dataset
from ruleveil.formats.product_catalogue import ProductCatalogue
from ruleveil.formats.scanning import Scan, container_of_files, scan
from ruleveil.formats.versions import Revision, append, delete
from ruleveil.formats.zips import unzipped
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.tables import Source

__all__ = [
    "Dataset",
    "Input",
    "ProductCatalogue",
    "Revision",
    "Scan",
    "Written",
    "append",
    "as_dataset",
    "delete",
    "read",
    "read_catalogue",
    "read_written",
    "scan",
]


Input = Dataset | Scan | Source | Sequence[Path]


def read(source: Source | Sequence[Path], options: ReadOptions | None = None, /, **keywords: Any) -> Dataset:
    """Read a file, a folder or an Arrow-compatible table. Keywords are fields of `ReadOptions`."""
    return scan(source, options, **keywords).whole()


def read_written(path: Path, written: Written) -> Dataset:
    """Read what `Dataset.write` wrote. The room for that was checked before the job began."""
    with unzipped(path) if written.is_several else nullcontext({"": path}) as files:
        dataset = whole_dataset(container_of_files(files, written.reading), in_threads, silent)
    dataset.path_columns = written.path_columns
    dataset.roles = written.roles
    return dataset


def as_dataset(data: Input, progress: Progress = silent) -> Dataset:
    """A path or a table is read with no option."""
    if isinstance(data, Dataset):
        return data
    return (data if isinstance(data, Scan) else scan(data)).whole(progress=progress)
