"""Text with a delimiter between cells: CSV and its kin, and FIMI files."""

from collections.abc import Iterable, Iterator, Sequence
from io import BufferedIOBase

import numpy as np

from ruleveil._utils.arrays import offsets, spans
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.source import Source
from ruleveil.formats.containers.splitting import LINE_ENDS, Rows, split, unquote
from ruleveil.formats.containers.text import Text
from ruleveil.formats.delimiters import choose_delimiter
from ruleveil.formats.grid import NO_CELL, Grid, Lexicon
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ContainerName, ReadOptions

_KINDS = {" ": ("text/plain", ".dat"), "\t": ("text/tab-separated-values", ".tsv")}


class Delimited(Container):
    name: ContainerName = "text"
    can_be_cut = True
    _ends_with_newline = True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        self.text = Text(source, options.encoding)
        self.delimiter = options.delimiter or choose_delimiter(self.text.start)
        self.media_type, self.extension = _KINDS.get(self.delimiter, ("text/csv", ".csv"))
        self._choose(encoding=self.text.encoding, delimiter=self.delimiter)

    def read(self) -> Grid:
        return self.grid_of(split(self._blocks(), self.delimiter))

    def grid_of(self, blocks: Iterable[Rows]) -> Grid:
        spellings, codes, lengths, lines, ends = [Texts.of([""])], [], [], [], []
        for rows in blocks:
            numbers, distinct = rows.cells.encoded()
            codes.append(numbers + sum(map(len, spellings)))
            spellings.append(distinct)
            lengths.append(rows.lengths.astype(np.int32))
            lines.append(rows.lines)
            ends.append(rows.ends)
            limits.CELLS.check(sum(map(len, codes)))
            limits.ROWS.check(sum(map(len, lines)))
        lexicon = Lexicon(Texts.chain(spellings), Texts.chain(map(unquote, spellings)))
        grid = Grid(offsets(np.concatenate(lengths)), np.concatenate(codes), np.concatenate(lines), lexicon)
        kinds = np.concatenate(ends)
        self._line_ends = np.full(grid.lines[-1] + 1, kinds[0])
        self._line_ends[grid.lines[:-1]] = kinds[:-1]
        return self._checked(grid)

    def _blocks(self) -> Iterator[str]:
        for block in self.text.blocks():
            self._ends_with_newline = block.endswith(LINE_ENDS)
            yield block

    def spell(self, values: Texts, peers: Texts) -> Texts:
        return spell(values, peers, self.delimiter)

    def write(self, grid: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        self.text.write(file, self._spelled(grid))

    def _spelled(self, grid: Grid) -> Iterator[str]:
        left = len(grid)
        for block in filter(len, grid.blocks()):
            rows = block.without_trailing(block.codes == NO_CELL)
            cells = rows.lexicon.spellings.take(rows.codes)
            if self.delimiter == " ":
                cells = _with_blanks_quoted(rows, cells)
            ends = Texts.of(LINE_ENDS).take(self._line_ends[rows.lines])
            text = Texts.zipped([cells.joined(rows.indptr, self.delimiter), ends]).whole()
            left -= len(rows)
            yield text if left or self._ends_with_newline else text.rstrip("\r\n")


def spell(values: Texts, peers: Texts, delimiter: str) -> Texts:
    needs_quotes = f'.*["\\r\\n\\x{ord(delimiter):02x}].*'
    plain = unquote(peers).filled() & ~unquote(peers).matches(needs_quotes)
    always = plain.any() and peers.trimmed().starts_with('"')[plain].all()
    quoted = np.flatnonzero(values.matches(needs_quotes) | always)
    spellings = values.put(quoted, values.take(quoted).replace('"', '""').wrapped('"', '"'))
    return spellings.wrapped(" " if len(peers) and peers.starts_with(" ").all() else "")


def _with_blanks_quoted(rows: Grid, cells: Texts) -> Texts:
    """Between spaces, an empty cell would vanish and the cells after it would change columns."""
    empty = ~cells.unindented().filled()
    inner = spans(rows.indptr[:-1], rows.without_trailing(empty).lengths)
    inner = inner[empty[inner]]
    return cells.put(inner, cells.take(inner).wrapped("", '""'))
