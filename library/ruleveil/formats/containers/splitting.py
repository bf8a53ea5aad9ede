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
_CRLF = LINE_ENDS.index("\r\n")
_QUOTED = '"(?:[^"]|"")*"'
_LF, _CR, _SPACE, _QUOTE = b'\n\r "'


@dataclass(frozen=True, eq=False)
class Rows:
    texts: Texts  # each with its line end
    cuts: Ints  # in the texts' bytes, the delimiter or the last byte of the line end after each cell
    lengths: Ints
    lines: Ints
    ends: Ints  # indexes `LINE_ENDS`

    def cells(self) -> Texts:
        data = self.texts.buffers()[1]
        before_crlf = (np.cumsum(self.lengths) - 1)[self.ends == _CRLF]
        kept = np.ones(len(data), np.bool_)
        kept[self.cuts] = kept[self.cuts[before_crlf] - 1] = False
        sizes = np.diff(self.cuts, prepend=-1) - 1
        sizes[before_crlf] -= 1
        return Texts.cut(data[kept], offsets(sizes))

    def some(self, cells: Ints) -> Texts:
        """These cells, in rising order. One at the end of a row may keep a carriage return."""
        return self._between(self._starts(cells), self.cuts[cells])

    def _starts(self, cells: Ints) -> Ints:
        return np.where(cells > 0, self.cuts[cells - 1] + 1, 0)

    def _between(self, starts: Ints, ends: Ints) -> Texts:
        bounds = np.append(np.column_stack([starts, ends]), ends[-1] if len(ends) else 0)
        return Texts.cut(self.texts.buffers()[1], bounds).take(2 * np.arange(len(starts)))


def split(blocks: Iterable[str], delimiter: str) -> Iterator[Rows]:
    """A last row that has no line end is given one."""
    rest, line = b"", 1
    for block in chain(blocks, [None]):
        if block is None and not rest:
            return
        data = rest + ("\n" if block is None else block).encode()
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
    if _QUOTE not in values.buffers()[1]:
        return values
    opened = np.flatnonzero(values.starts_with('"'))
    quoted = opened[values.take(opened).matches(_QUOTED)]
    return values.put(quoted, values.take(quoted).sliced(1, -1).replace('""', '"').trimmed())


def _whole_rows(block: bytes, delimiter: int, line: int) -> tuple[Rows, int, int]:
    """The rows that end within the block, and how many bytes and lines they take."""
    data = np.frombuffer(block, np.uint8)
    is_break = data == _LF
    if _CR in block:
        is_break[:-1] |= (data[:-1] == _CR) & ~is_break[1:]
    is_cut = data == delimiter
    if delimiter == _SPACE:  # the rest of a run belongs to the next cell
        is_cut[1:] &= ~(is_cut | is_break)[:-1]
        is_cut[:1] = False
    cuts = every_cut = np.flatnonzero(is_cut | is_break)
    last_cells = np.flatnonzero(is_break[cuts])
    lines = line + np.arange(len(last_cells) + 1, dtype=np.int32)
    if _QUOTE in block:
        is_quoted = _within_quotes(data, cuts)
        cuts, lines = cuts[~is_quoted], lines[np.append(True, ~is_quoted[last_cells])]
        last_cells = np.flatnonzero(is_break[cuts])
    lengths = np.diff(last_cells, prepend=-1)
    cuts = cuts[: lengths.sum()]
    ends = cuts[last_cells]
    starts = np.concatenate([[0], ends + 1])
    crlf = (data[ends] == _LF) & (data[np.maximum(ends - 1, 0)] == _CR)
    kinds = (crlf + 2 * (data[ends] == _CR)).astype(np.int8)
    rows = Rows(Texts.cut(block, starts), cuts, lengths, lines[:-1], kinds)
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


def _check_quotes(rows: Rows, spanning: Bools) -> None:
    """A quote left open swallows the text up to some later quote."""
    cells = np.flatnonzero(spanning)
    broken = cells[~rows.some(cells).trimmed().matches(_QUOTED)]
    if len(broken):
        raise _unclosed(int(rows.lines[np.searchsorted(np.cumsum(rows.lengths), broken[0], "right")]))


def _unclosed(line: int) -> UnreadableFile:
    return UnreadableFile(f'line {line} opens a quote (") that is not closed at the end of a cell')
