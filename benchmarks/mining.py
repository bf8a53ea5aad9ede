"""Times mining, a stored matrix, links and counting the cost: `python -m benchmarks.mining`."""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence, Sized
from itertools import cycle
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import Any

import fim
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import fpgrowth

from ruleveil import read, sanitize
from ruleveil._utils.arrays import Ints
from ruleveil.core.transactions import Transactions
from ruleveil.mining import Itemsets, Matrix, frequent_itemsets, mine

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SUPPORTS = {"retail": 0.0005, "t10i4d100k": 0.001, "bms1": 0.0007, "mushroom": 0.1, "chess": 0.6}
INCREMENTS = (0.01, 0.1)
RUNS = 5
MANY_RULES = {"groceries": (3, 0.2), "t10i4d100k": (50, 0.5), "mushroom": (1788, 0.5)}
"""The count and confidence at which each has about a million rules."""


def timed(run: Callable[[], Sized], expected: int, runs: int = RUNS) -> float:
    """The least CPU time of several runs, each of which must find the expected number of itemsets."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        found = run()
        times.append(time.process_time() - start)
        if len(found) != expected:
            raise SystemExit(f"the miners disagree: {len(found):,} itemsets against {expected:,}")
        del found  # so that freeing it is not timed in the next run
    return min(times)


def time_ours(
    data: Transactions, itemsets: Itemsets, miner: str = "matrix-apriori", runs: int = RUNS
) -> float:
    def run() -> Itemsets:
        uncached = Transactions(data.indptr, data.items, data.labels)
        return frequent_itemsets(uncached, min_count=itemsets.min_count, miner=miner)

    return timed(run, len(itemsets), runs)


def time_pyfim(data: Transactions, itemsets: Itemsets) -> float:
    baskets = [data.row(t).tolist() for t in range(len(data))]
    universal = int((itemsets.counts == data.n).sum())  # pyfim leaves out what every transaction holds
    return timed(lambda: fim.eclat(baskets, supp=-itemsets.min_count), len(itemsets) - universal)


def time_mlxtend(data: Transactions, itemsets: Itemsets) -> float:
    table = np.zeros((len(data), len(data.labels)), np.bool_)
    table[data.cell_rows, data.items] = True
    frame = pd.DataFrame(table[:, itemsets.column_items])
    return timed(lambda: fpgrowth(frame, (itemsets.min_count - 0.5) / data.n), len(itemsets), runs=1)


def speed_rows(with_mlxtend: bool) -> Iterator[Sequence[str]]:
    yield (
        "data",
        "support",
        "itemsets",
        "ruleveil",
        "pyfim",
        "ruleveil / pyfim",
        "mlxtend",
        "fp-growth",
        "apriori",
    )
    ratios = []
    for name, support in SUPPORTS.items():
        data = read(DATA / f"{name}.dat").transactions
        itemsets = frequent_itemsets(data, min_support=support)
        ours, peer = time_ours(data, itemsets), time_pyfim(data, itemsets)
        ratios.append(ours / peer)
        yield (
            name,
            f"{support * 100:g}%",
            f"{len(itemsets):,}",
            f"{ours:.3f} s",
            f"{peer:.3f} s",
            f"{ours / peer:.2f}",
            f"{time_mlxtend(data, itemsets):.1f} s" if with_mlxtend else "not run",
            *(f"{time_ours(data, itemsets, miner, runs=2):.2f} s" for miner in ("fp-growth", "apriori")),
        )
    yield "geometric mean", "", "", "", "", f"**{geometric_mean(ratios):.2f}**", "", "", ""


def increment_row(name: str, share: float, folder: Path) -> Sequence[str]:
    """The file's last lines are the increment, and number `share` of those before them."""
    whole, support = DATA / f"{name}.dat", SUPPORTS[name]
    old, new, stored = folder / "old.dat", folder / "new.dat", folder / "matrix"
    lines = whole.read_bytes().splitlines(keepends=True)
    split = round(len(lines) / (1 + share))
    old.write_bytes(b"".join(lines[:split]))
    new.write_bytes(b"".join(lines[split:]))
    Matrix.of(read(old).transactions).save(stored)

    def incrementally() -> Itemsets:
        return frequent_itemsets(Matrix.load(stored).appended(read(new).transactions), min_support=support)

    data = read(whole).transactions
    itemsets = frequent_itemsets(data, min_support=support)
    ours = timed(incrementally, len(itemsets))
    scratch = timed(lambda: frequent_itemsets(read(whole), min_support=support), len(itemsets))
    alone = time_ours(data, itemsets)
    peers = (f"{peer:.3f} s ({peer / ours:.1f}x)" for peer in (scratch, alone))
    return name, f"{share:.0%}", f"{ours:.3f} s", *peers


