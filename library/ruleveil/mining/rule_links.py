"""The weakest link of each of very many rules. `links.py` defines it, and measures one rule at a time.

A rule has a test for each item: against the `other` side, among the rows of the `given` rest of its own side.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, offsets, pack, sorted_order
from ruleveil._utils.jit import kernel
from ruleveil.mining.database import Database
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.link_tables import Layout, Tests, lower_links, set_bits, z_score, z_terms
from ruleveil.mining.links import size_classes
from ruleveil.mining.rules import Rules
from ruleveil.mining.tree import Children, child

_BATCH = 1 << 20
_LEAST_STEPS = 4_000_000_000
_STEPS_PER_RULE = 10_000
"""About as long as it takes to write a rule to a file or a database."""
_MAX_BITS = 1 << 32
_CELLS_A_BUDGET = 2_000_000
"""Larger data gets these limits once more for each so many cells."""


class _Subsets(NamedTuple):
    """`less[indptr[i] + k]` is itemset `i` without the `k`th column from its leaf up, or -1 if empty."""

    parents: Ints
    columns: Ints
    indptr: Ints
    less: Ints


@dataclass(frozen=True, eq=False)
class RuleLinks:
    """Measures any selection of `rules`, and does no work until it is first asked."""

    rules: Rules
    database: Database
    at_any_cost: bool

    def __call__(self, rules: Rules) -> Floats:
        """NaN for all, if measuring them would take much longer than saving them."""
        if not len(rules) or not (self.at_any_cost or self._is_affordable):
            return np.full(len(rules), np.nan)
        return np.concatenate([self._measure(part) for part in _batches(rules)])

    def _measure(self, rules: Rules) -> Floats:
        links, itemsets = np.full(len(rules), np.inf), rules.itemsets
        if not self._by_size:
            _from_counts(self._subsets, itemsets.counts, itemsets.n, *_parts(rules), links)
            return links
        tests = self._tests(rules)
        order = np.sort(pack(tests.given, np.arange(len(tests.given)))).astype(np.int32)
        by_given = Tests(*(field[order] for field in tests))
        lower_links(self._layout, itemsets.parents, itemsets.columns, by_given, links)
        return links

    def _tests(self, rules: Rules) -> Tests:
        tests = Tests(*np.empty((4, rules.itemsets.lengths[rules.itemset].sum()), np.int32))
        _list_tests(self._subsets, *_parts(rules)[1:], tests)
        return tests

    @property
    def _itemsets(self) -> Itemsets:
        return self.rules.itemsets

    @cached_property
    def _by_size(self) -> bool:
        return not self.database.is_table and len(self._lengths) > 1

    @cached_property
    def _lengths(self) -> set[int]:
        return set(np.flatnonzero(np.bincount(np.diff(self.database.patterns.indptr))).tolist()) - {0}

    @cached_property
    def _subsets(self) -> _Subsets:
        found = self._itemsets
        subsets = _Subsets(found.parents, found.columns, found.indptr, np.empty(found.indptr[-1], np.int32))
        _find_subsets(subsets, found.children)
        return subsets

    @cached_property
    def _used_columns(self) -> Ints:
        itemsets = self._itemsets
        return np.flatnonzero(np.bincount(itemsets.columns[itemsets.with_ancestors(self.rules.itemset)]))

    @cached_property
    def _is_affordable(self) -> bool:
        if not self._by_size:
            return True
        itemsets = self._itemsets
        scale = 1 + len(self.database.patterns.columns) // _CELLS_A_BUDGET
        if len(self._used_columns) * itemsets.n > _MAX_BITS * scale:
            return False
        steps = _count_steps(self._subsets, itemsets.counts, itemsets.n, *_parts(self.rules)[1:])
        return steps <= _LEAST_STEPS * scale + _STEPS_PER_RULE * len(self.rules)

    @cached_property
    def _layout(self) -> Layout:
        patterns, column_items, used = self.database.patterns, self._itemsets.column_items, self._used_columns
        lengths = np.diff(patterns.indptr)
        weights, order = patterns.weights * (lengths > 0), sorted_order(lengths)
        firsts, words = np.empty(len(order), np.int64), -(-int(weights.sum()) // 64)
        firsts[order] = offsets(weights[order])[:-1]
        starts = np.full(len(self._itemsets.labels), -1)
        starts[column_items[used]] = np.arange(len(used)) * words
        bits = np.zeros(2 * len(used) * words, np.int64)  # room that is never written takes no memory
        set_bits(patterns, firsts, starts, bits)
        classes = size_classes(np.arange(max(self._lengths) + 1))
        least_sizes = np.searchsorted(classes, np.arange(classes[-1] + 2))
        return Layout(
            bits, starts[column_items], np.repeat(lengths[order], weights[order]), classes, least_sizes
        )


def _batches(rules: Rules) -> list[Rules]:
    return [rules.take(slice(start, start + _BATCH)) for start in range(0, len(rules), _BATCH)]


def _parts(rules: Rules) -> tuple[Ints, Ints, Ints]:
    """In the one array type that the kernels are compiled for."""
    whole, left, right = map(np.ascontiguousarray, (rules.itemset, rules.antecedent, rules.consequent))
    return whole, left, right


@kernel
def _find_subsets(subsets: _Subsets, children: Children) -> None:
    parents, columns, indptr, less = subsets
    for itemset in range(len(parents)):
        start, parent = indptr[itemset], parents[itemset]
        less[start] = parent
        for place in range(indptr[itemset + 1] - start - 1):
            above = np.int64(less[indptr[parent] + place] + 1)
            less[start + place + 1] = child(children, above, np.int64(columns[itemset])) - 1  # type: ignore[arg-type]


@kernel
def _list_tests(subsets: _Subsets, antecedents: Ints, consequents: Ints, tests: Tests) -> None:
    parents, columns, indptr, less = subsets
    rules, tested, others, givens = tests
    size = 0
    for rule in range(len(antecedents)):
        side, other = antecedents[rule], consequents[rule]
        for _ in range(2):
            node = side
            for cell in range(indptr[side], indptr[side + 1]):
                rules[size], tested[size], others[size], givens[size] = rule, columns[node], other, less[cell]
                node, size = parents[node], size + 1
            side, other = other, side


@kernel
def _count_steps(subsets: _Subsets, counts: Ints, n: int, antecedents: Ints, consequents: Ints) -> int:
    """The work that grows with the number of transactions, in words of bitsets."""
    _, _, indptr, less = subsets
    gathered = np.zeros(len(counts), np.int64)
    steps = 0
    for rule in range(len(antecedents)):
        side, other = antecedents[rule], consequents[rule]
        for _ in range(2):
            width = indptr[other + 1] - indptr[other] + 1
            for cell in range(indptr[side], indptr[side + 1]):
                given = less[cell]
                steps += (counts[given] if given >= 0 else n) * width * (width + 4) // 128
                if given >= 0 and gathered[given] < 4:  # Later tests mostly find their columns ready.
                    gathered[given] += 1
                    steps += 2 * width * counts[given]
            side, other = other, side
    return steps


@kernel
def _from_counts(
    subsets: _Subsets, counts: Ints, n: int, wholes: Ints, antecedents: Ints, consequents: Ints, links: Floats
) -> None:
    """Where sizes do not matter, a test's table consists of counts that the miner has found."""
    parents, columns, indptr, less = subsets
    for rule in range(len(links)):
        whole = wholes[rule]
        for side in (antecedents[rule], consequents[rule]):
            node, own, own_cell = whole, side, indptr[side]
            for cell in range(indptr[whole], indptr[whole + 1]):
                if own >= 0 and columns[own] == columns[node]:
                    rows = counts[less[own_cell]] if less[own_cell] >= 0 else n
                    excess, variance = z_terms(rows, counts[side], counts[less[cell]], counts[whole])
                    links[rule] = min(links[rule], z_score(excess, variance))
                    own, own_cell = parents[own], own_cell + 1
                node = parents[node]
