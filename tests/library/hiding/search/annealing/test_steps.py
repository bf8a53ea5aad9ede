"""Costly slots rest, but stay within reach where a target needs them."""

import numpy as np

from tests.library.hiding.search.annealing.chains import anneal, chain_for, edits_of
from tests.library.hiding.search.problems import pose, still_shown

# Removing either item from a row with `c` brings other rules nearer to their threshold.
PROBLEM = pose([["a", "b"]] * 200 + [["a", "b", "c"]] * 200, [("a", "b")], 195, 0.1)


def test_costly_slots_rest():
    chain = chain_for(PROBLEM)
    anneal(chain)
    assert chain.state.rests.any()


def test_greedy_hiding_reaches_resting_slots():
    chain = chain_for(PROBLEM)
    chain.state.rests[:] = 255
    chain.hide_sparing(np.array([0]), np.zeros(len(chain.state.item_penalties), np.bool_))
    assert not still_shown(PROBLEM, edits_of(PROBLEM, chain))
