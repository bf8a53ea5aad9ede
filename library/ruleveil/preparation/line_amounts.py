"""The units and the money of each line, and which lines are returns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, counts_of, gathered, sums_by
from ruleveil.core.file_rows import FileRows
from ruleveil.formats import words
from ruleveil.formats.dataset import Dataset
from ruleveil.formats.roles import titles
from ruleveil.schemas.views import ValueTest

_RETURN = re.compile(r"(return|refund|cancel|void|credit( ?note)?$|storno)", re.IGNORECASE)
_CREDIT_NOTE = r"[CR]\d+"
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
class Sales:
    """A line is an entry of `rows`: a mention of a mined item."""

    rows: FileRows
    quantity: LineAmounts | None
    money: LineAmounts | None
    quantity_columns: list[str]
    money_columns: list[str]
    """Those whose product is the quantity, and the money."""
    sales_tests: dict[str, ValueTest]
    """For each column that tells sales from returns in this file, the test that a sale passes."""

    @property
    def returned(self) -> Bools:
        failed = [~test.passed_by(self.rows.column(name)) for name, test in self.sales_tests.items()]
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


def find_sales(dataset: Dataset) -> Sales:
    table, key = dataset.roles, dataset.summary.reading.transaction
    quantity, price, amount = (table.named(role) for role in ("quantity", "price", "amount"))
    measures = list(filter(None, [quantity, price, amount]))
    own = dataset.summary.other_columns
    titled = [name for name in own if words.is_called(name, titles.KIND_OF_LINE)]
    # Where a row is a whole order, its total tells a return.
    signed = [
        name for name in own if table[name].holds_numbers and titles.fit(name, titles.QUANTITY, titles.AMOUNT)
    ]
    by_key = dict(_tests_by_letter(dataset, key))
    names = [*measures, *signed, *titled, *by_key]
    rows = dataset.entries(names) if key or names else dataset.rows([])
    figures = {name: np.nan_to_num(dataset.lines[name].numbers_by_code) for name in (*measures, *signed)}
    units = [quantity] if quantity else []
    money = [amount] if amount else [price, *units] if price else []
    negative = (name for name in own if name != price and name in figures and (figures[name] < 0).any())
    return Sales(
        rows=rows,
        quantity=LineAmounts.of(rows, figures, units),
        money=LineAmounts.of(rows, figures, money),
        quantity_columns=units,
        money_columns=money,
        sales_tests=dict.fromkeys(negative, ValueTest(above=0)) | dict(_tests_by_word(rows, titled)) | by_key,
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
