"""Hiding goes on when there are more rules than can be tracked."""

import pytest

from ruleveil.hiding.search.balanced import PARTLY_TRACKED
from ruleveil.hiding.search.model import tracked_rules
from tests.library.hiding.search.problems import pose, random_problem, run, still_shown


@pytest.mark.parametrize("limit", ["itemsets", "splits"])
def test_hides_and_says_so_when_there_are_too_many_rules_to_track(limit, monkeypatch):
    problem = random_problem(2, max_itemsets=5 if limit == "itemsets" else 10**6)
    monkeypatch.setattr(tracked_rules, "MAX_SPLITS", 130 if limit == "splits" else 10**6)
    outcome = run(problem, effort="fast")
    assert not still_shown(problem, outcome.edits)
    assert outcome.notes == (PARTLY_TRACKED,)


def test_hides_where_mining_would_never_end():
    long = [f"i{k}" for k in range(40)]
    problem = pose([long] * 4, [(["i1"], ["i2"])], 3, max_itemsets=10_000)
    edits = run(problem, effort="fast").edits
    assert not still_shown(problem, edits)
    assert len(edits) < 10
