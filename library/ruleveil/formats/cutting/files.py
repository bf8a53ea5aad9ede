"""The files that make up one input."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ruleveil.errors import InvalidSpec, RuleveilError, UnreadableFile
from ruleveil.formats.containers import binary_container
from ruleveil.formats.containers.encodings import is_accented_utf8
from ruleveil.formats.containers.source import Source

_BESIDE_DATA = {"Thumbs.db", "desktop.ini"}


def files_in(folder: Path) -> dict[str, Path]:
    """By their names within it. Hidden files and markers, such as `_SUCCESS`, are not data."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    names = sorted(name.as_posix() for name in found if all(map(_is_data, name.parts)))
    if not names:
        raise UnreadableFile(f"the folder {folder.name!r} holds no file of data")
    return {name: folder / name for name in names}


def named_files(paths: Sequence[Path]) -> dict[str, Path]:
    """By their names within the nearest folder that holds them all, in the order of a folder's."""
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100, a link keeps its own name
    if not whole or len(set(whole)) < len(whole):
        raise InvalidSpec("give at least one file, and each only once")
    folder = os.path.commonpath([path.parent for path in whole])
    return dict(sorted((path.relative_to(folder).as_posix(), path) for path in whole))


def _is_data(name: str) -> bool:
    """A folder such as `_day=3` is a partition."""
    return not (name.startswith(".") or (name.startswith("_") and "=" not in name) or name in _BESIDE_DATA)


def check_kinds(name: str, source: Source, others: Mapping[str, Source]) -> None:
    ours = binary_container(source.start) or "text"
    for other, each in others.items():
        if (theirs := binary_container(each.start) or "text") != ours:
            raise UnreadableFile(
                f"{other!r} is {theirs if each.start else 'empty'}, but {name!r} is {ours}; "
                "the files of one dataset must be of one kind"
            )


def check_encodings(sources: Mapping[str, Source], encoding: str | None) -> None:
    """Read in a code page, the same product would have another name in a file of UTF-8."""
    for name, source in sources.items() if encoding and not encoding.startswith("utf") else ():
        if is_accented_utf8(source):
            raise UnreadableFile(f"{name!r} is UTF-8, but other files are not; save them all as UTF-8")


def digest_of(digests: dict[str, str]) -> str:
    """The SHA-256 of what `sha256sum` prints for the files."""
    listing = "".join(f"{digest}  {name}\n" for name, digest in digests.items())
    return hashlib.sha256(os.fsencode(listing)).hexdigest()


@contextmanager
def naming(name: str) -> Iterator[None]:
    """An error says which of several files it is about. The only file has no name."""
    try:
        yield
    except RuleveilError as error:
        if not name:
            raise
        raise type(error)(f"in {name!r}, {error}") from None
