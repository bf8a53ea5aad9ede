"""Figures that an order's lines add up to, such as its total, its tax or a running balance."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, pack, sums_by
from ruleveil.formats.lines import Cells, Lines
from ruleveil.formats.rewriting.base import Changes, EditedLines

NOISE = 1e-6
UNROUNDED = 10
"""A column with this many decimals holds sums of floats, noise and all."""

Parts = tuple[tuple[int, str], ...]
"""Other columns of the order, each with its sign."""
Rounding = Literal["half up", "half even", "float", "down", "up"]


class Term(NamedTuple):
    """The product of some columns of a line. With none, it counts the lines."""

    factors: tuple[str, ...]
    of: Literal["lines", "mined lines", "distinct items"] = "lines"

    def __str__(self) -> str:
        return f"the sum of {' times '.join(self.factors)}" if self.factors else f"the number of {self.of}"


@dataclass(frozen=True, eq=False)
class Orders:
    """The numbers that some orders hold. A blank is 0."""

    owners: Ints
    """By line, its order."""
    items: Ints
    count: int
    amounts: Callable[[str], Floats]
    """By line."""
    stated: Callable[[str], Floats]
    """By order."""
    _products: dict[Term, Floats] = field(default_factory=dict)

    @staticmethod
    def of(lines: Lines) -> "Orders":
        def amounts(name: str) -> Floats:
            return np.nan_to_num(lines[name].numbers)

        def stated(name: str) -> Floats:
            return np.nan_to_num(lines[name].numbers_by_code[lines.stated(name).codes])

        return Orders(lines.orders, lines.items, lines.count, amounts, stated)

    def products(self, term: Term) -> Floats:
        """By line."""
        if term not in self._products:
            found = np.ones(len(self.owners))
            if term.of != "lines":
                found *= self.items >= 0 if term.of == "mined lines" else self._is_first_of_item
            for name in term.factors:
                found *= self.amounts(name)
            self._products[term] = found
        return self._products[term]

    def sums(self, term: Term | None, parts: Parts = ()) -> Floats:
        """By order."""
        sums = sums_by(self.owners, self.products(term), self.count) if term else np.zeros(self.count)
        for sign, name in parts:
            sums = sums + sign * self.stated(name)
        return sums

    @cached_property
    def _is_first_of_item(self) -> Bools:
        is_first = np.zeros(len(self.owners), np.bool_)
        is_first[np.unique(pack(self.owners, self.items + 1), return_index=True)[1]] = True
        return is_first & (self.items >= 0)


def rounded(numbers: Floats, decimals: int, rounding: Rounding = "half up") -> Floats:
    if decimals >= UNROUNDED:
        return numbers
    if rounding == "float":  # As Python and printf do, by the binary fraction.
        return np.array([round(number, decimals) for number in numbers.tolist()], np.float64)
    scale = 10.0**decimals
    units = np.round(np.abs(numbers) * scale, 6)
    whole = {"half even": np.rint, "down": np.floor, "up": np.ceil}.get(rounding)
    return np.sign(numbers) * (whole(units) if whole else np.floor(units + 0.5)) / scale


@dataclass(frozen=True)
class Formula:
    """The order's rate times the `term` and the parts `inside`, plus the parts `outside`.

    Whatever an order has beyond that, such as shipping that has no column, stays.
    """

    term: Term | None
    decimals: int
    inside: Parts = ()
    outside: Parts = ()
    rates: tuple[float, ...] = (1.0,)
    """Each order has one of these, or else keeps its own. The commonest is first."""
    rounding: Rounding = "half up"
    rounds_lines: bool = False

    @property
    def parts(self) -> Parts:
        return self.inside + self.outside

    @property
    def can_be_invented(self) -> bool:
        return bool(self.term and not self.term.factors and not self.parts)

    def values(self, orders: Orders, rates: Floats) -> Floats:
        """By order, at these rates."""
        if self.rounds_lines and self.term:
            shares = rounded(orders.products(self.term) * rates[orders.owners], self.decimals, self.rounding)
            values = sums_by(orders.owners, shares, orders.count)
        else:
            base = orders.sums(self.term, self.inside)
            base = base if self.decimals >= UNROUNDED else np.round(base, 6)
            values = rounded(rates * base, self.decimals, self.rounding)
        return values + orders.sums(None, self.outside)

    def rates_of(self, stated: Floats, orders: Orders) -> Floats:
        """By order, the rate that gives what it states."""
        rates = np.full(orders.count, self.rates[0])
        if len(self.rates) == 1:
            return rates
        misses = np.array(
            [np.abs(self.values(orders, np.full_like(rates, rate)) - stated) for rate in self.rates]
        )
        rates = np.array(self.rates)[np.round(misses, 6).argmin(axis=0)]
        base = orders.sums(self.term, self.inside)
        is_own = (misses.min(axis=0) > 10.0**-self.decimals + NOISE) & (base != 0)
        rates[is_own] = (stated - orders.sums(None, self.outside))[is_own] / base[is_own]
        return rates

    def changes(self, name: str, edited: EditedLines) -> Changes:
        chosen = np.flatnonzero(edited.is_edited & edited.survives)
        before, after = _before_and_after(edited, chosen)
        stated = before.stated(name)
        rates = self.rates_of(stated, before)
        was, now = self.values(before, rates), self.values(after, rates)
        rest = np.round(stated - was, 6)
        if (
            self.rates != (1.0,) and not self.rounds_lines
        ):  # A half that the shop rounded the other way is no charge.
            rest[np.abs(rest) <= 10.0**-self.decimals + NOISE] = 0
        is_changed = (np.abs(now - was) > NOISE / 10) | (chosen >= edited.before.count)
        cells = edited.before.stated(name)
        models = cells.codes[np.minimum(chosen, len(cells) - 1)]
        is_changed &= np.isfinite(edited.before[name].numbers_by_code[models])
        numbers = rounded(now + rest, self.decimals)[is_changed]
        return _spelled(edited.before[name], models[is_changed], chosen[is_changed], numbers, are_orders=True)

    def __str__(self) -> str:
        base = _added(str(self.term or ""), self.inside)
        if self.rates != (1.0,):
            base = f"{self.rates[0]:.4g} times {base}" if len(self.rates) == 1 else f"its own share of {base}"
        return _added(base, self.outside)


@dataclass(frozen=True)
class Running:
    """The sum of a term so far: line by line or order by order, in the order, an account or the file."""

    term: Term
    decimals: int
    by_line: bool
    within: str | None
    """The column of the key or the account."""
    restarts: bool = False
    """Whether it starts again now and then, as a till's does each day."""
    can_be_invented = False

    def scopes(self, name: str, lines: Lines, orders: Orders) -> Ints:
        """By line or by order, a number that those share among which it runs on."""
        if self.within:
            accounts = lines.stated(self.within).codes
            return accounts[lines.orders] if self.by_line else accounts
        stated, amounts = self.stated(name, orders), self.amounts(orders)
        is_start = self.agree(stated, amounts) & ~self.agree(np.diff(stated, prepend=0), amounts)
        return np.cumsum(is_start & self.restarts)

    def stated(self, name: str, orders: Orders) -> Floats:
        return orders.amounts(name) if self.by_line else orders.stated(name)

    def amounts(self, orders: Orders) -> Floats:
        return orders.products(self.term) if self.by_line else orders.sums(self.term)

    def agree(self, stated: Floats, amounts: Floats) -> Bools:
        return np.abs(stated - amounts) <= 10.0**-self.decimals / 2 + NOISE

    def changes(self, name: str, edited: EditedLines) -> Changes:
        lines = edited.before
        before = Orders.of(lines)
        after = _after(edited, np.arange(len(edited.is_edited)), before.stated)
        scopes = self.scopes(name, lines, before)
        entries = edited.origins if self.by_line else np.arange(lines.count)
        was = running_sums(self.amounts(before), scopes)[entries]
        now = running_sums(self.amounts(after)[: len(entries)], scopes[entries])
        models = (lines[name] if self.by_line else lines.stated(name)).codes[entries]
        stated = lines[name].numbers_by_code[models]
        changed = np.flatnonzero((np.abs(now - was) > NOISE) & np.isfinite(stated))
        numbers = rounded(np.round(stated - was, 6) + now, self.decimals)[changed]
        return _spelled(lines[name], models[changed], changed, numbers, are_orders=not self.by_line)

    def __str__(self) -> str:
        return f"{self.term} so far" + (f", by {self.within}" if self.within else "")