def increment_rows() -> Iterator[Sequence[str]]:
    yield "data", "increment", "stored matrix + increment", "read + mine (gain)", "mine alone (gain)"
    with TemporaryDirectory() as folder:
        for name in SUPPORTS:
            for share in INCREMENTS:
                yield increment_row(name, share, Path(folder))


def seconds(run: Callable[..., object], *arguments: object, **keywords: object) -> float:
    start = time.process_time()
    run(*arguments, **keywords)
    return time.process_time() - start


def link_rows() -> Iterator[Sequence[str]]:
    yield "data", "rules", "mine", "links", "mine and write CSV, no links", "with links", "ratio"
    with TemporaryDirectory() as folder:

        def to_csv(data: Transactions, **spec: Any) -> None:
            mine(data, **spec).write_csv(Path(folder, "rules.csv"))

        to_csv(read(DATA / "groceries.dat").transactions, min_count=100, min_confidence=0.5)  # compiles
        for name, (count, confidence) in MANY_RULES.items():
            data, at = (
                read(DATA / f"{name}.dat").transactions,
                {"min_count": count, "min_confidence": confidence},
            )
            mining, rules = seconds(mine, data, **at), mine(data, None, **at)
            linking = seconds(getattr, rules, "link")
            without, with_links = (seconds(to_csv, data, links=links, **at) for links in (False, True))
            times = (f"{each:.1f} s" for each in (mining, linking, without, with_links))
            yield name, f"{len(rules):,}", *times, f"{with_links / without:.2f}"


def awkward_shapes() -> Iterator[tuple[str, list[Ints], float | None]]:
    """Each with its support threshold, if it has one."""
    rng = np.random.default_rng(0)
    for items, supports in ((4000, (None,)), (20_000, (None, 0.015))):
        baskets = [rng.choice(items, 2000, replace=False) for _ in range(2000)]
        yield from ((f"2,000 baskets of 2,000 items out of {items:,}", baskets, each) for each in supports)
    shares = np.arange(1, 3001) ** -0.7
    small = [rng.choice(3000, rng.integers(2, 12), p=shares / shares.sum()) for _ in range(5000)]
    wholesale = [np.flatnonzero(rng.random(1500) < 0.9) for _ in range(60)]
    yield "60 baskets of 1,350 items among 5,000 small ones", small + wholesale, 0.01
    yield (
        "5,000 rows with 90% of 120 items",
        [np.flatnonzero(rng.random(120) < 0.9) for _ in range(5000)],
        0.2,
    )


def cost_rows() -> Iterator[Sequence[str]]:
    """Each job unlinks one planted rule. The peer is reading its file."""
    yield "data", "support", "job", "job / read", "cost counted on"
    secret = [{"antecedent": ["tea"], "consequent": ["jam"]}]
    planted = [" tea jam", " tea", " jam", "", *[" tea jam", "", "", ""] * 3]
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "in.dat"), Path(folder, "out.dat")
        warm_up = [{"antecedent": ["butter"], "consequent": ["whole_milk"]}]
        sanitize(DATA / "groceries.dat", output=output, sensitive=warm_up)
        for name, baskets, support in awkward_shapes():
            lines = (" ".join(map(str, basket)) + more for basket, more in zip(baskets, cycle(planted)))
            source.write_text("\n".join(lines))
            at: dict[str, Any] = {"min_support": support, "min_confidence": 0.5} if support else {}
            reading, start = seconds(read, source), time.process_time()
            report = sanitize(source, output=output, sensitive=secret, **at).report
            job = time.process_time() - start
            length = report.cost_thresholds and report.cost_thresholds.max_length
            rules = "all rules" if not length else f"rules of up to {length} items"
            counted = "nothing" if report.counts.rules is None else rules
            yield (
                name,
                f"{support:.1%}" if support else "none",
                f"{job:.1f} s",
                f"{job / reading:.0f}",
                counted,
            )


def print_table(title: str, rows: Iterator[Sequence[str]]) -> None:
    header = next(rows)
    print(f"### {title}\n\n| {' | '.join(header)} |\n| --- |{' ---: |' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-mlxtend", action="store_true", help="leave out the peer that takes minutes")
    print_table("From loaded data to all itemsets", speed_rows(not parser.parse_args().no_mlxtend))
    print_table("Mining after an increment", increment_rows())
    print_table("Links of a million rules", link_rows())
    print_table("Jobs on awkward data", cost_rows())


if __name__ == "__main__":
    main()
