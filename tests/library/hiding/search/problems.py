"""Small problems, and what brute force says of their answers."""

import random
from dataclasses import replace

import numpy as np

from ruleveil.catalogue import hiders
from ruleveil.core.conditions import BelowThresholds
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.limits import MaxEdits, MaxItemLoss, ProtectedItems, ReleasedRows
from ruleveil.hiding.problem import Problem
from ruleveil.views.projection import ProjectedView
from tests.support import brute_rules, random_baskets


def pose(baskets, rules, support=0.15, confidence=0.5, margin=0, **rest):
    """`rules` are (antecedent, consequent) pairs; a whole `support` is a count."""
    thresholds = Thresholds(exact(support), exact(confidence), isinstance(support, int))
    conditions = tuple(BelowThresholds(SensitiveRule.of(*rule), thresholds, exact(margin)) for rule in rules)
    limits = {
        name: rest.pop(name) for name in ("protect", "frozen", "max_removals", "max_edits") if name in rest
    }
    problem = Problem(
        data=Transactions.from_baskets(baskets), thresholds=thresholds, conditions=conditions, **rest
    )
    return limited(problem, **limits)


def limited(problem, protect=(), frozen=(), max_removals=None, max_edits=None):
    data = problem.data
    limits = [
        ReleasedRows(np.isin(np.arange(len(data)), list(frozen))),
        ProtectedItems(np.array([label in protect for label in data.labels])),
        *([] if max_removals is None else [MaxItemLoss(max_removals)]),
        *([] if max_edits is None else [MaxEdits(np.array([max_edits]))]),
    ]
    return replace(problem, limits=tuple(limits))


def random_problem(seed, baskets=None, rules=3, support=0.15, confidence=0.5, **rest):
    baskets = baskets or random_baskets(seed, n=60)
    visible = sorted([*map(sorted, rule)] for rule in rules_of(baskets, support, confidence))
    chosen = random.Random(seed).sample(visible, min(rules, len(visible)))
    return pose(baskets, chosen, support, confidence, seed=seed, **rest)


def random_table(seed, n=80, columns="pqrs"):
    """Rows whose values tend to agree, so that there are rules."""
    rng = random.Random(seed)
    moods = rng.choices(range(3), [3, 2, 1], k=n)
    return [[f"{c}{mood if rng.random() < 0.6 else rng.randrange(3)}" for c in columns] for mood in moods]


def table_problem(seed, n=80, **rest):
    return random_problem(seed, random_table(seed, n), item_columns=np.arange(12) // 3, **rest)


def view_of(problem, groups, name="view"):
    """Row `t` goes to the transaction `groups[t]`, or to none if that is negative."""
    data = problem.data
    by_cell = np.asarray(groups)[data.cell_rows]
    cells, rows = np.flatnonzero(by_cell >= 0), np.flatnonzero(np.asarray(groups) >= 0)
    return ProjectedView(
        name,
        cells,
        data.cell_rows[cells],
        by_cell[cells],
        data.items[cells],
        data.labels,
        np.arange(len(data.labels)),
        problem.conditions,
        (rows, np.asarray(groups)[rows]),
        *np.zeros((2, max(groups) + 1), np.int32),
        is_grouped=True,
    )


def run(problem, hider="balanced", **options):
    found = hiders()[hider]
    return found.load()(problem, found.options(**options))


def rules_of(baskets, support, confidence):
    least = {"min_count" if isinstance(support, int) else "min_support": support}
    return brute_rules(baskets, min_confidence=confidence, **least)


def baskets_after(problem, edits):
    baskets = [set(problem.data.row(t).tolist()) for t in range(len(problem.data))]
    for row, item in edits.removed.tolist():
        baskets[row].remove(item)
    for row, item in edits.added.tolist():
        assert item not in baskets[row]
        baskets[row].add(item)
    return baskets


def shown(targets, baskets):
    baskets = [basket for basket in baskets if basket]

    def shows(target):
        count, antecedent_count = (
            sum(basket >= set(side) for basket in baskets) for side in (target.items, target.antecedent)
        )
        limits = target.thresholds
        least = limits.support * (1 if limits.absolute else len(baskets))
        return count > 0 and count >= least and count >= limits.confidence * antecedent_count

    return [target for target in targets if shows(target)]


def still_shown(problem, edits):
    """The targets that survive, in the data or in a view."""
    baskets = baskets_after(problem, edits)
    found = shown(problem.targets, baskets)
    for view in problem.views:
        groups = {}
        for cell, group, item in zip(view.cells, view.groups, view.items, strict=True):
            if problem.data.items[cell] in baskets[problem.data.cell_rows[cell]]:
                groups.setdefault(group, set()).add(item)
        found += shown(view.targets, groups.values())
    return found


def damage(problem, edits):
    """Avoidable lost rules, plus ghosts."""
    limits = problem.thresholds
    support = int(limits.support) if limits.absolute else limits.support
    before, after = (
        rules_of(baskets, support, limits.confidence)
        for baskets in (baskets_after(problem, type(edits)()), baskets_after(problem, edits))
    )

    def unavoidable(left, right):
        return any(
            left | right >= set(target.items) and (not target.antecedent or left <= set(target.antecedent))
            for target in problem.targets
        )

    return sum(not unavoidable(*rule) for rule in before - after) + len(after - before)
