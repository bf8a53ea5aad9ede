"""Targets that the limits block are seen before the search, which then spends little on them."""

from dataclasses import replace

import numpy as np
import pytest

from ruleveil.hiding.search import balanced
from ruleveil.hiding.search.blocked import count_blocked
from tests.library.hiding.search.problems import (
    limited,
    pose,
    random_problem,
    random_table,
    run,
    still_shown,
    view_of,
)

BASKETS = ["abx"] * 6 + ["cy"] * 6
"""Hiding a => b at a count of 3 and a confidence of 0.5 takes four removals."""


@pytest.mark.parametrize(
    ("blocking", "loose"),
    [
        ({"protect": "ab"}, {"protect": "a"}),
        ({"frozen": range(3)}, {"frozen": range(2)}),
        ({"max_edits": 3}, {"max_edits": 4}),
        ({"max_removals": np.array([1, 2, 9, 9, 9])}, {"max_removals": np.array([2, 2, 0, 0, 0])}),
        ({"protect": "x", "whole_rows": True}, {"protect": "x"}),
    ],
)
def test_each_limit_blocks_only_once_it_leaves_too_few_removals(blocking, loose):
    assert count_blocked(pose(BASKETS, [("a", "b")], 3, **blocking), may_add=False) == 1
    assert count_blocked(pose(BASKETS, [("a", "b")], 3, **loose), may_add=False) == 0


def test_adding_the_antecedent_gets_round_released_rows_but_not_round_protect():
    assert count_blocked(pose(BASKETS, [("a", "b")], 3, 0.6, frozen=range(6)), may_add=True) == 0
    assert count_blocked(pose(BASKETS, [("a", "b")], 3, 0.6, protect="ab"), may_add=True) == 1


@pytest.mark.parametrize(("released", "blocked"), [(6, 1), (5, 0)])
def test_a_view_is_blocked_by_the_groups_that_cannot_lose_an_item(released, blocked):
    problem = pose(["ax", "by"] * 4, [("a", "b")], 3, 0.6, frozen=range(released))
    problem = replace(problem, views=(view_of(problem, np.arange(8) // 2),))
    assert count_blocked(problem, may_add=False) == blocked


@pytest.mark.parametrize("seed", range(10))
def test_a_target_that_the_search_hides_is_never_counted(seed):
    problem = random_problem(seed, rules=6, protect="abc", frozen=range(4 * seed), max_edits=30)
    visible = still_shown(problem, run(problem, effort="fast").edits)
    assert count_blocked(problem, may_add=False) <= len(visible)


@pytest.fixture
def searches(monkeypatch):
    """The effort of each search that is run."""
    efforts, search = [], balanced.search

    def recording(problem, space, estimate, effort, *rest):
        efforts.append(effort)
        return search(problem, space, estimate, effort, *rest)

    monkeypatch.setattr(balanced, "search", recording)
    return efforts


def table_with_two_rules():
    rules = [(["p0"], ["q0"]), (["r0"], ["s0"])]
    return pose(random_table(0, 120), rules, item_columns=np.arange(12) // 3)


def test_a_blocked_job_gets_one_short_search_and_blames_only_the_blocked_rule(searches):
    outcome = run(limited(table_with_two_rules(), protect=["p0", "q0"]), edits=["replace"])
    assert outcome.notes == ("p0 => q0 cannot be hidden: `protect` keeps p0, q0.",)
    assert searches == [balanced.BLOCKED_EFFORT]


def test_rounds_end_when_they_hide_no_more(searches):
    # q0 may go, but every value that could replace it is protected.
    outcome = run(limited(table_with_two_rules(), protect=["p0", "q1", "q2"]), edits=["replace"])
    assert len(outcome.notes) == 1
    assert len(searches) == 1 + balanced.ADDITION_EFFORTS["normal"].patience
