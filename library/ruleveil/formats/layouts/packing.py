"""A whole basket in one cell: `tea|jam`, `["tea", "jam"]`, `['tea' 'jam']` or `c("tea", "jam")`."""

import ast
import json
import re
import sys
from collections import Counter
from itertools import pairwise

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.grid import Grid, Lexicon
from ruleveil.formats.texts import Texts

LIST, NUMPY, R_VECTOR = "[", "numpy", "r-vector"
_STRING = r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'"""
_ELEMENT = re.compile(rf" *(?:{_STRING}|[^,]+)")
_NUMPY_ELEMENT = re.compile(rf"{_STRING}|\S+")
_NUMPY_LINE = 75
_SAMPLE = 1000


def unpack(cells: Texts, lines: Ints, separator: str) -> Grid:
    """A row of items for each cell."""
    if len(separator) == 1 and separator != LIST:
        indptr, pieces = cells.split(separator)
        codes, spellings = pieces.encoded()
        lexicon = Lexicon.empty()
        return Grid(indptr, lexicon.add(spellings, spellings.trimmed())[codes], lines, lexicon)
    if separator == R_VECTOR:
        cells = _r_as_lists(cells)
    if (strange := ~cells.matches(r"\[.*\]|\{.*\}|\(.*\)|")).any():
        raise UnreadableFile(f"line {lines[strange.argmax()]} has no list of items; check `item_separator`")
    element = _NUMPY_ELEMENT if separator == NUMPY else _ELEMENT
    rows = zip(lines.tolist(), map(element.findall, cells.sliced(1, -1)), strict=True)
    return Grid.of(rows, lambda spellings: Texts.of(map(_element, spellings.trimmed())), limits.ALL_CELLS)


def pack(items: Grid, separator: str, peers: Texts) -> Texts:
    """A cell for each row of items, written as the filled cells `peers` are."""
    spellings = items.lexicon.spellings.take(items.codes).trimmed()
    sample = list(peers.take(np.arange(min(len(peers), _SAMPLE))))
    if separator == NUMPY:
        wraps = not peers.matches(f".*[^\n]{{{_NUMPY_LINE + 1}}}.*").any()
        pieces = list(spellings)
        return Texts.of(_as_numpy(pieces[start:end], wraps) for start, end in pairwise(items.indptr.tolist()))
    if separator == LIST:
        joint = _usual_joint(r""", *|(?<=['"]) (?=['"])""", [re.sub(_STRING, "''", c) for c in sample], ", ")
        lists = spellings.joined(items.indptr, joint)
        alone = np.flatnonzero((items.lengths == 1) & sample[0].startswith("("))  # Python writes `('tea',)`
        return lists.put(alone, lists.take(alone).wrapped("", ",")).wrapped(sample[0][0], sample[0][-1])
    if separator == R_VECTOR:
        joint = _usual_joint(", *", [re.sub(_STRING, "", cell) for cell in sample], ", ")
        vectors = spellings.joined(items.indptr, joint).wrapped("c(", ")")
        alone = np.flatnonzero((items.lengths == 1) & ~peers.matches(r"c\([^,]+\)").any())
        return vectors.put(alone, items.lexicon.values.take(items.codes[items.indptr[alone]]))
    joint = _usual_joint(rf"[ \r]*{re.escape(separator)} *", sample, separator)
    return spellings.joined(items.indptr, joint).trimmed()


def _usual_joint(pattern: str, cells: list[str], otherwise: str) -> str:
    joints = Counter(joint for cell in cells for joint in re.findall(pattern, cell))
    return max(joints, key=joints.__getitem__, default=otherwise)


def _r_as_lists(cells: Texts) -> Texts:
    """R writes a vector of one item as that item alone."""
    quoted = cells.starts_with('c("').any()

    def as_list(cell: str) -> str:
        if vector := re.fullmatch(r"(?s)c\((.*)\)|(?:character|numeric|integer)\(0\)|NULL|", cell):
            return "[" + re.sub(r",\s+(?=\")", ", ", vector[1] or "") + "]"
        return f"[{json.dumps(cell, ensure_ascii=False) if quoted else cell}]"

    return Texts.of(map(as_list, cells))


def _as_numpy(spellings: list[str], wraps: bool) -> str:
    """NumPy aligns numbers, and breaks long lines."""
    width = max(map(len, spellings)) if all(map(str.isdigit, spellings)) else 0
    return np.array2string(
        np.array(spellings, object),
        max_line_width=_NUMPY_LINE if wraps else sys.maxsize,
        threshold=sys.maxsize,
        formatter={"all": lambda spelling: str(spelling).rjust(width)},
    )


def _element(spelling: str) -> str:
    try:
        if spelling.startswith(("'", '"')):
            text = json.loads(spelling) if spelling[0] == '"' else ast.literal_eval(spelling)
            return str(text).encode(errors="backslashreplace").decode()
    except (ValueError, SyntaxError):
        raise UnreadableFile(f"the list element {spelling[:60]!r} is not properly quoted") from None
    if spelling.startswith(("{", "[")):
        raise UnreadableFile(
            "a list of items holds records or lists; for JSON records, set `item_field` to the field that "
            "names the item, or else export a row for each item"
        )
    return "" if spelling == "null" else spelling
