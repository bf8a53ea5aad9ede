"""The columns beside the items: the key, and those that the owner keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, counts_of, gathered
from ruleveil.formats import words
from ruleveil.formats.amounts import Notation
from ruleveil.formats.frame import Frame
from ruleveil.formats.layouts import counters, keys, ownership
from ruleveil.formats.layouts.counters import EditedRows, Numbers, Recount
from ruleveil.formats.layouts.draft import Speller
from ruleveil.formats.layouts.planning import Contents
from ruleveil.formats.layouts.totals import Search, Term, Total
from ruleveil.formats.texts import Texts

_SAMPLE = 100


@dataclass(frozen=True, eq=False)
class Sides:
    """What the side columns of a file have in common."""

    frame: Frame
    contents: Contents
    key: Sequence[int]
    others: Sequence[int]
    are_lines: bool  # whether a row is one line of an order
    decimal_comma: bool
    row_sums: Sequence[Term]  # of the item columns

    @cached_property
    def _known(self) -> dict[int, "Side"]:
        return {}

    def __getitem__(self, column: int) -> "Side":
        return self._known.setdefault(column, Side(self, column))

    @cached_property
    def with_amounts(self) -> list["Side"]:
        return [self[column] for column in self.others if self[column].holds_amounts]

    @cached_property
    def accounts(self) -> list[Ints]:
        """Each group's customer, and its store: a balance may run on for each."""
        sides = [self[c] for c in self.others if self[c].is_called(words.CUSTOMER, words.PLACE)]
        return [side.coded[0][side.order_rows] for side in sides]


