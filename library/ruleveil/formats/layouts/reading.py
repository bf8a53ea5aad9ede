"""What the layouts share in reading: a row is some side columns, such as the key, and a body of items."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, index_type
from ruleveil._utils.threads import in_threads
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.containers.base import Container
from ruleveil.formats.containers.streamed import Streamed
from ruleveil.formats.dataset import Dataset
from ruleveil.formats.frame import Frame
from ruleveil.formats.grid import Grid, commonest
from ruleveil.formats.item_names import item_names
from ruleveil.formats.layouts import keys
from ruleveil.formats.layouts.draft import Mentions
from ruleveil.formats.layouts.line_table import InnerColumn, LineTable
from ruleveil.formats.layouts.planning import Contents
from ruleveil.formats.layouts.sides import stating_rows
from ruleveil.formats.layouts.treating import Treater
from ruleveil.formats.lines import OWN_AMOUNT, Cells, Lines
from ruleveil.formats.rewriting.counters import Numbers
from ruleveil.formats.roles import ColumnPlan, Known, RoleTable, decide_roles
from ruleveil.formats.texts import Texts
from ruleveil.formats.treatments import Treatment
from ruleveil.schemas.columns import ColumnSpec
from ruleveil.schemas.read_options import ItemCount, Layout, ReadOptions, Summary

_PREVIEW, _TOP_ITEMS = 5, 10


class GridReading(Dataset):
    layout: Layout
    _entropy = 0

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

    def _inner_columns(self) -> dict[str, InnerColumn]:
        """What is written with the items themselves: an amount, or the fields of a record."""
        return {}

    @cached_property
    def _line_table(self) -> LineTable:
        decimal_comma = self.options.delimiter == ";"
        return LineTable(
            self.frame, self.contents, self.layout == "long", self._inner_columns(), decimal_comma
        )

    @property
    def lines(self) -> Lines:
        return self._line_table.lines

    @property
    def orders(self) -> Ints:
        return self.contents.mined_groups

    @property
    def nested_columns(self) -> list[str]:
        return [name for name in self._line_table.inner if name != OWN_AMOUNT]

    @cached_property
    def roles(self) -> RoleTable:
        known = Known(
            key=self._names(self.key),
            item=self.options.item and self.frame.names[self.slots[0]],
            others=self._names(self.others),
            nested=self.nested_columns,
            has_own_amounts=OWN_AMOUNT in self._line_table.inner,
            are_rows_lines=self.layout == "long",
            given=self.given,
        )
        table = decide_roles(self.lines, known)
        in_file_order = [name for name in (*self.frame.names, *known.nested) if name in table.plans]
        return replace(table, plans={name: table[name] for name in in_file_order})

    def with_roles(self, given: Mapping[str, ColumnSpec]) -> Self:
        if given == self.given:
            return self
        other = copy(self)
        other.given = given
        for decided in ("roles", "_columns"):
            vars(other).pop(decided, None)
        return other

    def with_items(self, names: Collection[str]) -> Self:
        if not names or self.layout != "long":
            return self
        other = copy(self)
        other.contents = self.contents.with_items(names)
        other.transactions = other.contents.transactions
        for decided in ("roles", "_columns", "_line_table", "_mentions"):
            vars(other).pop(decided, None)
        return other

    def treated(self, treatments: Mapping[str, Treatment], entropy: int) -> Self:
        own = [name for name in treatments if name not in self.nested_columns]
        columns = {self.frame.names.index(name): (self.roles[name], treatments[name]) for name in own}
        other = copy(self)
        other.frame, other.container = Treater(self.frame, self.contents, self.key).treated(
            self.container, columns
        )
        other.body = self.body.with_lexicon(other.frame.rows.lexicon)
        other.roles = self.roles.treated(treatments)
        other._columns = {name: column for name, column in self._columns.items() if name not in treatments}
        other._untreated = self
        other._entropy = entropy
        vars(other).pop("_line_table", None)
        return other

    def role_of(self, name: str) -> ColumnPlan:
        """A column of items, as in `onehot`, has none in the table."""
        return self.roles.plans.get(name, ColumnPlan("item"))

    @property
    def columns(self) -> list[int]:
        return sorted({*self.slots, *self.key, *self.others})

    @property
    def row_count(self) -> int:
        return len(self.body)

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
            nested_columns=self.nested_columns,
            path_columns=list(self.path_columns),
            roles=self.roles.described(),
            preview=[list(data.names(data.row(t))) for t in range(min(_PREVIEW, len(data)))],
            top_items=[ItemCount(item=data.labels[item], count=int(data.item_counts[item])) for item in top],
            notes=container.notes,
        )

    def rows(self, columns: Sequence[str]) -> FileRows:
        return self.entries(columns) if columns else FileRows(self.transactions)

    def entries(self, columns: Sequence[str]) -> FileRows:
        new = [name for name in dict.fromkeys(columns) if name not in self._columns]
        self.roles  # noqa: B018  Decided before the threads ask for them.
        self._columns.update(zip(new, in_threads(self._by_mention, new), strict=True))
        return self._mentions.with_columns({name: self._columns[name] for name in columns})

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return {}

    @cached_property
    def _mentions(self) -> FileRows:
        return FileRows(self.transactions, self.contents.mention_cells)

    def _by_mention(self, name: str) -> Column:
        if name in self.nested_columns:
            cells = self.lines[name]
            return Column(cells.codes[: len(self.contents.mention_cells)], cells.values, per_line=True)
        codes, values = self.column(name)
        role = self.role_of(name)
        per_line = in_paths.per_line if (in_paths := self.path_columns.get(name)) else role.per_line
        return Column(self.contents.by_mention(codes), values, per_line, role.date_order)

    def values(self, name: str) -> Texts:
        (column,) = self.frame.find([name], "columns")
        return self.frame.column(column)[1]

    def column(self, name: str) -> tuple[Ints, Texts]:
        """By row. A customer that stands on only one line of an order is the customer of all its lines."""
        if in_paths := self.path_columns.get(name):
            return in_paths.codes, Texts.of(in_paths.values)
        (column,) = self.frame.find([name], "columns")
        codes, values = self.frame.column(column)
        if (role := self.role_of(self.frame.names[column])).stated_on:
            return codes[stating_rows(role, self.contents)[self.contents.groups]], values
        return codes, values

    def places(self, cells: Ints | slice) -> tuple[Floats, Floats]:
        return self.contents.places(cells)

    @property
    def has_keys(self) -> bool:
        if len(self.key) != 1 or self.layout == "long":
            return bool(self.key)
        numbers = Numbers.parse(Cells(*self.frame.column(self.key[0])))
        return not (numbers and numbers.runs_through(len(self.body)))

    def group_keys(self) -> Texts:
        return keys.texts(self.frame.rows, self.contents.firsts, self.key)

    def keys(self) -> Texts | None:
        if self._untreated:
            return self._untreated.keys()
        return self.stated_keys() if self.has_keys else None

    def stated_keys(self) -> Texts | None:
        firsts = self.contents.firsts[self.contents.mined_groups]
        return keys.texts(self.frame.rows, firsts, self.key) if self.key else None

    def item_columns(self) -> Ints | None:
        return None


def filled_cells(grid: Grid, options: ReadOptions) -> tuple[Grid, Mentions, Texts]:
    """For layouts in which a cell that is not blank is an item's name."""
    filled = grid.filled()
    kind = index_type(len(filled))
    cells = np.arange(len(filled), dtype=kind) if filled.all() else np.flatnonzero(filled).astype(kind)
    items, labels = grid.lexicon.meanings(grid.codes if filled.all() else grid.codes[cells])
    return grid, Mentions(cells, items), item_names(labels, options)
