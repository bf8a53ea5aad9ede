"""Compares the columns of a release with the original's, knowing which lines moved. It reads no title."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, counts_of, distinct, numbered, pack, positions
from ruleveil.edits import Edits
from ruleveil.formats import Dataset
from ruleveil.formats.evidence.facets import figures, misfits
from ruleveil.formats.evidence.pointers import FIXES, POINTS, Search, never_repeats, repeats_within_orders
from ruleveil.formats.evidence.residues import (
    MOST_ITEMS,
    ORDERS_A_FEATURE,
    commonest_items,
    item_counts,
    line_sums,
    with_intercept,
)
from ruleveil.formats.lines import Cells, Sample
from ruleveil.formats.roles.levels import varies_within_orders
from ruleveil.formats.roles.table import OF_ORDERS, OF_SALES

POINTER = "leads from a moved line to its true order"
RESIDUE = "tells which orders have lost a line"
UNBALANCED = "no longer adds up in the edited orders"
NEGATIVE = "would be negative in some edited orders"
REPEATING = "would repeat a value that is unique in the original"
UNEVEN = "would differ between the lines of an edited order"
ALTERED = "would not keep its value in the edited rows"
UNSORTED = "would be out of order in the edited rows"

_MOVES, _OTHERS, _LINES = 500, 700, 30_000
_MOST_MEASURES = 6
_LEAST_ORDERS = 20
_SURE = 4.5
_TELLING_SHARE = 0.7
_MOST_VALUES = 200
_UNTIDY = 0.1


def column_faults(
    original: Dataset, release: Dataset, order: Ints, edits: Edits, classes: Ints, names: Sequence[str]
) -> dict[str, str]:
    """Each of these columns that shows the edits, with the way in which it does.

    `order` has the original's row for each transaction of the release. Lines have moved within `classes`.
    """
    if not (names and len(edits.cells)):
        return {}
    comparison = _Comparison(original, release, order, edits, classes, names)
    found = {name: next(comparison.faults(name), None) for name in names} if len(comparison.rows) else {}
    return {name: fault for name, fault in found.items() if fault}


@dataclass(frozen=True, eq=False)
class _Comparison:
    original: Dataset
    release: Dataset
    order: Ints
    edits: Edits
    classes: Ints
    names: Sequence[str]

    def faults(self, name: str) -> Iterator[str]:
        plan, was = self.original.roles[name], self._before[name]
        if was.is_constant and self._after[name].is_constant:
            return
        if self._has_turned_negative(name):
            yield NEGATIVE
        if self._is_of_orders(name):
            yield from self._order_faults(name)
        else:
            yield from self._line_faults(name)
        if plan.rewrite and not (plan.per_line or was.holds_numbers) and self._is_unsorted(name):
            yield UNSORTED

    @cached_property
    def rows(self) -> Ints:
        """The transactions that are compared: both ends of some moves, other edited ones, and any others."""
        data, moves, rng = self.original.transactions, self.edits.moves, np.random.default_rng(0)
        scale = min(1, _LINES / (2 * _MOVES + _OTHERS) * len(data) / len(self.original.lines))

        def some(count: int, most: int) -> Ints:
            return rng.choice(count, min(count, max(int(most * scale), _LEAST_ORDERS)), replace=False)

        chosen, losing = some(len(moves), _MOVES), self.edits.removed[:, 0]
        ends = moves.sources[chosen], moves.destinations[chosen], losing[some(len(losing), _MOVES // 5)]
        rows = distinct(np.concatenate([*ends, some(len(data), _OTHERS)]))
        rows = rows[(rows >= 0) & (rows < len(data))]
        return rows[self._places[rows] >= 0]

    @cached_property
    def _places(self) -> Ints:
        """By row of the original, its transaction in the release, or -1."""
        places = np.full(max(len(self.original.transactions), int(self.order.max()) + 1), -1)
        places[self.order] = np.arange(len(self.order))
        return places

    @cached_property
    def _before(self) -> Sample:
        return self.original.lines.of_orders(self.original.orders[self.rows])

    @cached_property
    def _after(self) -> Sample:
        """With the original's item ids."""
        sample = self.release.lines.of_orders(self.release.orders[self._places[self.rows]])
        ids = self.original.transactions.ids
        used, which = np.unique(sample.items, return_inverse=True)
        sample.items = np.array([ids[sample.labels[item]] if item >= 0 else -1 for item in used.tolist()])[
            which
        ]
        sample.labels = self._before.labels
        return sample

    def _is_of_orders(self, name: str) -> bool:
        """Whether it was written as the order's, and the original has it once for each order."""
        plan = self.original.roles[name]
        return bool(plan.stated_on) or not (plan.per_line or varies_within_orders(name, self._before))

    def _has_turned_negative(self, name: str) -> bool:
        if not (self._before[name].holds_numbers and self.original.roles[name].rewrite):
            return False
        was, now = (each.lines[name].numbers_by_code for each in (self.original, self.release))
        return bool((now < 0).any() and not (was < 0).any())

    def _is_unsorted(self, name: str) -> bool:
        cells = (each.lines[name] for each in (self.original, self.release))
        was, now = (np.diff(each.values.ranks()[each.codes]) for each in cells)
        return any(bool((way * was).min(initial=0) == 0 > (way * now).min(initial=0)) for way in (1, -1))

    # The columns of an order.

    def _order_faults(self, name: str) -> Iterator[str]:
        plan = self.original.roles[name]
        was_even, is_even = (_is_even(sample, name) for sample in (self._before, self._after))
        if (was_even & ~is_even).any():
            yield UNEVEN
        if not plan.rewrite and _differ(self._before.stated(name), self._after.stated(name))[was_even].any():
            yield ALTERED
        if plan.role in OF_ORDERS or plan.is_implied:
            return
        if self._before[name].holds_numbers and self._is_unbalanced(name):
            yield UNBALANCED
        if self._has_residue(name) or (not plan.rewrite and self._marks_losers(name)):
            yield RESIDUE

    @cached_property
    def _measures(self) -> list[str]:
        roles = self.original.roles
        carried = [name for name in self.names if roles[name].is_carried and self._before[name].holds_numbers]
        return sorted(carried, key=lambda name: roles[name].role not in OF_SALES)[:_MOST_MEASURES]

    @cached_property
    def _sums(self) -> list[Floats]:
        """Before and after: what the released lines of each order add up to."""
        return [with_intercept(line_sums(sample, self._measures)) for sample in (self._before, self._after)]

    def _numbers(self, name: str) -> list[Floats]:
        return [figures(sample.stated(name)) for sample in (self._before, self._after)]

    def _is_unbalanced(self, name: str) -> bool:
        """Whether it was a sum of the lines and of other columns, to the cent, and is no longer."""
        others = [each for each in self.names if each != name and self._is_of_orders(each)]
        others = [each for each in others if self._before[each].holds_numbers]
        is_changed = [self.original.roles[each].rewrite for each in others]
        tolerance = 1.5 * 10.0 ** -min(self._before[name].notation.decimals[1], 2)
        for columns in ([], others) if any(is_changed) or self.original.roles[name].rewrite else ([],):
            beside = [np.nan_to_num(self._numbers(each)) for each in columns]
            features = [
                np.column_stack([sums, *(each[side] for each in beside)])
                for side, sums in enumerate(self._sums)
            ]
            if (residuals := _residuals(self._numbers(name), features)) is None:
                return False
            was, now = residuals
            # A figure that hardly varies fits anything to within its last digit.
            if np.nanmax(np.abs(was)) <= min(tolerance, np.nanstd(self._numbers(name)[0]) / 50):
                return bool((np.abs(now - was) > 4 * tolerance).any())
        return False

    def _has_residue(self, name: str) -> bool:
        """Whether the orders that lost a line now lie far off what their lines predict."""
        removed = self.edits.removed[positions(self.rows, self.edits.removed[:, 0]) >= 0]
        counts = counts_of(removed[:, 1])
        room = len(self.rows) // ORDERS_A_FEATURE - self._sums[0].shape[1] - 1
        lost = np.argsort(-counts, kind="stable")[
            : min(np.count_nonzero(counts), MOST_ITEMS // 2, max(room, 0))
        ]
        items = distinct(np.append(lost, commonest_items(self._before, min(MOST_ITEMS, room - len(lost)))))
        features = [
            np.column_stack(
                [sums, item_counts(sample, items), item_counts(sample, np.flatnonzero(counts)).sum(axis=1)]
            )
            for sample, sums in zip((self._before, self._after), self._sums, strict=True)
        ]
        if (residuals := _residuals(self._numbers(name), features)) is None:
            return False
        was, now = residuals
        spread = max(float(np.nanstd(was)), float(np.nanstd(self._numbers(name)[0])) / 50, 1e-9)
        for rows in (removed[:, 0], *(removed[removed[:, 1] == item, 0] for item in lost)):
            losers = np.searchsorted(self.rows, distinct(rows))
            losers = losers[np.isfinite((now - was)[losers])]
            shift = abs(float((now - was)[losers].mean())) if len(losers) else 0
            if shift > spread and shift * np.sqrt(len(losers)) > _SURE * max(spread, now[losers].std()):
                return True
        return False

    def _marks_losers(self, name: str) -> bool:
        """Whether some values stand almost only on orders that lost a line, as a product's flag does."""
        codes = self.original.lines.stated(name).codes[self.original.orders]
        counts = counts_of(codes)
        losers = distinct(self.edits.removed[:, 0])
        if np.count_nonzero(counts) > _MOST_VALUES or not len(losers):
            return False
        lost = counts_of(codes[losers], len(counts))
        # Where a line may go is no secret, and a small class may hold many lines.
        rates = counts_of(self.classes[losers], int(self.classes.max()) + 1) / np.maximum(
            counts_of(self.classes), 1
        )
        expected = np.bincount(codes, rates[self.classes], len(counts))
        is_mark = (lost >= _TELLING_SHARE * counts) & (lost >= 2 * expected)
        is_mark &= lost - expected > _SURE * np.sqrt(expected) + 1
        return bool(lost[is_mark].sum() >= 0.1 * len(losers))

    # The columns of a line.

    def _line_faults(self, name: str) -> Iterator[str]:
        plan = self.original.roles[name]
        follows_item = misfits(self._before[name].codes, self._before.items + 1) < _UNTIDY
        if not (follows_item or plan.role in OF_SALES):
            if self._repeats(name):
                yield REPEATING
            was_even = len(self._before.followed) >= _LEAST_ORDERS and not self._before.disagreements(name)
            if was_even and self._after.disagreements(name):
                yield UNEVEN
        if not (plan.rewrite or plan.role in OF_ORDERS or self._has_come_along(name)):
            yield ALTERED
        if not (follows_item or plan.role == "quantity") and self._points(name):
            yield POINTER

    def _repeats(self, name: str) -> bool:
        """Whether it had no value twice, in the file or in an order, and that was no accident."""
        before, after = self._before, self._after
        is_id = len(before[name].values) == len(before) and self.original.roles[name].role == "line_id"
        if is_id and len(after[name].values) < len(after):
            return True
        if repeats_within_orders(before, name).any():
            return False
        repeats = np.count_nonzero(repeats_within_orders(after, name))
        is_common = repeats >= max(_SURE, len(self._moved_lines[0]) / 4)
        return bool(repeats and (is_common or never_repeats(before, name)))

    def _has_come_along(self, name: str) -> bool:
        """Whether each moved line has a value that its item had in the true order."""
        before, after = self._before, self._after
        probes, true_orders = self._moved_lines
        lines = np.flatnonzero(np.isin(before.items, after.items[probes])).tolist()
        had = {(before.orders[line], before.items[line], before[name].texts[line]) for line in lines}
        has = zip(
            true_orders, after.items[probes], (after[name].texts[probe] for probe in probes), strict=True
        )
        return had.issuperset(has)

    def _points(self, name: str) -> bool:
        plan, after = self.original.roles[name], self._after
        bases = {each: after[each].numbers for each in self._measures if each != name}
        quantity, price = (self.original.roles.named(role) for role in ("quantity", "price"))
        if quantity in bases and price in bases:
            bases["(gross)"] = bases[quantity] * bases[price]
        if plan.role in OF_SALES:
            own = {
                each: base
                for each, base in bases.items()
                if plan.role == "amount" and each in (quantity, "(gross)")
            }
            return self._search(is_shuffled=False).closeness(name, own, is_money=True) >= FIXES
        search = self._search(is_shuffled=True)
        columns = [*self.original.summary.reading.transaction, *self.names]
        return search.closeness(name, bases) >= POINTS or search.names_its_order(name, columns)

    def _search(self, *, is_shuffled: bool) -> Search:
        return Search(self._after, *self._moved_lines, numbered(self.classes[self.rows]), is_shuffled)

    @cached_property
    def _moved_lines(self) -> tuple[Ints, Ints]:
        """Those whose true orders are among the ones compared, and those orders."""
        moves, after = self.edits.moves, self._after
        true_orders, hosts = (positions(self.rows, ends) for ends in (moves.sources, moves.destinations))
        known = np.flatnonzero((true_orders >= 0) & (hosts >= 0))
        arrivals = pack(hosts[known], moves.items[known])
        by_arrival = np.argsort(arrivals)
        found = positions(arrivals[by_arrival], pack(after.orders, np.maximum(after.items, 0)))
        probes = np.flatnonzero((found >= 0) & (after.items >= 0))
        return probes, true_orders[known[by_arrival[found[probes]]]]


def _is_even(sample: Sample, name: str) -> Bools:
    """By order, whether its lines agree in a column, blanks aside."""
    cells = sample[name]
    strays = cells.filled & (cells.codes != sample.stated(name).codes[sample.orders])
    return counts_of(sample.orders[strays], sample.count) == 0


def _differ(was: Cells, now: Cells) -> Bools:
    return ~was.values.take(was.codes).equal(now.values.take(now.codes))


def _residuals(numbers: Sequence[Floats], features: Sequence[Floats]) -> list[Floats] | None:
    """Before and after, under the linear model that fits the original. None if there are too few orders."""
    known = np.isfinite(numbers[0])
    if known.sum() < max(_LEAST_ORDERS, 2 * features[0].shape[1]) or not np.ptp(numbers[0][known]):
        return None
    scales = np.maximum(np.abs(features[0]).max(axis=0), 1e-9)
    weights = np.linalg.lstsq(features[0][known] / scales, numbers[0][known], rcond=1e-9)[0] / scales
    return [own - others @ weights for own, others in zip(numbers, features, strict=True)]
