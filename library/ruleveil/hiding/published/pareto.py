"""Multi-objective evolution of which transactions to edit: a segment of rows for each sensitive rule."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.random import Generator

from ruleveil._utils.arrays import Bools, Floats, Ints, distinct, pack, unpack
from ruleveil.catalogue.published_options import ParetoSearch
from ruleveil.core.conditions import Target
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.published.classic import diluting_rows
from ruleveil.hiding.published.dropping import droppable
from ruleveil.hiding.published.effects import Judge, within_reach
from ruleveil.hiding.published.workspace import Workspace

_CROSSOVER, _MUTATION, _SAMPLES = 0.9, 0.1, 1000
_OBJECTIVES = "visible", "lost", "ghost", "edits"
Chromosome = list[Ints]


@dataclass(frozen=True)
class _Genome:
    segments: list[tuple[Ints, int]]
    """The rows that each segment draws from, and how many it wants."""
    rng: Generator

    def random(self) -> Chromosome:
        return [self.rng.choice(rows, min(size, len(rows)), replace=False) for rows, size in self.segments]

    def child(self, mother: Chromosome, father: Chromosome) -> Chromosome:
        rng, child = self.rng, [segment.copy() for segment in mother]
        if rng.random() < _CROSSOVER:
            pools = (distinct(np.concatenate(pair)) for pair in zip(mother, father, strict=True))
            child = [
                rng.choice(pool, len(own), replace=False) for pool, own in zip(pools, mother, strict=True)
            ]
        for segment, (rows, _) in zip(child, self.segments, strict=True):
            if 0 < len(segment) < len(rows) and rng.random() < _MUTATION:
                segment[rng.integers(len(segment))] = rng.choice(rows[~np.isin(rows, segment)])
        return child


def emo_add(problem: Problem, options: ParetoSearch) -> Outcome:
    db = Workspace(problem)
    genome = _Genome([diluting_rows(db, rule) for rule in db.rules], db.rng)
    lacks = {item: ~db.holds([item]) for rule in db.rules for item in rule.antecedent}

    def decode(chromosome: Chromosome) -> Edits:
        cells = [np.empty(0, np.int64)]
        for rule, rows in zip(db.rules, chromosome, strict=True):
            cells += [pack(rows[lacks[item][rows]], item) for item in rule.antecedent]
        return Edits(added=np.column_stack(unpack(distinct(np.concatenate(cells)))))

    judge = Judge(problem, within_reach(problem, decode(genome.random()).apply(problem.data)))
    return _evolve(genome, decode, judge, options)


def emo_drop(problem: Problem, options: ParetoSearch) -> Outcome:
    data = problem.data
    segments = [(droppable(problem, data.supporters(t.items)), _drops(t, data)) for t in problem.targets]
    fewest_rows = data.n - sum(size for _, size in segments)
    judge = Judge(problem, within_reach(problem, data, problem.thresholds.min_count(fewest_rows)))
    genome = _Genome(segments, np.random.default_rng(problem.seed))
    return _evolve(
        genome, lambda chromosome: Edits.dropping(data, np.concatenate(chromosome)), judge, options
    )


def _drops(target: Target, data: Transactions) -> int:
    """The fewest supporters whose dropping hides this rule."""
    itemset_count, antecedent_count = data.count(target.items), data.count(target.antecedent)
    return next(
        k
        for k in count()
        if not target.thresholds.visible(itemset_count - k, antecedent_count - k, data.n - k)
    )


def _evolve(
    genome: _Genome, decode: Callable[[Chromosome], Edits], judge: Judge, options: ParetoSearch
) -> Outcome:
    size, rng = options.population, genome.rng
    people = [genome.random() for _ in range(size)]
    scores = np.array([judge.score(decode(person)) for person in people])
    for generation in range(options.generations):
        judge.problem.progress("hide", generation / options.generations)
        standing = np.argsort(np.lexsort((-_crowding(scores), fronts(scores))))
        rivals = rng.integers(size, size=(2, size, 2))
        parents = np.where(standing[rivals[0]] <= standing[rivals[1]], *rivals)
        people += [genome.child(people[mother], people[father]) for mother, father in parents]
        scores = np.vstack([scores, [judge.score(decode(child)) for child in people[size:]]])
        alive = survivors(scores, size, options.survival, rng)
        people, scores = [people[place] for place in alive], scores[alive]
    front = np.unique(scores[fronts(scores) == 0], axis=0).tolist()
    best = people[scores.tolist().index(front[0])]
    return Outcome(decode(best), details={"front": [dict(zip(_OBJECTIVES, s, strict=True)) for s in front]})


def fronts(scores: Ints) -> Ints:
    """0 for the rows that no other dominates, 1 for those that only they dominate, and so on."""
    no_worse = _no_worse(scores, scores)
    dominates = no_worse & ~no_worse.T
    depths, left = np.zeros(len(scores), np.int64), np.ones(len(scores), bool)
    while left.any():
        left = np.asarray(dominates[left].any(axis=0))
        depths += left
    return depths


def survivors(scores: Ints, size: int, survival: str, rng: Generator) -> Ints:
    """Whole fronts while they fit, then the best of the next. The lexicographic least always stays."""
    depths = fronts(scores)
    cut = np.sort(depths)[size - 1]
    whole, last = np.flatnonzero(depths < cut), np.flatnonzero(depths == cut)
    last = last[np.lexsort(scores[last].T[::-1])]
    room = size - len(whole)
    if survival == "hype":
        return np.concatenate([whole, last[_by_hypervolume(scores[last], room, rng)]])
    return np.concatenate([whole, last[np.argsort(-_crowding(scores[last]), kind="stable")[:room]]])


def _no_worse(scores: Ints, others: Ints | Floats) -> Bools:
    return np.asarray((scores[:, None] <= others[None]).all(axis=2))


def _crowding(scores: Ints) -> Floats:
    distances = np.zeros(len(scores))
    for values in scores.T:
        order = np.argsort(values, kind="stable")
        distances[order[1:-1]] += (values[order[2:]] - values[order[:-2]]) / max(1, np.ptp(values))
        distances[order[[0, -1]]] = np.inf
    return distances


def _by_hypervolume(scores: Ints, room: int, rng: Generator) -> Bools:
    """Keep removing the row, other than the first, that alone dominates fewest sample points."""
    points = rng.uniform(scores.min(axis=0), scores.max(axis=0) + 1, (_SAMPLES, scores.shape[1]))
    covers = _no_worse(scores, points)
    alive = np.ones(len(scores), bool)
    while alive.sum() > room:
        alone = covers[:, covers[alive].sum(axis=0) == 1].sum(axis=1)
        alive[1 + np.argmin(np.where(alive, alone, np.inf)[1:])] = False
    return alive
