"""Columns that add up lines, such as an order's total. Copied as they are, they would show the edits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, sums_by
from ruleveil.formats.layouts.counters import EditedRows
from ruleveil.formats.layouts.planning import Contents

_SAMPLE = 400
_MOST = 0.5
_MOST_TERMS, _MOST_CHARGES, _FEW_REMAINDERS = 12, 3, 3
_UNROUNDED = 10  # a column with this many decimals holds sums of floats, noise and all
_NOISE = 1e-6
_FIRST_ENTRIES = 1 << 19
"""A running total must show within so many rows or orders."""
_ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Term:
    """An amount for each row, which a total may add up. A blank counts as 0."""

    before: Callable[[Ints | slice], Floats]  # for some rows of the input
    after: Callable[[EditedRows], Floats]


@dataclass(frozen=True, eq=False)
class Total:
    """`rate` times the sum of the product of the `factors`; with none, it counts the lines."""

    factors: tuple[Term, ...]
    rate: float
    decimals: int
    per_order: bool  # whether it grows by whole orders, or line by line
    scopes: Ints | None = None  # for each row, the rows among which it runs on; None for its order
    per_row: bool = False  # whether it adds up its own row alone

    def recomputed(self, stated: Floats, contents: Contents, outcome: EditedRows) -> Floats:
        """For each row of the output. Whatever `stated` has beyond the sum, such as shipping, stays."""
        plan, terms = outcome.plan, self.factors or (_lines(contents),)
        scopes = None if self.scopes is None else self.scopes[plan.origins]
        before = self._sums([term.before(_ALL) for term in terms], contents.groups, self.scopes)[plan.origins]
        after = self._sums([term.after(outcome) for term in terms], plan.groups, scopes)
        exact = np.round(stated - before, 6) + after
        values = exact if self.decimals >= _UNROUNDED else np.round(exact, self.decimals)
        return np.where(np.abs(after - before) < _NOISE / 10, stated, values)

    def _sums(self, factors: Sequence[Floats], groups: Ints, scopes: Ints | None) -> Floats:
        amounts = np.prod(factors, axis=0)
        if self.per_row:
            sums = amounts
        elif not self.per_order:
            sums = _running(amounts, groups if scopes is None else scopes)
        elif scopes is None:
            sums = sums_by(groups, amounts)[groups]
        else:
            _, heads, numbers = np.unique(groups, return_index=True, return_inverse=True)
            on_heads = sums_by(heads[numbers], amounts, len(groups))
            sums = _running(on_heads, scopes)[heads[numbers]]
        sums *= self.rate
        return sums if self.decimals >= _UNROUNDED else np.round(sums + np.sign(sums) * 1e-9, self.decimals)


@dataclass(frozen=True, eq=False)
class Search:
    """Finds what one column adds up, by trying sums on a sample."""

    contents: Contents
    terms: Sequence[Term]
    decimals: int
    titled: bool  # as a total, so that a few matching orders are proof enough

    def row_total(self, stated: Floats) -> Total | None:
        """`stated` has an amount for each row. Only orders of several rows tell it from their total."""
        groups = self.contents.groups
        sample = np.flatnonzero(np.isfinite(stated) & (np.bincount(groups) > 1)[groups])[:_SAMPLE]
        if not len(sample):
            return None
        sums = self._amounts(sample)
        shares = self._shares(stated[sample], sums)
        at = int(shares.argmax())
        return (
            replace(self._total(at, 1, sums[at], per_order=False), per_row=True)
            if shares[at] > _MOST
            else None
        )

    def order_total(self, stated: Floats, charges: Sequence[Floats], *, lone_lines: bool) -> Total | None:
        """`stated` and `charges`, such as shipping, have an amount for each group.

        Any amount of a lone line is its order's total, which proves something only with `lone_lines`.
        """
        known, several = np.isfinite(stated), self.contents.sizes[0] > 1
        sample = np.flatnonzero(known & (several | (lone_lines and not several.any())))[:_SAMPLE]
        if not len(sample):
            return None
        sums, best, found = self._order_sums(sample), _MOST, None
        charged = [np.nan_to_num(charge[sample]) for charge in charges[: _MOST_CHARGES * self.titled]]
        for shares, rates in self._explanations(stated[sample], sums, charged):
            if shares[at := int(shares.argmax())] > best:
                best, found = shares[at], self._total(at, float(rates[at]), sums[at], per_order=True)
            if best == 1:
                break
        return found

    def running_total(
        self, amounts: Callable[[slice], Floats], accounts: Sequence[Ints], *, per_order: bool
    ) -> Total | None:
        """`amounts` has one for each group or row. It may run on in an order, an account or the file."""
        stated, all_groups = amounts(slice(_FIRST_ENTRIES)), self.contents.groups
        groups = np.arange(len(stated)) if per_order else all_groups[: len(stated)]
        whole_file, best, found = np.zeros(len(self.contents.firsts), np.int64), 0.0, None
        for scopes in [*([] if per_order else [None]), *accounts, whole_file]:
            steps, later = _first_steps(stated, groups if scopes is None else scopes[groups])
            sample = np.union1d(np.flatnonzero(later)[:_SAMPLE], np.flatnonzero(~later)[:_SAMPLE])
            if not later.any():
                continue
            sums = self._order_sums(sample) if per_order else self._amounts(sample)
            shares = self._shares(steps[sample[later[sample]]], sums[:, later[sample]])
            at = int(shares.argmax())
            fits = self._close(steps[sample], sums[at])
            with_openings = float(fits.mean())
            # A price that seldom changes may rise by 1 whenever it does, and is still no count of lines.
            if min(shares[at], fits[later[sample]].mean()) > _MOST and with_openings > best:
                total = self._total(at, 1, sums[at], per_order=per_order)
                by_row = None if scopes is None else scopes[all_groups]
                restarted = self._restarts(total, amounts(_ALL)) if scopes is whole_file else by_row
                best, found = with_openings, replace(total, scopes=restarted)
        return found

    def _restarts(self, total: Total, stated: Floats) -> Ints:
        """The stretches of a total that starts again now and then, as a till's does each day."""
        groups, steps = self.contents.groups, np.diff(stated, prepend=0)
        amounts = np.prod([term.before(_ALL) for term in total.factors or (_lines(self.contents),)], axis=0)
        amounts = sums_by(groups, amounts) if total.per_order else amounts
        stretches: Ints = np.cumsum(
            self._close(stated, amounts) & ~self._close(steps, amounts), dtype=np.int64
        )
        return stretches[groups] if total.per_order else stretches

    @property
    def _products(self) -> list[tuple[Term, ...]]:
        terms = self.terms[:_MOST_TERMS]
        return [(), *combinations(terms, 1), *combinations(terms, 2)]

    def _amounts(self, rows: Ints) -> Floats:
        """A row of the result for each product."""
        lines = _lines(self.contents).before(rows)
        products = (np.prod([term.before(rows) for term in terms], axis=0) for terms in self._products[1:])
        return np.array([lines, *products])

    def _order_sums(self, sample: Ints) -> Floats:
        """A row for each product and, if some items are ignored, another that leaves their lines out."""
        rows = np.flatnonzero(np.isin(self.contents.groups[: self.contents.lasts[sample].max() + 1], sample))
        amounts, owners = self._amounts(rows), np.searchsorted(sample, self.contents.groups[rows])
        if len(self.contents.ignored):
            amounts = np.concatenate([amounts, amounts * ~np.isin(rows, self.contents.ignored)])
        return np.array([sums_by(owners, row, len(sample)) for row in amounts])

    def _total(self, at: int, rate: float, sums: Floats, *, per_order: bool) -> Total:
        # Sums that merely happened to be whole may have cents after the edits.
        rounded = np.abs(rate * sums - np.round(rate * sums, self.decimals)).max() > _NOISE
        decimals = self.decimals if rounded else max(self.decimals, 2)
        return Total(self._products[at % len(self._products)], rate, decimals, per_order)

    def _explanations(
        self, stated: Floats, sums: Floats, charges: Sequence[Floats]
    ) -> Iterator[tuple[Floats, Floats]]:
        """From the simplest on: the share of orders that each sum explains, and at what rate."""
        ones = np.ones(len(sums))
        for signs in product((0, 1, -1), repeat=len(charges)):
            net = stated - sum(sign * charge for sign, charge in zip(signs, charges, strict=True))
            yield self._shares(net, sums), ones
            if len(stated) >= 4:  # a tax, or a total with tax
                ratios = np.divide(net, sums, out=np.zeros(sums.shape), where=sums != 0)
                rates = np.round(np.median(ratios, axis=1), 3)
                yield self._shares(net, sums * rates[:, None]) * (rates > 0), rates
        if len(stated) >= 10:  # shipping at a few flat rates
            shares = np.array([_share_of_commonest(stated - row) for row in sums])
            yield shares * _beats(shares, _share_of_commonest(stated)), ones

    def _close(self, stated: Floats, sums: Floats) -> Bools:
        unit = 10.0**-self.decimals
        return np.abs(stated - sums) <= (unit if self.decimals >= 2 else unit / 2) + _NOISE

    def _shares(self, stated: Floats, sums: Floats) -> Floats:
        """How often each row of sums is right, or 0 if it would fit other orders about as well."""
        shares = (self._close(stated, sums) & (stated != 0)).sum(axis=1) / max(np.count_nonzero(stated), 1)
        if self.titled:
            return shares
        return shares * _beats(shares, self._close(np.roll(stated, 1), sums).mean(axis=1))


