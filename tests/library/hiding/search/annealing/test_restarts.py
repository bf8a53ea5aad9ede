"""The attempts of a search are repeatable, and report their progress."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ruleveil.hiding.search.annealing import restarts
from tests.library.hiding.search.problems import random_problem, run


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
