"""A table of roles in the making. Each step settles some of the columns that are still open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.formats import words
from ruleveil.formats.evidence.residues import Baskets
from ruleveil.formats.lines import OWN_AMOUNT, Lines
from ruleveil.formats.rewriting.formula_search import FormulaSearch
from ruleveil.formats.rewriting.formulas import Running
from ruleveil.formats.roles import levels, titles
from ruleveil.formats.roles.people import is_personal
from ruleveil.formats.roles.sampling import sample_of
from ruleveil.formats.roles.table import OF_LINES, ColumnPlan
from ruleveil.schemas.columns import ColumnSpec, Role

_MOST_MEASURES = 6


@dataclass(frozen=True)
class Known:
    """What the reading has settled."""

    key: Sequence[str]
    item: str | None
    others: Sequence[str]
    """The columns beside those."""
    nested: Sequence[str] = ()
    """The fields of line items. They can only be taken along, or left out."""
    has_own_amounts: bool = False
    are_rows_lines: bool = False
    given: Mapping[str, ColumnSpec] = field(default_factory=dict)


class Draft:
    def __init__(self, whole: Lines, known: Known) -> None:
        self.whole = whole
        self.known = known
        self.names = [*known.others, *known.nested]
        self.sample, self.first_orders = sample_of(whole, self.names)
        self.given = {name: spec.role for name, spec in known.given.items() if spec.role}
        self.plans = {name: self._placed(name) for name in self.names}
        self.dates: dict[str, Floats] = {}
        """By order of the sample, the day that each column of dates holds."""
        self.sale_dates: list[str] = []
        self.sales: dict[Role, str] = {}
        """The columns of the quantity, the price and the amount."""
        self.strata: Ints = np.zeros(self.sample.count, np.int64)
        """By order of the sample, a number that those share between which a line could move."""
        self._open = dict.fromkeys(self.names)

    def _placed(self, name: str) -> ColumnPlan:
        """Whether the column is the line's or the order's, and what kind of values it has."""
        sample = self.sample
        per_line = name in self.known.nested
        stated_on = None
        if self.known.are_rows_lines and self.given.get(name) in OF_LINES:
            per_line = True
        elif self.known.are_rows_lines:
            stated_on = levels.stated_on(name, sample)
            per_line = not stated_on and levels.is_per_line(name, sample)
        return ColumnPlan(
            "unknown",
            per_line=per_line,
            stated_on=stated_on,
            is_personal=is_personal(name, sample[name], is_of_orders=not per_line),
            holds_numbers=sample[name].holds_numbers,
            is_constant=(sample[name] if per_line else sample.stated(name)).is_constant,
            date_order=self.known.given.get(name, ColumnSpec()).date_order,
        )

    def is_open(self, name: str) -> bool:
        return name in self._open

    def still_open(self, *, per_line: bool | None = None) -> list[str]:
        return [name for name in self._open if per_line in (None, self.plans[name].per_line)]

    def settle(self, name: str, role: Role, **more: Any) -> None:
        """`more` are other fields of the column's plan."""
        self._open.pop(name, None)
        self.plans[name] = replace(self.plans[name], role=role, **more)

    def doubt(self, name: str, reason: str, role: Role = "unknown") -> None:
        self.settle(name, role, doubt=reason, rewrite=None)

    def may_be(self, name: str, *roles: Role) -> bool:
        """Whether the column was given no role, or one of these."""
        return self.given.get(name) in (None, *roles)

    def named(self, role: Role) -> str | None:
        return next((name for name, plan in self.plans.items() if plan.role == role), None)

    @property
    def days(self) -> list[Ints]:
        """By order of the sample, for each column that may be the date of the sale. A blank is 0."""
        found = (self.dates[name] for name in self.sale_dates if name in self.dates)
        return [np.nan_to_num(days).astype(np.int64) for days in found]

    def measures(self) -> list[str]:
        """The open columns of the lines that an order's figure may add up, the likeliest first."""
        numeric = [name for name in self.still_open(per_line=True) if self.plans[name].holds_numbers]
        numeric = [name for name in numeric if name not in self.dates and not words.is_an_id(name)]
        numeric = [name for name in numeric if np.nan_to_num(self.sample[name].numbers).any()]
        numeric.sort(key=lambda name: not titles.fit(name, titles.QUANTITY, titles.PRICE, titles.AMOUNT))
        own = [OWN_AMOUNT] if self.known.has_own_amounts else []
        return list(dict.fromkeys([*own, *self.sales.values(), *numeric]))[:_MOST_MEASURES]

    def running_sum(self, name: str) -> Running | None:
        """The formula of a column that is a sum so far, if it is one."""
        plan = self.plans[name]
        if not plan.holds_numbers or plan.is_constant or name in self.known.nested:
            return None
        keys = self.known.key[-1:] if plan.per_line else []
        scopes = list(filter(None, [*keys, self.named("customer"), self.named("store")]))
        search = FormulaSearch(Baskets(self.sample, [each for each in self.measures() if each != name]))
        return search.running(name, scopes, self.first_orders, by_line=plan.per_line)
