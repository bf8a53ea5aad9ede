"""Unlinks by removing items, for a job that forbids moves or that moves could not finish."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ruleveil.catalogue.search import BalancedOptions
from ruleveil.core.conditions import BelowThresholds
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search import balanced
from ruleveil.hiding.unlinking.aims import LinkAim

_MAX_ROUNDS = 12


def without_products(problem: Problem, products: Sequence[int]) -> Edits:
    """Any line that stayed would still be beside its true partners, so all go."""
    data = problem.data
    cells = data.cells_with(products)
    cells = cells[~problem.frozen[data.cell_rows[cells]]]
    if not problem.whole_rows:
        return Edits(data.pairs(cells))
    guarded = data.cell_rows[problem.protected[data.items]]
    return Edits.dropping(data, np.setdiff1d(data.cell_rows[cells], guarded))


def thin(problem: Problem, aims: Sequence[LinkAim], options: BalancedOptions) -> tuple[Problem, list[str]]:
    """Gives the search for thresholds each link as a ceiling on a count.

    Removing an item also lowers what chance gives, so this takes a few rounds.
    """
    notes: list[str] = []
    for _ in range(_MAX_ROUNDS):
        if not any(aim.shortfall(problem) for aim in aims) and not problem.visible_rules():
            break
        outcome = balanced.hide(_as_counts(problem, aims), options)
        notes = [note for note in outcome.notes if note == balanced.PARTLY_TRACKED]
        if not len(outcome.edits):
            break
        problem = problem.after(outcome.edits)
        options = options.model_copy(update={"effort": "fast"})
    return problem, notes


def _as_counts(problem: Problem, aims: Sequence[LinkAim]) -> Problem:
    by_view = defaultdict(list)
    for aim in aims:
        if aim.shortfall(problem):
            by_view[aim.view].append(_count_ceiling(aim, problem))
    own, views = list(problem.conditions), []
    for place, view in enumerate(problem.views):
        conditions = [condition for condition in view.conditions if isinstance(condition, BelowThresholds)]
        # Only the data's own targets tell the search which losses are unavoidable.
        (own if view.is_plain and not problem.release else conditions).extend(by_view[place])
        if conditions:
            views.append(replace(view, conditions=tuple(conditions)))
    return replace(problem, conditions=tuple(own), views=tuple(views), product_views=())


def _count_ceiling(aim: LinkAim, problem: Problem) -> BelowThresholds:
    link, count = aim.measure(problem), problem.seen_views[aim.view].data.count_named(aim.rule.items)
    rates = link.item_rate, link.others_rate
    gain = (1 - rates[0]) * (1 - rates[1]) if problem.whole_rows else 1 - min(rates)
    removals = math.ceil((link.excess - aim.most_excess(link)) / max(gain, 0.05))
    least_visible = Fraction(max(1, count - removals + 1))
    return BelowThresholds(SensitiveRule.of((), aim.rule.items), Thresholds(least_visible, absolute=True))
