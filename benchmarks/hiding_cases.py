"""The hiding benchmark's cases, and one run of a hider as the referee scores it."""

import json
import random
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ruleveil
from ruleveil.errors import RuleveilError
from ruleveil.formats import Dataset
from tests.support import SHARED, referee

Case = dict[str, Any]

# Data, support, confidence and number of sensitive rules.
DRAWN = [
    ("groceries.dat", "0.004", "0.25", 10),
    ("retail.dat", "0.0015", "0.35", 8),
    ("bms1.dat", "0.0012", "0.3", 8),
    ("t10i4d100k.dat", "0.004", "0.6", 6),
    ("mushroom.dat", "0.38", "0.85", 5),
    ("chess.dat", "0.89", "0.95", 5),
    ("online_retail.dat", "0.012", "0.4", 10),
]
MAX_RULE_ITEMS = 4


@dataclass(frozen=True)
class Run:
    damage: int
    removed: int
    added: int
    seconds: float
    """Of processor time, on all threads, from the loaded file to the verified output."""


def shared_cases() -> tuple[dict[str, Case], dict[str, dict[str, Any]]]:
    """The cases, and the scores on them of four published hiders."""
    cases, baselines = (
        json.loads((SHARED / f"bench/{name}.json").read_text()) for name in ("cases", "baselines")
    )
    return cases, baselines


def drawn_cases(seed: int) -> dict[str, Case]:
    """For each file, a "spread" case of random rules and a "brand" case of rules about one item."""
    cases, rng = {}, random.Random(seed)
    for data, support, confidence, count in DRAWN:
        case = {"data": data, "min_support": support, "min_confidence": confidence}
        mined = ruleveil.mine(dataset_of(case), min_support=float(support), min_confidence=float(confidence))
        rules = sorted((rule.antecedent, rule.consequent) for rule in mined)
        rules = [(left, right) for left, right in rules if len(left) + len(right) <= MAX_RULE_ITEMS]
        mentions = Counter(item for left, right in rules for item in (*left, *right))
        brand = rng.choice([item for item, times in mentions.most_common(25) if times >= count])
        about_brand = [(left, right) for left, right in rules if brand in (*left, *right)]
        for kind, pool in (("spread", rules), ("brand", about_brand)):
            sensitive = [[" ".join(side) for side in rule] for rule in rng.sample(pool, count)]
            cases[f"{Path(data).stem}-{kind}"] = case | {"sensitive": sensitive}
    return cases


def dataset_of(case: Case) -> Dataset:
    return ruleveil.read(SHARED / "data" / case["data"], layout="basket")


def spec_of(case: Case) -> dict[str, Any]:
    """With no margin, which is the problem that the published hiders solve."""
    return {
        "min_support": float(case["min_support"]),
        "min_confidence": float(case["min_confidence"]),
        "sensitive": [{"antecedent": a.split(), "consequent": b.split()} for a, b in case["sensitive"]],
        "secrecy": "thresholds",
        "margin": 0,
    }


def run(case: Case, hider: str = "balanced", **options: Any) -> Run | None:
    """None if the hider refuses the case, or cannot hide it."""
    dataset, judge = dataset_of(case), referee()
    with TemporaryDirectory() as folder:
        output, start = Path(folder) / "out.dat", time.process_time()
        try:
            ruleveil.sanitize(dataset, output=output, hider=hider, options=options, **spec_of(case))
        except RuleveilError:
            return None
        seconds = time.process_time() - start
        counts = judge["score"](case, judge["read"](output))
    if counts["surviving"]:
        raise AssertionError(f"{hider} released a file in which the referee finds a sensitive rule")
    return Run(counts["damage"], counts["removed"], counts["added"], seconds)
