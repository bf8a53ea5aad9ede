"""What the layouts share in writing: the edited body gets its side columns, and becomes a file."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, index_type, sorted_order
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.formats.containers.streamed import Streamed
from ruleveil.formats.dataset import Written
from ruleveil.formats.frame import listed, names_for
from ruleveil.formats.grid import Grid
from ruleveil.formats.layouts import keys, path_columns, sorting
from ruleveil.formats.layouts.additions import additions, invented_cells
from ruleveil.formats.layouts.draft import Additions, RowPlan, Sheet, Speller
from ruleveil.formats.layouts.planning import NewRows
from ruleveil.formats.layouts.reading import GridReading
from ruleveil.formats.layouts.sides import SideWriter
from ruleveil.formats.layouts.treating import sending_ranks
from ruleveil.formats.texts import Texts
from ruleveil.formats.zips import write_zip
from ruleveil.schemas.read_options import ReadOptions


class GridDataset(GridReading):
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

    def _earlier_texts(self, name: str, added: Additions) -> tuple[Ints, Texts]:
        return added.earlier_texts(name)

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
            if not self.roles.treatments.keys().isdisjoint(self._names(self.key)):
                raise InvalidSpec(
                    "this hider adds transactions, whose keys cannot be treated; choose another"
                )
        random = np.random.default_rng(int(self.sha256, 16))
        added = additions(self.contents, edits, partial(self._orders, kept), random)
        new = self._new_rows(added, kept)
        plan = self.contents.plan(edits, added, new)
        speller = self.speller()
        body = self._edited(plan, speller, keep_columns)
        sheet = self.sheet(body, self._written_sides([*self.key, *kept, *self.spare], plan, speller), speller)
        files = self.row_files[plan.origins]
        if new.files is not None:
            files[plan.hosts] = new.files
        rows = self._sent_rows(plan.groups, files, keep_columns, only)
        if not isinstance(rows, slice):
            sheet = replace(sheet, rows=sheet.rows.take(rows))
        is_several = "" not in self.container.files
        if is_several:
            write_zip(path, self._saved_files(sheet, files[rows]))
        else:
            self.save(sheet, path)
        in_paths = path_columns.of_output(self.path_columns, plan, self.contents)
        in_paths = in_paths and path_columns.of_rows(in_paths, np.arange(len(files))[rows][sheet.is_written])
        order = self.contents.order(plan.groups[rows])
        return Written(self._reading_of(sheet), order, in_paths, self.roles, is_several)

    def _sent_rows(
        self, groups: Ints, files: Ints, keep_columns: Sequence[str], only: Bools | None
    ) -> Ints | slice:
        """The rows of the output that are written, in their order. Each has this group and this file."""
        if only is None and not self.roles.reorders:
            return slice(None)
        if only is None:
            rows = np.arange(len(groups), dtype=index_type(len(groups)))
        else:
            rows = np.flatnonzero(np.isin(groups, self.contents.groups_of(np.flatnonzero(only))))
        if not self.roles.reorders:
            return rows
        ranks = self._sending_ranks(keep_columns)
        ranks = np.append(ranks, np.arange(len(ranks), int(groups.max()) + 1))
        return rows[sorted_order(files[rows] * np.int64(len(ranks)) + ranks[groups[rows]])]

    def _sending_ranks(self, keep_columns: Sequence[str]) -> Ints:
        """By group. They rest only on what the recipient gets."""
        firsts, days = self.contents.firsts, None
        sent = [*keep_columns, *self._names(self.key)]
        if date := next((name for name in self.roles.dates if name in sent), None):
            by_group = self.entries([date]).columns[date].with_codes(self.column(date)[0][firsts])
            days = by_group.in_periods("day").codes
        return sending_ranks(len(firsts), self.group_keys() if self.key else None, days, self._entropy)

    def _written_sides(self, columns: Sequence[int], plan: RowPlan, speller: Speller) -> dict[int, Ints]:
        """The cells of these columns in the output."""
        is_edited = self.contents.edited_groups(plan)
        earlier = partial(self._earlier_texts, added=plan.added)
        # A figure is worked out from the true values, also where those are not sent.
        table = cast(GridDataset, self.untreated)._line_table
        lines = partial(table.edited, plan, is_edited, earlier, lambda name: self.role_of(name).rewrite)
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
