"""The least damage, then the fewest edits, by integer programming. For small problems."""

from dataclasses import replace

import numpy as np

from ruleveil.catalogue.search import Effort, ExactOptions
from ruleveil.edits import Edits
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.explain_failure import explain_failure
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.search.board import Layout, lay_out
from ruleveil.hiding.search.demand import Demand, estimate_demand
from ruleveil.hiding.search.ledger import build_ledger
from ruleveil.hiding.search.menu import Menu, removals
from ruleveil.hiding.search.program import Program
from ruleveil.hiding.search.strategy import Budget, search
from ruleveil.hiding.search.walker import Walker

NODES: dict[Effort, int] = {"fast": 20, "normal": 2_000, "thorough": 200_000}
MAX_CELLS = 5_000
MAX_TERMS = 5_000
"""Occurrences of itemsets, plus rules."""


def hide(problem: Problem, options: ExactOptions) -> Outcome:
    demand = estimate_demand(problem)
    if not demand.total:
        return Outcome(Edits(), details={"optimal": True, "bound": 0})
    rng = np.random.default_rng(problem.seed)
    layout = _lay_out_everything(problem, demand, rng)
    edit_price = 1 / (len(layout.menu) + 1)
    best = search(problem, layout, demand, Budget(8, 1.2e8, edit_price), rng, problem.progress)

    walker = Walker(problem, layout, edit_price, rng)
    answer = Program(layout, walker.control, best.emptied).solve(best.edits, NODES[options.effort])
    optimal = False
    if answer.edits is not None:
        walker.move_to(answer.edits)  # The solver works in floats, so count again.
        found = walker.solution()
        # The program takes the owner's thresholds as fixed, which they are not once a row is emptied.
        optimal = answer.proved and found <= best and not found.excess and not found.emptied
        best = min(best, found)
    edits = layout.menu.take(best.edits).edits(problem.data)
    notes = explain_failure(problem, edits) if best.excess else []
    return Outcome(
        edits, tuple(notes), {"optimal": optimal, "bound": answer.bound, "tracked_damage": best.damage}
    )


def _lay_out_everything(problem: Problem, demand: Demand, rng: np.random.Generator) -> Layout:
    """A proof needs every removal on the menu, and every rule in the ledger."""
    data = problem.data
    if len(data.items) > MAX_CELLS:
        raise _too_large(f"{MAX_CELLS:,} item occurrences, and this file has {len(data.items):,}")
    frequent = data.item_counts >= problem.thresholds.min_count(data.n)
    drops = data.n if problem.whole_rows else 0
    demand = replace(demand, items=demand.items | frequent, rows=np.arange(len(data)), drops=drops)
    ledger = build_ledger(problem, demand, Menu.empty(data))
    if not ledger.complete or ledger.counts.sum() + len(ledger.rules) > MAX_TERMS:
        raise _too_large(f"{MAX_TERMS:,} rules and occurrences of itemsets, and these thresholds give more")
    return lay_out(problem, ledger, removals(problem, demand, ledger.editable, rng))


def _too_large(limit: str) -> BudgetExceeded:
    return BudgetExceeded(f"exact takes at most {limit}; balanced has the same objective and no such limit")
