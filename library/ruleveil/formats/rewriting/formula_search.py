"""Finds the formula of a figure, by trying the usual ones on a sample. It must hold to the cent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from typing import get_args

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, counts_of, numbered
from ruleveil.formats.evidence.residues import Baskets
from ruleveil.formats.lines import Sample
from ruleveil.formats.rewriting.formulas import (
    NOISE,
    UNROUNDED,
    Formula,
    Orders,
    Parts,
    Rounding,
    Running,
    Term,
    rounded,
    running_sums,
)

_EXCEPTIONS = 0.02
_CENTS_OFF = 0.25
_OWN_RATES = 0.05
"""The share of the orders whose rate may be too rare to be known."""
_TRIED = 24
"""Orders, on which most formulas fail plainly."""
_MOST_PARTS = 3
_MOST_COLUMNS = 12
_MOST_RATES = 60
_MOST_TRIALS = 6
_CROWDED = 0.4
_LEAST_SHARES = 3
_FLAT_CHARGES = 5
_LEAST_CHARGED = 10
_LEAST_STEPS = 5


@dataclass(frozen=True, eq=False)
class FormulaSearch:
    baskets: Baskets

    def exact_sum(self, name: str, known: Sequence[str], *, is_titled: bool) -> Formula | None:
        """A term, with up to three of the `known` columns added or taken away.

        Unless it `is_titled` as a total, the figure must vary, and some order must have several lines.
        """
        orders, stated = self._orders, self._orders.stated(name)
        telling = self._telling(name)
        if not telling.any() or not (is_titled or (np.ptp(stated) and self._sample.sizes[telling].max() > 1)):
            return None
        tried = _spread(telling)
        all_parts = list(_signed(known[:_MOST_COLUMNS], _MOST_PARTS))
        columns = {each: orders.stated(each)[tried] for each in known[:_MOST_COLUMNS]}
        nets = np.array(
            [stated[tried] - sum(sign * columns[each] for sign, each in parts) for parts in all_parts]
        )
        hits = (np.abs(nets[:, None] - self._sums[:, tried]) <= self._unit(name) / 2 + NOISE).mean(axis=2)
        for at, term in np.argwhere(hits >= 0.9)[:_MOST_TRIALS].tolist():
            formula = self._plain(name, self._terms[term], all_parts[at])
            if self._misses(formula, name).sum() <= _EXCEPTIONS * telling.sum():
                return formula
        return None

    def share(self, name: str, known: Sequence[str]) -> Formula | None:
        """A rate of a sum, such as a tax, where all orders have one of a few rates."""
        telling = self._telling(name)
        if not telling.any():
            return None
        decimals = self._decimals(name)
        single = list(_signed(known[:_MOST_COLUMNS], 1))
        money = [term for term in self._terms if term and term.factors]
        trials = [Formula(term, decimals, inside) for inside in single for term in money]
        trials[len(money) : len(money)] = [
            Formula(None, decimals, ((1, each),)) for each in known[:_MOST_COLUMNS]
        ]
        trials += [Formula(term, decimals, outside=outside) for term in money for outside in single[1:]]
        if telling.sum() < _LEAST_SHARES:  # They can prove no rate but the whole, as that of a refund.
            wholes = (replace(trial, rates=(0.0, 1.0)) for trial in trials if not trial.outside)
            return next((whole for whole in wholes if self._is_whole(whole, name)), None)
        tried = _spread(telling, 4 * _TRIED)
        crowding = np.array([self._crowding(formula, name, tried) for formula in trials])
        # Of those that do about as well, the simplest.
        likeliest = np.argsort(-np.ceil(crowding * 20), kind="stable")[:_MOST_TRIALS]
        found = (self._with_rates(trials[at], name) for at in likeliest.tolist() if crowding[at] > _CROWDED)
        return min(filter(None, found), key=lambda formula: len(formula.rates), default=None)

    def sum_with_charges(self, name: str, known: Sequence[str]) -> Formula | None:
        """A sum plus a few flat amounts that have no column, such as shipping, and that ignore the lines."""
        stated, telling = self._orders.stated(name), self._telling(name)
        if telling.sum() < _LEAST_CHARGED or _share_of_commonest(stated[telling]) > 0.5:
            return None
        tried = _spread(telling, 4 * _TRIED)
        for parts, term in product(_signed(known[:_MOST_COLUMNS], 1), filter(None, self._terms)):
            net = stated - self._orders.sums(None, parts)
            if _share_of_commonest((net - self._sums[self._terms.index(term)])[tried]) < 0.9:
                continue
            formula = self._plain(name, term, parts)
            rest = np.round(stated - formula.values(self._orders, np.ones(len(stated))), 4) * telling
            if _share_of_commonest(rest) >= 1 - _EXCEPTIONS and not self._rests_on_lines(rest):
                return formula
        return None

    def running(self, name: str, scopes: Sequence[str], count: int, *, by_line: bool) -> Running | None:
        """`count` orders, from the first on, follow each other in the file.

        An account must start from nothing. An opening balance would show the true lines of an earlier file.
        """
        sample, orders = self._sample, self._orders
        size = int(sample.starts[count]) if by_line else count
        decimals = self._decimals(name)
        for within, restarts in [*product(scopes, [False]), (None, False), (None, True)]:
            for term in self._terms:
                if not term or (by_line and not term.factors):  # That would be a line's number.
                    continue
                found = Running(term, decimals, by_line, within, restarts)
                stated, amounts = found.stated(name, orders)[:size], found.amounts(orders)[:size]
                if not within and found.agree(np.diff(stated), amounts[1:]).mean() < 0.5:
                    continue
                own = found.scopes(name, sample, orders)[:size]
                opening = 0 if within or restarts else stated[0] - amounts[0]
                sums = running_sums(amounts, own)
                is_later = ~found.agree(sums, amounts)
                fits = found.agree(stated - opening, sums)
                if is_later.sum() >= _LEAST_STEPS and min(fits.mean(), fits[is_later].mean()) >= 0.9:
                    return found
        return None

    @property
    def _sample(self) -> Sample:
        return self.baskets.sample

    @cached_property
    def _orders(self) -> Orders:
        return Orders.of(self._sample)

    @cached_property
    def _terms(self) -> list[Term | None]:
        measures = self.baskets.measures
        terms = [Term(factors) for count in (0, 1, 2) for factors in combinations(measures, count)]
        if (self._sample.items < 0).any():
            terms += [term._replace(of="mined lines") for term in terms]
        return [*terms, Term((), "distinct items"), None]

    @cached_property
    def _sums(self) -> Floats:
        """A row for each term."""
        return np.array([self._orders.sums(term) for term in self._terms])

    def _telling(self, name: str) -> Bools:
        return self._orders.stated(name) != 0

    def _decimals(self, name: str) -> int:
        """Those to which it is rounded. A workbook may give 64.54 as 64.54000000000001."""
        cells = self._sample[name]
        if cells.notation.decimals[1] < UNROUNDED:
            return cells.notation.decimals[1]
        numbers = np.nan_to_num(cells.numbers_by_code)
        return 2 if np.abs(numbers - numbers.round(2)).max() < NOISE else UNROUNDED

    def _unit(self, name: str) -> float:
        return 10.0 ** -min(self._decimals(name), 6)

    def _plain(self, name: str, term: Term | None, parts: Parts) -> Formula:
        """Sums that merely happened to be whole may have cents after the edits."""
        decimals = self._sample[name].notation.decimals[1]
        sums = self._orders.sums(term, parts)
        is_rounded = np.abs(sums - np.round(sums, min(decimals, 6))).max() > NOISE
        return Formula(term, decimals if is_rounded else max(decimals, 2), parts)

    def _misses(self, formula: Formula, name: str) -> Bools:
        """The orders that state a figure, and not the formula's. A half may be rounded either way."""
        orders, stated = self._orders, self._orders.stated(name)
        rates = formula.rates_of(stated, orders)
        misses = np.abs(formula.values(orders, rates) - stated) > NOISE
        if formula.rounding not in ("down", "up") and formula.decimals < UNROUNDED:
            exact = rates * orders.sums(formula.term, formula.inside) + orders.sums(None, formula.outside)
            misses &= np.abs(np.abs(exact - stated) - self._unit(name) / 2) > NOISE
        return misses & np.isfinite(self._sample.stated(name).numbers)

    def _ratios(self, formula: Formula, name: str) -> tuple[Floats, Floats]:
        """By order, what it states beyond the parts outside, and the base of its rate."""
        orders = self._orders
        base = self._sums[self._terms.index(formula.term)] + orders.sums(None, formula.inside)
        return orders.stated(name) - orders.sums(None, formula.outside), base

    def _is_whole(self, formula: Formula, name: str) -> bool:
        net, base = self._ratios(formula, name)
        return bool((np.abs(net - base)[self._telling(name)] < NOISE).all())

    def _crowding(self, formula: Formula, name: str, tried: Bools) -> float:
        """How far these orders share a few rates, beyond what they would with another order's base."""
        net, base = (each[tried] for each in self._ratios(formula, name))

        def crowded(bases: Floats) -> float:
            with np.errstate(all="ignore"):
                ratios, slack = net / bases, self._unit(name) / np.abs(bases)
                order = np.argsort(ratios)
                return float(np.mean(np.diff(ratios[order]) <= slack[order][1:] + slack[order][:-1]))

        by_chance = crowded(np.roll(base, 1))
        return (crowded(base) - by_chance) / max(1 - by_chance, 0.1)

    def _with_rates(self, formula: Formula, name: str) -> Formula | None:
        """With the rates and the rounding that give the stated figures, if any do."""
        orders, stated = self._orders, self._orders.stated(name)
        net, base = self._ratios(formula, name)
        is_stated = np.isfinite(self._sample.stated(name).numbers)
        slack = self._unit(name) * np.maximum(self._sample.sizes / 2, 1) + NOISE
        rates = few_rates(net[is_stated], base[is_stated], slack[is_stated])
        if not rates:
            return None
        trials = [
            replace(formula, rates=rates, rounding=rounding, rounds_lines=rounds_lines)
            for rounds_lines in ([False, True] if formula.term and not formula.inside else [False])
            for rounding in get_args(Rounding)
        ]

        def inexact(trial: Formula) -> int:
            own = trial.rates_of(stated, orders)
            return int(((np.abs(trial.values(orders, own) - stated) > NOISE) | ~np.isin(own, rates)).sum())

        best = min(trials, key=inexact)
        own, misses = best.rates_of(stated, orders), self._misses(best, name)
        # A tax that was taken out of each line's gross price differs by a cent now and then.
        is_near = np.abs(best.values(orders, own) - stated).max() <= self._unit(name) + NOISE
        allowed = _CENTS_OFF if best.rounds_lines and is_near else _EXCEPTIONS
        if misses.sum() > allowed * self._telling(name).sum() or self._rests_on_lines(own):
            return None
        return best

    def _rests_on_lines(self, numbers: Floats) -> bool:
        """As a discount does that large orders get."""
        codes = np.unique(numbers, return_inverse=True)[1]
        return self.baskets.explain_values(codes) or self.baskets.explain_numbers(numbers)


