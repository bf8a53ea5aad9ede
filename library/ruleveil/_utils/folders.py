"""The files that make up one input, and their names. The client and the service need no reader for this."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from stat import S_ISDIR

from ruleveil._utils.table_logs import refuse_logged_files, refuse_logged_folder
from ruleveil.errors import InvalidSpec, UnreadableFile

_BESIDE_DATA = {"Thumbs.db", "desktop.ini"}
_DATA_NOTES = (".note.html", ".note.json", ".replaces.csv")


def paths_of(source: object) -> list[Path]:
    """A table has none."""
    if isinstance(source, str | PathLike):
        return [Path(source)]
    if isinstance(source, Sequence) and all(isinstance(each, str | PathLike) for each in source):
        return list(map(Path, source))
    return []


def several_files(source: object) -> dict[str, Path] | None:
    """The files of a folder or a list, by their names in the dataset; None for a single file or a table.

    Whatever `source` is, the files of a table that has a log are refused.
    """
    paths = paths_of(source)
    if isinstance(source, str | PathLike):
        files = _files_in(paths[0]) if paths[0].is_dir() else None
    else:
        files = _named_files(paths) if paths else None
    refuse_logged_files(files.values() if files else paths)
    return files


def _files_in(folder: Path) -> dict[str, Path]:
    """By their names within it."""
    files = {path.relative_to(folder).as_posix(): path for path in _walk(folder, {})}
    if not files:
        raise UnreadableFile(f"the folder {folder.name!r} holds no file of data")
    return dict(sorted(files.items()))


def _walk(path: Path, seen: dict[str, Path]) -> Iterator[Path]:
    """The files of data at or under `path`, through links. Hidden files and markers are not data.

    `seen` has the way by which each real path was reached. A second way would double rows, or never end.
    """
    first = seen.setdefault(os.path.realpath(path), path)
    if first != path:
        raise UnreadableFile(
            f"{str(first)!r} and {str(path)!r} are the same through a link, so their rows would be read "
            "twice; remove the link, or start its name with '_'"
        )
    try:
        is_folder = S_ISDIR(path.stat().st_mode)
        entries = sorted(path.iterdir()) if is_folder else []
    except OSError as error:
        raise UnreadableFile(f"cannot read {str(path)!r}: {error.strerror}") from None
    if not is_folder:
        yield path
        return
    refuse_logged_folder(path)
    for entry in entries:
        if is_data(entry.name):
            yield from _walk(entry, seen)


def _named_files(paths: Sequence[Path]) -> dict[str, Path]:
    """By their names within the nearest folder that holds them all, in the order of a folder's."""
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100, a link keeps its own name
    if not whole or len(set(whole)) < len(whole):
        raise InvalidSpec("give at least one file, and each only once")
    folder = os.path.commonpath([path.parent for path in whole])
    return dict(sorted((path.relative_to(folder).as_posix(), path) for path in whole))


def is_data(name: str) -> bool:
    """A folder such as `_day=3` is a partition."""
    is_marker = name.startswith(".") or (name.startswith("_") and "=" not in name)
    return not (is_marker or name in _BESIDE_DATA or name.endswith(_DATA_NOTES))


def digest_of(digests: Mapping[str, str]) -> str:
    """The SHA-256 of what `sha256sum` prints for the files."""
    listing = "".join(f"{digest}  {name}\n" for name, digest in digests.items())
    return hashlib.sha256(os.fsencode(listing)).hexdigest()


def check_name(name: str) -> None:
    """Refuse a name that could not be written inside a folder, or that could lead out of it on any system."""
    steps = name.split("/")
    if (
        not name.isprintable()
        or "\\" in name
        or len(name.encode()) > 1000
        or any(not step.strip(". ") or step[1:2] == ":" or len(step.encode()) > 255 for step in steps)
    ):
        raise InvalidSpec(
            f"{name[:80]!r} cannot name a file in a folder: give a relative path of printable characters, "
            "such as 'week=1/part-0.parquet', with no '..' or backslash, and at most 255 bytes in each step"
        )
