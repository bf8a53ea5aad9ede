"""The same orders in the original and in the release."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, distinct, pack, positions
from ruleveil.edits import Edits
from ruleveil.formats import Dataset
from ruleveil.formats.evidence.residues import line_sums, with_intercept
from ruleveil.formats.lines import Cells, Sample
from ruleveil.formats.roles import RoleTable
from ruleveil.formats.roles.levels import varies_within_orders
from ruleveil.formats.roles.table import OF_SALES

UNEVEN = "would differ between the lines of an edited order"
ALTERED = "would not keep its value in the edited rows"

LEAST_ORDERS = 20
_MOVES, _LOSERS, _OTHERS = 500, 100, 700
_LINES = 30_000
"""Where orders are long, fewer are compared."""
_MOST_MEASURES = 6


@dataclass(frozen=True, eq=False)
class Comparison:
    original: Dataset
    release: Dataset
    order: Ints
    edits: Edits
    classes: Ints
    names: Sequence[str]

    @property
    def roles(self) -> RoleTable:
        return self.original.roles

    def whole(self, name: str) -> tuple[Cells, Cells]:
        """A column of all the lines, before and after."""
        return self.original.lines[name], self.release.lines[name]

    @cached_property
    def rows(self) -> Ints:
        """The transactions that are compared: both ends of some moves, some that lost lines, and others."""
        count, moves, losers = len(self.original.transactions), self.edits.moves, self.edits.removed[:, 0]
        scale = min(1, _LINES / (2 * _MOVES + _LOSERS + _OTHERS) * count / len(self.original.lines))
        rng = np.random.default_rng(0)

        def some(among: int, most: int) -> Ints:
            return rng.choice(among, min(among, max(int(most * scale), LEAST_ORDERS)), replace=False)

        chosen = some(len(moves), _MOVES)
        edited = moves.sources[chosen], moves.destinations[chosen], losers[some(len(losers), _LOSERS)]
        rows = distinct(np.concatenate([*edited, some(count, _OTHERS)]))
        rows = rows[(rows >= 0) & (rows < count)]
        return rows[self._places[rows] >= 0]

    @cached_property
    def _places(self) -> Ints:
        """By row of the original, its transaction in the release, or -1."""
        places = np.full(max(len(self.original.transactions), int(self.order.max()) + 1), -1)
        places[self.order] = np.arange(len(self.order))
        return places

    @cached_property
    def before(self) -> Sample:
        return self.original.lines.of_orders(self.original.orders[self.rows])

    @cached_property
    def after(self) -> Sample:
        """With the original's item ids."""
        sample = self.release.lines.of_orders(self.release.orders[self._places[self.rows]])
        ids = self.original.transactions.ids
        used, which = np.unique(sample.items, return_inverse=True)
        known = np.array([ids[sample.labels[item]] if item >= 0 else -1 for item in used.tolist()])
        sample.items = known[which]
        sample.labels = self.before.labels
        return sample

    @cached_property
    def moved_lines(self) -> tuple[Ints, Ints]:
        """Those of `after` whose true orders are among the ones compared, and those orders."""
        moves, after = self.edits.moves, self.after
        true_orders, hosts = (positions(self.rows, ends) for ends in (moves.sources, moves.destinations))
        known = np.flatnonzero((true_orders >= 0) & (hosts >= 0))
        arrivals = pack(hosts[known], moves.items[known])
        by_arrival = np.argsort(arrivals)
        found = positions(arrivals[by_arrival], pack(after.orders, np.maximum(after.items, 0)))
        lines = np.flatnonzero((found >= 0) & (after.items >= 0))
        return lines, true_orders[known[by_arrival[found[lines]]]]

    def is_of_orders(self, name: str) -> bool:
        """Whether it was written as the order's, and the original has it once for each order."""
        plan = self.roles[name]
        return bool(plan.stated_on) or not (plan.per_line or varies_within_orders(name, self.before))

    @cached_property
    def measures(self) -> list[str]:
        """The released numbers of the lines."""
        carried = [
            name for name in self.names if self.roles[name].is_carried and self.before[name].holds_numbers
        ]
        return sorted(carried, key=lambda name: self.roles[name].role not in OF_SALES)[:_MOST_MEASURES]

    @cached_property
    def sums(self) -> list[Floats]:
        """Before and after: what the released lines of each order add up to."""
        return [with_intercept(line_sums(sample, self.measures)) for sample in (self.before, self.after)]
