"""Whether a value of an order rests on its lines. If so, it is stale once a line has moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, counts_of, sums_by
from ruleveil.formats.evidence.facets import ranks
from ruleveil.formats.evidence.pointers import is_led, lead, order_text
from ruleveil.formats.lines import Cells, Sample

MOST_ITEMS = 40
ORDERS_A_FEATURE = 4
"""A model with more features than this allows would fit anything."""

_CORRELATED = 0.25
_SURE = 3.7
_DECIDED = 0.5
"""The share of a value's variance that the lines may explain."""
_FEW_ORDERS = 50
_LEAST_ORDERS = 5
_MOST_VALUES = 30
_MOST_TEXTS = 300
_ALWAYS = 0.95
_COINCIDENCE = 1e-5


def line_sums(sample: Sample, measures: Sequence[str]) -> Floats:
    """A row for each order: its number of lines, and the sums of the measures and of their products."""
    amounts = [np.nan_to_num(sample[name].numbers) for name in measures]
    products = (first * second for first, second in combinations(amounts, 2))
    sums = [sums_by(sample.orders, each, sample.count) for each in (None, *amounts, *products)]
    return np.column_stack(sums)


def item_counts(sample: Sample, items: Ints) -> Floats:
    """A row for each order: its lines of each of these items."""
    places = np.full(len(sample.labels) + 1, len(items))
    places[items] = np.arange(len(items))
    keys = sample.orders.astype(np.int64) * (len(items) + 1) + places[sample.items]
    return sums_by(keys, None, sample.count * (len(items) + 1)).reshape(sample.count, -1)[:, :-1]


def commonest_items(sample: Sample, count: int) -> Ints:
    counts = counts_of(sample.items[sample.items >= 0])
    items = np.argsort(-counts, kind="stable")[: max(count, 0)]
    return items[counts[items] > 0]


def with_intercept(*features: Floats) -> Floats:
    return np.column_stack([np.ones(len(features[0])), *features])


@dataclass(frozen=True, eq=False)
class Baskets:
    """What a recipient can work out from the lines of each order."""

    sample: Sample
    measures: Sequence[str]
    """The columns of the lines that hold numbers."""

    def explain_numbers(self, numbers: Floats) -> bool:
        """Whether these numbers, one an order or NaN, rise or fall with a figure of the lines."""
        known = np.isfinite(numbers)
        count = np.count_nonzero(known)
        if count < _LEAST_ORDERS or not np.ptp(numbers[known]):
            return False
        own = ranks(numbers[known]) - 0.5
        others = self._ranks[known] - self._ranks[known].mean(axis=0)
        correlations = own @ others / np.sqrt((own @ own) * np.square(others).sum(axis=0) + 1e-12)
        if np.abs(correlations).max() > max(_CORRELATED, min(_SURE / np.sqrt(count), _ALWAYS)):
            return True
        return bool(known.all() and self._explained_by_items(own[:, None]) > _DECIDED)

    def explain_values(self, codes: Ints) -> bool:
        """Whether the lines decide which orders have some value: by a threshold, or by an item."""
        counts = counts_of(codes)
        common = np.argsort(-counts, kind="stable")[:_MOST_VALUES]
        common = common[np.minimum(counts[common], len(codes) - counts[common]) >= _LEAST_ORDERS]
        if not len(common):
            return False
        has_value = (codes[:, None] == common).astype(np.float64)
        bound = _DECIDED if len(codes) >= _FEW_ORDERS else _ALWAYS
        if max(self._explained_by_threshold(has_value), self._explained_by_items(has_value)) > bound:
            return True
        holds = self._items > 0
        shares = has_value.T @ holds / counts[common, None]
        return bool(((shares >= _ALWAYS) & (holds.mean(axis=0) ** counts[common, None] < _COINCIDENCE)).any())

    def are_quoted_in(self, cells: Cells, line_columns: Sequence[str]) -> bool:
        """Whether these texts, one an order, hold pieces of their own lines, as a summary does."""
        sample = self.sample
        columns = [sample[name].texts for name in line_columns]
        orders = np.flatnonzero(cells.telling)[:_MOST_TEXTS].tolist()
        texts = [order_text(sample, columns, order) for order in orders]
        controls = texts[1:] + texts[:1]
        return is_led(list(map(lead, (cells.texts[order] for order in orders), texts, controls)))

    @cached_property
    def _figures(self) -> Floats:
        sample = self.sample
        amounts = (np.nan_to_num(sample[name].numbers) for name in self.measures)
        ends = (np.minimum, np.maximum)
        extremes = [end.reduceat(each, sample.starts[:-1]) for each in amounts for end in ends]
        return np.column_stack([line_sums(sample, self.measures), *extremes])

    @cached_property
    def _ranks(self) -> Floats:
        return np.column_stack(list(map(ranks, self._figures.T)))

    @cached_property
    def _items(self) -> Floats:
        count = min(MOST_ITEMS, self.sample.count // ORDERS_A_FEATURE)
        return item_counts(self.sample, commonest_items(self.sample, count))

    @cached_property
    def _item_basis(self) -> Floats:
        return np.linalg.qr(with_intercept(self._items))[0]

    def _explained_by_items(self, targets: Floats) -> float:
        """The largest share of a target's variance, less what so many features explain of anything."""
        centred = targets - targets.mean(axis=0)
        count, features = self._item_basis.shape
        if count < _FEW_ORDERS:
            return 0.0
        explained = np.square(self._item_basis.T @ centred).sum(axis=0) / np.square(centred).sum(axis=0)
        return float(1 - (1 - explained.max()) * (count - 1) / (count - features))

    def _explained_by_threshold(self, targets: Floats) -> float:
        """The largest share of a target's variance that one cut through one figure explains."""
        centred = targets - targets.mean(axis=0)
        count, best = len(centred), 0.0
        for figure in self._figures.T:
            order = np.argsort(figure, kind="stable")
            cuts = np.flatnonzero(np.diff(figure[order]) > 0)
            below = (cuts + 1.0)[:, None]
            gains = np.square(np.cumsum(centred[order], axis=0)[cuts]) * count / (below * (count - below))
            best = max(best, float((gains / np.square(centred).sum(axis=0)).max(initial=0)))
        return best
