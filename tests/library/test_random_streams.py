"""The same request gives the same bytes only while NumPy gives the same numbers.

It does not promise that across versions. If this fails after an upgrade, bound the version or tell users.
"""

import hashlib

import numpy as np
import pytest

DRAWS = {
    "integers": (lambda rng: rng.integers(1, 2**63, 50), "5816c48a0e79"),
    "small integers": (lambda rng: rng.integers(np.arange(1, 50)), "2bbd2e1731a0"),
    "random": (lambda rng: rng.random(50), "d9ac05a49ebe"),
    "uniform": (lambda rng: rng.uniform(-1, 1, 50), "f1c4b6fd3e45"),
    "exponential": (lambda rng: rng.exponential(size=50), "d2da7f007a12"),
    "permutation": (lambda rng: rng.permutation(500), "edcfc1931ca4"),
    "choice": (lambda rng: rng.choice(500, 50), "0019a7c3e3e1"),
    "few without repeats": (lambda rng: rng.choice(50_000, 50, replace=False), "2b2188c91dc9"),
    "many without repeats": (lambda rng: rng.choice(50_000, 20_000, replace=False), "2d8f7755a6e8"),
    "weighted choice": (lambda rng: rng.choice(4, 50, p=[0.5, 0.25, 0.125, 0.125]), "60452affa962"),
    "spawn": (lambda rng: rng.spawn(2)[1].random(50), "20f892b55582"),
}


def digest(numbers):
    return hashlib.sha256(repr(numbers.tolist()).encode()).hexdigest()[:12]


@pytest.mark.parametrize(("draw", "expected"), DRAWS.values(), ids=DRAWS)
def test_numpy_draws_what_it_always_did(draw, expected):
    assert digest(draw(np.random.default_rng([7, 1, 0]))) == expected
