"""The edits of `balanced` that invent data."""

from dataclasses import replace

import numpy as np
import pytest

from ruleveil.catalogue.search import BalancedOptions
from ruleveil.errors import InvalidSpec
from tests.library.hiding.search.problems import (
    baskets_after,
    damage,
    pose,
    random_problem,
    run,
    still_shown,
    table_problem,
)

ADD = ["remove", "add"]


@pytest.mark.parametrize("seed", range(6))
def test_additions_keep_to_the_limits_and_every_ghost_is_counted(seed):
    problem = random_problem(seed, margin=seed % 2 / 10, protect="h", frozen=range(5), max_edits=40)
    outcome = run(problem, edits=ADD, effort="fast")
    assert not still_shown(problem, outcome.edits)
    assert outcome.details["tracked_damage"] == damage(problem, outcome.edits)
    rows, items = np.concatenate([outcome.edits.removed, outcome.edits.added]).T
    assert not problem.frozen[rows].any()
    assert not problem.protected[items].any()
    assert len(rows) <= 40


def test_adding_an_antecedent_saves_the_rules_that_removals_must_lose():
    baskets = ["abc"] * 11 + [[f"x{k}"] for k in range(60)]
    problem = pose(baskets, [("ab", "c")], 10, 0.5)
    assert damage(problem, run(problem).edits) == 5  # ac => b, bc => a, c => ab, and one pair both ways
    edits = run(problem, edits=ADD).edits
    assert not still_shown(problem, edits)
    assert damage(problem, edits) < 3


@pytest.mark.parametrize("kinds", [["replace"], ["replace", "blank"], ["replace", "remove"], ["blank"]])
@pytest.mark.parametrize("seed", range(3))
def test_a_table_keeps_one_value_to_a_column(seed, kinds):
    problem = table_problem(seed, margin=0.1)
    outcome = run(problem, edits=kinds, effort="fast")
    assert not still_shown(problem, outcome.edits)
    assert outcome.details["tracked_damage"] == damage(problem, outcome.edits)
    assert "replace" in kinds or not len(outcome.edits.added)
    lengths = {1, 2, 3, 4} if "blank" in kinds else {0, 4} if "remove" in kinds else {4}
    for basket in baskets_after(problem, outcome.edits):
        assert len({item // 3 for item in basket}) == len(basket)
        assert len(basket) in lengths


def test_a_column_of_one_value_cannot_be_replaced():
    problem = replace(pose(["ab"] * 5, [("a", "b")], 3), item_columns=np.arange(2))
    outcome = run(problem, edits=["replace"])
    assert outcome.notes == ("a => b cannot be hidden: none of the edits allowed would do it.",)


def test_adding_alone_is_refused():
    with pytest.raises(InvalidSpec, match="adding alone"):
        BalancedOptions.checked({"edits": ["add"]})
