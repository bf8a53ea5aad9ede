"""A whole basket in one cell: `tea|jam`, `{tea,jam}` or `["tea", "jam"]`."""

import ast
import json
import re

from ruleveil._utils.arrays import Ints
from ruleveil.errors import UnreadableFile
from ruleveil.formats.grid import Grid, Lexicon
from ruleveil.formats.texts import Texts

LIST = "["
_ELEMENT = re.compile(r""" *(?:"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|[^,]+)""")


def unpack(cells: Texts, lines: Ints, separator: str) -> Grid:
    """A row of items for each cell."""
    if separator == LIST:
        if (strange := ~cells.matches(r"\[.*\]|\{.*\}|")).any():
            raise UnreadableFile(
                f"line {lines[strange.argmax()]} has no list of items; check `item_separator`"
            )
        rows = zip(lines.tolist(), map(_ELEMENT.findall, cells.sliced(1, -1)), strict=True)
        return Grid.of(rows, lambda spellings: Texts.of(map(_element, spellings.trimmed())))
    indptr, pieces = cells.split(separator)
    codes, spellings = pieces.encoded()
    lexicon = Lexicon.empty()
    return Grid(indptr, lexicon.add(spellings, spellings.trimmed())[codes], lines, lexicon)


def pack(items: Grid, separator: str, like: str) -> Texts:
    spellings = items.lexicon.spellings.take(items.codes)
    if separator == LIST:
        return spellings.joined(items.indptr, ",").wrapped(like[0], like[-1])
    return spellings.joined(items.indptr, separator)


def _element(spelling: str) -> str:
    try:
        if spelling.startswith(("'", '"')):
            text = json.loads(spelling) if spelling[0] == '"' else ast.literal_eval(spelling)
            return str(text).encode(errors="backslashreplace").decode()
    except (ValueError, SyntaxError):
        raise UnreadableFile(f"the list element {spelling[:60]!r} is not properly quoted") from None
    if spelling.startswith(("{", "[")):
        raise UnreadableFile("a list of items holds records or lists; export a row for each item instead")
    return "" if spelling == "null" else spelling
