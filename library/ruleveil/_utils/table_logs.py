"""Refuses the table formats in which a log, and not the folder, says which files and rows are live."""

import os
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from ruleveil.errors import UnreadableFile

_LOGS = {
    "_delta_log": "Delta Lake",
    "metadata/*.metadata.json*": "Iceberg",
    ".hoodie": "Hudi",
    ".hoodie_partition_metadata*": "Hudi",
    "manifest/manifest-list-*": "Paimon",
    "_versions/*.manifest": "Lance",
    "_spark_metadata": "Spark Structured Streaming",
}
"""What each format keeps in the table's folder, beside the data or above it."""
_DATA_NAMES = {"ducklake-*-*-*-*-*.parquet": "DuckLake", f"delta_{'[0-9]' * 7}_{'[0-9]' * 7}*": "Hive ACID"}
"""These keep their log in a database, and are known by how they name their data."""


def refuse_logged_names(names: Iterable[str]) -> None:
    """Raise if one of these paths, with `/` between its steps, belongs to such a table."""
    paths = set(map(PurePosixPath, names))
    for path in sorted(paths.union(*(path.parents for path in paths))):
        for pattern, kind in (_LOGS | _DATA_NAMES).items():
            if path.match(pattern):
                raise _refusal(kind, path)


def refuse_logged_folder(folder: Path) -> None:
    """Raise if this folder on disk holds the log of such a table."""
    for pattern, kind in _LOGS.items():
        if log := next(folder.glob(pattern), None):
            raise _refusal(kind, log)


def refuse_logged_files(files: Iterable[Path]) -> None:
    """Raise if one of these files on disk was picked out of such a table, as a glob or a link does."""
    paths = {Path(whole(file)) for file in files for whole in (os.path.abspath, os.path.realpath)}
    refuse_logged_names(path.as_posix() for path in paths)
    # Only files that are named as tables name theirs, so that a stray log does not block all below it.
    suspects = [path for path in paths if path.suffix == ".parquet" or path.name.startswith("part-")]
    for folder in sorted({folder for path in suspects for folder in path.parents}):
        refuse_logged_folder(folder)


def _refusal(kind: str, sign: Path | PurePosixPath) -> UnreadableFile:
    return UnreadableFile(
        f"this data belongs to a table of {kind}, as {str(sign)!r} shows. Such a table's files still hold "
        "rows that were deleted or replaced, so they are not read. Query the table with its own engine, and "
        "save the result as Parquet or CSV outside the table's folder; in Python, pass the result itself"
    )
