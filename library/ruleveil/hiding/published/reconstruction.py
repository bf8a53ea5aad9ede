"""Release a made-up database whose frequent itemsets are the original's, less the sensitive ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import and_

import numpy as np

from ruleveil.catalogue.published_options import Merging
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.published.family import Family
from ruleveil.hiding.published.workspace import Workspace, as_rows

Itemset = tuple[int, ...]


def fp_tree_reconstruction(problem: Problem, options: Merging) -> Outcome:
    db, data, itemsets = Workspace(problem), problem.data, problem.itemsets
    frequent = Family.of(itemsets)
    # Confidences drift, so even a rule that is hidden now has to be made infrequent.
    kept = np.flatnonzero(~frequent.containing(*(rule.items for rule in db.rules)))
    wanted = {tuple(frequent.sets.row(w).tolist()): int(itemsets.counts[w]) for w in kept.tolist()}
    tree = _Tree(db, wanted, options.max_steps)
    for done, itemset in enumerate(sorted(wanted, key=lambda w: (-len(w), -wanted[w], w))):
        if done % 256 == 0:
            problem.progress("hide", done / len(wanted))
        tree.fill(itemset)
    made = _complete(db, tree.rows(), {itemset[0] for itemset in wanted if len(itemset) == 1})
    added = made.pairs(np.arange(len(made.items)))
    added[:, 0] += len(data)
    note = (
        f"Every transaction is made up, and there are {made.n:,} in place of {data.n:,}. Mine them at "
        f"a minimum count of {itemsets.min_count:,}, not at a share."
    )
    edits = Edits(data.pairs(np.arange(len(data.items))), added)
    return Outcome(edits, (note,), {"min_count": itemsets.min_count})


class _Tree:
    """The rows so far, as paths that each have a number of copies. A set of paths is an integer's bits."""

    def __init__(self, db: Workspace, wanted: dict[Itemset, int], steps: int) -> None:
        self.wanted, self.steps = wanted, steps
        self.rules_with, self.n = db.targets_with, db.original.n
        self.other_cap = db.problem.itemsets.min_count - 1
        self.longest = int(db.original.lengths.max())
        self.counts: Counter[Itemset] = Counter()
        self.paths: list[frozenset[int]] = []
        self.copies: list[int] = []
        self.paths_with: dict[int, int] = defaultdict(int)
        self.open = 0
        """The paths that have copies and room."""
        self.size = 0

    def rows(self) -> list[frozenset[int]]:
        return [path for path, copies in zip(self.paths, self.copies, strict=True) for _ in range(copies)]

    def fill(self, itemset: Itemset) -> None:
        """Raise the itemset to its count, in the rows that lack least of it, and then in new ones."""
        if len(itemset) == 1:
            # With fewer rows than the original, a fractional threshold would fall and expose rules.
            self._append(itemset, min(self._deficit(itemset), self.n - self.size))
        for candidates in self._by_missing(itemset):
            while candidates and self._deficit(itemset) > 0 and self.steps > 0:
                place = (candidates & -candidates).bit_length() - 1
                candidates &= ~(1 << place | self._merge(itemset, place))
        self._append(itemset, self._deficit(itemset))

    def _deficit(self, itemset: Itemset) -> int:
        return self.wanted[itemset] - self.counts[itemset]

    def _by_missing(self, itemset: Itemset) -> list[int]:
        """The open paths that lack one item of the itemset, those that lack two, and so on."""
        lacking = [self.open]
        for item in itemset:
            held = self.paths_with[item]
            lacking = [
                same & held | one_less & ~held
                for same, one_less in zip([*lacking, 0], [0, *lacking], strict=True)
            ]
        return lacking[1:]

    def _merge(self, itemset: Itemset, place: int) -> int:
        """Add the itemset to as many copies of a path as no cap forbids. Returns the paths now ruled out."""
        path = self.paths[place]
        if len(path.union(itemset)) > self.longest:
            return 0
        copies, lifted = min(self.copies[place], self._deficit(itemset)), []
        for subset, cap in self._lifted(path, itemset):
            self.steps -= 1
            if self.counts[subset] >= cap:
                return self._holding(set(subset).difference(itemset)) & ~self._holding(set(subset))
            copies = min(copies, cap - self.counts[subset])
            lifted.append((subset, cap))
        self.copies[place] -= copies
        if not self.copies[place]:
            self.open ^= 1 << place
        self._new_path(path.union(itemset), copies, lifted)
        return 0

    def _append(self, itemset: Itemset, copies: int) -> None:
        if copies > 0:
            self.size += copies
            self._new_path(frozenset(itemset), copies, list(self._lifted(frozenset(), itemset)))

    def _new_path(self, path: frozenset[int], copies: int, lifted: list[tuple[Itemset, int]]) -> None:
        bit = 1 << len(self.paths)
        self.paths.append(path)
        self.copies.append(copies)
        self.open |= bit * (len(path) < self.longest)
        for item in path:
            self.paths_with[item] |= bit
        for subset in {subset for subset, _ in lifted}:
            self.counts[subset] += copies

    def _holding(self, items: set[int]) -> int:
        return reduce(and_, (self.paths_with[item] for item in items), self.open)

    def _lifted(self, path: frozenset[int], itemset: Itemset) -> Iterator[tuple[Itemset, int]]:
        """The capped itemsets that the path gains with this itemset, and their caps."""
        items = sorted(path)
        for item in set(itemset) - path:
            for rule in self.rules_with.get(item, ()):
                if rule.items <= {item, *items}:
                    yield tuple(sorted(rule.items)), rule.min_count - 1
            yield (item,), self.wanted[item,]
            yield from self._extensions((item,), items)
            items.append(item)

    def _extensions(self, base: Itemset, items: list[int]) -> Iterator[tuple[Itemset, int]]:
        """The wanted itemsets that add some of these items to the base, and the least ones that are not."""
        viable: list[int] = []
        for item in items:
            subset = tuple(sorted((*base, item)))
            yield subset, self.wanted.get(subset, self.other_cap)
            if subset in self.wanted:
                yield from self._extensions(subset, viable)
                viable.append(item)


def _complete(db: Workspace, rows: list[frozenset[int]], placed: set[int]) -> Transactions:
    """Scatter the other items, in new rows first while there are fewer than the original had, and shuffle."""
    data, rng = db.original, db.rng
    counts = data.item_counts.copy()
    counts[list(placed)] = 0
    for rule in db.rules:
        others = list(rule.items - placed)
        counts[others] = np.minimum(counts[others], rule.min_count - 1)
    counts = np.minimum(counts, db.problem.itemsets.min_count - 1)
    tree, size = as_rows(rows, data.labels), max(len(rows), data.n)
    items = np.repeat(np.arange(len(counts)), counts)
    places = np.concatenate(
        [np.empty(0, int), *(rng.choice(size, n, replace=False) for n in counts[counts > 0])]
    )
    empty = np.arange(len(rows), size)
    movers = rng.permutation(len(items))[: len(empty)]
    places[movers] = empty[: len(movers)]
    cells = [(tree.cell_rows, tree.items), (places, items)]
    if placed:
        cells.append((empty[len(movers) :], rng.choice(sorted(placed), len(empty) - len(movers))))
    places, items = map(np.concatenate, zip(*cells, strict=True))
    return Transactions.from_pairs(rng.permutation(size)[places], items, data.labels, size)
