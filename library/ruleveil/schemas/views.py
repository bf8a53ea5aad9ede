"""How a spec describes a view."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from ruleveil._utils.arrays import Bools
from ruleveil.core.column_values import numbers
from ruleveil.core.dates import DateOrder, date_orders, days
from ruleveil.core.file_rows import Column
from ruleveil.core.model import Model
from ruleveil.core.names import glob_matches
from ruleveil.errors import InvalidSpec

MIN_SLICE = 100
"""In fewer transactions, a couple of coincidences reach any usual support threshold."""

Glob = Annotated[str, Field(coerce_numbers_to_str=True)]
AnyOf = Annotated[list[Glob], Field(min_length=1)]


class ValueTest(Model):
    """A value must pass all the parts that are given."""

    one_of: AnyOf | None = None
    """Globs, one of which must match."""
    other_than: AnyOf | None = None
    """Globs, none of which may match."""
    above: float | None = None
    below: float | None = None
    since: date | None = None
    """The first day, for a column of dates."""
    until: date | None = None
    """The last day."""

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        if all(part is None for _, part in self):
            raise ValueError("a test needs one_of, other_than, above, below, since or until")
        return self

    def passed_by(self, column: Column) -> Bools:
        """By entry."""
        return column.passes(lambda values: self.passes(values, column.date_order))

    def passes(self, values: Sequence[str], date_order: DateOrder | None = None) -> Bools:
        passing = np.ones(len(values), np.bool_)
        if self.one_of:
            passing &= glob_matches(self.one_of, values)
        if self.other_than:
            passing &= ~glob_matches(self.other_than, values)
        if self.above is not None:
            passing &= numbers(values) > self.above
        if self.below is not None:
            passing &= numbers(values) < self.below
        if self.since or self.until:
            first, last = self.since or date.min, self.until or date.max
            passing &= [bool(day and first <= day <= last) for day in _days(values, date_order)]
        return passing

    def __str__(self) -> str:
        parts = [
            self.one_of and " or ".join(self.one_of),
            self.other_than and "not " + " or ".join(self.other_than),
            self.above is not None and f"above {self.above:g}",
            self.below is not None and f"below {self.below:g}",
            self.since and f"{self.since} or later",
            self.until and f"{self.until} or earlier",
        ]
        return " and ".join(part for part in parts if isinstance(part, str))


Conditions = dict[str, Glob | AnyOf | ValueTest]
"""A test for each column: a glob, a list of globs, or an object."""


def as_tests(conditions: Conditions) -> dict[str, ValueTest]:
    return {
        name: test
        if isinstance(test, ValueTest)
        else ValueTest(one_of=[test] if isinstance(test, str) else test)
        for name, test in conditions.items()
    }


def _days(values: Sequence[str], order: DateOrder | None) -> list[date | None]:
    if not order and len(date_orders(values)) > 1:
        raise InvalidSpec(
            f"since and until need clear dates, and in {next(filter(None, values))!r} the day could be the "
            "month; give the column's `date_order` in `columns`"
        )
    return days(values, order)


class ViewSpec(Model):
    """Another way to form transactions from the released rows. The four ways may be combined.

    A date column may be given as `Date:day`, `Date:week`, `Date:month` or `Date:year`.
    """

    group_by: list[str] = []
    """Columns whose values form the transactions. Rows that leave one blank are in none."""
    slice_by: str | None = None
    """A column each of whose values is mined alone."""
    min_transactions: int = Field(MIN_SLICE, ge=1)
    """Slices with fewer transactions are not checked."""
    item: str | None = None
    """A column, of the file or the product catalogue, whose values stand in for the items."""
    where: Conditions = Field({}, examples=[{"Store": "Old*", "Price": {"above": 0}}])
    """Only the rows that pass a test in each of these columns: a glob, a list of globs, or an object."""

    @model_validator(mode="after")
    def _names_a_column(self) -> Self:
        if not self.columns:
            raise ValueError("a view needs group_by, slice_by, item or where")
        return self

    @property
    def forming_columns(self) -> list[str]:
        """Those that a row must fill to be in the view."""
        return [*self.group_by, *(column for column in (self.slice_by, self.item) if column)]

    @property
    def columns(self) -> list[str]:
        return [*self.forming_columns, *self.where]

    @property
    def tests(self) -> dict[str, ValueTest]:
        return as_tests(self.where)

    def __str__(self) -> str:
        ways = {
            "grouped by": " and ".join(self.group_by),
            "sliced by": self.slice_by,
            "items from": self.item,
            "where": " and ".join(f"{name} is {test}" for name, test in self.tests.items()),
        }
        return ", ".join(f"{way} {column}" for way, column in ways.items() if column)
