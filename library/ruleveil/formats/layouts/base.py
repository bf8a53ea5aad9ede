"""What the layouts share: a row is some side columns, such as the key, and a body that holds the items."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import pairwise, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, index_type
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
from ruleveil.formats.layouts.line_table import InnerColumn, LineTable
from ruleveil.formats.layouts.planning import Contents, NewRows
from ruleveil.formats.layouts.sides import SideWriter, stating_rows
from ruleveil.formats.lines import OWN_AMOUNT, Cells, Lines
from ruleveil.formats.rewriting.counters import Numbers
from ruleveil.formats.roles import ColumnPlan, Known, RoleTable, decide_roles
from ruleveil.formats.texts import Texts
from ruleveil.formats.zips import write_zip
from ruleveil.schemas.columns import ColumnSpec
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
    def _edited(self, plan: RowPlan, speller: Speller, keep_columns: Sequence[str]) -> Grid:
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

    def _inner_columns(self) -> dict[str, InnerColumn]:
        """What is written with the items themselves: an amount, or the fields of a record."""
        return {}

    def _earlier_texts(self, name: str, added: Additions) -> tuple[Ints, Texts]:
        return added.earlier_texts(name)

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

    def with_roles(self, given: Mapping[str, ColumnSpec]) -> "GridDataset":
        if given == self.given:
            return self
        other = copy(self)
        other.given = given
        for decided in ("roles", "_columns"):
            vars(other).pop(decided, None)
        return other

    def with_items(self, names: Collection[str]) -> "GridDataset":
        if not names or self.layout != "long":
            return self
        other = copy(self)
        other.contents = self.contents.with_items(names)
        other.transactions = other.contents.transactions
        for decided in ("roles", "_columns", "_line_table", "_mentions"):
            vars(other).pop(decided, None)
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

    def keys(self) -> Sequence[str] | None:
        return (
            keys.texts(self.frame.rows, self.contents.firsts[self.contents.mined_groups], self.key)
            if self.has_keys
            else None
        )

    def item_columns(self) -> Ints | None:
        return None

    def check_writable(self, keep_columns: Sequence[str], *, adds: bool, unknowns: bool) -> None:
        if strange := [
            name for name in keep_columns if name not in (*self._names(self.columns), *self.nested_columns)
        ]:
            others = listed(self._names(self.others)) or "none"
            raise InvalidSpec(f"keep_columns: there is no column {strange[0]!r}; those to keep are {others}")
        if unknowns and not (self.layout == "onehot" and self.container.holds_any_text):
            raise InvalidSpec("this hider writes `?`, which only a onehot file can hold, and not in Parquet")
        if adds and self.layout == "long":
            self._refuse_to_invent(
                [name for name in self._names(self._kept(keep_columns)) if self._varies(name)], "rows"
            )

    def _varies(self, name: str) -> bool:
        """Whether an invented row could not take its value from the transaction's other rows."""
        return not self.roles[name].stated_on and bool(self.contents.disagreements(self.lines[name].codes))

    def _kept(self, keep_columns: Sequence[str]) -> list[int]:
        return [column for column in self.others if self.frame.names[column] in keep_columns]

    def _refuse_to_invent(self, names: Sequence[str], what: str) -> None:
        rewrites = {name: self.roles[name].rewrite for name in names}
        if invented := [
            name for name, rewrite in rewrites.items() if not (rewrite and rewrite.can_be_invented)
        ]:
            raise InvalidSpec(
                f"this hider adds {what}, and would have to invent their {listed(invented)}; "
                "leave those out of keep_columns, or choose a hider that only removes"
            )

    def write(
        self, edits: Edits, path: Path, keep_columns: Sequence[str] = (), only: Bools | None = None
    ) -> Written:
        invented = invented_cells(edits)
        self.check_writable(keep_columns, adds=bool(len(invented)), unknowns=bool(len(edits.unknown)))
        kept = self._kept(keep_columns)
        if (edits.added[:, 0] >= len(self.transactions)).any():
            self._refuse_to_invent(self._names(kept), "transactions")
        random = np.random.default_rng(int(self.sha256, 16))
        added = additions(self.contents, edits, partial(self._orders, kept), random)
        new = self._new_rows(added, kept)
        plan = self.contents.plan(edits, added, new)
        speller = self.speller()
        body = self._edited(plan, speller, keep_columns)
        sheet = self.sheet(body, self._written_sides([*self.key, *kept, *self.spare], plan, speller), speller)
        order = self.contents.order(plan)
        is_sent = np.ones(len(plan.groups), np.bool_)
        if only is not None:
            is_sent = np.isin(plan.groups, self.contents.groups_of(np.flatnonzero(only)))
            sheet = replace(sheet, rows=sheet.rows.where(is_sent))
            order = order[only[order]]
        is_several = "" not in self.container.files
        if is_several:
            files = self.row_files[plan.origins]
            if new.files is not None:
                files[plan.hosts] = new.files
            write_zip(path, self._saved_files(sheet, files[is_sent]))
        else:
            self.save(sheet, path)
        in_paths = path_columns.of_output(self.path_columns, plan, self.contents)
        in_paths = in_paths and path_columns.of_rows(in_paths, np.flatnonzero(is_sent)[sheet.is_written])
        return Written(self._reading_of(sheet), order, in_paths, self.roles, is_several)

    def _written_sides(self, columns: Sequence[int], plan: RowPlan, speller: Speller) -> dict[int, Ints]:
        """The cells of these columns in the output."""
        is_edited = self.contents.edited_groups(plan)
        earlier = partial(self._earlier_texts, added=plan.added)
        lines = partial(
            self._line_table.edited, plan, is_edited, earlier, lambda name: self.role_of(name).rewrite
        )
        writer, sides = SideWriter(self.contents, plan, is_edited, cache(lines), speller), {}
        for column, name in zip(columns, self._names(columns), strict=True):
            cells, role = self.frame.rows.column(column), self.role_of(name)
            sides[column] = writer.column(name, cells, role)
            if [column] == self.key[-1:] and not role.rewrite:
                writer.continue_keys(sides[column], cells, self.frame.column(column)[1])
        return sides | keys.on_first_lines(sides, self.frame, plan.groups)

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
