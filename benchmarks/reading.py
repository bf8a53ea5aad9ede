"""Time reading and writing large files, against Python's `csv` module on the same file.

    python -m benchmarks.reading [MILLIONS_OF_ITEMS ...]

Each case runs in a process of its own, so that its peak memory is its own.
"""

import csv
import multiprocessing
import resource
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from ruleveil.edits import Edits
from ruleveil.formats import read

BASKET, PRODUCTS = 10, 20_000


def generate(path, layout, millions):
    random = np.random.default_rng(0)
    with path.open("w") as file:
        file.write("order,line,item,quantity\n" if layout == "long" else "")
        for order in range(int(millions * 1e6) // BASKET):
            items = (PRODUCTS * random.random(BASKET) ** 3).astype(int).tolist()
            if layout == "long":
                lines = enumerate(items, 1)
                file.writelines(
                    f"{500_000 + 3 * order},{at},SKU{item},{1 + item % 5}\n" for at, item in lines
                )
            else:
                file.write(" ".join(map(str, items)) + "\n")


def timed(action):
    start = time.process_time()
    return action(), time.process_time() - start


def ours(path):
    """Read, write with one item in a hundred removed and all columns kept, and read the output back."""
    data, reading = timed(lambda: read(path))
    edits = Edits(data.transactions.pairs(np.arange(0, len(data.transactions.items), 100)))
    out = path.with_name("out")
    written, writing = timed(lambda: data.write(edits, out, data.summary.other_columns))
    assert len(read(out, written.reading).transactions.items) == len(data.transactions.items) - len(edits)
    return data.transactions.n, reading, writing, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def peer(path, layout):
    """The plain way: a set of item numbers for each transaction."""

    def baskets():
        ids, found = {}, defaultdict(set)
        with path.open(newline="") as file:
            if layout == "long":
                next(file)
                for order, _, item, _ in csv.reader(file):
                    found[order].add(ids.setdefault(item, len(ids)))
            else:
                for number, items in enumerate(csv.reader(file, delimiter=" ")):
                    found[number] = {ids.setdefault(item, len(ids)) for item in items}
        return len(found)

    return timed(baskets)


def apart(task, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(task, *arguments).result()


def main():
    print("| Layout | Items | File | Read | Against `csv` | Write | Peak memory |\n" + "| --- " * 7 + "|")
    for layout in ("basket", "long"):
        for millions in map(float, sys.argv[1:] or (1, 10)):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "in")
                generate(path, layout, millions)
                n, reading, writing, peak = apart(ours, path)
                expected, plain = apart(peer, path, layout)
                assert n == expected
                print(
                    f"| `{layout}` | {millions:g}M | {path.stat().st_size / 1e6:.0f} MB | {reading:.1f} s "
                    f"| {reading / plain:.2f} | {writing:.1f} s | {peak:,.0f} MB |"
                )


if __name__ == "__main__":
    main()
