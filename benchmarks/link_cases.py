"""Cases for the unlinking benchmark: the shared ones, and others drawn at random."""

import json
import random
from typing import Any

import ruleveil
from tests.support import SHARED

Case = dict[str, Any]

# Data, support and confidence. Each gives a case of seven rules and a case of two products.
OWN = [
    ("groceries.dat", "0.003", "0.3"),
    ("online_retail.dat", "0.015", "0.5"),
    ("retail.dat", "0.002", "0.4"),
    ("bms1.dat", "0.0015", "0.2"),
    ("t10i4d100k.dat", "0.005", "0.3"),
]


def shared_cases() -> dict[str, Case]:
    return json.loads((SHARED / "bench/links.json").read_text())


def own_cases(seed: int = 1) -> dict[str, Case]:
    """The secrets are drawn from the short rules with a lift of 2 or more."""
    cases = {}
    for data, support, confidence in OWN:
        mined = ruleveil.mine(read(data), min_support=float(support), min_confidence=float(confidence))
        rules = [r for r in mined if r.lift >= 2 and len(r.consequent) == 1 and len(r.antecedent) <= 2]
        rng, name = random.Random(seed), data.removesuffix(".dat")
        pairs, triples = ([r for r in rules if len(r.antecedent) == size] for size in (1, 2))
        chosen = rng.sample(pairs, min(5, len(pairs)))
        chosen += rng.sample(triples, 7 - len(chosen))
        common = {"data": data, "min_support": support, "min_confidence": confidence}
        sides = [[" ".join(rule.antecedent), " ".join(rule.consequent)] for rule in chosen]
        cases[f"{name}-rules"] = common | {"sensitive": sides}
        products = rng.sample(sorted({rule.consequent[0] for rule in rules}), 2)
        cases[f"{name}-product"] = common | {"products": products}
    return cases


def spec_of(case: Case) -> dict[str, Any]:
    rules = [{"antecedent": a.split(), "consequent": b.split()} for a, b in case.get("sensitive", [])]
    products = [{"match": {"consequent": name}} for name in case.get("products", [])]
    thresholds = {name: float(case[name]) for name in ("min_support", "min_confidence")}
    return thresholds | {"sensitive": rules + products}


def read(name: str) -> Any:
    return ruleveil.read(SHARED / "data" / name, layout="basket")
