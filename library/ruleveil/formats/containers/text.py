"""The text in a file's bytes."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from io import BufferedIOBase

from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.encodings import detect_encoding
from ruleveil.formats.containers.source import Source

_BOM = "\ufeff"


class Text:
    """A source in an encoding."""

    def __init__(self, source: Source, encoding: str | None) -> None:
        self.source = source
        self.encoding = encoding or detect_encoding([source])
        self._codec = _codec(self.encoding, data := source.start)
        start = data.decode(self._codec, "replace")
        self._bom = _BOM if start.startswith(_BOM) else ""
        self.start = start.removeprefix(_BOM)

    def blocks(self, size: int | None = None) -> Iterator[str]:
        """Of at most `size` bytes each."""
        decoder, line = codecs.getincrementaldecoder(self._codec)(), 1
        try:
            for number, data in enumerate(self.source.blocks(size)):
                block = decoder.decode(data)
                if "\0" in block:
                    line += block.partition("\0")[0].count("\n")
                    raise UnreadableFile(
                        f"line {line} has a NUL byte; remove it, unless the file is binary "
                        "or text in another `encoding`"
                    )
                yield block if number else block.removeprefix(_BOM)
                line += block.count("\n")
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            line += error.object[: error.start].count(b"\n")
            raise UnreadableFile(
                f"line {line} is not {self.encoding} text; set `encoding`, for example to cp1252 or cp1250, "
                "unless the file is binary"
            ) from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, numbered and without their ends."""
        number, rest = 0, ""
        for block in self.blocks():
            *whole, rest = (rest + block).split(self.newline[-1])
            for line in whole:
                number += 1
                limits.LINE.check(len(line), f"line {number}")
                if line.strip():
                    yield number, line.rstrip("\r")
            limits.LINE.check(len(rest), f"line {number + 1}")
        if rest.strip():
            yield number + 1, rest

    @property
    def end(self) -> str:
        return self.source.survey.end.decode(self._codec, "replace")

    @cached_property
    def newline(self) -> str:
        first = re.search(r"\r?\n", self.start) or re.search(r"\r", self.start)
        return first[0] if first else "\n"

    def write(self, file: BufferedIOBase, blocks: Iterable[str]) -> None:
        encoder = codecs.getincrementalencoder(self._codec)()
        file.write(encoder.encode(self._bom))
        file.writelines(map(encoder.encode, blocks))
        file.write(encoder.encode("", final=True))


def _codec(encoding: str, start: bytes) -> str:
    """The form of an encoding that leaves the byte order mark to us, so that the output has the input's."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InvalidSpec(f"encoding: {encoding!r} is not a known text encoding") from None
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if start.startswith(_BOM.encode(f"{name}-be")) else f"{name}-le"
    return name.removesuffix("-sig")
