"""Whether a recipient who knows the method can list the hidden rules, from the release alone.

python -m benchmarks.holes [shared] [own] [longer] [--keep]

The referee in ../shared/bench predicts each link from the strongest factors of all links. A second predictor
here uses only the pair's own neighbours.
"""

import json
import random
import sys
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import ruleveil
from benchmarks.link_cases import Case, read
from benchmarks.links import referee, row, timed
from tests.support import SHARED

# Data, and the support at which secrets are drawn and damage is counted.
OWN = [
    ("groceries.dat", "0.003"),
    ("online_retail_year.dat", "0.01"),
    ("retail.dat", "0.001"),
    ("bms1.dat", "0.002"),
    ("t10i4d100k.dat", "0.005"),
]
CONFIDENCE = "0.2"
SECRETS = 10
LEAST_LIFT = 2


def shared_neighbours(seen: np.ndarray) -> np.ndarray:
    """Predicts a link as the mean of the three strongest paths through a third item."""
    paths = (np.minimum(links[:, None], seen) for links in seen)
    return np.array([np.partition(each, -3, axis=0)[-3:].mean(axis=0) for each in paths])


def drawn_cases(length: int, seed: int) -> Iterator[tuple[str, Case]]:
    """Rules of this many items, which share none, and whose items are all common enough to be scored."""
    holes = referee("holes")
    for data, support in OWN:
        common = set(holes.links(holes.referee.read(SHARED / "data" / data))[0])
        mined = ruleveil.mine(read(data), min_support=float(support), min_confidence=float(CONFIDENCE))
        rules = [
            [*r.antecedent, *r.consequent] for r in mined if r.lift >= LEAST_LIFT and len(r.consequent) == 1
        ]
        random.Random(seed).shuffle(rules)
        chosen: list[list[str]] = []
        for items in rules:
            if len(items) == length and common.issuperset(items) and len(chosen) < SECRETS:
                chosen.append(items)
                common.difference_update(items)
        case = {"data": data, "min_support": support, "min_confidence": CONFIDENCE, "sensitive": chosen}
        yield data.removesuffix(".dat"), case


def found(case: Case, release: list[Any], moved: set[str], predict: Any) -> tuple[int, int]:
    """How many secrets are among the deepest holes, and how many are predicted.

    Of a longer rule, any pair counts that holds a `moved` item. The others are as they were in the original.
    """
    holes = referee("holes")
    names, links = holes.links(release)
    seen = np.arcsinh(links / 3)
    expected = predict(seen)
    depth = expected - seen
    shortlist = np.sort(depth[np.triu_indices(len(names), 1)])[-holes.SHORTLIST]
    np.fill_diagonal(expected, -np.inf)
    pointed_at = predicted = 0
    for items in case["sensitive"]:
        pairs = [
            (a, b)
            for a, b in combinations(map(names.index, items), 2)
            if len(items) == 2 or {names[a], names[b]} & moved
        ]
        pointed_at += any(depth[a, b] >= shortlist for a, b in pairs)
        unlinked = [pair for a, b in pairs if links[a, b] <= 3 for pair in ((a, b), (b, a))]
        predicted += any((expected[a] > expected[a, b]).sum() < holes.TOP for a, b in unlinked)
    return pointed_at, predicted


def damage(case: Case, release: list[Any]) -> int:
    rules = referee("referee")
    thresholds = Fraction(case["min_support"]), Fraction(case["min_confidence"])
    before = rules.rules(rules.read(SHARED / "data" / case["data"]), *thresholds)
    after = rules.rules(release, *thresholds)
    lost = [a | b for a, b in before - after]
    return sum(not any(items.issuperset(secret) for secret in case["sensitive"]) for items in lost) + len(
        after - before
    )


def measure(cases: dict[str, Case], output: Path, stand_ins: str) -> None:
    holes = referee("holes")
    row(
        "Case",
        "Secrets",
        "Cut",
        "Pointed at",
        "Predicted",
        "By neighbours: pointed at",
        "Predicted",
        "Damage",
        "CPU s",
    )
    sums = np.zeros(7, np.int64)
    for name, case in cases.items():
        marks = [{"antecedent": items[:-1], "consequent": items[-1:]} for items in case["sensitive"]]
        result, seconds = timed(read(case["data"]), output, sensitive=marks, stand_ins=stand_ins)
        release = holes.referee.read(output)
        moved = {product.item for product in result.report.sales.products}
        finds = [
            count
            for each in (holes.low_rank, shared_neighbours)
            for count in found(case, release, moved, each)
        ]
        figures = [len(marks), len(result.report.cuts), *finds, damage(case, release)]
        sums += figures
        row(name, *figures, seconds)
    row("All", *sums, "")
    print()


def main(arguments: list[str]) -> None:
    stand_ins = "keep" if "--keep" in arguments else "cut"
    parts = [each for each in arguments if each != "--keep"] or ["shared", "own", "longer"]
    with TemporaryDirectory() as folder:
        output = Path(folder) / "release.dat"
        if "shared" in parts:
            measure(json.loads((SHARED / "bench/holes.json").read_text()), output, stand_ins)
        if "own" in parts:
            measure(dict(drawn_cases(2, seed=1)), output, stand_ins)
        if "longer" in parts:
            measure(dict(drawn_cases(3, seed=1)), output, stand_ins)


if __name__ == "__main__":
    main(sys.argv[1:])
