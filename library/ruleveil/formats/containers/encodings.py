"""Which encoding text is in, found in bounded memory."""

import codecs
import re
from collections.abc import Iterator, Sequence
from itertools import chain

import chardet

from ruleveil.formats import limits
from ruleveil.formats.containers.source import BLOCK_BYTES, Source

_MOST_EVIDENCE = 1 << 20
_ESCAPE = b"\x1b"  # ISO-2022 has no byte above ASCII
_NOT_ASCII, _LINE_END = re.compile(rb"[\x1b\x80-\xff]"), re.compile(rb"[\r\n]")


def detect_encoding(sources: Sequence[Source]) -> str:
    """Text that shows no encoding is called UTF-8, so that rows with accents can be appended to it."""
    data = _evidence(sources)
    guess = chardet.detect(
        data, max_bytes=len(data), encoding_era=chardet.EncodingEra.MODERN_WEB, compat_names=False
    )["encoding"]
    return "utf-8" if guess in (None, "ascii") else codecs.lookup(str(guess)).name


def _evidence(sources: Sequence[Source]) -> bytes:
    """Lines from all through the files that are not plain ASCII. Plain ones would only drown them."""
    if b"\0" in sources[0].start:  # UTF-16, UTF-32 or no text
        return sources[0].start
    blocks = sum(source.unpacked_size // BLOCK_BYTES + 1 for source in sources)
    found, share = [], _MOST_EVIDENCE // blocks
    seen = bytes(range(128))
    for lines in chain.from_iterable(map(_whole_lines, sources)):
        if not lines.isascii() or _ESCAPE in lines:
            found.append(b"\n".join(_telling(lines, share)) + b"\n")
            # One rare letter may rule out a code page.
            for letter in sorted(set(lines.translate(None, seen))):
                found.append(lines[_line_at(lines, lines.index(letter))] + b"\n")
                seen += bytes([letter])
    return b"".join(found) or b"\n"


def _whole_lines(source: Source) -> Iterator[bytes]:
    rest = b""
    for block in source.blocks():
        end = max(block.rfind(b"\n"), block.rfind(b"\r")) + 1
        if len(rest) > limits.LINE.most:  # Reading will refuse it, and name the line.
            return
        if end:
            yield rest + block[:end]
        rest = block[end:] if end else rest + block
    yield rest


def _telling(lines: bytes, size: int) -> Iterator[bytes]:
    line = slice(0, 0)
    while size >= 0 and (found := _NOT_ASCII.search(lines, line.stop)):
        line = _line_at(lines, found.start(), line.stop)
        size -= line.stop - line.start
        yield lines[line]


def _line_at(lines: bytes, at: int, after: int = 0) -> slice:
    start = max(after - 1, lines.rfind(b"\n", after, at), lines.rfind(b"\r", after, at)) + 1
    end = _LINE_END.search(lines, at)
    return slice(start, end.start() if end else len(lines))


def is_accented_utf8(source: Source) -> bool:
    """Hardly any text in a code page is also valid as UTF-8."""
    lines = next((lines for lines in _whole_lines(source) if not lines.isascii()), b"")
    return bool(lines) and lines.decode(errors="replace").encode() == lines