@dataclass(frozen=True, eq=False)
class Side:
    sides: Sides
    column: int

    @property
    def contents(self) -> Contents:
        return self.sides.contents

    @property
    def title(self) -> str:
        return self.sides.frame.names[self.column]

    def is_called(self, *patterns: str) -> bool:
        return words.is_called(self.title, *patterns)

    @property
    def in_key(self) -> bool:
        return self.column in self.sides.key

    @cached_property
    def cells(self) -> Ints:
        return self.sides.frame.rows.column(self.column)

    @property
    def coded(self) -> tuple[Ints, Texts]:
        """Which of the column's distinct values each row has, and those values."""
        return self.sides.frame.column(self.column)

    @cached_property
    def detail_rows(self) -> Ints | None:
        codes, values = self.coded
        if self.in_key or values.filled().all():
            return None
        return ownership.detail_rows(self.title, gathered(values.filled(), codes), self.contents)

    @property
    def order_rows(self) -> Ints:
        """For each group, a row that has its value."""
        return self.contents.firsts if self.detail_rows is None else self.detail_rows

    @cached_property
    def is_per_group(self) -> bool:
        return not self.contents.disagreements(self.coded[0])

    @property
    def follows_transaction(self) -> bool:
        """Whether an invented row can take its value from the transaction's other rows."""
        return self.detail_rows is not None or self.is_per_group

    @cached_property
    def _looks_per_line(self) -> bool:
        if not self.sides.are_lines or self.in_key or self.detail_rows is not None:
            return False
        return ownership.is_per_line(self.title, *self.coded, self.contents)

    @property
    def per_line(self) -> bool:
        """Whether the value belongs to the line, and not to its order."""
        return self._looks_per_line and not (self.is_per_group and self.total and self.total.per_order)

    @cached_property
    def numbers(self) -> Numbers | None:
        return Numbers.parse(*self.coded)

    @property
    def is_quantity(self) -> bool:
        return self._looks_per_line and self.is_called(words.LINE_ONLY)

    @cached_property
    def recount(self) -> Recount | None:
        is_quantity = self.is_quantity
        if (is_quantity and not self.is_per_group) or self.numbers is None:
            return None
        groups = self.contents.groups
        if self.in_key:
            return counters.key_counter(self.numbers, groups, any_start=not self.sides.are_lines)
        if is_quantity:
            return counters.item_counter(self.numbers, groups, self.contents.sizes)
        found = counters.counter(
            self.numbers,
            groups,
            self.contents.sizes,
            any_start=words.is_an_id(self.title),
            per_group=self.is_per_group,
        )
        if not found and self._looks_per_line and self.is_called(words.LINE_NUMBER) and not self.line_id:
            return counters.line_counter(self.numbers, groups, with_gaps=True)
        return found

    @cached_property
    def line_id(self) -> Recount | None:
        if not self._looks_per_line or self.is_called(words.LINE_ONLY, words.TOTAL) or not self.numbers:
            return None
        return counters.id_counter(self.numbers, self.contents.groups, titled=words.is_an_id(self.title))

    @cached_property
    def after_key(self) -> tuple[Numbers, Recount] | None:
        """For line ids such as `A17-2`: the numbers that follow the order's key."""
        if not self._looks_per_line or len(self.sides.key) != 1:
            return None
        values, key = self.sides.frame.rows.lexicon.values, self.sides[self.sides.key[0]].cells
        for rows in (slice(_SAMPLE), slice(None)):
            pairs = list(zip(values.take(self.cells[rows]), values.take(key[rows]), strict=True))
            if not all(text.startswith(own) for text, own in pairs):
                return None
        numbers = Numbers.parse(*Texts.of(text[len(own) :] for text, own in pairs).encoded())
        recount = numbers and counters.line_counter(numbers, self.contents.groups, with_gaps=True)
        return (numbers, recount) if numbers and recount else None

    @cached_property
    def _notation(self) -> Notation:
        return Notation.of(self.coded[1], decimal_comma=self.sides.decimal_comma)

    def _amounts(self, rows: Ints | slice) -> Floats:
        return gathered(self._amounts_by_code, self.coded[0][rows])

    @cached_property
    def _amounts_by_code(self) -> Floats:
        return self._notation.read(self.coded[1])

    @cached_property
    def holds_amounts(self) -> bool:
        if self.in_key or words.is_an_id(self.title) or self.is_called(words.ORDER_ONLY):
            return False
        codes, values = self.coded
        return bool(
            counts_of(codes, len(values)) @ (2 * np.isfinite(self._amounts_by_code) - values.filled()) > 0
        )

    @cached_property
    def _term(self) -> Term:
        def after(outcome: EditedRows) -> Floats:
            plan = outcome.plan
            amounts = self._amounts(plan.origins)
            amounts[plan.hosts] = self._amounts(self.contents.donor_rows(plan.added))
            earlier, texts = plan.added.earlier_texts(self.title)
            amounts[plan.hosts[earlier]] = self._notation.read(texts)
            return np.nan_to_num(amounts)

        return Term(lambda rows: np.nan_to_num(self._amounts(rows)), after)

    @property
    def is_titled_as_total(self) -> bool:
        return self.is_called(words.TOTAL, words.TAX) and not self.is_called(words.CHARGE)

    @cached_property
    def total(self) -> Total | None:
        """What the column adds up, unless it is only a counter."""
        per_line, titled = self._looks_per_line, self.is_titled_as_total
        if (
            per_line and not titled and (self.is_called(words.LINE_ONLY) or self.recount)
        ) or not self.holds_amounts:
            return None
        others = [side for side in self.sides.with_amounts if side is not self]
        terms = [*self.sides.row_sums, *(side._term for side in others if side._looks_per_line)]
        accounts = self.sides.accounts
        search, total = Search(self.contents, terms, self._notation.decimals[1], titled), None
        if not self.sides.are_lines and (total := search.row_total(self._amounts(slice(None)))):
            return total
        if not per_line or self.is_per_group:
            stated = self._amounts(self.order_rows)
            charges = [
                side._amounts(side.order_rows)
                for side in sorted(others, key=lambda side: not side.is_called(words.CHARGE, words.TAX))
                if not side._looks_per_line
                and (side.is_called(words.CHARGE, words.TAX) or not side.is_titled_as_total)
            ]
            total = search.order_total(stated, charges, lone_lines=titled and not per_line)
            if not total and not per_line:
                total = search.running_total(stated.__getitem__, accounts, per_order=True)
        if not total and self.sides.are_lines and self.detail_rows is None:
            total = search.running_total(self._amounts, accounts, per_order=False)
        return None if total and not total.factors and self.recount else total

    @property
    def is_recomputed(self) -> bool:
        return not self.in_key and bool(self.total or self.recount or self.line_id or self.after_key)

    @property
    def is_stale_total(self) -> bool:
        of_orders = not self.per_line or self.is_called(words.RUNNING)
        return self.is_titled_as_total and of_orders and self.holds_amounts and not self.is_recomputed

    def written(self, outcome: EditedRows, speller: Speller, key: Ints | None) -> Ints:
        """The column's cell in each row of the output. `key` has those of the key, if it has one column."""
        plan = outcome.plan
        codes, new = gathered(self.cells, plan.origins), plan.groups >= len(self.contents.firsts)
        if not outcome.edited.any():
            return codes
        if self.detail_rows is not None and not new.any():
            self._keep_details_on_one_row(codes, outcome, speller)
        if self.total:
            self._add_up(codes, self.total, outcome, speller)
        elif (recount := self.recount or (self.line_id if outcome.has_moves else None)) and self.numbers:
            values = recount(outcome)
            changed = values != self.numbers.values[plan.origins]
            distinct, which = np.unique(values[changed], return_inverse=True)
            codes[changed] = speller.cells(self.numbers.texts(distinct), self.cells)[which]
        elif [self.column] == self.sides.key[-1:] and new.any():
            distinct, which = np.unique(plan.groups[new], return_inverse=True)
            fresh = keys.following(speller.lexicon.values[self.cells[-1]], self.coded[1], len(distinct))
            codes[new] = speller.cells(fresh, self.cells)[which]
        elif key is not None and self.after_key:
            numbers, recount = self.after_key
            rows = outcome.edited[plan.groups] | (key != self.sides[self.sides.key[0]].cells[plan.origins])
            parts = [speller.lexicon.values.take(key[rows]), numbers.texts(recount(outcome)[rows])]
            codes[rows] = speller.cells(Texts.zipped(parts), self.cells)
        elif len(plan.hosts) and self.per_line:
            codes[plan.hosts] = self.cells[self.contents.donor_rows(plan.added)]
            earlier, texts = plan.added.earlier_texts(self.title)
            codes[plan.hosts[earlier]] = speller.known_cells(texts, self.cells)
        return codes

    def _keep_details_on_one_row(self, codes: Ints, outcome: EditedRows, speller: Speller) -> None:
        plan, rows = outcome.plan, np.flatnonzero(outcome.edited[outcome.plan.groups])
        staying = np.zeros(len(codes), np.bool_)
        staying[plan.moved[plan.moved >= 0]] = True
        vacated = ~staying[rows] | (plan.origins[rows] == self.order_rows[plan.groups[rows]])
        codes[rows[vacated]] = speller.blank(self.cells)
        rows = rows if self.order_rows is self.contents.firsts else rows[::-1]
        groups, holders = np.unique(plan.groups[rows], return_index=True)
        codes[rows[holders]] = self.cells[self.order_rows[groups]]

    def _add_up(self, codes: Ints, total: Total, outcome: EditedRows, speller: Speller) -> None:
        which, texts = speller.lexicon.meanings(codes)
        stated = self._notation.read(texts)[which]
        values = total.recomputed(stated, self.contents, outcome)
        rows = np.flatnonzero(np.isfinite(stated) & (values != stated))
        # The lines of an order repeat its total, which is spelled once.
        fresh = np.diff(values[rows], prepend=np.nan) != 0
        fresh[1:] |= np.diff(which[rows]) != 0
        spelled = self._notation.write(values[rows[fresh]], texts.take(which[rows[fresh]]))
        codes[rows] = speller.cells(spelled, self.cells)[np.cumsum(fresh) - 1]
