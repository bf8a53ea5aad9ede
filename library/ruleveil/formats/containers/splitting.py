"""Cuts delimited text into cells. A CSV parser would discard the quotes and spaces that must come back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets
from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.texts import Texts

LINE_ENDS = ("\n", "\r\n", "\r")
_QUOTED = '"(?:[^"]|"")*"'
_LF, _CR, _SPACE, _QUOTE = b'\n\r "'


@dataclass(frozen=True, eq=False)
class Rows:
    texts: Texts  # each with its line end
    cells: Texts
    lengths: Ints
    lines: Ints
    ends: Ints  # indexes `LINE_ENDS`


def split(blocks: Iterable[str], delimiter: str) -> Iterator[Rows]:
    """A last row that has no line end is given one."""
    rest, line = b"", 1
    for block in chain(blocks, ["\n"]):
        data = rest + block.encode()
        rows, size, lines = _whole_rows(data, ord(delimiter), line)
        yield rows
        rest, line = data[size:], line + lines
        if len(rest) > limits.LINE.most and b"\n" in rest:
            break
        limits.LINE.check(len(rest), f"line {line}")
    if rest:
        raise _unclosed(line)


def unquote(spellings: Texts) -> Texts:
    values = spellings.trimmed()
    opened = np.flatnonzero(values.starts_with('"'))
    quoted = opened[values.take(opened).matches(_QUOTED)]
    return values.put(quoted, values.take(quoted).sliced(1, -1).replace('""', '"').trimmed())


def _whole_rows(block: bytes, delimiter: int, line: int) -> tuple[Rows, int, int]:
    """The rows that end within the block, and how many bytes and lines they take."""
    data = np.frombuffer(block, np.uint8)
    is_break = data == _LF
    is_break[:-1] |= (data[:-1] == _CR) & ~is_break[1:]
    is_cut = data == delimiter
    if delimiter == _SPACE:  # the rest of a run belongs to the next cell
        is_cut[1:] &= ~(is_cut | is_break)[:-1]
        is_cut[:1] = False
    cuts = every_cut = np.flatnonzero(is_cut | is_break)
    if _QUOTE in block:
        cuts = cuts[~_within_quotes(data, cuts)]
    last_cells = np.flatnonzero(is_break[cuts])
    lengths = np.diff(last_cells, prepend=-1)
    cuts = cuts[: lengths.sum()]
    ends = cuts[last_cells]
    starts = np.concatenate([[0], ends + 1])
    lines = line + np.searchsorted(np.flatnonzero(is_break), starts).astype(np.int32)
    crlf = (data[ends] == _LF) & (data[np.maximum(ends - 1, 0)] == _CR)
    cells = _cells(data[: starts[-1]], cuts, last_cells[crlf])
    kinds = (crlf + 2 * (data[ends] == _CR)).astype(np.int8)
    rows = Rows(Texts.cut(block, starts), cells, lengths, lines[:-1], kinds)
    if len(ends):
        sizes = np.diff(starts)
        limits.LINE.check(int(sizes.max()), f"line {lines[sizes.argmax()]}")
        if _QUOTE in block:
            _check_quotes(rows, np.diff(np.searchsorted(every_cut, cuts), prepend=-1) > 1)
    return rows, int(starts[-1]), int(lines[-1]) - line


def _within_quotes(data: np.ndarray, cuts: Ints) -> Bools:
    """A piece with an odd number of quotes opens or closes a cell if it starts with one.

    Otherwise it closes one or, like `12" pizza`, is plain text: either way no quote is open after it.
    """
    odd = np.diff(np.searchsorted(np.flatnonzero(data == _QUOTE), cuts), prepend=0) % 2 == 1
    pieces = np.flatnonzero(odd)
    toggles = np.zeros(len(cuts), np.bool_)
    bounds = np.concatenate([[0], cuts + 1])
    toggles[pieces] = Texts.cut(data, bounds).take(pieces).unindented().starts_with('"')
    toggled = np.cumsum(toggles)
    return np.not_equal((toggled - np.maximum.accumulate(np.where(odd & ~toggles, toggled, 0))) % 2, 0)


def _cells(data: np.ndarray, cuts: Ints, before_crlf: Ints) -> Texts:
    kept = np.ones(len(data), np.bool_)
    kept[cuts] = kept[cuts[before_crlf] - 1] = False
    sizes = np.diff(cuts, prepend=-1) - 1
    sizes[before_crlf] -= 1
    return Texts.cut(data[kept], offsets(sizes))


def _check_quotes(rows: Rows, spanning: Bools) -> None:
    """A quote left open swallows the text up to some later quote."""
    cells = np.flatnonzero(spanning)
    broken = cells[~rows.cells.take(cells).trimmed().matches(_QUOTED)]
    if len(broken):
        raise _unclosed(int(rows.lines[np.searchsorted(np.cumsum(rows.lengths), broken[0], "right")]))


def _unclosed(line: int) -> UnreadableFile:
    return UnreadableFile(f'line {line} opens a quote (") that is not closed at the end of a cell')