def running_sums(amounts: Floats, scopes: Ints) -> Floats:
    order = np.argsort(scopes, kind="stable")
    climbing = np.concatenate([[0], np.cumsum(amounts[order])])
    sums = np.empty(len(amounts))
    sums[order] = climbing[1:] - climbing[np.searchsorted(scopes[order], scopes[order])]
    return sums


def _before_and_after(edited: EditedLines, chosen: Ints) -> tuple[Orders, Orders]:
    """These ascending orders, numbered from 0. One that is new held nothing before."""
    whole = edited.before
    old = chosen[chosen < whole.count]
    lines, owners = whole.lines_of(old)

    def amounts(name: str) -> Floats:
        return np.nan_to_num(whole[name].numbers_by_code[whole[name].codes[lines]])

    def stated(name: str) -> Floats:
        numbers = np.nan_to_num(whole[name].numbers_by_code[whole.stated(name).codes[old]])
        return np.pad(numbers, (0, len(chosen) - len(old)))

    def restated(name: str) -> Floats:
        numbers = stated(name)
        if changes := edited.changes(name):
            is_chosen = np.isin(changes.places, chosen)
            places = np.searchsorted(chosen, changes.places[is_chosen])
            numbers[places] = whole[name].notation.read(changes.texts)[is_chosen]
        return numbers

    return Orders(owners, whole.items[lines], len(chosen), amounts, stated), _after(edited, chosen, restated)


def _after(edited: EditedLines, chosen: Ints, stated: Callable[[str], Floats]) -> Orders:
    is_whole = len(chosen) == len(edited.is_edited)
    lines = np.arange(len(edited.orders)) if is_whole else edited.edited_lines
    owners = np.searchsorted(chosen, edited.orders[lines])
    items = edited.before.items[edited.sources[lines]]
    return Orders(owners, items, len(chosen), lambda name: edited.amounts(name, lines), stated)


def _spelled(cells: Cells, models: Ints, places: Ints, numbers: Floats, *, are_orders: bool) -> Changes:
    return Changes(places, cells.notation.write(numbers, cells.values.take(models)), are_orders)


def _added(start: str, parts: Parts) -> str:
    words = (f"{'plus' if sign > 0 else 'minus'} {name}" for sign, name in parts)
    return " ".join([start, *words]).strip().removeprefix("plus ")
