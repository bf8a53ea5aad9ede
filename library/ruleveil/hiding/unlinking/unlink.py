"""The default hider. It unlinks if the job asks for that, and otherwise runs the search for thresholds."""

from collections.abc import Iterable

import numpy as np

from ruleveil._utils.arrays import distinct
from ruleveil._utils.threads import in_threads
from ruleveil.catalogue.search import BalancedOptions
from ruleveil.core.conditions import BelowThresholds
from ruleveil.edits import Edits
from ruleveil.hiding.explain_failure import explain_failure, explain_links
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.search import balanced
from ruleveil.hiding.seen_products import SeenProducts
from ruleveil.hiding.unlinking.aims import link_aims
from ruleveil.hiding.unlinking.deal_tests import DealTests
from ruleveil.hiding.unlinking.dealing.dealer import Care, deal
from ruleveil.hiding.unlinking.relocation.search import relocate
from ruleveil.hiding.unlinking.thinning import thin, without_products

_MAX_DEALS = 12
_PLAIN_DEALS = 2
"""These leave all other items where they are. A link that outlasts them is no accident."""
_DEALS_ON_SHELVES, _DEALS_TO_SHOPPERS = 4, 8
"""Secrecy comes first. After so many deals, lines go to any store and day, and then to any customer."""


def hide(problem: Problem, options: BalancedOptions) -> Outcome:
    kinds = options.chosen_edits()
    conditions = [condition for view in problem.views for condition in view.conditions]
    has_links = problem.product_views or not all(isinstance(each, BelowThresholds) for each in conditions)
    if "move" not in kinds and not has_links:
        return balanced.hide(problem, options)
    rng = np.random.default_rng([problem.seed, problem.release, problem.attempt])
    may_move = bool(kinds & {"move", "replace"})  # A swap of two rows' values is two replacements.
    dealt, deals = _hide_products(problem, rng, may_move=may_move)
    aims = link_aims(dealt)
    moved, moves, notes = relocate(dealt, aims, options.effort, rng) if may_move else (dealt, Edits(), [])
    other_edits = [kind for kind in options.edits or ["remove"] if kind != "move"]
    thins = other_edits and (
        not may_move or (moved.visible_rules() + moved.linked_rules() and _may_lose_totals(moved))
    )
    if thins:
        removing = options.model_copy(update={"edits": other_edits})
        # A move uses twice as much of `max_edits` as a removal does.
        moved, notes = thin(dealt if problem.max_moves is not None else moved, aims, removing)
        moves = Edits.between(dealt.data, moved.data)
    if not thins:
        _carry_over(dealt, moved, moves)
    failures = [*explain_links(moved), *(explain_failure(moved, Edits()) if moved.visible_rules() else [])]
    return Outcome(
        deals.followed_by(moves),
        (*dict.fromkeys(failures), *notes),
        hidden=None if failures or thins else moved.data,
    )


def _hide_products(problem: Problem, rng: np.random.Generator, *, may_move: bool) -> tuple[Problem, Edits]:
    """The first attempt deals every product. Those that chance leaves linked in some view are dealt again."""
    products = _movable(problem, _linked_products(problem) if problem.attempt else problem.products)
    deals = Edits()
    unlinked: set[str] = set()
    for number in range(_MAX_DEALS):
        if not products:
            break
        lone_lines_too = number >= _PLAIN_DEALS
        tests = DealTests(problem, products)
        if may_move:
            care = Care(
                spares=not (number or problem.attempt),
                shelves=number < _DEALS_ON_SHELVES,
                shoppers=number < _DEALS_TO_SHOPPERS,
                lone_lines=not lone_lines_too,
            )
            edits = deal(problem, products, rng, tests.of, care)
        else:
            edits = without_products(problem, products)
        if not all(limit.allows(edits) for limit in problem.limits):
            break
        problem, deals = problem.after(edits), deals.followed_by(edits)
        moved = set(problem.data.names(products))
        unlinked = set() if lone_lines_too else (unlinked - _affected(problem, moved)) | tests.passed
        for seen in problem.seen_products:
            seen.take_as_unlinked(unlinked)
        linked = _linked_products(problem, moved) if may_move else []
        unlinked |= moved.difference(linked)
        products = _movable(problem, linked)
    return problem, deals


def _carry_over(before: Problem, after: Problem, moves: Edits) -> None:
    """A product that was unlinked still is, if only other products have moved, and none of its partners."""
    moved = set(before.data.names(distinct(moves.cells[:, 1])))
    if after is before or not moved <= before.products:
        return
    for was, now in zip(before.seen_products, after.seen_products, strict=True):
        untouched = (each for each in was.view.conditions if moved.isdisjoint([each.product, *each.partners]))
        now.take_as_unlinked(each.product for each in untouched if not len(was.failing_slices(each)))


def _affected(problem: Problem, moved: set[str]) -> set[str]:
    """Those products, and the ones that have them as partners."""
    conditions = {each for view in problem.product_views for each in view.conditions}
    return moved.union(each.product for each in conditions if not moved.isdisjoint(each.partners))


def _linked_products(problem: Problem, moved: set[str] | None = None) -> list[str]:
    """With `moved`, only the products are measured that those affect."""
    names = problem.products if moved is None else _affected(problem, moved)

    def linked_in(seen: SeenProducts) -> list[str]:
        changed = (each for each in seen.view.conditions if each.product in names)
        return [each.product for each in changed if len(seen.failing_slices(each))]

    return [name for found in in_threads(linked_in, problem.seen_products) for name in found]


def _movable(problem: Problem, names: Iterable[str]) -> list[int]:
    ids = problem.data.ids
    return sorted({ids[name] for name in names if name in ids and not problem.protected[ids[name]]})


def _may_lose_totals(problem: Problem) -> bool:
    """Not if the owner named the totals, or if small groups left no room: the job then fails and says so."""
    cramped = problem.row_classes.cramped[: len(problem.data)][~problem.frozen]
    return not problem.must_keep_totals and 2 * int(cramped.sum()) <= len(cramped)
