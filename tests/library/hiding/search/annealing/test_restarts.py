"""The attempts of a search are repeatable, report their progress, and end when they stop gaining."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from ruleveil.hiding.search import balanced
from ruleveil.hiding.search.annealing import restarts
from tests.library.hiding.search.problems import random_problem, run

WORK = 1000


def test_the_edits_do_not_depend_on_the_number_of_threads(monkeypatch):
    problem = random_problem(3)
    together = run(problem).edits
    monkeypatch.setattr(restarts, "ThreadPoolExecutor", lambda _: ThreadPoolExecutor(1))
    assert np.array_equal(run(problem).edits.removed, together.removed)


def test_progress_rises():
    shares = []
    run(random_problem(0, progress=lambda stage, share: shares.append((stage, share))))
    assert len(shares) > 2
    assert shares == sorted(shares)
    assert all(stage == "hiding" and 0 <= share <= 1 for stage, share in shares)


def attempts_made(monkeypatch, costs, excess=0):
    """The attempts of one chain, where the nth attempt of every chain costs `costs[n]`."""
    made = Counter()

    def attempt(chain, *_):
        made[chain] += 1
        chain.control["work"] += WORK
        return replace(chain.solution(), excess=excess, cost=costs[made[chain] - 1])

    monkeypatch.setattr(restarts, "_attempt", attempt)
    monkeypatch.setattr(restarts, "_attempt_work", lambda *_: (WORK, 12 * WORK))
    effort = restarts.SearchEffort(attempts=12, work=WORK, edit_cost=0.01, agreement=3, patience=4)
    monkeypatch.setitem(balanced.EFFORTS, "normal", effort)
    run(random_problem(0, rules=12))
    return max(made.values())


@pytest.mark.parametrize(
    ("costs", "expected"),
    [
        pytest.param([50] * 20, 3, id="every attempt agrees"),
        pytest.param([50, 49.99, 49.98, *[10] * 17], 3, id="gains too small to count"),
        pytest.param([50, 49.7, 49.4, *[10] * 17], 3, id="a few edits saved at equal damage"),
        pytest.param([50, 50, *[40] * 18], 5, id="a gain starts the count again"),
        pytest.param([50, *[60] * 19], 5, id="restarts gain nothing"),
        pytest.param(list(range(90, 70, -1)), 12, id="every attempt gains"),
    ],
)
def test_the_search_goes_on_only_while_it_gains(monkeypatch, costs, expected):
    assert attempts_made(monkeypatch, costs) == expected


def test_attempts_that_fail_alike_get_the_full_patience_whatever_they_cost(monkeypatch):
    assert attempts_made(monkeypatch, [50] * 20, excess=1) == 5
    assert attempts_made(monkeypatch, range(90, 70, -1), excess=1) == 5
