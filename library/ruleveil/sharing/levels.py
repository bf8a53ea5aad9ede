"""Apriori for methods that cannot see the rows, and can only ask for counts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, groupby, islice

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.errors import BudgetExceeded
from ruleveil.mining import Itemsets, Rules, derive_rules
from ruleveil.schemas.spec import ItemsetSpec, MineSpec

Itemset = tuple[int, ...]
"""Item ids, ascending."""
Count = Callable[[Ints], Ints]
"""Counts itemsets of one size, a row each. For an infrequent one it may give any infrequent count."""


def mine_by_levels(count: Count, labels: Sequence[str], n: int, spec: ItemsetSpec, batch: int) -> Itemsets:
    """Asks for at most `batch` counts at once."""
    min_count = spec.thresholds.min_count(n)
    found: dict[Itemset, int] = {}
    candidates: list[Itemset] = [(item,) for item in range(len(labels))]
    while candidates:
        for start in range(0, len(candidates), batch):
            part = candidates[start : start + batch]
            for itemset, counted in zip(part, count(np.array(part)).tolist(), strict=True):
                if counted >= min_count:
                    # An estimate can exceed a subset's, which would give a confidence above 1.
                    found[itemset] = min(
                        counted, *(found.get(less, n) for less in subsets_one_smaller(itemset))
                    )
        frequent = [itemset for itemset in candidates if itemset in found]
        candidates = list(islice(_joined(frequent), spec.max_itemsets + 1))
        if len(found) + len(candidates) > spec.max_itemsets:
            raise BudgetExceeded(
                f"more than {spec.max_itemsets:,} itemsets would have to be counted; "
                "raise the minimum support, or allow more with max_itemsets"
            )
    return as_itemsets(found, labels, n, min_count)


def as_itemsets(counts: Mapping[Itemset, int], labels: Sequence[str], n: int, min_count: int) -> Itemsets:
    """`counts` has every frequent itemset."""
    commonest_first = sorted((-count, itemset[0]) for itemset, count in counts.items() if len(itemset) == 1)
    column_of = {item: column for column, (_, item) in enumerate(commonest_first)}
    by_path = {
        tuple(sorted((column_of[item] for item in itemset), reverse=True)): count
        for itemset, count in counts.items()
    }
    paths = sorted(by_path)
    index = {path: place for place, path in enumerate(paths)}
    return Itemsets(
        parents=np.array([index.get(path[:-1], -1) for path in paths], np.int32),
        columns=np.array([path[-1] for path in paths], np.int32),
        counts=np.array([by_path[path] for path in paths], np.int64),
        column_items=np.array(list(column_of), np.int32),
        labels=tuple(labels),
        n=n,
        min_count=min_count,
    )


def rules_of(itemsets: Itemsets, spec: MineSpec) -> Rules:
    return derive_rules(itemsets, spec.thresholds, spec.max_rules)


def subsets_one_smaller(itemset: Itemset) -> Iterator[Itemset]:
    return combinations(itemset, len(itemset) - 1)


def _joined(frequent: list[Itemset]) -> Iterator[Itemset]:
    known = set(frequent)
    for _, siblings in groupby(frequent, key=lambda itemset: itemset[:-1]):
        for first, second in combinations(siblings, 2):
            if known.issuperset(subsets_one_smaller(candidate := (*first, second[-1]))):
                yield candidate
