"""Which of a file's other columns hold the date, the customer, units and money, and which mark returns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, counts_of, gathered, sums_by
from ruleveil.core.column_values import numbers, periods
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.formats import words
from ruleveil.formats.dataset import Dataset
from ruleveil.schemas.views import ValueTest

_QUANTITY = "(line|item|order)*(qty|units|pieces|menge|anzahl|quantit[yaàeé]|cantidad)(sold|ordered)?"
_PRICE = "(unit|item|line|lineitem|retail|sale|menu)?(price|preis|prix|prezzo|precio)(each|perunit|unitario)?"
_AMOUNT = "(line|item|net|gross|total)*(amount|total|sales|salesvalue|revenue|value|betrag|umsatz|importo)"
_TYPE = f"({words.KEY}|event|line|doc|document)?(type|kind|status)"
_RETURN = re.compile(r"(return|refund|cancel|void|credit( ?note)?$|storno)", re.IGNORECASE)
_CREDIT_NOTE = r"[CR]\d+"
_MOSTLY = 0.9
_SAMPLE = 200
_BLOCK = 1 << 19


@dataclass(frozen=True, eq=False)
class LineAmounts:
    """A number for each line: the product of what it holds in some columns."""

    factors: list[tuple[Floats, Ints]]
    """For each column, the number of each code, and the code of each line."""

    @classmethod
    def of(cls, rows: FileRows, figures: Mapping[str, Floats], names: Sequence[str]) -> Self | None:
        return cls([(figures[name], rows.columns[name].codes) for name in names]) if names else None

    def __getitem__(self, lines: Ints | slice) -> Floats:
        return reduce(np.multiply, (gathered(numbers, codes[lines]) for numbers, codes in self.factors))

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        """All of them, a few at a time."""
        for start in range(0, len(self.factors[0][1]), _BLOCK):
            yield (lines := slice(start, start + _BLOCK)), self[lines]


@dataclass(frozen=True, eq=False)
class Roles:
    """A line is an entry of `rows`: a mention of a mined item."""

    rows: FileRows
    quantity: LineAmounts | None
    money: LineAmounts | None
    measures: list[str]
    """The columns that hold quantities, prices or amounts."""
    sales_tests: dict[str, ValueTest]
    """For each column that tells sales from returns in this file, the test that a sale passes."""

    @property
    def returned(self) -> Bools:
        failed = [~self.rows.column(name).passes(test.passes) for name, test in self.sales_tests.items()]
        return np.any([np.zeros(len(self.rows.cells), np.bool_), *failed], axis=0)

    def order_scales(self, rows: Ints) -> Floats:
        """For each of these transactions, its typical quantity or, if the file has none, its size."""
        data = self.rows.transactions
        if self.quantity is None:
            return data.lengths[rows].astype(np.float64)
        is_wanted = np.zeros(len(data), np.bool_)
        is_wanted[rows] = True
        lines = np.flatnonzero(gathered(is_wanted, self.rows.entry_rows))
        owners = self.rows.entry_rows[lines]
        sums = sums_by(owners, np.log1p(np.abs(self.quantity[lines])), len(data))
        return sums[rows] / counts_of(owners, len(data))[rows] + 1e-6 * data.lengths[rows]


def find_roles(dataset: Dataset) -> Roles:
    summary = dataset.summary
    others, key = summary.other_columns, summary.reading.transaction
    titled = [name for name in others if words.is_called(name, _QUANTITY, _PRICE, _AMOUNT, _TYPE)]
    by_key = dict(_tests_by_letter(dataset, key))
    rows = dataset.entries([*titled, *by_key]) if key or titled else dataset.rows([])
    figures = {name: found for name in titled if (found := _figures(rows.columns[name])) is not None}
    of_lines = list(figures) if summary.layout == "long" else []
    quantity, price = (_first_called(of_lines, pattern) for pattern in (_QUANTITY, _PRICE))
    amount = _first_called([name for name in of_lines if rows.columns[name].per_line], _AMOUNT)
    money = [amount] if amount else [price, *filter(None, [quantity])] if price else []
    tests = {
        name: ValueTest(above=0) for name, found in figures.items() if (found < 0).any() and name != price
    }
    return Roles(
        rows=rows,
        quantity=LineAmounts.of(rows, figures, [quantity] if quantity else []),
        money=LineAmounts.of(rows, figures, money),
        measures=list(figures),
        sales_tests=tests | dict(_tests_by_word(rows, titled)) | by_key,
    )


def _first_called(names: Sequence[str], pattern: str) -> str | None:
    return next((name for name in names if words.is_called(name, pattern)), None)


def _figures(column: Column) -> Floats | None:
    """By code, the number that a value is, or 0. None unless most of the entries are numbers."""
    found, counts = numbers(column.values), counts_of(column.codes, len(column.values))
    stated = counts[np.fromiter(map(bool, column.values), np.bool_)].sum()
    return (
        np.nan_to_num(found * (counts > 0))
        if stated and counts[np.isfinite(found)].sum() >= _MOSTLY * stated
        else None
    )


def _tests_by_word(rows: FileRows, titled: Sequence[str]) -> Iterator[tuple[str, ValueTest]]:
    for name in titled:
        if found := [value for value in rows.columns[name].values if _RETURN.match(value)]:
            yield name, ValueTest(other_than=found)


def _tests_by_letter(dataset: Dataset, key: Sequence[str]) -> Iterator[tuple[str, ValueTest]]:
    """Many tills number a credit note as an invoice with a letter in front."""
    for name in key:
        values = dataset.values(name)
        lettered = values.take(np.flatnonzero(values.starts_with("C") | values.starts_with("R")))
        letters = set(lettered.take(np.flatnonzero(lettered.matches(_CREDIT_NOTE))).sliced(0, 1))
        if letters and 2 * values.matches(r"\d+").sum() > len(values):
            yield name, ValueTest(other_than=[f"{letter}*" for letter in sorted(letters)])


def date_column(rows: FileRows, names: Sequence[str]) -> str | None:
    """The first of these columns that holds dates."""
    for name in names:
        sample = [value for value in rows.columns[name].values[:_SAMPLE] if value]
        could_be_ids = all(map(str.isdigit, sample)) and not re.search("da[yt]", name, re.IGNORECASE)
        if not could_be_ids and sum(map(bool, periods(sample, "day"))) >= _MOSTLY * len(sample):
            return name
    return None


def customer_column(names: Sequence[str]) -> str | None:
    return _first_called(names, words.CUSTOMER)