def _beats(shares: Floats, by_chance: Floats | float) -> Bools:
    return 1 - shares < _MOST * (1 - by_chance)


def _share_of_commonest(amounts: Floats) -> float:
    counts = np.sort(np.unique(np.round(amounts, 4), return_counts=True)[1])[-_FEW_REMAINDERS:]
    return float(counts[counts > 1].sum() / len(amounts))


def _lines(contents: Contents) -> Term:
    """How many items each row mentions."""

    def before(rows: Ints | slice) -> Floats:
        numbers = np.arange(len(contents.groups))[rows] if isinstance(rows, slice) else rows
        numbers = numbers.astype(np.int32)
        lists = contents.mention_rows, contents.ignored
        counts = sum(
            np.searchsorted(each, numbers, "right") - np.searchsorted(each, numbers) for each in lists
        )
        return np.asarray(counts, np.float64)

    def after(outcome: EditedRows) -> Floats:
        plan = outcome.plan
        left = before(_ALL) - np.bincount(contents.mention_rows[plan.removed], minlength=len(contents.groups))
        counts = np.bincount(plan.hosts, minlength=len(plan.groups)).astype(np.float64)
        counts[plan.moved[plan.moved >= 0]] += left[plan.moved >= 0]
        return counts

    return Term(before, after)


