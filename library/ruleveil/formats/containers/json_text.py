"""JSON taken apart and laid out as text, so that numbers and escapes keep their spelling."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_SCALAR = re.compile(rf"{_STRING}|[^\s,:]++")
_TOKEN = re.compile(rf"{_STRING}|\[\s*\]|\{{\s*\}}|[\[\]{{}},:]|[^\s\[\]{{}},:]+")


def is_flat(text: str) -> bool:
    """Whether an array or object surely holds no other."""
    return text.find("[", 1) < 0 and text.find("{", 1) < 0


def parts(text: str) -> Iterable[str]:
    """The text of each element of a valid array, or of each key and value of a valid object."""
    return _SCALAR.findall(text, 1, len(text) - 1) if is_flat(text) else _nested_parts(text)


def _nested_parts(text: str) -> Iterator[str]:
    end = 1
    while (gap := _GAP.match(text, end)) and gap.end() < len(text) - 1:
        end = _DECODER.raw_decode(text, gap.end())[1]
        yield text[gap.end() : end]


def members(text: str) -> list[tuple[str, str]]:
    """The text of each key of a valid object, and of its value."""
    pieces = iter(parts(text))
    return list(zip(pieces, pieces, strict=True))


def value(spelling: str) -> str:
    """What a cell that holds this JSON text means."""
    if spelling.startswith('"'):
        return str(json.loads(spelling)).encode(errors="backslashreplace").decode()
    return "" if spelling in ("null", "NaN") else spelling


@dataclass(frozen=True)
class Spacing:
    comma: str = ", "
    colon: str = ": "

    @staticmethod
    def of(text: str) -> "Spacing":
        bare = re.sub(_STRING, "", text[:10_000])
        return Spacing(*(mark + " " * (f"{mark} " in bare) for mark in ",:"))

    def object(self, members: list[tuple[str, str]]) -> str:
        return "{" + self.comma.join(map(self.colon.join, members)) + "}"

    def on_one_line(self, text: str) -> str:
        marks = {",": self.comma, ":": self.colon}
        return "".join(marks.get(token, token) for token in _tokens(text))

    def indented(self, text: str, indent: str, newline: str) -> str:
        """Each element on a line of its own. `newline` ends with the indentation that `text` starts at."""
        pieces, depth = [], 0
        for token in _tokens(text):
            if token in ("]", "}"):
                depth -= 1
                pieces.append(newline + indent * depth)
            pieces.append(self.colon if token == ":" else token)
            if token in ("[", "{", ","):
                depth += token != ","
                pieces.append(newline + indent * depth)
        return "".join(pieces)


def _tokens(text: str) -> Iterator[str]:
    return ("".join(token.split()) if token[0] in "[{" else token for token in _TOKEN.findall(text))
