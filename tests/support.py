"""Independent answers and small inputs that many tests share."""

import json
import math
import random
import runpy
from collections import Counter
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
KEY_FILE = ROOT / "tests" / "unlinking.key"

# Domadiya and Rao's worked example for MDSRRC.
EXAMPLE_A = ["abcde", "acd", "abdfg", "bcde", "abd", "cdefh", "abcg", "acde", "acdh"]
EXAMPLE_A_TEXT = "".join(" ".join(basket) + "\n" for basket in EXAMPLE_A)
EXAMPLE_A_SPEC = {
    "min_count": 3,
    "min_confidence": 0.4,
    "margin": 0,
    "sensitive": [
        {"antecedent": ["a"], "consequent": ["b", "d"]},
        {"antecedent": ["a"], "consequent": ["c", "d"]},
        {"antecedent": ["d"], "consequent": ["a", "c"]},
    ],
}


def shared(name):
    """A path in the folder of public datasets and benchmark cases; skips the test without it."""
    if not (SHARED / name).exists():
        pytest.skip(f"../shared/{name} is missing")
    return SHARED / name


def referee():
    """The names of the benchmark's independent referee."""
    path = shared("bench/referee.py")
    pytest.importorskip("fim", reason="the referee needs pyfim: make setup GROUPS=--all-groups")
    return runpy.run_path(str(path))


def bench_case(name):
    """The referee's case, its data file, and the spec that poses it."""
    case = json.loads(shared("bench/cases.json").read_text())[name]
    spec = {
        "min_support": float(case["min_support"]),
        "min_confidence": float(case["min_confidence"]),
        "margin": 0,
        "sensitive": [{"antecedent": a.split(), "consequent": b.split()} for a, b in case["sensitive"]],
    }
    return case, shared(f"data/{case['data']}"), spec


def random_baskets(seed, n=40, items="abcdefgh", longest=6):
    rng = random.Random(seed)
    return [sorted(rng.sample(items, rng.randint(1, longest))) for _ in range(n)]


def brute_itemsets(baskets, min_count):
    counts = Counter(
        frozenset(subset)
        for basket in map(set, baskets)
        for size in range(1, len(basket) + 1)
        for subset in combinations(basket, size)
    )
    return {itemset: count for itemset, count in counts.items() if count >= min_count}


def brute_rules(baskets, *, min_confidence, min_support=None, min_count=None):
    """Every visible rule, as (antecedent, consequent) frozensets."""
    baskets = [basket for basket in baskets if len(basket)]
    counts = brute_itemsets(baskets, min_count or math.ceil(Fraction(str(min_support)) * len(baskets)))
    return {
        (left, whole - left)
        for whole, count in counts.items()
        for size in range(1, len(whole))
        for left in map(frozenset, combinations(whole, size))
        if Fraction(count, counts[left]) >= Fraction(str(min_confidence))
    }