def _first_steps(stated: Floats, scopes: Ints) -> tuple[Floats, Bools]:
    """`_steps` of only as many entries as it takes to fill the samples."""
    count, openings = 4 * _SAMPLE, min(_SAMPLE, int(np.count_nonzero(np.bincount(scopes))))
    while True:
        steps, later = _steps(stated[:count], scopes[:count])
        if count >= len(stated) or _SAMPLE <= np.count_nonzero(later) <= count - openings:
            return steps, later
        count *= 4


def _steps(stated: Floats, scopes: Ints) -> tuple[Floats, Bools]:
    """How much each entry adds to the one before it in its scope, and whether there is such a one."""
    order = np.argsort(scopes, kind="stable")
    together = np.diff(scopes[order]) == 0
    steps, later = stated.copy(), np.zeros(len(stated), np.bool_)
    steps[order[1:][together]] -= stated[order[:-1][together]]
    later[order[1:][together]] = True
    return steps, later


def _running(amounts: Floats, scopes: Ints) -> Floats:
    order = np.argsort(scopes, kind="stable")
    climbing, sums = np.concatenate([[0], np.cumsum(amounts[order])]), np.empty(len(amounts))
    sums[order] = climbing[1:] - climbing[np.searchsorted(scopes[order], scopes[order])]
    return sums
