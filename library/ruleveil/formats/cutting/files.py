"""The files that make up one input."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from ruleveil.errors import RuleveilError, UnreadableFile
from ruleveil.formats.containers import binary_container
from ruleveil.formats.containers.encodings import is_accented_utf8
from ruleveil.formats.containers.source import Source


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


@contextmanager
def naming(name: str) -> Iterator[None]:
    """An error says which of several files it is about. The only file has no name."""
    try:
        yield
    except RuleveilError as error:
        if not name:
            raise
        raise type(error)(f"in {name!r}, {error}") from None
