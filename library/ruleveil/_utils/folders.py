"""The files that make up one input, and their names. The client and the service need no reader for this."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from ruleveil.errors import InvalidSpec, UnreadableFile

_BESIDE_DATA = {"Thumbs.db", "desktop.ini"}


def paths_of(source: object) -> list[Path]:
    """A table has none."""
    if isinstance(source, str | PathLike):
        return [Path(source)]
    if isinstance(source, Sequence) and all(isinstance(each, str | PathLike) for each in source):
        return list(map(Path, source))
    return []


def several_files(source: object) -> dict[str, Path] | None:
    """By their names in the dataset; None for a single file or a table."""
    if isinstance(source, str | PathLike):
        return _files_in(Path(source)) if Path(source).is_dir() else None
    return _named_files(paths) if (paths := paths_of(source)) else None


def _files_in(folder: Path) -> dict[str, Path]:
    """By their names within it. Hidden files and markers, such as `_SUCCESS`, are not data."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    names = sorted(name.as_posix() for name in found if all(map(_is_data, name.parts)))
    if not names:
        raise UnreadableFile(f"the folder {folder.name!r} holds no file of data")
    return {name: folder / name for name in names}


def _named_files(paths: Sequence[Path]) -> dict[str, Path]:
    """By their names within the nearest folder that holds them all, in the order of a folder's."""
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100, a link keeps its own name
    if not whole or len(set(whole)) < len(whole):
        raise InvalidSpec("give at least one file, and each only once")
    folder = os.path.commonpath([path.parent for path in whole])
    return dict(sorted((path.relative_to(folder).as_posix(), path) for path in whole))


def _is_data(name: str) -> bool:
    """A folder such as `_day=3` is a partition."""
    return not (name.startswith(".") or (name.startswith("_") and "=" not in name) or name in _BESIDE_DATA)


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
