"""A single chain on a small problem."""

import numpy as np

from ruleveil.hiding.search.annealing.chain import Chain
from ruleveil.hiding.search.annealing.restarts import NO_INDICES
from ruleveil.hiding.search.annealing.schedule import Schedule
from ruleveil.hiding.search.model.build import build_space
from ruleveil.hiding.search.model.candidate_edits import CandidateEdits, candidate_removals
from ruleveil.hiding.search.model.estimate import estimate_edits
from ruleveil.hiding.search.model.tracked_rules import track_rules

WORK = 100_000


def chain_for(problem, seed=0):
    rng, estimate = np.random.default_rng(seed), estimate_edits(problem)
    tracked = track_rules(problem, estimate, CandidateEdits.empty(problem.data))
    space = build_space(problem, tracked, candidate_removals(problem, estimate, tracked.editable, rng))
    return Chain(problem, space, 0.01, rng)


def anneal(chain, perturb=None):
    return chain.anneal(Schedule.draw(3, chain.rng), 0.5, WORK, NO_INDICES, perturb)


def edits_of(problem, chain):
    return chain.space.candidates.take(chain.edits).edits(problem.data)