def few_rates(amounts: Floats, bases: Floats, slack: Floats) -> tuple[float, ...]:
    """The round rates that give nearly all the amounts from their bases, commonest first. Or none."""
    open_ = np.flatnonzero((bases != 0) & (amounts != 0))
    count = len(open_)
    found = Counter({0.0: int(np.count_nonzero((bases != 0) & (amounts == 0)))})
    lone = 0
    while len(open_) and len(found) < _MOST_RATES and lone <= _OWN_RATES * count:
        largest = open_[np.abs(bases[open_]).argmax()]
        near = open_[
            np.abs(amounts[largest] / bases[largest] * bases[open_] - amounts[open_]) <= 2 * slack[open_]
        ]
        rates = _round_rates(float(amounts[near] @ bases[near] / (bases[near] @ bases[near])))
        errors = np.abs(rates[:, None] * bases[open_] - amounts[open_])
        fits = errors <= slack[open_]
        # Of the rates that fit the most, the roundest that is about as close as any.
        misses = np.where(fits.sum(axis=1) == fits.sum(axis=1).max(), (errors * fits).sum(axis=1), np.inf)
        best = int(np.argmax(misses <= 1.25 * misses.min() + slack[largest]))
        if fits[best].sum() > 1 or (fits[best].any() and rates[best] == round(rates[best], 2)):
            found[float(rates[best])] += int(fits[best].sum())
        else:
            lone += 1
        open_ = open_[~fits[best] & (open_ != largest)]
    rates_used = tuple(rate for rate, orders in found.most_common() if orders)
    is_few = len(rates_used) - (0.0 in rates_used) <= max(1, count // _LEAST_SHARES)
    return rates_used if is_few and lone + len(open_) <= _OWN_RATES * count else ()


def _round_rates(ratio: float) -> Floats:
    """Those near the ratio, the roundest first. A tax that a price includes is a round rate of the rest."""
    rates = [round(ratio, decimals) for decimals in range(4)]
    if 0 < ratio < 1:
        tax = round(min(ratio, 1 - ratio) / max(ratio, 1 - ratio), 3)
        rates += [tax / (1 + tax), 1 / (1 + tax)]
    return np.array([*rates, round(ratio, 4), *(round(ratio + step, 5) for step in (0, -1e-5, 1e-5))])


def _signed(names: Sequence[str], most: int) -> Iterator[Parts]:
    """From the fewest on."""
    for count in range(most + 1):
        for chosen in combinations(names, count):
            yield from (tuple(zip(signs, chosen, strict=True)) for signs in product((1, -1), repeat=count))


def _spread(chosen: Bools, count: int = _TRIED) -> Bools:
    """About so many of them."""
    return chosen & ((np.cumsum(chosen) - 1) % max(1, int(chosen.sum()) // count) == 0)


def _share_of_commonest(amounts: Floats) -> float:
    codes = numbered(np.unique(rounded(amounts, 4), return_inverse=True)[1])
    counts = np.sort(counts_of(codes))[-_FLAT_CHARGES:]
    return float(counts[counts > 1].sum() / len(amounts))
