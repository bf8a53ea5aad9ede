"""Which of a file's other columns hold the date, the customer, units and money, and which mark returns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Floats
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
_CREDIT_NOTE = re.compile(r"([CR])\d+")
_MOSTLY = 0.9
_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Roles:
    """Each array has an entry for each line that mentions a mined item, as in `Dataset.rows`."""

    rows: FileRows
    quantity: Floats | None
    money: Floats | None
    measures: list[str]
    """The columns that hold quantities, prices or amounts."""
    sales_tests: dict[str, ValueTest]
    """For each column that tells sales from returns in this file, the test that a sale passes."""

    @property
    def returned(self) -> Bools:
        failed = [~self.rows.column(name).passes(test.passes) for name, test in self.sales_tests.items()]
        return np.any([np.zeros(len(self.rows.cells), np.bool_), *failed], axis=0)


def find_roles(dataset: Dataset) -> Roles:
    summary = dataset.summary
    others, key = summary.other_columns, summary.reading.transaction
    titled = [name for name in others if words.is_called(name, _QUANTITY, _PRICE, _AMOUNT, _TYPE)]
    rows = dataset.rows([*titled, *key])
    figures = {name: found for name in titled if (found := _figures(rows.columns[name])) is not None}
    of_lines = list(figures) if summary.layout == "long" else []
    quantity, price = (_first_called(of_lines, pattern) for pattern in (_QUANTITY, _PRICE))
    amount = _first_called([name for name in of_lines if rows.columns[name].per_line], _AMOUNT)
    money = figures[price] * (figures[quantity] if quantity else 1) if price else None
    tests = {
        name: ValueTest(above=0) for name, found in figures.items() if (found < 0).any() and name != price
    }
    return Roles(
        rows=rows,
        quantity=figures[quantity] if quantity else None,
        money=figures[amount] if amount else money,
        measures=list(figures),
        sales_tests=tests | dict(_tests_by_word(rows, titled, key)),
    )


def _first_called(names: Sequence[str], pattern: str) -> str | None:
    return next((name for name in names if words.is_called(name, pattern)), None)


def _figures(column: Column) -> Floats | None:
    found = numbers(column.values)[column.codes]
    stated = np.count_nonzero(column.filled)
    return np.nan_to_num(found) if stated and np.isfinite(found).sum() >= _MOSTLY * stated else None


def _tests_by_word(
    rows: FileRows, titled: Sequence[str], key: Sequence[str]
) -> Iterator[tuple[str, ValueTest]]:
    for name in titled:
        if found := [value for value in rows.columns[name].values if _RETURN.match(value)]:
            yield name, ValueTest(other_than=found)
    for name in key:  # Many tills number a credit note as an invoice with a letter in front.
        values = rows.columns[name].values
        letters = {match[1] for value in values if (match := _CREDIT_NOTE.fullmatch(value))}
        if letters and 2 * sum(map(str.isdigit, values)) > len(values):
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
