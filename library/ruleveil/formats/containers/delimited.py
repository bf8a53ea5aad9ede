"""Text with a delimiter between cells: CSV and its kin, and FIMI files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from io import BufferedIOBase
from itertools import chain, pairwise
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints, offsets, spans
from ruleveil._utils.threads import in_threads
from ruleveil.formats.containers.source import Source
from ruleveil.formats.containers.splitting import LINE_ENDS, Rows, split, unquote
from ruleveil.formats.containers.streamed import Extent, Streamed
from ruleveil.formats.containers.text import Text
from ruleveil.formats.delimiters import choose_delimiter
from ruleveil.formats.grid import NO_CELL, Grid, Lexicon
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ContainerName, ReadOptions

_KINDS = {" ": ("text/plain", ".dat"), "\t": ("text/tab-separated-values", ".tsv")}


_LEAST_BLOCK, _BLOCKS_A_PART = 64, 4


class Delimited(Streamed):
    name: ContainerName = "text"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        self.text = Text(source, options.encoding)
        self.delimiter = options.delimiter or choose_delimiter(self.text.start)
        self.media_type, self.extension = _KINDS.get(self.delimiter, ("text/csv", ".csv"))
        self._choose(encoding=self.text.encoding, delimiter=self.delimiter)

    def for_file(self, source: Source) -> Self:
        container = super().for_file(source)
        container.text = Text(source, self.text.encoding)
        return container

    def _extent_of(self, source: Source) -> Extent:
        counts = source.survey.byte_counts
        rows = max(counts[ord("\n")], counts[ord("\r")])
        return Extent(rows, rows + counts[ord(self.delimiter)], source.survey.size)

    def _pieces(self, source: Source, first_line: int) -> Iterator[tuple[Rows, float, int]]:
        size = max(_LEAST_BLOCK, int(self.extent.text / self.part_count / _BLOCKS_A_PART))
        blocks = self._blocks(source, size if self.part_count > 1 else source.survey.size)
        for rows in split(blocks, self.delimiter):
            if len(rows.lines):
                lines = rows.lines + first_line
                yield replace(rows, lines=lines), rows.cuts[-1] / max(source.survey.size, 1), int(lines[-1])

    def _blocks(self, source: Source, size: int) -> Iterator[str]:
        return Text(source, self.text.encoding).blocks(size)

    def _parser(self) -> Callable[[list[Rows]], tuple[Grid, Ints]]:
        return _parsed

    def _joined(self, parsed: list[tuple[Grid, Ints]]) -> Grid:
        grid = Grid.joined([grid for grid, _ in parsed])
        ends = np.concatenate([ends for _, ends in parsed])
        self._line_ends = np.full(grid.lines[-1] + 1, ends[0])
        self._line_ends[grid.lines] = ends
        bounds = pairwise(np.searchsorted(grid.lines, self._last_lines, "right"))
        for source, (first, end) in zip(self.files.values(), bounds, strict=False):
            # `split` has then added a line feed, which need not be how the file ends its lines.
            if end > first and not self.for_file(source).text.end.endswith("\n"):
                self._line_ends[grid.lines[end - 1]] = ends[first]
        return self._checked(grid)

    def spell(self, values: Texts, peers: Texts) -> Texts:
        return spell(values, peers, self.delimiter)

    def write(self, header: Grid, rows: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        blocks = rows.blocks()
        if self.row_names and self.row_names.kind == "numbers":
            blocks = _with_row_numbers(blocks, self.row_names.quote)
        elif self.row_names and columns[0] == 0:
            header = header.without_columns([0])
        self.text.write(file, self._spelled(chain(header.blocks(), blocks)))

    def _spelled(self, grids: Iterable[Grid]) -> Iterator[str]:
        blocks = in_threads(self._spelled_block, filter(len, grids))
        has_last_end = self.text.end.endswith(LINE_ENDS)
        for block, following in pairwise(chain(blocks, [None])):
            assert block is not None
            yield block if following is not None or has_last_end else block.rstrip("\r\n")

    def _spelled_block(self, block: Grid) -> str:
        rows = block.without_trailing(block.codes == NO_CELL)
        cells = rows.lexicon.spellings.take(rows.codes)
        if self.delimiter == " ":
            cells = _with_blanks_quoted(rows, cells)
        ends = Texts.of(LINE_ENDS).take(self._line_ends[rows.lines])
        return Texts.zipped([cells.joined(rows.indptr, self.delimiter), ends]).whole()


def _parsed(blocks: list[Rows]) -> tuple[Grid, Ints]:
    """The rows as a grid, and how each ends."""
    coded = list(in_threads(lambda rows: rows.cells().encoded(), blocks))
    merged, texts = Texts.chain(own for _, own in coded).encoded()
    spellings = Texts.chain([Texts.of([""]), texts])
    lexicon = Lexicon(spellings, unquote(spellings))
    renumberings = np.split(merged + 1, np.cumsum([len(own) for _, own in coded])[:-1])
    grids = [
        Grid(offsets(rows.lengths), renumbering[codes], rows.lines, lexicon).regular()
        for rows, (codes, _), renumbering in zip(blocks, coded, renumberings, strict=True)
    ]
    return Grid.stack(grids, lexicon), np.concatenate([rows.ends for rows in blocks])


def spell(values: Texts, peers: Texts, delimiter: str) -> Texts:
    needs_quotes = f'.*["\\r\\n\\x{ord(delimiter):02x}].*'
    plain = unquote(peers).filled() & ~unquote(peers).matches(needs_quotes)
    always = plain.any() and peers.trimmed().starts_with('"')[plain].all()
    quoted = np.flatnonzero(values.matches(needs_quotes) | always)
    spellings = values.put(quoted, values.take(quoted).replace('"', '""').wrapped('"', '"'))
    return spellings.wrapped(" " if len(peers) and peers.starts_with(" ").all() else "")


def _with_row_numbers(blocks: Iterable[Grid], quote: str) -> Iterator[Grid]:
    """Each row after its number from 1. The input's numbers would show which rows have moved."""
    first = 1
    for block in blocks:
        numbers = Texts.digits(np.arange(first, first + len(block)))
        first += len(block)
        # A lexicon of the block's own cells, since the file's is too large to copy for each block.
        cells = Texts.chain([Texts.of([""]), block.lexicon.spellings.take(block.codes)])
        codes = np.where(block.codes == NO_CELL, NO_CELL, np.arange(1, len(cells)))
        own = Grid(block.indptr, codes, block.lines, Lexicon(cells, cells))
        yield own.with_columns({0: own.lexicon.add(numbers.wrapped(quote, quote), numbers)})


def _with_blanks_quoted(rows: Grid, cells: Texts) -> Texts:
    """Between spaces, an empty cell would vanish and the cells after it would change columns."""
    empty = ~cells.unindented().filled()
    inner = spans(rows.indptr[:-1], rows.without_trailing(empty).lengths)
    inner = inner[empty[inner]]
    return cells.put(inner, cells.take(inner).wrapped("", '""'))
