"""Upload to download through the embedded service, on generated shops of growing size.

python -m benchmarks.scale [TRANSACTIONS ...]
"""

import random
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from tests.deployment import deployment

PRODUCTS = 50_000
BUNDLES = 1_000
BATCH = 100_000
THRESHOLDS = {"min_support": 0.001, "min_confidence": 0.3}
SENSITIVE = 20


def write_shop(path: Path, transactions: int) -> None:
    """Baskets of about 10 items: parts of two bundles that sell together, and some picks from a long tail."""
    rng = np.random.default_rng(1)
    popularity = 1 / (np.arange(PRODUCTS) + 10)
    popularity /= popularity.sum()
    appeal = 1 / (np.arange(BUNDLES) + 20)
    bundles = rng.choice(PRODUCTS, (BUNDLES, 5), p=popularity)
    with path.open("w") as file:
        for start in range(0, transactions, BATCH):
            size = min(BATCH, transactions - start)
            bundled = bundles[rng.choice(BUNDLES, (size, 2), p=appeal / appeal.sum())].reshape(size, 10)
            offered = np.hstack([bundled, rng.choice(PRODUCTS, (size, 10), p=popularity)])
            bought = rng.random(offered.shape) < np.repeat([0.6, 0.35], 10)
            bought[:, -1] = True
            baskets = (sorted(set(row[taken].tolist())) for row, taken in zip(offered, bought, strict=True))
            file.writelines(" ".join(f"p{item}" for item in basket) + "\n" for basket in baskets)


@contextmanager
def peak_memory(pid: int) -> Iterator[list[int]]:
    """Samples the proportional set size of a process and all its children, in bytes."""
    samples, done = [0], threading.Event()

    def watch() -> None:
        root = psutil.Process(pid)
        while not done.wait(0.2):
            with suppress(psutil.Error):
                samples.append(sum(p.memory_full_info().pss for p in [root, *root.children(recursive=True)]))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def measure(transactions: int, secrecy: str, folder: Path) -> list[str]:
    shop = folder / "shop.dat"
    write_shop(shop, transactions)
    with (
        deployment("embedded", folder, job_memory_mb=20_000) as stack,
        peak_memory(stack.service.popen.pid) as memory,
    ):
        api, start = stack.new_owner(), time.perf_counter()
        with shop.open("rb") as file:
            dataset = api.dataset(file)
        read = time.perf_counter()
        rules = api.entries(api.run("mine", dataset["id"], **THRESHOLDS)["links"]["rules"], limit=1000)
        mined = time.perf_counter()
        marks = [{"id": rule["id"]} for rule in random.Random(1).sample(rules, SENSITIVE)]
        choices = {"secrecy": secrecy, "stand_ins": "keep"}  # A cut would leave the search nothing to do.
        job = api.submit("sanitize", dataset["id"], sensitive=marks, **choices, **THRESHOLDS)
        while job["status"] in ("queued", "running"):
            job = api.read(f"/v1/jobs/{job['id']}", wait=30)
        if job["error"]:
            sys.exit(job["error"]["detail"])
        with api.stream("GET", job["links"]["output"]) as response, (folder / "copy").open("wb") as copy:
            copy.writelines(response.iter_bytes())
        end = time.perf_counter()
        timings = api.read(job["links"]["report"])["timings"]
    counts = transactions, dataset["summary"]["occurrences"], dataset["items"], len(rules)
    seconds = read - start, mined - read, end - mined, timings["hiding"], timings["auditing"], end - start
    return [*(f"{count:,}" for count in counts), *(f"{s:.1f}" for s in seconds), f"{max(memory) / 1e6:,.0f}"]


def main() -> None:
    headings = "Secrecy|Transactions|Items|Distinct|Rules|Upload and read, s|Mine, s|Sanitize and download, s"
    headings += "|of which hiding|of which audit|Total, s|Peak MB"
    print("| " + headings.replace("|", " | ") + " |")
    print("| ---: " * (headings.count("|") + 1) + "|")
    for transactions in map(int, sys.argv[1:] or ["100000"]):
        for secrecy in ("unlinked", "thresholds"):
            with TemporaryDirectory() as folder:
                cells = [f"`{secrecy}`", *measure(transactions, secrecy, Path(folder))]
                print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
