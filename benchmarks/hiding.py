"""The damage that hiders do, as an independent referee counts it. Prints Markdown, and writes docs' chart.

python -m benchmarks.hiding [--tables efforts ...] [--effort fast ...] [--draw SEED] [--cache FOLDER]
"""

import argparse
import random
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import geometric_mean, mean
from tempfile import TemporaryDirectory
from typing import Any

import ruleveil
from benchmarks.hiding_cases import Case, Run, drawn_cases, run, shared_cases
from benchmarks.hiding_rivals import RIVALS, Rivals, rivals_on
from tests.support import ROOT, SHARED

EFFORTS = ["fast", "normal", "thorough"]
CHART = ROOT / "docs" / "balanced.svg"

Runs = dict[str, Run]


@dataclass(frozen=True)
class Benchmark:
    cases: dict[str, Case]
    baselines: dict[str, dict[str, Any]]
    """The scores that come with the shared cases. Drawn cases have none."""
    efforts: list[str]
    cache: Path | None

    @cached_property
    def rivals(self) -> dict[str, Rivals]:
        return {name: rivals_on(case, self.cache) for name, case in self.cases.items()}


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


def ratio(pairs: Iterable[tuple[int, int]]) -> str:
    ratios = [max(ours, 1) / max(theirs, 1) for ours, theirs in pairs]
    return f"{geometric_mean(ratios):.3f}" if ratios else "-"


def by_case(benchmark: Benchmark, title: str, **options: Any) -> Runs:
    rivals, results = benchmark.rivals, {}
    heading(
        title, "case", "best rival", "its damage", "damage", "it removed", "removed", "added", "CPU seconds"
    )
    for name, case in benchmark.cases.items():
        ours, theirs = run(case, **options), rivals[name]
        assert ours, f"balanced did not hide {name}"
        results[name] = ours
        figures = theirs.damage, ours.damage, theirs.removed, ours.removed, ours.added
        row(name, theirs.best, *figures, f"{ours.seconds:.1f}")
    damage = ratio((ours.damage, rivals[name].damage) for name, ours in results.items())
    removed = ratio((ours.removed, rivals[name].removed) for name, ours in results.items())
    seconds = mean(ours.seconds for ours in results.values())
    row("ratio, or mean", "", "", damage, "", removed, "", f"{seconds:.1f}")
    return results


def baseline(benchmark: Benchmark) -> None:
    """The rivals' scores come with the cases, so none of them has to run."""
    heading("Beside the best of the four hiders in baselines.json", "case", "its damage", "damage")
    pairs = []
    for name, scores in benchmark.baselines.items():
        if name in benchmark.cases:
            ours = run(benchmark.cases[name])
            assert ours, f"balanced did not hide {name}"
            pairs.append((ours.damage, scores["best_published"]))
            row(name, *pairs[-1][::-1])
    row("ratio", "", ratio(pairs))


def efforts(benchmark: Benchmark) -> None:
    for effort in benchmark.efforts:
        results = by_case(benchmark, f"Effort {effort}", effort=effort)
        if effort == "normal" and benchmark.baselines:
            chart(results, benchmark.rivals)


def add(benchmark: Benchmark) -> None:
    by_case(benchmark, "With additions", edits=("remove", "add"))


def gap(_: Benchmark, samples: int = 20) -> None:
    """On samples of 100 grocery baskets, with three rules each."""
    baskets = (SHARED / "data/groceries.dat").read_text().splitlines(keepends=True)
    thresholds = {"min_count": 4, "min_confidence": 0.4}
    reports, seconds = {"balanced": [], "exact": []}, {"balanced": 0.0, "exact": 0.0}
    for seed in range(samples):
        rng = random.Random(seed)
        with TemporaryDirectory() as folder:
            source = Path(folder) / "in.dat"
            source.write_text("".join(rng.sample(baskets, 100)))
            dataset = ruleveil.read(source, layout="basket", header=False)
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


def others(benchmark: Benchmark) -> None:
    title = "Each rival beside the best for each case, over the cases that it hid"
    heading(title, "hider", "cases hidden", "damage ratio", "left out because")
    cases = benchmark.rivals.values()
    for name in RIVALS:
        pairs = [(rivals.scores[name][0], rivals.damage) for rivals in cases if name in rivals.scores]
        reasons = {rivals.left_out[name] for rivals in cases if name in rivals.left_out}
        row(name, len(pairs), ratio(pairs), ", ".join(sorted(reasons)))


def chart(results: Runs, rivals: dict[str, Rivals]) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "ruleveil"}
    figure, axes = plt.subplots(figsize=(7, 4.2), layout="constrained")
    shares = {name: result.damage / rivals[name].damage for name, result in results.items()}
    names = sorted(shares, key=shares.__getitem__, reverse=True)
    axes.barh(names, 1, color="#d9dee4", label="best published hider for the case")
    bars = axes.barh(names, [shares[name] for name in names], color="#1f6f8b", label="balanced")
    labels = [f"{results[name].damage:,} of {rivals[name].damage:,}" for name in names]
    axes.bar_label(bars, labels, padding=4, fontsize=8)
    axes.set(
        xlim=(0, max(1, *shares.values()) + 0.14),
        xlabel="Rules lost or invented, as a share of the best published hider's",
    )
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(CHART, metadata={"Date": None, "Creator": None})


TABLES = {table.__name__: table for table in (baseline, efforts, add, gap, others)}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tables", nargs="+", choices=list(TABLES), default=list(TABLES))
    parser.add_argument("--effort", nargs="+", choices=EFFORTS, default=EFFORTS, help="for the table efforts")
    parser.add_argument("--draw", type=int, metavar="SEED", help="draw new cases in place of the shared ones")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="keep the rivals' scores here")
    arguments = parser.parse_args(argv)
    cases, baselines = shared_cases() if arguments.draw is None else (drawn_cases(arguments.draw), {})
    benchmark = Benchmark(cases, baselines, arguments.effort, arguments.cache)
    run(cases["chess-brand"], effort="fast")  # Compiles the kernels.
    for name in arguments.tables:
        TABLES[name](benchmark)


if __name__ == "__main__":
    main()
