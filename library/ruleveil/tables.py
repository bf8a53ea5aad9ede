"""Data that is not in a file: any table that Arrow can take. It travels as Parquet, which keeps its types."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from ruleveil.errors import InvalidSpec, UnreadableFile

_PARQUET_START = b"PAR1"


class ArrowStream(Protocol):
    """As a table of pyarrow, pandas or Polars, or a relation of DuckDB."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class Cursor(Protocol):
    """As an ADBC cursor or a DuckDB connection, once it has run a query."""

    def fetch_record_batch(self) -> Any: ...


Source = str | PathLike[str] | ArrowStream | Cursor


@contextmanager
def as_file(source: Source) -> Iterator[Path]:
    """The path itself or, for a table, that of a private file that lasts as long as the block."""
    if isinstance(source, str | PathLike):
        yield Path(source)
        return
    with TemporaryDirectory(prefix="ruleveil-") as folder:
        _write(source, path := Path(folder) / "table.parquet")
        yield path


@contextmanager
def as_target(output: str | PathLike[str] | None) -> Iterator[Path]:
    """The path itself or, for a release that is wanted only as a table, one in a private folder."""
    if output is not None:
        yield Path(output)
        return
    with TemporaryDirectory(prefix="ruleveil-") as folder:
        yield Path(folder) / "release.parquet"


def read_table(path: Path) -> Any:
    """A release as a `pyarrow.Table`."""
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        if file.read(len(_PARQUET_START)) != _PARQUET_START:
            raise InvalidSpec(f"only a release of a table or of Parquet is a table; read {path} as a file")
        return pq.read_table(file)


def _write(table: ArrowStream | Cursor, path: Path) -> None:
    import pyarrow as pa  # The client stays quick to import.
    import pyarrow.parquet as pq

    try:
        batches = _batches(table)
        with pq.ParquetWriter(path, batches.schema) as writer:
            for batch in batches:
                writer.write_batch(batch)
    except (pa.ArrowException, ValueError) as error:
        raise UnreadableFile(f"the table cannot be taken as Arrow data: {error}") from None


def _batches(table: Any) -> Any:
    import pyarrow as pa

    if hasattr(table, "reset_index"):  # An index without a name only numbers the rows of a pandas frame.
        table = table.to_frame() if table.ndim == 1 else table
        return pa.Table.from_pandas(
            table.reset_index(drop=not any(table.index.names)), preserve_index=False
        ).to_reader()
    if hasattr(table, "__arrow_c_stream__"):
        return pa.RecordBatchReader.from_stream(table)
    for method in ("to_arrow_reader", "fetch_record_batch"):
        if hasattr(table, method):
            return getattr(table, method)()
    raise InvalidSpec(
        f"expected a path, or a table that Arrow can take, such as a data frame; not a {type(table).__name__}"
    )
