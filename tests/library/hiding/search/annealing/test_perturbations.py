"""Each perturbation makes the large change that it is named for, and leaves no trace on later attempts."""

import numpy as np
import pytest

from ruleveil.hiding.search.annealing import perturbations
from tests.library.hiding.search.annealing.chains import anneal, chain_for, edits_of
from tests.library.hiding.search.problems import damage, limited, pose, random_problem, still_shown

KINDS = [
    perturbations.change_victim,
    perturbations.share_victim,
    perturbations.spare_victim,
    perturbations.rescue_rule,
]


def victims(problem, chain):
    return "".join(sorted({problem.data.labels[item] for item in edits_of(problem, chain).removed[:, 1]}))


def victims_after(perturb, problem, before):
    """Over several seeds, starting from a solution that removes only the items `before`."""
    found = []
    for seed in range(12):
        chain = chain_for(problem, seed)
        spared = np.array([label not in before for label in [*problem.data.labels, "none"]])
        chain.hide_sparing(np.arange(len(problem.targets)), spared)
        assert victims(problem, chain) == before
        perturb(chain)
        assert not still_shown(problem, edits_of(problem, chain))
        found.append(victims(problem, chain))
    return found


def test_a_changed_victim_is_usually_another_item():
    found = victims_after(perturbations.change_victim, pose([["a", "b"]] * 8, [("a", "b")], 5), "a")
    assert set(found) <= {"a", "b"}
    assert found.count("b") > found.count("a")


def test_a_spared_victim_is_not_removed():
    assert set(victims_after(perturbations.spare_victim, pose([["a", "b"]] * 8, [("a", "b")], 5), "a")) == {
        "b"
    }


def test_a_shared_victim_replaces_those_of_all_its_targets():
    problem = pose([["a", "b"], ["a", "c"]] * 8, [("b", "a"), ("c", "a")], 5)
    assert set(victims_after(perturbations.share_victim, problem, "bc")) == {"a", "bc"}


def test_a_rescue_pulls_one_damaged_rule():
    chain = chain_for(random_problem(0))
    assert anneal(chain).damage
    perturbations.rescue_rule(chain)
    (pulled,) = np.flatnonzero(chain.state.pulls)
    assert chain.distances()[pulled] < 0


@pytest.mark.parametrize("perturb", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_a_perturbed_attempt_hides_everything_and_knows_its_damage(perturb, seed):
    problem = random_problem(seed)
    chain = chain_for(problem, seed)
    anneal(chain)
    solution = anneal(chain, perturb)
    assert not still_shown(problem, edits_of(problem, chain))
    assert solution.damage == damage(problem, edits_of(problem, chain))
    assert not chain.state.pulls.any()
    assert not chain.state.item_penalties.any()


@pytest.mark.parametrize("perturb", KINDS)
@pytest.mark.parametrize("max_edits", [0, 2])
def test_a_perturbation_keeps_the_limits(perturb, max_edits):
    problem = limited(random_problem(1), max_edits=max_edits)
    chain = chain_for(problem)
    anneal(chain)
    perturb(chain)
    assert len(chain.edits) <= max_edits
