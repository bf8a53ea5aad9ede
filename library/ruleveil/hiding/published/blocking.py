"""Methods that write `?` in place of a value. A rule is hidden when it is no longer certain."""

from dataclasses import replace

import numpy as np
from pydantic import JsonValue

from ruleveil.catalogue.hider import Options
from ruleveil.core.conditions import Target
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.published.classic import verykios_1a, verykios_1b, verykios_2b
from ruleveil.hiding.published.effects import Splits
from ruleveil.hiding.published.family import Family
from ruleveil.hiding.published.loop import Strategy
from ruleveil.hiding.published.workspace import TrackedTarget, Workspace


class _Blocked(Workspace):
    """A removal stands for `?` over a 1, and an addition for `?` over a 0.

    The lowest confidence is the rows that surely hold a rule over those that may hold its antecedent.
    The first kind of edit changes only the former, and the second only the latter.
    """

    def _recount(self, target: TrackedTarget, t: int, item: int, step: int) -> None:
        if step < 0:
            target.supporters.discard(t)
        elif item in target.antecedent and self.row(t).issuperset(target.antecedent):
            target.antecedent_count += 1


def gih(problem: Problem, options: Options) -> Outcome:
    return _as_unknowns(problem, _block(problem, verykios_2b, options), "1")


def cr(problem: Problem, options: Options) -> Outcome:
    return _as_unknowns(problem, _block(problem, verykios_1b, options), "1")


def cr2(problem: Problem, options: Options) -> Outcome:
    return _as_unknowns(problem, _block(problem, verykios_1a, options), "0")


def _block(problem: Problem, strategy: Strategy[Options], options: Options) -> Edits:
    """A row with no known item left is not a transaction, so the thresholds fall and the hiding goes on."""
    db, n = _Blocked(problem), problem.data.n
    while True:
        edits = strategy.run(db, options)
        if n == (n := int(np.count_nonzero(db.lengths))):
            return edits
        for rule, target in zip(db.rules, problem.targets, strict=True):
            rule.min_count = target.thresholds.min_count(n)


def _as_unknowns(problem: Problem, edits: Edits, was: str) -> Outcome:
    sure, possible = Edits(edits.removed).apply(problem.data), Edits(added=edits.added).apply(problem.data)
    caveat = f"Each ? shows an edit, and stands for a {was}: a recipient who knows the method can undo it."
    details: dict[str, JsonValue] = {
        "intervals": [_intervals(target, sure, possible) for target in problem.targets],
        "uncertain_rules": _count_uncertain(replace(problem, data=possible, mined=None), sure),
    }
    return Outcome(
        Edits(edits.removed, unknown=edits.removed if was == "1" else edits.added), (caveat,), details
    )


def _intervals(target: Target, sure: Transactions, possible: Transactions) -> JsonValue:
    least, most = sure.count(target.items), possible.count(target.items)
    least_antecedent = sure.count(target.antecedent) if target.antecedent else possible.n
    most_antecedent = possible.count(target.antecedent)
    return {
        "antecedent": list(sure.names(target.antecedent)),
        "consequent": list(sure.names(target.consequent)),
        "support": [least / possible.n, most / possible.n],
        "confidence": [
            least / max(most_antecedent, 1),
            min(1.0, most / least_antecedent) if least_antecedent else 1.0,
        ],
    }


def _count_uncertain(possible: Problem, sure: Transactions) -> int | None:
    """The rules that pass by their upper bounds and not by their lower ones; None if too many to count."""
    try:
        itemsets = possible.itemsets
        splits = Splits.of(itemsets)
    except BudgetExceeded:
        return None
    most, least = itemsets.counts, Family.of(itemsets).count(sure)
    at = possible.thresholds, possible.data.n
    return int((splits.visible(most, least, *at) & ~splits.visible(least, most, *at)).sum())
