"""Data that is not in a file: any table that Arrow can take. It travels as Parquet, which keeps its types."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from ruleveil.errors import InvalidSpec, UnreadableFile

_PARQUET_START = b"PAR1"
_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")
_DECIMAL_DIGITS = 38


class ArrowStream(Protocol):
    """As a table of pyarrow, pandas or Polars, or a relation of DuckDB."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class Cursor(Protocol):
    """As an ADBC cursor or a DuckDB connection, once it has run a query."""

    def fetch_arrow_table(self) -> Any: ...


Source = str | PathLike[str] | ArrowStream | Cursor


@contextmanager
def as_file(source: object) -> Iterator[Path]:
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
        table = pq.read_table(file)
        if all(column.physical_type != "INT96" for column in pq.read_metadata(file).schema):
            return table
        return _with_far_dates(table, pq.read_table(file, coerce_int96_timestamp_unit="us"))


def _with_far_dates(table: Any, in_microseconds: Any) -> Any:
    """The table, with microseconds in each INT96 column that has a year which nanoseconds cannot reach."""
    import pyarrow as pa

    for at, (field, column) in enumerate(zip(table.schema, in_microseconds.columns, strict=True)):
        try:
            column.cast(field.type)
        except pa.ArrowInvalid:
            if not column.cast(field.type, safe=False).equals(table.column(at)):
                raise InvalidSpec(
                    f"no Arrow type holds both the years and the nanoseconds of {field.name!r}; "
                    "give `output`, and read the release as a file"
                ) from None
            table = table.set_column(at, in_microseconds.field(at), column)
    return table


def _write(source: object, path: Path) -> None:
    import pyarrow as pa  # The client stays quick to import.
    import pyarrow.parquet as pq

    try:
        table = _as_arrow(source)
        # Row numbers that pandas left behind would show where each moved line came from.
        kept = [
            (field, _storable(field, column))
            for field, column in zip(table.schema, table.columns, strict=True)
            if not (_UNNAMED_INDEX.fullmatch(field.name) and pa.types.is_integer(field.type))
        ]
        schema = pa.schema([pa.field(field.name, column.type, field.nullable) for field, column in kept])
        pq.write_table(pa.table([column for _, column in kept], schema=schema), path)
    except (pa.ArrowException, ValueError) as error:
        cause = "; ".join(map(str, error.args))
        raise UnreadableFile(f"the table cannot be taken as Arrow data: {cause}") from None


def _as_arrow(source: Any) -> Any:
    import pyarrow as pa

    if hasattr(source, "reset_index"):
        return pa.Table.from_pandas(_plain_frame(source), preserve_index=False)
    if hasattr(source, "__arrow_c_stream__"):
        return pa.RecordBatchReader.from_stream(source).read_all()
    for method in ("to_arrow_table", "fetch_arrow_table"):
        if hasattr(source, method):
            return getattr(source, method)()
    raise InvalidSpec(
        "expected a path, or a table that Arrow can take, such as a data frame or a cursor that has run "
        f"a query; not a {type(source).__name__}"
    )


def _plain_frame(data: Any) -> Any:
    """A pandas frame with no sparse column, and with its index as columns unless that only numbers rows."""
    frame = data.to_frame() if data.ndim == 1 else data
    sparse = {name: kind.subtype for name, kind in frame.dtypes.items() if hasattr(kind, "fill_value")}
    frame = frame.astype(sparse) if sparse else frame

    def adds_something(level: int) -> bool:
        values = frame.index.get_level_values(level)
        if values.name is None:
            return bool(values.dtype.kind not in "iu" and len(values))
        return values.name not in frame.columns or values.tolist() != frame[values.name].tolist()

    levels = [*filter(adds_something, range(frame.index.nlevels))]
    return frame.reset_index(levels) if levels else frame


def _storable(field: Any, column: Any) -> Any:
    import pyarrow as pa

    kind = field.type
    if isinstance(kind, pa.OpaqueType) and (kind.vendor_name, kind.type_name) == ("PostgreSQL", "numeric"):
        return _as_decimals(field, column)
    plain = _without_coded_views(kind)
    return column if plain == kind else column.cast(plain)


def _without_coded_views(kind: Any) -> Any:
    """Polars gives its categories as string views, which Parquet cannot take."""
    import pyarrow as pa

    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        return pa.dictionary(kind.index_type, pa.string(), kind.ordered)
    if pa.types.is_large_list(kind):
        return pa.large_list(kind.value_field.with_type(_without_coded_views(kind.value_type)))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_without_coded_views(field.type)) for field in kind])
    return kind


def _as_decimals(field: Any, column: Any) -> Any:
    """ADBC gives PostgreSQL's `numeric` as text, and would write it back as text."""
    import pyarrow as pa
    import pyarrow.compute as pc

    texts = pa.chunked_array([chunk.storage for chunk in column.chunks], column.type.storage_type)
    # A declared precision and scale are packed in one number, from 4 up.
    digits, scale = divmod(int((field.metadata or {}).get(b"POSTGRESQL:typmod", -1)) - 4, 2**16)
    if not 0 <= scale <= digits <= _DECIMAL_DIGITS:
        fractions = pc.replace_substring_regex(texts, r"^[^.]*\.?", "")
        digits, scale = _DECIMAL_DIGITS, pc.max(pc.utf8_length(fractions)).as_py() or 0
    try:
        return texts.cast(pa.decimal128(digits, scale)) if scale <= digits else column
    except pa.ArrowInvalid:  # No decimal holds NaN, an infinity or so many digits.
        return column
