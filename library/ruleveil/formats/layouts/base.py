"""What the layouts share: a row is some side columns, such as the key, and a body that holds the items."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, index_type
from ruleveil._utils.threads import in_threads
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.streamed import Streamed
from ruleveil.formats.dataset import Dataset, Written
from ruleveil.formats.frame import Frame, listed, names_for
from ruleveil.formats.grid import Grid, commonest
from ruleveil.formats.item_names import item_names
from ruleveil.formats.layouts import keys, path_columns, sorting
from ruleveil.formats.layouts.additions import additions, invented_cells
from ruleveil.formats.layouts.draft import Additions, Mentions, RowPlan, Sheet, Speller
from ruleveil.formats.layouts.planning import Contents, NewRows
from ruleveil.formats.layouts.sides import Side, Sides
from ruleveil.formats.layouts.totals import Term
from ruleveil.formats.texts import Texts
from ruleveil.formats.zips import write_zip
from ruleveil.schemas.read_options import ItemCount, Layout, ReadOptions, Summary

_PREVIEW, _TOP_ITEMS = 5, 10


class GridDataset(Dataset):
    layout: Layout

    def __init__(self, container: Container, frame: Frame, options: ReadOptions) -> None:
        self.container, self.frame, self.options = container, frame, options
        self.paths = [source.path for source in container.files.values()]
        self.key = frame.find(options.transaction, "transaction")
        self._assign_columns()
        self.body = frame.rows.without_columns(self.sides)
        if self.key:
            has_items = self.body.has_values()
            self.frame = keys.without_blank_keys(frame, self.key, options.blank_keys, has_items)
            if self.frame.rows is not frame.rows:
                self.body = self.frame.rows.without_columns(self.sides)
        grid, mentions, labels = self._find_items()
        limits.ITEMS.check(len(labels))
        groups, firsts = keys.group(self.frame, self.key)
        names = list(labels)
        self.contents = Contents.of(grid, mentions, names, options.ignore_items, groups, firsts)
        self.transactions = self.contents.transactions
        self.ignored_in_vain = [name for name in options.ignore_items if name.strip() not in names]

    def _assign_columns(self) -> None:
        """Given an `item` column, all the rest are side columns; otherwise only those that are named so."""
        frame, options = self.frame, self.options
        named = {*self.key, *frame.find(options.other_columns, "other_columns")}
        rest = [column for column in range(len(frame.names)) if column not in named]
        self.spare = []
        if self.has_one_width:
            self.check_widths(frame.rows)
            self.spare = [c for c in rest if frame.names[c] != options.item and frame.is_spare(c)]
        self.slots = frame.find([options.item], "item") if options.item else sorted({*rest} - {*self.spare})
        if not self.slots or named & {*self.slots}:
            raise UnreadableFile("`transaction` and `other_columns` must leave a column for the items")
        self.sides = sorted({*range(len(frame.names))} - {*self.slots})
        self.others = sorted({*self.sides} - {*self.key, *self.spare})

    @property
    def has_one_width(self) -> bool:
        return bool(self.options.item) or self.layout != "basket"

    def check_widths(self, rows: Grid) -> None:
        if self.container.named or not (len(self.frame.header) or self.options.recognise):
            return
        width = self.frame.header.width or commonest(self.frame.rows.lengths)
        wide = rows.where(rows.lengths > width)
        if (over := wide.without_trailing(~wide.filled()).lengths > width).any():
            raise UnreadableFile(
                f"line {wide.lines[over.argmax()]} has more than the {width} cells expected; "
                "a cell that holds the delimiter must be quoted, and `skip_rows` passes over a title"
            )

    @abstractmethod
    def _find_items(self) -> tuple[Grid, Mentions, Texts]:
        """The grid that holds the items, a row for each of the body's; its mentions; and their labels."""

    @abstractmethod
    def _edited(self, plan: RowPlan, speller: Speller) -> Grid:
        """The body of the output."""

    def _framed(self, body: Grid, speller: Speller) -> tuple[Grid, Grid, list[int]]:
        """The header and body as they are written, and the column of the input for each of theirs."""
        return self.frame.header.without_columns(self.sides), body, self.slots

    def _orders(self, kept: Sequence[int], mentions: Ints) -> list[Ints]:
        """The rank of each of these mentions in each order that a transaction may list its items in."""
        return sorting.natural_orders(
            self.contents.mentions.items[mentions], Texts.of(self.transactions.labels)
        )

    def _new_rows(self, added: Additions, kept: Sequence[int]) -> NewRows:
        return self.contents.row_for_each_new_group(added)

    def _row_sums(self) -> list[Term]:
        """What the cells of each row of the body add up to, if they can hold amounts."""
        return []

    @property
    def columns(self) -> list[int]:
        return sorted({*self.slots, *self.key, *self.others})

    @property
    def sha256(self) -> str:
        return self.container.sha256

    @cached_property
    def row_files(self) -> Ints:
        """The number of the file that each row is in."""
        if isinstance(self.container, Streamed) and len(self.container.files) > 1:
            return self.container.files_of(self.body.lines)
        return np.zeros(len(self.body), np.int32)

    def _names(self, columns: Sequence[int]) -> list[str]:
        return [self.frame.names[column] for column in columns]

    @cached_property
    def reading(self) -> ReadOptions:
        settled = {"transaction": self._names(self.key), "other_columns": self._names(self.others)}
        return self.options.model_copy(update={**settled, "recognise": False})

    @property
    def summary(self) -> Summary:
        data, container = self.transactions, self.container
        media_type, extension = container.released_as()
        top = np.argsort(-data.item_counts, kind="stable")[:_TOP_ITEMS]
        return Summary(
            layout=self.layout,
            container=container.name,
            media_type=media_type,
            extension=extension,
            reading=self.reading,
            transactions=data.n,
            items=len(data.labels),
            occurrences=len(data.items),
            columns=self._names(self.columns),
            other_columns=self._names(self.others),
            path_columns=list(self.path_columns),
            preview=[list(data.names(data.row(t))) for t in range(min(_PREVIEW, len(data)))],
            top_items=[ItemCount(item=data.labels[item], count=int(data.item_counts[item])) for item in top],
            notes=container.notes,
        )

    def rows(self, columns: Sequence[str]) -> FileRows:
        return self.entries(columns) if columns else FileRows(self.transactions)

    def entries(self, columns: Sequence[str]) -> FileRows:
        new = [name for name in dict.fromkeys(columns) if name not in self._columns]
        self._columns.update(zip(new, in_threads(self._by_mention, new), strict=True))
        return self._mentions.with_columns({name: self._columns[name] for name in columns})

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return {}

    @cached_property
    def _mentions(self) -> FileRows:
        return FileRows(self.transactions, self.contents.mention_cells)

    def _by_mention(self, name: str) -> Column:
        codes, values = self.column(name)
        return Column(self.contents.by_mention(codes), values, self._is_per_line(name))

    def values(self, name: str) -> Texts:
        (column,) = self.frame.find([name], "columns")
        return self.frame.column(column)[1]

    def column(self, name: str) -> tuple[Ints, Texts]:
        """By row. A customer that stands on only one line of an order is the customer of all its lines."""
        if in_paths := self.path_columns.get(name):
            return in_paths.codes, Texts.of(in_paths.values)
        (column,) = self.frame.find([name], "columns")
        codes, values = self.frame.column(column)
        stating = self.side(column).detail_rows if self.layout == "long" and column in self.others else None
        return codes if stating is None else codes[stating[self.contents.groups]], values

    def _is_per_line(self, name: str) -> bool:
        if in_paths := self.path_columns.get(name):
            return in_paths.per_line
        (column,) = self.frame.find([name], "columns")
        return self.layout == "long" and (column in self.slots or self.side(column).per_line)

    def places(self, cells: Ints | slice) -> tuple[Floats, Floats]:
        return self.contents.places(cells)

    @property
    def has_keys(self) -> bool:
        if len(self.key) != 1 or self.layout == "long":
            return bool(self.key)
        numbers = self.side(self.key[0]).numbers
        return not numbers or numbers.run_length() != len(self.body)

    def group_keys(self) -> Texts:
        return keys.texts(self.frame.rows, self.contents.firsts, self.key)

    def keys(self) -> Sequence[str] | None:
        return (
            keys.texts(self.frame.rows, self.contents.firsts[self.contents.mined_groups], self.key)
            if self.has_keys
            else None
        )

    def item_columns(self) -> Ints | None:
        return None

    @cached_property
    def _sides(self) -> Sides:
        are_lines, decimal_comma = self.layout == "long", self.options.delimiter == ";"
        row_sums = self._row_sums() if self.others else []
        return Sides(
            self.frame,
            self.contents,
            self.key,
            self.others,
            are_lines,
            decimal_comma,
            row_sums,
        )

    def side(self, column: int) -> Side:
        return self._sides[column]

    def stale_totals(self, keep_columns: Sequence[str]) -> list[str]:
        return self._names(
            [column for column in self._kept(keep_columns) if self.side(column).is_stale_total]
        )

    def check_writable(self, keep_columns: Sequence[str], *, adds: bool, unknowns: bool) -> None:
        if strange := [name for name in keep_columns if name not in self._names(self.columns)]:
            others = listed(self._names(self.others)) or "none"
            raise InvalidSpec(f"keep_columns: there is no column {strange[0]!r}; those to keep are {others}")
        if unknowns and not (self.layout == "onehot" and self.container.holds_any_text):
            raise InvalidSpec("this hider writes `?`, which only a onehot file can hold, and not in Parquet")
        if adds and self.layout == "long":
            sides = map(self.side, self._kept(keep_columns))
            self._refuse_to_invent([side for side in sides if not side.follows_transaction], "rows")

    def _kept(self, keep_columns: Sequence[str]) -> list[int]:
        return [column for column in self.others if self.frame.names[column] in keep_columns]

    def _refuse_to_invent(self, sides: Sequence[Side], what: str) -> None:
        if invented := [side.column for side in sides if not side.recount]:
            raise InvalidSpec(
                f"this hider adds {what}, and would have to invent their {listed(self._names(invented))}; "
                "leave those out of keep_columns, or choose a hider that only removes"
            )

    def write(self, edits: Edits, path: Path, keep_columns: Sequence[str] = ()) -> Written:
        invented = invented_cells(edits)
        self.check_writable(keep_columns, adds=bool(len(invented)), unknowns=bool(len(edits.unknown)))
        kept = self._kept(keep_columns)
        if (edits.added[:, 0] >= len(self.transactions)).any():
            self._refuse_to_invent([self.side(column) for column in kept], "transactions")
        random = np.random.default_rng(int(self.sha256, 16))
        added = additions(self.contents, edits, partial(self._orders, kept), random)
        new = self._new_rows(added, kept)
        plan = self.contents.plan(edits, added, new)
        speller = self.speller()
        body = self._edited(plan, speller)
        sides: dict[int, Ints] = {}
        if columns := [*self.key, *kept, *self.spare]:
            outcome = self.contents.outcome(plan, body, edits)
            for column in columns:
                key = sides.get(self.key[0]) if len(self.key) == 1 else None
                sides[column] = self.side(column).written(outcome, speller, key)
        sides |= keys.on_first_lines(sides, self.frame, plan.groups)
        sheet = self.sheet(body, sides, speller)
        is_several = "" not in self.container.files
        if is_several:
            files = self.row_files[plan.origins]
            if new.files is not None:
                files[plan.hosts] = new.files
            write_zip(path, self._saved_files(sheet, files))
        else:
            self.save(sheet, path)
        in_paths = path_columns.of_output(self.path_columns, plan, self.contents)
        in_paths = in_paths and path_columns.of_rows(in_paths, np.flatnonzero(sheet.is_written))
        return Written(self._reading_of(sheet), self.contents.order(plan), in_paths, is_several)

    def _saved_files(self, sheet: Sheet, files: Ints) -> Iterator[tuple[str, Path]]:
        """Each file's name and its draft. `files` has the number of each row's file, and ascends."""
        container = self.container
        assert isinstance(container, Streamed)
        starts = np.searchsorted(files, np.arange(len(container.files) + 1)).tolist()
        with TemporaryDirectory(prefix="ruleveil-") as folder:
            for (name, source), bounds in zip(container.files.items(), pairwise(starts), strict=True):
                header = sheet.header if source.start else sheet.header.part(0, 0)
                own = Sheet(header, sheet.rows.part(*bounds), sheet.columns)
                own.save(container.for_file(source), draft := Path(folder, "file"))
                yield name, draft

    def speller(self) -> Speller:
        return Speller(self.container, replace(self.body.lexicon))

    def sheet(self, body: Grid, sides: Mapping[int, Ints], speller: Speller) -> Sheet:
        """A body with its header and these of the side columns."""
        header, body, slots = self._framed(body, speller)
        columns = sorted([*slots, *sides])
        places = {column: columns.index(column) for column in sides}
        titles = {places[column]: self.frame.header.column(column) for column in sides}
        header = header.with_columns(titles).with_lexicon(speller.lexicon).without_blank_rows()
        rows = body.with_columns({places[column]: codes for column, codes in sides.items()})
        return Sheet(header, rows.with_lexicon(speller.lexicon), columns)

    def save(self, sheet: Sheet, path: Path) -> ReadOptions:
        """Write a sheet as one file, and return the options that read it."""
        sheet.save(self.container, path)
        return self._reading_of(sheet)

    def _reading_of(self, sheet: Sheet) -> ReadOptions:
        header, columns = sheet.header, sheet.columns
        return self.reading.model_copy(
            update={
                "header": bool(len(header)),
                "skip_rows": 0,
                "skip_footer": 0,
                "skip_totals": False if self.options.skip_totals is False else None,
                "other_columns": self._names([column for column in self.others if column in columns]),
                "column_names": self._names_to_keep(header, columns),
            }
        )

    def _names_to_keep(self, header: Grid, columns: Sequence[int]) -> list[str]:
        """A column that goes by its number would take another name when one to its left is left out."""
        own = names_for([title for row in header.values() for title in row])
        in_use = {*self.sides} if self.layout == "basket" and not self.options.item else {*self.columns}
        names = [self.frame.names[column] if column in in_use else "" for column in columns]
        return (
            names if any(name not in ("", new) for name, new in zip_longest(names, own, fillvalue="")) else []
        )


def filled_cells(grid: Grid, options: ReadOptions) -> tuple[Grid, Mentions, Texts]:
    """For layouts in which a cell that is not blank is an item's name."""
    filled = grid.filled()
    kind = index_type(len(filled))
    cells = np.arange(len(filled), dtype=kind) if filled.all() else np.flatnonzero(filled).astype(kind)
    items, labels = grid.lexicon.meanings(grid.codes if filled.all() else grid.codes[cells])
    return grid, Mentions(cells, items), item_names(labels, options)
