"""Mining speed against pyfim and mlxtend, and the gain of a stored matrix: `python -m benchmarks.mining`."""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence, Sized
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import fim
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import fpgrowth

from ruleveil import read
from ruleveil.core.transactions import Transactions
from ruleveil.mining import Itemsets, Matrix, frequent_itemsets

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SUPPORTS = {"retail": 0.0005, "t10i4d100k": 0.001, "bms1": 0.0007, "mushroom": 0.1, "chess": 0.6}
INCREMENTS = (0.01, 0.1)
RUNS = 5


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
    peers = (f"{seconds:.3f} s ({seconds / ours:.1f}x)" for seconds in (scratch, alone))
    return name, f"{share:.0%}", f"{ours:.3f} s", *peers


def increment_rows() -> Iterator[Sequence[str]]:
    yield "data", "increment", "stored matrix + increment", "read + mine (gain)", "mine alone (gain)"
    with TemporaryDirectory() as folder:
        for name in SUPPORTS:
            for share in INCREMENTS:
                yield increment_row(name, share, Path(folder))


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


if __name__ == "__main__":
    main()
