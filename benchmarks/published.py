"""How long each published hider takes, and GPARH on its authors' data: `python -m benchmarks.published`."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import ruleveil
from ruleveil.catalogue.published import HIDERS
from ruleveil.core.conditions import BelowThresholds
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.hiding.problem import Problem
from ruleveil.schemas.report import Report
from ruleveil.schemas.spec import HidingSpec
from tests.support import SHARED, bench_case

# The paper states no thresholds and no binning, so these are ours.
GPARH_FILES = "abalone.data", "porto_taxi_train_1k.csv"
GPARH_SPEC = {"min_support": 0.1, "min_confidence": 0.6, "margin": 0}


def time_hiders(ids: list[str]) -> None:
    _, path, fields = bench_case("retail-spread")
    data, at = ruleveil.read(path).transactions, HidingSpec.checked(fields).thresholds
    conditions = tuple(BelowThresholds(SensitiveRule.of(**rule), at) for rule in fields["sensitive"])
    problem = Problem(data=data, thresholds=at, conditions=conditions)
    problem.mine(at.min_count(data.n))  # compiles the miner
    start = time.process_time()
    found = len(problem.itemsets)
    mining = time.process_time() - start
    print(f"retail-spread: mining its {found:,} itemsets takes {mining:.2f} s of CPU time\n")
    print(f"{'hider':<24}{'seconds':>8}{'x mining':>10}{'edits':>11}")
    for hider in HIDERS:
        if hider.id in ids or not (ids or hider.same_as):
            start = time.process_time()
            edits = hider.load()(problem, hider.options()).edits
            seconds = time.process_time() - start
            print(f"{hider.id:<24}{seconds:>8.2f}{seconds / mining:>10.1f}{len(edits):>11,}", flush=True)


def run_gparh(name: str, top_k: int | None, **options: object) -> Report:
    sensitive = [{"cohesion": {"top_k": top_k}}]
    with TemporaryDirectory() as folder:
        output = Path(folder) / name
        return ruleveil.sanitize(
            SHARED / "data" / name,
            output=output,
            hider="gparh",
            options=options,
            sensitive=sensitive,
            **GPARH_SPEC,
        ).report


def print_gparh() -> None:
    print(f"\ngparh at {GPARH_SPEC}, blanking cells")
    print(f"{'file':<26}{'rules':>7}{'hidden':>8}{'lost':>7}{'ghost':>7}{'cells':>7}{'TPR':>8}")
    for name in GPARH_FILES:
        for top_k in (5, None):
            report = run_gparh(name, top_k, blank=True)
            counts, rate = report.counts, report.metrics.true_positive_privacy_rate
            figures = f"{counts.lost:>7,}{counts.ghost:>7,}{counts.removed:>7,}{rate:>8.1%}"
            print(f"{name:<26}{counts.rules:>7,}{len(report.sensitive):>8,}{figures}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hiders", nargs="*", help="time only these")
    ids = parser.parse_args().hiders
    time_hiders(ids)
    if not ids or "gparh" in ids:
        print_gparh()
