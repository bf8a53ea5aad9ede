"""What the layouts share: a row is some side columns, such as the key, and a body that holds the items."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.line_items import are_nested
from ruleveil.formats.dataset import Dataset, Written
from ruleveil.formats.frame import Frame, listed, names_for
from ruleveil.formats.grid import Grid, commonest
from ruleveil.formats.item_names import item_names
from ruleveil.formats.layouts import keys, path_columns, sorting
from ruleveil.formats.layouts.additions import additions, invented_cells
from ruleveil.formats.layouts.draft import Additions, Draft, Mentions, RowPlan, Sheet, Speller, Widths
from ruleveil.formats.layouts.excerpt import Excerpt
from ruleveil.formats.layouts.planning import Contents, NewRows
from ruleveil.formats.layouts.sides import Side, Sides
from ruleveil.formats.layouts.totals import Term
from ruleveil.formats.memory import Size, check_memory
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ItemCount, Layout, ReadOptions, Summary

_PREVIEW, _TOP_ITEMS = 5, 10


class GridDataset(Dataset):
    layout: Layout
    excerpt: Excerpt | None = None

    def __init__(self, container: Container, frame: Frame, options: ReadOptions) -> None:
        self.container, self.frame, self.options = container, frame, options
        self.path, self.sha256 = container.source.path, container.source.sha256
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

    def widths(self, body: Grid) -> Widths | None:
        """Of this edited body, if the number of its columns depends on the longest transaction."""
        return None

    def _orders(self, kept: Sequence[int]) -> list[Ints]:
        """Each mention's rank in each order that a transaction may list its items in."""
        return sorting.natural_orders(self.contents.mentions.items, Texts.of(self.transactions.labels))

    def _new_rows(self, added: Additions, kept: Sequence[int]) -> NewRows:
        return self.contents.row_for_each_new_group(added)

    def _row_sums(self) -> list[Term]:
        """What the cells of each row of the body add up to, if they can hold amounts."""
        return []

    @property
    def columns(self) -> list[int]:
        return sorted({*self.slots, *self.key, *self.others})

    @property
    def size(self) -> Size:
        rows, items = self.frame.rows, len(self.contents.mentions.items)
        packed, records = bool(self.options.item_separator), are_nested(self.options)
        text = len(rows.lexicon.values.buffers()[1]) + 8 * len(rows.lexicon.values)
        return Size(len(rows), len(rows.codes), items, items * packed, items * records, text)

    @property
    def row_numbers(self) -> Ints:
        """Where each row of the body stands in the whole input."""
        return self.excerpt.row_numbers[self.body.lines] if self.excerpt else np.arange(len(self.body))

    @property
    def row_files(self) -> Ints | None:
        """The number of the file that each row of the body is in, if this is a part of a larger input."""
        return (
            np.searchsorted(self.excerpt.file_starts, self.row_numbers, "right") - 1 if self.excerpt else None
        )

    def _names(self, columns: Sequence[int]) -> list[str]:
        return [self.frame.names[column] for column in columns]

    @cached_property
    def reading(self) -> ReadOptions:
        settled = {"transaction": self._names(self.key), "other_columns": self._names(self.others)}
        return self.options.model_copy(update={**settled, "recognise": False})

    @property
    def summary(self) -> Summary:
        data, container = self.transactions, self.container
        media_type, extension = container.source.packed_as(container.media_type, container.extension)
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
        if not columns:
            return FileRows(self.transactions)
        rows, found = self.contents.mention_rows, {}
        for name in columns:
            codes, values = self.column(name)
            found[name] = Column(codes[rows], list(values), self._is_per_line(name))
        return FileRows(self.transactions, self.contents.mention_cells, found)

    def column(self, name: str) -> tuple[Ints, Texts]:
        """By row. A customer that stands on only one line of an order is the customer of all its lines."""
        if in_paths := self.path_columns.get(name):
            return in_paths.codes, Texts.of(in_paths.values)
        (column,) = self.frame.find([name], "columns")
        codes, values = self.side(column).coded if column in self.sides else self.frame.column(column)
        stating = self.side(column).detail_rows if self.layout == "long" and column in self.others else None
        return codes if stating is None else codes[stating[self.contents.groups]], values

    def _is_per_line(self, name: str) -> bool:
        if in_paths := self.path_columns.get(name):
            return in_paths.per_line
        (column,) = self.frame.find([name], "columns")
        return self.layout == "long" and (column in self.slots or self.side(column).per_line)

    def places(self) -> tuple[Floats, Floats]:
        return self.contents.places()

    @property
    def has_keys(self) -> bool:
        if len(self.key) != 1 or self.layout == "long":
            return bool(self.key)
        if self.excerpt:
            return not self.excerpt.traits.key_counts_rows
        numbers = self.side(self.key[0]).numbers
        return not numbers or numbers.run_length() != len(self.body)

    def group_keys(self) -> Texts:
        return keys.texts(self.frame.rows.take(self.contents.firsts), self.key)

    def keys(self) -> Sequence[str] | None:
        return list(self.group_keys().take(self.contents.mined_groups)) if self.has_keys else None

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
            bool(self.excerpt),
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
        if not self.excerpt:
            needed = self.size.to_sanitize(len(self._kept(keep_columns)) * (self.layout == "long"))
            check_memory(needed, "sanitizing the file", can_be_cut=self.container.can_be_cut)
        else:
            self._refuse_running_totals(self._kept(keep_columns), self.excerpt)
        if adds and self.layout == "long":
            sides = map(self.side, self._kept(keep_columns))
            self._refuse_to_invent([side for side in sides if not side.follows_transaction], "rows")

    def _refuse_running_totals(self, columns: Sequence[int], excerpt: Excerpt) -> None:
        for side in map(self.side, columns):
            account = side.account
            is_whole = account is not None and account.title == excerpt.together
            if not is_whole and (side.column in excerpt.traits.running_totals or side.runs_across_orders):
                raise InvalidSpec(
                    f"keep_columns: {side.title!r} is a running total, which would show the edits, and "
                    "cannot be recomputed in a file that is cut into parts; leave it out"
                )

    def _kept(self, keep_columns: Sequence[str]) -> list[int]:
        return [column for column in self.others if self.frame.names[column] in keep_columns]

    def _refuse_to_invent(self, sides: Sequence[Side], what: str) -> None:
        if invented := [side.column for side in sides if not side.recount]:
            raise InvalidSpec(
                f"this hider adds {what}, and would have to invent their {listed(self._names(invented))}; "
                "leave those out of keep_columns, or choose a hider that only removes"
            )

    def write(self, edits: Edits, path: Path, keep_columns: Sequence[str] = ()) -> Written:
        return self.write_draft(self.draft(edits, keep_columns), path)

    def write_draft(self, draft: Draft, path: Path) -> Written:
        in_paths = path_columns.of_output(self.path_columns, draft.plan, self.contents)
        in_paths = in_paths and path_columns.of_rows(in_paths, np.flatnonzero(draft.sheet.is_written))
        return Written(self.save(draft.sheet, path), self.contents.order(draft.plan), in_paths)

    def draft(self, edits: Edits, keep_columns: Sequence[str]) -> Draft:
        invented = invented_cells(edits)
        self.check_writable(keep_columns, adds=bool(len(invented)), unknowns=bool(len(edits.unknown)))
        kept = self._kept(keep_columns)
        if (edits.added[:, 0] >= len(self.transactions)).any():
            self._refuse_to_invent([self.side(column) for column in kept], "transactions")
        random = np.random.default_rng(int(self.sha256, 16))
        added = additions(self.contents, edits, self._orders(kept) if len(edits.added) else [], random)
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
        widths = self.widths(replace(body, lexicon=speller.lexicon)) if self.excerpt else None
        return Draft(plan, self.sheet(body, sides, speller), new.wishes, widths)

    def speller(self) -> Speller:
        return Speller(self.container, replace(self.body.lexicon))

    def sheet(self, body: Grid, sides: Mapping[int, Ints], speller: Speller) -> Sheet:
        """A body with its header and these of the side columns."""
        header, body, slots = self._framed(body, speller)
        columns = sorted([*slots, *sides])
        places = {column: columns.index(column) for column in sides}
        titles = {places[column]: self.frame.header.column(column) for column in sides}
        header = replace(header.with_columns(titles), lexicon=speller.lexicon).without_blank_rows()
        rows = body.with_columns({places[column]: codes for column, codes in sides.items()})
        return Sheet(header, replace(rows, lexicon=speller.lexicon), columns)

    def save(self, sheet: Sheet, path: Path) -> ReadOptions:
        """Returns the options that read the file."""
        header, columns = sheet.header, sheet.columns
        grid = Grid.stack([header, sheet.rows.where(sheet.is_written)], sheet.rows.lexicon)
        with self.container.source.create(path, self.container.extension) as file:
            self.container.write(grid, columns, file)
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
    cells = np.flatnonzero(grid.filled()).astype(np.int32)
    items, labels = grid.lexicon.meanings(grid.codes[cells])
    return grid, Mentions(cells, items), item_names(labels, options)
