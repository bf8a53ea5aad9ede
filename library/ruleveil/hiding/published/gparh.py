"""A genetic search for the order in which to remove the cells that support sensitive rules."""

from collections.abc import Iterator

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.catalogue.published_options import Evolution
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.published.effects import Judge
from ruleveil.hiding.published.workspace import Workspace

_CROSSOVER, _MUTATION = 0.9, 0.2


def gparh(problem: Problem, options: Evolution) -> Outcome:
    db = Workspace(problem)
    if not db.pending(db.rules):
        return Outcome(Edits())
    genes, judge, rng = _Genes(db), Judge(problem, problem.itemsets), db.rng

    def scored(order: Ints) -> tuple[tuple[int, int], Ints]:
        _, lost, ghost, removals = judge.score(genes.decode(order))
        return (lost + ghost, removals), order

    people = [scored(rng.permutation(len(genes.cells))) for _ in range(options.population)]
    for generation in range(options.generations):
        problem.progress("hide", generation / options.generations)
        people.sort(key=lambda person: person[0])
        children = people[:1]
        # In a sorted population, the lesser of two places wins a tournament.
        for mother, father in rng.integers(len(people), size=(len(people) - 1, 2, 2)).min(axis=2):
            order = people[mother][1]
            if rng.random() < _CROSSOVER:
                order = crossover(order, people[father][1], int(rng.integers(len(order))))
            if rng.random() < _MUTATION:
                order = swap(order, *rng.integers(len(order), size=2))
            children.append(scored(order))
        people = children
    return Outcome(genes.decode(min(people, key=lambda person: person[0])[1]))


def crossover(mother: Ints, father: Ints, cut: int) -> Ints:
    """The mother's genes up to the cut, then the others in the father's order."""
    return np.concatenate([mother[:cut], father[~np.isin(father, mother[:cut])]])


def swap(order: Ints, first: int, second: int) -> Ints:
    swapped = order.copy()
    swapped[[first, second]] = order[[second, first]]
    return swapped


class _Genes:
    """The cells that may be removed. Decoding is the inner loop, so a set of rules is an integer's bits."""

    def __init__(self, db: Workspace) -> None:
        self.rules = db.rules
        cells = {(t, item) for rule in db.rules for item in db.editable(rule.items) for t in rule.supporters}
        self.cells = sorted(cells)
        self.supported = dict.fromkeys((t for t, _ in cells), 0)
        """By row: the rules that it supports; `begun` has those whose antecedent it holds."""
        self.begun = self.supported.copy()
        self.mentions = dict.fromkeys(db.targets_with, 0)
        """By item: the rules that it is in; `begins` has those in whose antecedent it is."""
        self.begins = self.mentions.copy()
        for place, rule in enumerate(db.rules):
            for t in self.supported:
                self.supported[t] |= (t in rule.supporters) << place
                self.begun[t] |= db.row(t).issuperset(rule.antecedent) << place
            for item in rule.items:
                self.mentions[item] |= 1 << place
                self.begins[item] |= (item in rule.antecedent) << place

    def decode(self, order: Ints) -> Edits:
        """Walk the genes, removing each that supports a visible rule, until a walk removes nothing."""
        supported, begun, mentions = self.supported.copy(), self.begun.copy(), self.mentions
        counts = [len(rule.supporters) for rule in self.rules]
        antecedent_counts = [rule.antecedent_count for rule in self.rules]
        pending = sum(rule.pending << place for place, rule in enumerate(self.rules))
        removed: list[tuple[int, int]] = []
        done = -1
        while pending and done < len(removed):
            done = len(removed)
            for t, item in map(self.cells.__getitem__, order.tolist()):
                if not supported[t] & mentions[item] & pending:
                    continue
                removed.append((t, item))
                broken, unbegun = supported[t] & mentions[item], begun[t] & self.begins[item]
                supported[t] ^= broken
                begun[t] ^= unbegun
                for place in _places(broken | unbegun):
                    counts[place] -= broken >> place & 1
                    antecedent_counts[place] -= unbegun >> place & 1
                    if (
                        self.rules[place].visible(counts[place], antecedent_counts[place])
                        != pending >> place & 1
                    ):
                        pending ^= 1 << place
                if not pending:
                    break
        return Edits.of(removed)


def _places(bits: int) -> Iterator[int]:
    while bits:
        place = bits.bit_length() - 1
        yield place
        bits ^= 1 << place
