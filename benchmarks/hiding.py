"""The damage that hiders do, as an independent referee counts it. Prints Markdown, and writes docs' chart.

python -m benchmarks.hiding [--effort fast normal] [--hiders mdsrrc ...] [--tables efforts add ...]
"""

import argparse
import random
import time
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import Any

import ruleveil
from benchmarks.hiding_cases import Run, own_cases, run, shared_cases
from ruleveil.catalogue import hiders
from tests.support import ROOT, SHARED

EFFORTS = ["fast", "normal", "thorough"]
RIVALS = ["mdsrrc", "verykios-1b", "relevance-sorting", "fhsar"]
CHART = ROOT / "docs" / "balanced.svg"
CASES, BASELINES = shared_cases()

Runs = dict[str, Run]


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row("---", *["---:"] * (len(columns) - 1))


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


@cache
def run_once(name: str, **how: Any) -> Run | None:
    return run(CASES[name], **how)


def runs(**how: Any) -> Runs:
    """By case, less those that the hider refused or failed."""
    return {name: result for name in CASES if (result := run_once(name, **how))}


def ratio(pairs: Iterable[tuple[int, int]]) -> str:
    ratios = [max(ours, 1) / max(theirs, 1) for ours, theirs in pairs]
    return f"{geometric_mean(ratios):.3f}" if ratios else "-"


def score(results: Runs) -> str:
    return ratio((result.damage, BASELINES[name]["best_published"]) for name, result in results.items())


def removals(results: Runs) -> str:
    return ratio(
        (result.removed, BASELINES[name]["best_published_removed"]) for name, result in results.items()
    )


def by_case(title: str, **how: Any) -> None:
    heading(
        title, "case", "best published", "damage", "best published removed", "removed", "added", "CPU seconds"
    )
    for name in CASES:
        result = run_once(name, **how)
        assert result, f"balanced did not hide {name}"
        best, best_removed = (BASELINES[name][key] for key in ("best_published", "best_published_removed"))
        row(name, best, result.damage, best_removed, result.removed, result.added, f"{result.seconds:.1f}")
    row("ratio", "", score(runs(**how)), "", removals(runs(**how)), "", "")


def summary(title: str, results: Iterable[tuple[str, Runs]]) -> None:
    heading(title, "hider", "cases hidden", "score", "removals", "most CPU seconds")
    for name, each in results:
        slowest = max((result.seconds for result in each.values()), default=0)
        row(name, len(each), score(each), removals(each), f"{slowest:.1f}")


def efforts(arguments: argparse.Namespace) -> None:
    for effort in arguments.effort:
        by_case(f"Effort {effort}", effort=effort)
    summary("By effort", ((effort, runs(effort=effort)) for effort in arguments.effort))
    if "normal" in arguments.effort:
        chart(runs(effort="normal"))


def add(_: argparse.Namespace) -> None:
    by_case("With additions", edits=("remove", "add"))


def margin(_: argparse.Namespace) -> None:
    by_case("At the default margin, beside the best published at margin 0", margin=0.1)
    summary("At the default margin", ((name, runs(hider=name, margin=0.1)) for name in RIVALS))


def own(_: argparse.Namespace) -> None:
    heading("Other cases", "data, support, confidence", "best published", "damage", "its removed", "removed")
    pairs = []
    for name, case in own_cases().items():
        best = min(filter(None, (run(case, rival) for rival in RIVALS)), key=lambda result: result.damage)
        ours = run(case, "balanced")
        assert ours, f"balanced did not hide {name}"
        row(name, best.damage, ours.damage, best.removed, ours.removed)
        pairs.append((ours, best))
    row(
        "ratio",
        "",
        ratio((a.damage, b.damage) for a, b in pairs),
        "",
        ratio((a.removed, b.removed) for a, b in pairs),
    )


def gap(_: argparse.Namespace, samples: int = 20) -> None:
    """On samples of 100 grocery baskets, with three rules each."""
    baskets = (SHARED / "data/groceries.dat").read_text().splitlines(keepends=True)
    thresholds = {"min_count": 4, "min_confidence": 0.4}
    reports, seconds = {"balanced": [], "exact": []}, {"balanced": 0.0, "exact": 0.0}
    for seed in range(samples):
        rng = random.Random(seed)
        with TemporaryDirectory() as folder:
            source = Path(folder) / "in.dat"
            source.write_text("".join(rng.sample(baskets, 100)))
            dataset = ruleveil.read(source, layout="basket")
            ids = sorted(rule.id for rule in ruleveil.mine(dataset, **thresholds))
            spec = thresholds | {"margin": 0, "sensitive": [{"id": each} for each in rng.sample(ids, 3)]}
            for hider, found in reports.items():
                start = time.process_time()
                found.append(
                    ruleveil.sanitize(dataset, output=Path(folder) / hider, hider=hider, **spec).report
                )
                seconds[hider] += time.process_time() - start
    least = [report.hider_details["bound"] for report in reports["exact"]]
    proved = sum(bool(report.hider_details["optimal"]) for report in reports["exact"])
    title = f"Gap to exact, which proved {proved} of {samples} answers optimal"
    heading(title, "hider", "cases at the lower bound", "damage", "removed", "CPU seconds a case")
    for hider, found in reports.items():
        damages = [report.counts.damage for report in found]
        at_bound = sum(damage == bound for damage, bound in zip(damages, least, strict=True))
        removed = sum(report.counts.removed for report in found)
        row(hider, at_bound, sum(damages), removed, f"{seconds[hider] / samples:.2f}")


def others(arguments: argparse.Namespace) -> None:
    every = [hider.id for hider in hiders().values() if not hider.same_as and hider.id != "balanced"]
    summary(
        "Other hiders, over the cases that each hid",
        ((name, runs(hider=name)) for name in arguments.hiders or every),
    )


def chart(results: Runs) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "ruleveil"}
    figure, axes = plt.subplots(figsize=(7, 4.2), layout="constrained")
    shares = {name: result.damage / BASELINES[name]["best_published"] for name, result in results.items()}
    names = sorted(shares, key=shares.__getitem__, reverse=True)
    axes.barh(names, 1, color="#d9dee4", label="best published hider for the case")
    bars = axes.barh(names, [shares[name] for name in names], color="#1f6f8b", label="balanced")
    labels = [f"{results[name].damage:,} of {BASELINES[name]['best_published']:,}" for name in names]
    axes.bar_label(bars, labels, padding=4, fontsize=8)
    axes.set(xlim=(0, 1.12), xlabel="Rules lost or invented, as a share of the best published hider's")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(CHART, metadata={"Date": None, "Creator": None})


TABLES = {table.__name__: table for table in (efforts, add, margin, own, gap, others)}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--effort", nargs="+", choices=EFFORTS, help="only balanced, at these efforts")
    parser.add_argument("--hiders", nargs="+", choices=list(hiders()), metavar="ID", help="only these hiders")
    parser.add_argument("--tables", nargs="+", choices=list(TABLES), help="only these tables")
    arguments = parser.parse_args(argv)
    implied = ["efforts"] * bool(arguments.effort) + ["others"] * bool(arguments.hiders)
    arguments.effort = arguments.effort or EFFORTS
    run(CASES["chess-brand"], "balanced", effort="fast")  # Compiles the kernels.
    for name in arguments.tables or implied or TABLES:
        TABLES[name](arguments)


if __name__ == "__main__":
    main()
