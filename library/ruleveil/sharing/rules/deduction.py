"""What arithmetic on the released rules proves about the withheld ones.

If 100 rows hold b, 95 of them hold a and 90 hold d, then at least 85 hold both a and d. In general, start
from the rows of a released itemset, follow released rules to each item of the sensitive rule, and subtract
the exceptions to every rule on the way.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets, spans
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import exact
from ruleveil.core.transactions import Transactions
from ruleveil.mining import Itemsets
from ruleveil.schemas.sharing_specs import ShareRulesSpec


def provable(
    sensitive_rules: Sequence[SensitiveRule],
    data: Transactions,
    itemsets: Itemsets,
    allowed: Bools,
    spec: ShareRulesSpec,
) -> list[SensitiveRule]:
    """Without measures, a reader knows the exceptions only at a confidence of 1, where there are none."""
    if not sensitive_rules or not (spec.measures or spec.min_confidence == 1):
        return []
    steps = _Steps(itemsets, allowed, most_exceptions=data.n if spec.measures else 0)
    wanted = Transactions.from_baskets(rule.items for rule in sensitive_rules).relabelled(data.labels)
    least = np.zeros(len(sensitive_rules), np.int64)
    for start, count in _starts(sensitive_rules, data, itemsets, allowed):
        lacking = steps.rows_lacking(start)[wanted.items]
        least = np.maximum(least, count - np.add.reduceat(lacking, wanted.indptr[:-1]))
    lowered = spec.thresholds.lowered(exact(spec.margin))
    return [
        rule
        for rule, count in zip(sensitive_rules, least.tolist(), strict=True)
        if lowered.visible(count, data.count_named(rule.antecedent) if rule.antecedent else 0, data.n)
    ]


def _starts(
    sensitive_rules: Sequence[SensitiveRule], data: Transactions, itemsets: Itemsets, allowed: Bools
) -> Iterator[tuple[Ints, int]]:
    """All rows, each item's, each antecedent's, and those of each rule less a pair of its items."""
    yield np.empty(0, np.int64), data.n
    names: set[tuple[str, ...]] = {(label,) for label in data.names(itemsets.column_items)}
    for rule in sensitive_rules:
        names |= {rule.antecedent, *combinations(sorted(rule.items), max(len(rule.items) - 2, 0))}
    starts = Transactions.from_baskets(names).relabelled(data.labels)
    for row, found in enumerate(itemsets.find(starts.indptr, starts.items).tolist()):
        if found >= 0 and allowed[found]:
            yield starts.row(row), int(itemsets.counts[found])


class _Steps:
    """A step leads from a released itemset less one item to that item."""

    def __init__(self, itemsets: Itemsets, allowed: Bools, most_exceptions: int) -> None:
        self._n, self._n_items = itemsets.n, len(itemsets.labels)
        self._known = known = itemsets.as_rows.take(np.flatnonzero(allowed))
        lengths = known.lengths[known.cell_rows]
        cells = spans(known.indptr[known.cell_rows], lengths)
        others = cells[cells != np.repeat(np.arange(len(lengths)), lengths)]
        premises = itemsets.find(offsets(lengths - 1), known.items[others])
        exceptions = np.append(itemsets.counts, self._n)[premises] - itemsets.counts[allowed][known.cell_rows]
        self._exceptions = np.where(exceptions <= most_exceptions, exceptions, self._n)

    def rows_lacking(self, start: Ints) -> Ints:
        """For each item, the most rows that can hold `start` but not that item."""
        known, lacking = self._known, np.full(self._n_items, self._n)
        lacking[start] = 0
        while len(known):
            own = lacking[known.items]
            by_step = self._exceptions + np.add.reduceat(own, known.indptr[:-1])[known.cell_rows] - own
            if not (by_step < own).any():
                break
            np.minimum.at(lacking, known.items, by_step)
        return lacking
