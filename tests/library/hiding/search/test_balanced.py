"""`balanced` hides, keeps to its limits, and counts damage as brute force does."""

from dataclasses import replace

import numpy as np
import pytest

from tests.library.hiding.search.problems import (
    baskets_after,
    damage,
    limited,
    pose,
    random_problem,
    run,
    still_shown,
    table_problem,
    view_of,
)
from tests.support import EXAMPLE_A, random_baskets


def fast(problem, **options):
    return run(problem, effort="fast", **options)


def assert_hidden_and_counted(problem, outcome):
    assert not still_shown(problem, outcome.edits)
    assert outcome.details["tracked_damage"] == damage(problem, outcome.edits)
    assert outcome.notes == ()


@pytest.mark.parametrize("seed", range(12))
def test_hides_by_removals_alone_and_knows_its_damage(seed):
    problem = random_problem(seed, margin=(0, 0.1, 0.3)[seed % 3], support=(0.15, 8)[seed % 2])
    outcome = fast(problem)
    assert_hidden_and_counted(problem, outcome)
    assert not len(outcome.edits.added)
    assert all(baskets_after(problem, outcome.edits))


@pytest.mark.parametrize("confidence", [0, 1 / 3, 1])
def test_extreme_and_unround_confidences(confidence):
    baskets = [[*basket, "z"] for basket in random_baskets(1)]
    problem = random_problem(1, baskets, confidence=confidence)
    assert_hidden_and_counted(problem, fast(problem))


def test_does_no_worse_than_the_published_answer_to_the_worked_example():
    problem = pose(EXAMPLE_A, [("a", "bd"), ("a", "cd"), ("d", "ac")], 3, 0.4)
    assert damage(problem, run(problem).edits) <= 8


def test_a_rule_that_was_hidden_stays_so():
    # Taking a from a basket with b would lift a => c over the threshold.
    problem = pose(["abx"] * 5 + ["acx"] * 5, [("b", "a"), ("a", "c")], 5, 0.55, protect="b")
    assert not still_shown(problem, fast(problem).edits)


def test_hides_hundreds_of_overlapping_rules():
    problem = random_problem(0, random_baskets(0, n=150, longest=8), rules=400, margin=0.1)
    assert len(problem.targets) == 400
    outcome = fast(problem)
    assert_hidden_and_counted(problem, outcome)
    assert all(baskets_after(problem, outcome.edits))


def test_hides_with_hundreds_of_sensitive_items_in_one_row():
    pairs = [([f"x{k}"], [f"y{k}"]) for k in range(100)]
    baskets = [left + right for left, right in pairs] * 3 + [[side[0] for pair in pairs for side in pair]]
    problem = pose(baskets, pairs, 3)
    edits = fast(problem).edits
    assert not still_shown(problem, edits)
    assert len(edits) <= 200


def test_empties_a_row_only_when_nothing_else_hides():
    spared = pose(["a"] * 2 + ["ab"] * 5 + ["c"] * 3, [("", "a")], 3)
    assert all(baskets_after(spared, fast(spared).edits))
    forced = pose(["a"] * 6 + ["ab"] * 2 + ["c"] * 6, [("", "a")], 0.3)
    edits = fast(forced).edits
    assert not still_shown(forced, edits)
    assert baskets_after(forced, edits).count(set()) == 3  # 3 of 11 is under 30%, but 4 of 12 is not


@pytest.mark.parametrize("seed", range(4))
def test_leaves_protected_items_and_frozen_rows_alone(seed):
    problem = random_problem(seed, protect="a", frozen=range(8))
    outcome = fast(problem)
    assert_hidden_and_counted(problem, outcome)
    rows, items = outcome.edits.removed.T
    assert not problem.frozen[rows].any()
    assert not problem.protected[items].any()


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ({"protect": "ab"}, "`protect` keeps a, b"),
        ({"frozen": range(5)}, "rows of the earlier release show it"),
        ({"max_removals": np.array([1, 1, 9, 9])}, "`max_item_loss` allows no further loss of a, b"),
        ({"max_edits": 2}, "`max_edits` allows too few edits"),
    ],
)
def test_names_the_rule_that_cannot_be_hidden_and_why(limit, cause):
    problem = pose(["ab"] * 6 + ["cd"] * 3, [("a", "b"), ("c", "d")], 3, **limit)
    outcome = fast(problem)
    assert f"a => b cannot be hidden: {cause}." in outcome.notes
    assert len(outcome.edits) <= limit.get("max_edits", 99)
    assert len(outcome.notes) == len(still_shown(problem, outcome.edits))


@pytest.mark.parametrize("seed", range(4))
def test_finds_a_way_within_tight_limits(seed):
    problem = random_problem(seed, rules=5)
    known = run(replace(problem, seed=99), "mdsrrc").edits
    quotas = np.bincount(known.removed[:, 1], minlength=8)
    problem = limited(problem, max_edits=len(known), max_removals=quotas)
    outcome = fast(problem)
    assert_hidden_and_counted(problem, outcome)
    assert (np.bincount(outcome.edits.removed[:, 1], minlength=8) <= quotas).all()


@pytest.mark.parametrize("whole_rows", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_hides_in_groups_and_slices_at_once(seed, whole_rows):
    problem = random_problem(seed, margin=0.1, whole_rows=whole_rows)
    rows = np.arange(len(problem.data))
    views = view_of(problem, rows // 4), view_of(problem, rows % 7), view_of(problem, rows - 35)
    problem = replace(problem, views=views)
    outcome = fast(problem)
    assert not still_shown(problem, outcome.edits)
    assert whole_rows or outcome.details["tracked_damage"] == damage(problem, outcome.edits)


def test_takes_the_item_that_is_cheapest_to_take_from_a_group():
    # Each customer bought a five times and b once, never together.
    problem = pose((["ax"] * 5 + ["by"]) * 4, [("a", "b")], 3, 0.5)
    problem = replace(problem, views=(view_of(problem, np.arange(24) // 6),))
    edits = fast(problem).edits
    assert not still_shown(problem, edits)
    assert (damage(problem, edits), len(edits)) == (0, 6)  # A second b would cost its rules with y.


def test_names_the_view_in_which_a_rule_cannot_be_hidden():
    problem = pose(["ax", "by"] * 4, [("a", "b")], 3, frozen=range(6))
    outcome = fast(replace(problem, views=(view_of(problem, np.arange(8) // 2, "by customer"),)))
    assert outcome.notes == (
        "a => b cannot be hidden in the view by customer: rows of the earlier release show it.",
    )


@pytest.mark.parametrize("seed", range(8))
def test_drops_whole_rows_and_follows_the_falling_threshold(seed):
    problem = table_problem(seed, whole_rows=True, margin=seed % 2 / 10, rules=2)
    bystander = max({2, 5, 8, 11} - {item for target in problem.targets for item in target.items})
    problem = limited(problem, protect=[problem.data.labels[bystander]])
    outcome = fast(problem)
    assert_hidden_and_counted(problem, outcome)
    assert {len(basket) for basket in baskets_after(problem, outcome.edits)} == {0, 4}
    assert not problem.protected[outcome.edits.removed[:, 1]].any()


def test_dropping_rows_hides_a_rule_that_always_holds():
    problem = pose(["ab"] * 30 + ["cd"] * 30, [("a", "b")], 0.25, 1, whole_rows=True)
    assert len(fast(problem).edits.rows) == 21  # 9 of 39 is the first share under a quarter
