"""Decides each column's role once. What cannot be vouched for is `unknown`, with the reason."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, numbered
from ruleveil.formats import words
from ruleveil.formats.evidence.facets import figures, is_determined
from ruleveil.formats.evidence.pointers import FIXES, POINTS, Search, follows_time, never_repeats
from ruleveil.formats.evidence.residues import Baskets
from ruleveil.formats.lines import OWN_AMOUNT, Lines
from ruleveil.formats.rewriting.counters import LineIds, LineNumbers, OrderNumbers, Parents
from ruleveil.formats.rewriting.formula_search import FormulaSearch
from ruleveil.formats.rewriting.times import LineTimes
from ruleveil.formats.roles import levels, references, sale_dates, sales, titles
from ruleveil.formats.roles.people import is_personal
from ruleveil.formats.roles.sampling import sample_of
from ruleveil.formats.roles.table import OF_ORDERS, OF_SALES, Bound, ColumnPlan, RoleTable
from ruleveil.schemas.columns import ColumnSpec, Role

_OF_LINES = (*OF_SALES, "product_detail", "line_detail", "line_id")
_MOST_MEASURES = 6
_ENOUGH_ORDERS = 40
"""With fewer, a figure could rest on the lines and not show it."""
_FEW_VALUES = 12
_MANY_CUSTOMERS = 50
_MONTH = 30

STALE = "seems to rest on the order's lines, and could not be worked out again"
UNCLEAR = "is a figure of the order that may rest on its lines, and could not be worked out again"
FREE_TEXT = "is free text, which may mention the order's lines"
POINTING = "is alike on the lines of one order, so a moved line would point to its true order"
TIMED = "changes with the time of the sale, so a moved line would point to its true order"
UNTESTED = "belongs to the line, and too few orders have several lines to tell whether it points to its order"
REFERRING = "names another order or line, which may no longer hold the same item"
REPEATED = "ties a nested line to its order, and cannot be written anew"
VARYING = "differs between the lines of an order, so it cannot be a detail of the order"
GIVEN = "has the role `unknown`"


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


def decide_roles(whole: Lines, known: Known) -> RoleTable:
    return _Decision(whole, known).table()


class _Decision:
    """Each step settles some of the columns that are still open."""

    def __init__(self, whole: Lines, known: Known) -> None:
        self._whole, self._known = whole, known
        self._names = [*known.others, *known.nested]
        self._sample, self._first_orders = sample_of(whole, self._names)
        self._given = {name: spec.role for name, spec in known.given.items() if spec.role}
        self._plans = {name: self._placed(name) for name in self._names}
        self._open = dict.fromkeys(self._names)
        self._dates: dict[str, Floats] = {}
        """By order of the sample, the day that each column of dates holds."""
        self._sale_dates: list[str] = []
        self._sales: dict[Role, str] = {}
        self._measures = [OWN_AMOUNT] * known.has_own_amounts
        self._strata: Ints = np.zeros(self._sample.count, np.int64)
        """By order of the sample, a number that those share between which a line could move."""

    def table(self) -> RoleTable:
        for name in self._still_open():
            if self._given.get(name) == "unknown":
                self._doubt(name, GIVEN)
        self._settle_order_facts()
        self._settle_counters()
        self._settle_sales()
        bounds = self._bounds()
        self._settle_orders()
        self._settle_lines()
        self._find_customer()
        unread = (
            []
            if self._sale_dates
            else [name for name in self._names if words.is_called(name, titles.SALE_DATE)]
        )
        return RoleTable({**self._key_plans(), **self._plans}, self._sale_dates, unread, bounds)

    def _placed(self, name: str) -> ColumnPlan:
        """Whether the column is the line's or the order's, and what kind of values it has."""
        sample, cells, given = self._sample, self._sample[name], self._given.get(name)
        per_line, stated_on = name in self._known.nested, None
        if self._known.are_rows_lines:
            stated_on = None if given in _OF_LINES else levels.stated_on(name, sample)
            per_line = given in _OF_LINES or not (stated_on or not levels.is_per_line(name, sample))
        return ColumnPlan(
            "unknown",
            per_line=per_line,
            stated_on=stated_on,
            is_personal=is_personal(name, cells, is_of_orders=not per_line),
            holds_numbers=cells.holds_numbers,
            is_constant=(cells if per_line else sample.stated(name)).is_constant,
            date_order=self._known.given.get(name, ColumnSpec()).date_order,
        )

    def _still_open(self, *, per_line: bool | None = None) -> list[str]:
        return [name for name in self._open if per_line in (None, self._plans[name].per_line)]

    def _settle(self, name: str, role: Role, **more: Any) -> None:
        self._open.pop(name, None)
        self._plans[name] = replace(self._plans[name], role=role, **more)

    def _doubt(self, name: str, reason: str, role: Role = "unknown") -> None:
        self._settle(name, role, doubt=reason, rewrite=None)

    def _may_be(self, name: str, *roles: Role) -> bool:
        return self._given.get(name) in (None, *roles)

    def _named(self, role: Role) -> str | None:
        return next((name for name, plan in self._plans.items() if plan.role == role), None)

    @property
    def _days(self) -> list[Ints]:
        """By order of the sample, for each column that may be the date of the sale. A blank is 0."""
        found = (self._dates[name] for name in self._sale_dates if name in self._dates)
        return [np.nan_to_num(days).astype(np.int64) for days in found]

    def _key_plans(self) -> dict[str, ColumnPlan]:
        known, plans = self._known, {}
        for name in known.key:
            numbers = OrderNumbers.find(name, self._sample, self._whole, any_start=not known.are_rows_lines)
            order = known.given.get(name, ColumnSpec()).date_order
            plans[name] = ColumnPlan("key", rewrite=numbers, date_order=order)
        if known.item:
            plans[known.item] = ColumnPlan("item", per_line=known.are_rows_lines)
        return plans

    def _settle_order_facts(self) -> None:
        """The customer, the store, the currency and the date."""
        sample, nested = self._sample, self._known.nested
        for name in self._still_open():
            given, plan = self._given.get(name), self._plans[name]
            titled: dict[Role, bool] = {
                "customer": words.is_called(name, titles.CUSTOMER) and not plan.per_line,
                "store": words.is_called(name, titles.STORE) and not plan.per_line,
                "currency": not levels.varies_within_orders(name, sample) or not plan.per_line,
            }
            titled["currency"] &= sales.is_currency(name, sample[name])
            role = given or next((role for role, fits in titled.items() if fits), None)
            if role and role in titled and (name not in nested or role == "currency"):
                self._settle(name, role, per_line=name in nested)
        chosen = [name for name, role in self._given.items() if role == "date"]
        free = [name for name in self._still_open() if name not in nested and self._may_be(name)]
        free = [
            name for name in free if not (self._plans[name].per_line and levels.follows_item(name, sample))
        ]
        self._dates = sale_dates.date_columns([*chosen, *self._known.key, *free], sample)
        dates = chosen[:1] or sale_dates.sale_dates(self._dates, sample, self._named("customer"))
        if len(dates) == 1 and (name := dates[0]) in self._open:
            times = LineTimes.find(name, sample) if self._plans[name].per_line else None
            self._settle(name, "date", per_line=False, rewrite=times)
        self._sale_dates = dates

    def _settle_counters(self) -> None:
        """The ids and numbers of lines, and what refers to a line or an order."""
        sample, whole, key = self._sample, self._whole, self._known.key
        ids: dict[str, LineIds] = {}
        for name in self._still_open(per_line=True):
            is_sale = titles.fit(name, words.LINE_ONLY, words.TOTAL, titles.QUANTITY, titles.PRICE)
            if self._given.get(name) != "line_id" and (
                is_sale or name in self._dates or not self._may_be(name)
            ):
                continue
            is_titled = words.is_an_id(name) or name in self._given
            is_numbered = titles.fit(name, words.LINE_NUMBER)
            line_ids = LineIds.find(name, sample, whole, is_titled=is_titled)
            numbers = LineNumbers.find(name, sample, key[0] if len(key) == 1 else None, is_titled=is_numbered)
            if line_ids and not (numbers and numbers.key) and not self._running(name, by_line=True):
                ids[name] = line_ids
            if rewrite := ids.get(name) or numbers:
                self._settle(name, "line_id", rewrite=rewrite)
        for name in self._still_open():
            if not self._may_be(name, "reference") or name in self._dates:
                continue
            fits = {column: references.names_lines(name, sample, column) for column in ids}
            if column := next((column for column, is_own in fits.items() if is_own), None):
                self._settle(
                    name, "reference", per_line=True, stated_on=None, rewrite=Parents(column, ids[column])
                )
            elif (
                name in self._given
                or False in fits.values()
                or references.names_other_orders(name, sample, key)
            ):
                self._doubt(name, REFERRING, "reference")
        for name in self._known.nested:
            if self._plans[name].rewrite:
                self._doubt(name, REPEATED, self._plans[name].role)

    def _running(self, name: str, *, by_line: bool) -> Any:
        """The formula of a column that is a sum so far, if it is one."""
        if not self._plans[name].holds_numbers or self._plans[name].is_constant:
            return None
        measures = self._measures or self._numbers_of_lines(self._still_open(per_line=True))
        accounts = [*(self._known.key[-1:] if by_line else ()), self._named("customer"), self._named("store")]
        search = FormulaSearch(Baskets(self._sample, [each for each in measures if each != name]))
        return search.running(name, list(filter(None, accounts)), self._first_orders, by_line=by_line)

    def _numbers_of_lines(self, names: Collection[str]) -> list[str]:
        """Those that an order's figure may add up, the likeliest first."""
        numeric = [name for name in names if self._plans[name].holds_numbers and name not in self._dates]
        numeric = [name for name in numeric if not words.is_an_id(name) and self._sample[name].numbers.any()]
        likely = titles.QUANTITY, titles.PRICE, titles.AMOUNT
        return sorted(numeric, key=lambda name: not titles.fit(name, *likely))[:_MOST_MEASURES]

    def _settle_sales(self) -> None:
        """Running sums, and then the quantity, the price and the amount."""
        for name in self._still_open(per_line=True):
            may_run = name not in self._known.nested and self._may_be(name, "derived")
            if (
                may_run
                and not words.is_called(name, words.LINE_ONLY)
                and (found := self._running(name, by_line=True))
            ):
                self._settle(name, "derived", per_line=False, rewrite=found)
        lines = self._still_open(per_line=True)
        given = {role: name for name, role in self._given.items() if role in OF_SALES and name in lines}
        numeric = [name for name in lines if self._plans[name].holds_numbers and self._may_be(name)]
        self._sales = sales.sales_columns(numeric, self._sample, given)
        measures = dict.fromkeys([*self._measures, *self._sales.values(), *self._numbers_of_lines(lines)])
        self._measures = list(measures)[:_MOST_MEASURES]

    def _bounds(self) -> list[Bound]:
        plans = self._plans
        currencies = [
            name for name, plan in plans.items() if plan.role == "currency" and not plan.is_constant
        ]
        details = [
            name for name, plan in plans.items() if not plan.per_line and plan.role in ("store", "unknown")
        ]
        details = [name for name in details if name not in self._dates and not plans[name].doubt]
        carried = [name for name in self._still_open(per_line=True) if plans[name].holds_numbers]
        carried = [name for name in carried if name != self._sales.get("quantity")]
        search = sales.BoundSearch(self._sample, self._whole, self._sales)
        bounds = list(search.bounds(currencies, details, carried))
        self._strata = search.strata
        return bounds

    def _settle_orders(self) -> None:
        """Figures are worked out from the lines and from what is settled, so this goes round."""
        baskets = Baskets(self._sample, self._measures)
        search = FormulaSearch(baskets)
        names = self._still_open(per_line=False)
        stated = {name: self._sample.stated(name) for name in names}
        doubts = {name: self._doubt_of_order(name, baskets) for name in names}
        figures_ = [name for name in names if self._is_figure(name) and doubts[name] != VARYING]
        # A discount comes before the tax on what is left, and a tax before the total.
        figures_.sort(
            key=lambda name: (
                not words.is_called(name, words.CHARGE),
                np.nansum(np.abs(stated[name].numbers)),
            )
        )

        def settle_one() -> bool:
            known = [name for name in figures_ if name not in self._open and stated[name].numbers.any()]
            rest = [name for name in figures_ if name in self._open]
            for name in rest:
                is_titled = words.is_called(name, words.TOTAL) or self._given.get(name) == "derived"
                if formula := search.exact_sum(name, known, is_titled=is_titled):
                    self._settle(name, "derived", rewrite=formula)
                    return True
            if plain := [
                name
                for name in rest
                if not doubts[name] and np.mean(np.nan_to_num(stated[name].numbers) != 0) > 0.1
            ]:
                self._settle(plain[0], "order_detail")
                return True
            for find in (
                search.share,
                search.sum_with_charges,
                lambda name, _: self._running(name, by_line=False),
            ):
                for name in rest:
                    if found := find(name, known):
                        self._settle(name, "derived", rewrite=found)
                        return True
            return False

        while settle_one():
            pass
        for name in names:
            any_start = words.is_an_id(name) and (
                not self._known.are_rows_lines or not len(self._sample.followed)
            )
            numbers = OrderNumbers.find(name, self._sample, self._whole, any_start=any_start)
            if numbers and self._plans[name].role != "derived":
                self._settle(name, "order_detail", rewrite=numbers)
        for name in self._still_open(per_line=False):
            if doubt := doubts[name]:
                self._doubt(name, doubt)
            else:
                self._settle(name, "order_detail")

    def _is_figure(self, name: str) -> bool:
        is_other = words.is_an_id(name) or name in self._dates or self._plans[name].is_personal
        return self._plans[name].holds_numbers and not is_other

    def _doubt_of_order(self, name: str, baskets: Baskets) -> str | None:
        """Why a column of the order could not go out as it is, if it could not."""
        sample, plan, given = self._sample, self._plans[name], self._given.get(name)
        cells = sample.stated(name)
        if not plan.stated_on and levels.varies_within_orders(name, sample):
            return VARYING
        if self._is_implied(name):
            self._plans[name] = replace(plan, is_implied=True)
            return None
        if given:
            return STALE if given == "derived" else None
        if plan.is_constant:
            return UNCLEAR if words.is_called(name, words.TOTAL) and np.nansum(cells.numbers) else None
        if baskets.explain_values(cells.codes) or any(map(baskets.explain_numbers, self._facets(name))):
            return STALE
        if not cells.holds_numbers and baskets.are_quoted_in(cells, self._still_open(per_line=True)):
            return STALE
        amounts = cells.numbers[np.nan_to_num(cells.numbers) != 0]
        has_many_values = len(np.unique(amounts)) > min(_FEW_VALUES, len(amounts) / 2)
        if self._is_figure(name) and has_many_values:
            is_titled = words.is_called(name, words.TOTAL, words.TAX, words.CHARGE)
            is_tested = len(amounts) >= min(_ENOUGH_ORDERS, len(cells))
            # An amount can rest on the lines in ways that no test finds, as the change from a note does.
            return None if cells.holds_whole_numbers and is_tested and not is_titled else UNCLEAR
        is_prose = cells.values.matches(r"(\S+\s+){4}.*").sum() > max(_FEW_VALUES, len(cells.values) / 10)
        return FREE_TEXT if is_prose and not (plan.is_personal or name in self._dates) else None

    def _is_implied(self, name: str) -> bool:
        cells = self._sample.stated(name)
        facts = [
            self._sample.stated(each).codes for each, plan in self._plans.items() if plan.role in OF_ORDERS
        ]
        days = self._days
        if name in self._sale_dates or any(
            is_determined(cells.codes, by) for by in (self._strata, *facts, *days)
        ):
            return True
        # The number of a week may change at another hour than the date does.
        is_period = days and cells.holds_whole_numbers and len(cells.values) <= len(np.unique(days[0])) / 2
        return bool(is_period and is_determined(cells.codes, days[0], untidy=0.3))

    def _facets(self, name: str) -> list[Floats]:
        """By order: the column's number, that of its telling values, and its step from the order before."""
        cells = self._sample.stated(name)
        numbers = figures(cells)
        steps = np.diff(numbers, prepend=np.nan)
        steps[self._first_orders :] = np.nan
        found = [numbers, np.where(cells.telling, numbers, np.nan), steps]
        if customer := self._named("customer"):
            owners = self._sample.stated(customer).codes[: self._first_orders]
            order = np.argsort(owners, kind="stable")
            later = np.flatnonzero(np.diff(owners[order]) == 0) + 1
            found.append(own_steps := np.full(len(numbers), np.nan))
            own_steps[order[later]] = numbers[order[later]] - numbers[order[later - 1]]
        return found

    def _settle_lines(self) -> None:
        sample = self._sample
        strata = self._strata
        neighbours = Search.of_every_line(sample, strata)
        months = self._days[0] // _MONTH if self._days else strata
        strangers = replace(neighbours, strata=numbered(strata, months - months.min()), is_shuffled=True)
        bases = sales.bases(sample, self._sales)
        roles = {name: role for role, name in self._sales.items()}
        for name in self._still_open(per_line=True):
            plan, role = self._plans[name], roles.get(name) or self._given.get(name)
            if role in (None, "product_detail") and (plan.is_constant or levels.follows_item(name, sample)):
                self._settle(name, "product_detail")
            elif role in OF_SALES:
                # Of two columns whose ratio tells, the amount goes, as the other two give it nearly.
                own = {each: base for each, base in bases.items() if each != name and role == "amount"}
                is_tied = role != "quantity" and neighbours.closeness(name, own, is_money=True) >= FIXES
                self._settle(name, role, doubt=POINTING if is_tied else None)
            elif role in _OF_LINES:
                self._settle(name, role)
            elif role:
                self._doubt(name, STALE if role == "derived" else VARYING)
            elif name not in self._known.nested and (times := LineTimes.find(name, sample)):
                self._settle(name, "derived", per_line=False, rewrite=times)
            elif doubt := self._doubt_of_line(name, strangers, bases):
                self._doubt(name, doubt)
            else:
                is_id = len(sample[name].values) == len(sample) and not plan.holds_numbers
                self._settle(name, "line_id" if is_id else "line_detail")

    def _doubt_of_line(self, name: str, search: Search, bases: Mapping[str, Floats]) -> str | None:
        sample, known = self._sample, self._known
        title = name.rpartition(".")[2] if name in known.nested else name
        if name in known.nested and not levels.varies_within_orders(name, sample) and len(sample.followed):
            return REPEATED
        if np.count_nonzero(sample.sizes > 1) < _ENOUGH_ORDERS / 2:
            is_id = words.is_an_id(title) or words.is_called(title, words.ORDER_ONLY, words.LINE_NUMBER)
            if (is_id and not words.is_called(title, words.ITEM)) or words.is_called(title, words.RUNNING):
                return UNTESTED
        vouched = (each for each in self._measures if each in self._plans and each not in self._open)
        others = {each: sample[each].numbers for each in vouched if not self._plans[each].doubt}
        if search.closeness(name, others | dict(bases)) >= POINTS or never_repeats(sample, name):
            return POINTING
        if any(follows_time(sample, name, each) for each in (np.arange(sample.count), *self._days)):
            return TIMED
        return POINTING if search.names_its_order(name, [*known.key, *self._names]) else None

    def _find_customer(self) -> None:
        """Without a title: a code that many orders share with a few others, all through the file."""
        if self._named("customer"):
            return
        found = {}
        for name, plan in self._plans.items():
            if plan.role != "order_detail" or plan.is_implied or name in self._given or name in self._dates:
                continue
            cells = self._sample.stated(name)
            codes = cells.codes[cells.filled]
            count = len(np.unique(codes))
            returns = 1 + np.count_nonzero(np.diff(codes)) - count
            is_code = plan.is_personal or cells.values.matches(r"[\w#-]{3,}(\.0)?|").all()
            if is_code and count >= _MANY_CUSTOMERS and returns >= 0.1 * len(codes) >= 0.05 * len(cells):
                found[name] = count
        if found:
            self._settle(max(found, key=found.__getitem__), "customer")
