"""The default hider. It unlinks if the job asks for that, and otherwise runs the search for thresholds."""

from collections.abc import Iterator, Sequence

import numpy as np

from ruleveil.catalogue.search import BalancedOptions
from ruleveil.core.conditions import BelowThresholds
from ruleveil.edits import Edits
from ruleveil.hiding.explain_failure import explain_failure, explain_links
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.search import balanced
from ruleveil.hiding.unlinking.aims import link_aims
from ruleveil.hiding.unlinking.dealing import deal
from ruleveil.hiding.unlinking.relocation.search import relocate
from ruleveil.hiding.unlinking.thinning import thin, without_products

_MAX_DEALS = 12
_PLAIN_DEALS = 3
"""These leave all other items where they are. A link that outlasts them is no accident."""


def hide(problem: Problem, options: BalancedOptions) -> Outcome:
    kinds = options.chosen_edits()
    conditions = [condition for view in problem.views for condition in view.conditions]
    has_links = problem.product_views or not all(isinstance(each, BelowThresholds) for each in conditions)
    if "move" not in kinds and not has_links:
        return balanced.hide(problem, options)
    rng = np.random.default_rng([problem.seed, problem.release, problem.attempt])
    may_move = bool(kinds & {"move", "replace"})  # A swap of two rows' values is two replacements.
    dealt = _hide_products(problem, rng, may_move=may_move)
    aims = link_aims(dealt)
    moved, notes = relocate(dealt, aims, options.effort, rng) if may_move else (dealt, [])
    other_edits = [kind for kind in options.edits or ["remove"] if kind != "move"]
    if other_edits and (
        not may_move or (moved.visible_rules() + moved.linked_rules() and _may_lose_totals(moved))
    ):
        removing = options.model_copy(update={"edits": other_edits})
        # A move uses twice as much of `max_edits` as a removal does.
        moved, notes = thin(dealt if problem.max_moves is not None else moved, aims, removing)
    failures = [*explain_links(moved), *(explain_failure(moved, Edits()) if moved.visible_rules() else [])]
    return Outcome(Edits.between(problem.data, moved.data), (*dict.fromkeys(failures), *notes))


def _hide_products(problem: Problem, rng: np.random.Generator, *, may_move: bool) -> Problem:
    """The first attempt deals every product. Those that chance leaves linked in some view are dealt again."""
    due = problem.due_products.union(_linked_products(problem)) if problem.attempt else problem.products
    products = _movable(problem, due)
    for number in range(min(problem.attempt, _PLAIN_DEALS) if problem.due_products else 0, _MAX_DEALS):
        if not products:
            break
        data = (
            deal(
                problem,
                products,
                rng,
                spares=not (number or problem.attempt),
                lone_lines_too=number >= _PLAIN_DEALS,
            )
            if may_move
            else without_products(problem, products)
        )
        edits = Edits.between(problem.data, data)
        if not all(limit.allows(edits) for limit in problem.limits):
            break
        problem = problem.after(data)
        products = _movable(problem, _linked_products(problem, products)) if may_move else []
    return problem


def _linked_products(problem: Problem, moved: Sequence[int] | None = None) -> Iterator[str]:
    """With `moved`, only those products are measured, and the ones that have them as partners."""
    names = problem.products if moved is None else set(problem.data.names(moved))
    for seen in problem.seen_products:
        for condition in seen.view.conditions:
            has_changed = condition.product in names or not names.isdisjoint(condition.partners)
            if has_changed and len(seen.failing_slices(condition)):
                yield condition.product


def _movable(problem: Problem, names: Iterator[str] | frozenset[str]) -> list[int]:
    ids = problem.data.ids
    return sorted({ids[name] for name in names if name in ids and not problem.protected[ids[name]]})


def _may_lose_totals(problem: Problem) -> bool:
    """Not if the owner named the totals, or if small groups left no room: the job then fails and says so."""
    cramped = problem.row_classes.cramped[: len(problem.data)][~problem.frozen]
    return not problem.must_keep_totals and 2 * int(cramped.sum()) <= len(cramped)
