"""Methods that drop whole transactions. Each drop shrinks the data, and with it a fractional threshold."""

from collections.abc import Callable

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.catalogue.published_options import CompactSearch, Weights
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.published.borders import harmless
from ruleveil.hiding.published.effects import within_reach
from ruleveil.hiding.published.family import Family
from ruleveil.hiding.published.loop import Strategy
from ruleveil.hiding.published.workspace import Workspace


def droppable(problem: Problem, rows: Ints) -> Ints:
    """Those of the rows that hold no protected item."""
    data = problem.data.take(rows)
    return np.delete(rows, data.cell_rows[problem.protected[data.items]])


class _Candidates:
    """The rows that hold a sensitive itemset and may be dropped."""

    def __init__(self, db: Workspace) -> None:
        self.n = int(np.count_nonzero(db.lengths))
        itemsets = db.itemsets()
        self.rows = droppable(
            db.problem, np.array(sorted(set().union(*(z.supporters for z in itemsets))), int)
        )
        self.data = db.take(self.rows.tolist())
        self.holds = np.array([np.isin(self.rows, list(z.supporters)) for z in itemsets])
        """By sensitive itemset and row."""
        self.counts = np.array([len(z.supporters) for z in itemsets])
        self.thresholds = [
            [t.thresholds for t in db.problem.targets if z.items <= set(t.items)] for z in itemsets
        ]

    def excess(self, counts: Ints, drops: int) -> Ints:
        """By how much each sensitive itemset is too frequent, with these counts after so many drops."""
        limits = [min(each.min_count(self.n - drops) for each in several) for several in self.thresholds]
        return np.maximum(counts - limits + 1, 0)


@Strategy
def hmau(db: Workspace, options: Weights) -> None:
    candidates, (frequent, kept) = _Candidates(db), harmless(db)
    data, counts = candidates.data, candidates.counts.copy()
    inside = frequent.inside(data)
    frequent_counts = db.problem.itemsets.counts + frequent.change(db.original, db.edits())
    item_counts, left = np.array(db.item_counts), np.ones(len(data), bool)
    for drops in range(len(data)):
        pending = candidates.excess(counts, drops) > 0
        useful = left & candidates.holds[pending].any(axis=0)
        if not useful.any():
            return
        min_count = db.problem.thresholds.min_count(candidates.n - drops)
        rare = (item_counts > 0) & (item_counts < min_count)
        dimensions = (
            1 / (1 + _nearness(counts, pending, min_count) @ candidates.holds),
            inside.sums(_nearness(frequent_counts, kept & (frequent_counts >= min_count), min_count)),
            1 / (1 + np.bincount(data.cell_rows, _nearness(-item_counts, rare, 1 - min_count)[data.items])),
        )
        scores = sum(w * d / (d[useful].max() or 1) for w, d in zip(options.weights, dimensions, strict=True))
        place = int(np.argmin(np.where(useful, scores, np.inf)))
        db.remove(int(candidates.rows[place]), *data.row(place).tolist())
        left[place] = False
        counts -= candidates.holds[:, place]
        frequent_counts[inside.of(place)] -= 1
        item_counts[data.row(place)] -= 1


def cpga2dt(problem: Problem, options: CompactSearch) -> Outcome:
    db = Workspace(problem)
    if not db.itemsets():
        return Outcome(Edits())
    candidates = _Candidates(db)
    size = len(candidates.rows)
    drops = min(options.drops or _greedy_drops(candidates), size)
    if not drops:
        return Outcome(Edits())
    fitness, chances = _fitness(db, candidates, drops, options), np.full(size, 0.5)
    best_fitness, best = np.inf, np.arange(drops)
    for generation in range(options.generations):
        problem.progress("hide", generation / options.generations)
        pair = [db.rng.choice(size, drops, replace=False, p=chances / chances.sum()) for _ in range(2)]
        scores = [fitness(places) for places in pair]
        winner, loser = pair if scores[0] <= scores[1] else pair[::-1]
        chances[winner] += 1 / size
        chances[loser] -= 1 / size
        chances = chances.clip(0.01, 0.99)
        if min(scores) < best_fitness:
            best_fitness, best = min(scores), winner
        if best_fitness == 0:
            break
    return Outcome(Edits.dropping(problem.data, candidates.rows[best]), details={"drops": drops})


def _nearness(counts: Ints, chosen: Bools, limit: int) -> Floats:
    """For the chosen counts, a weight that grows to 1 as a count falls from the highest to the limit."""
    top = counts.max(where=chosen, initial=limit)
    return np.asarray(chosen * (top - counts + 1) / (top - limit + 1))


def _greedy_drops(candidates: _Candidates) -> int:
    """How many drops it takes if each is of the row that holds most sensitive itemsets."""
    counts, drops = candidates.counts, 0
    for held in candidates.holds.T[np.argsort(-candidates.holds.sum(axis=0), kind="stable")]:
        if candidates.excess(counts, drops)[held].any():
            counts, drops = counts - held, drops + 1
    return drops


def _fitness(db: Workspace, candidates: _Candidates, drops: int, options: Weights) -> Callable[[Ints], float]:
    problem = db.problem
    min_count = problem.thresholds.min_count(candidates.n - drops)
    itemsets = within_reach(problem, problem.data, min_count)
    family = Family.of(itemsets)
    was_frequent = itemsets.counts >= problem.thresholds.min_count(candidates.n)
    kept = was_frequent & ~family.containing(*(itemset.items for itemset in db.itemsets()))

    def fitness(places: Ints) -> float:
        exposed = candidates.excess(candidates.counts - candidates.holds[:, places].sum(axis=1), drops)
        frequent = itemsets.counts - family.count(candidates.data.take(places)) >= min_count
        faults = map(np.count_nonzero, (exposed, kept & ~frequent, frequent & ~was_frequent))
        return float(np.dot(options.weights, list(faults)))

    return fitness
