"""Starts an embedded service in a temporary folder, and takes the example shop through it over HTTP."""

import csv
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ruleveil import Client
from ruleveil_cli.verdicts import describe_report

SHOP = Path(__file__).with_name("shop.csv")
SECRET = "Larkfield coffee"


@contextmanager
def service(folder: Path) -> Iterator[Client]:
    # Settings of a real deployment must not reach the demo.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RULEVEIL_")}
    command = [sys.executable, "-m", "ruleveil_cli", "serve", "--port", "0"]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            urls = (re.search(r"Serving on (\S+)", line.decode()) for line in process.stdout or ())
            url = next(filter(None, urls), None) or sys.exit((folder / "log").read_text())
            with Client(url[1], (folder / "ruleveil-data" / "api-key").read_text()) as client:
                yield client
        finally:
            process.terminate()


def read_baskets(path: Path) -> list[list[str]]:
    with path.open(newline="") as file:
        return list(csv.reader(file))


def best_partners(baskets: list[list[str]], product: str) -> list[str]:
    """The three with the highest lift: how many times as often they are bought with the product."""
    everywhere = Counter(item for basket in baskets for item in basket)
    beside = Counter(item for basket in baskets if product in basket for item in basket if item != product)
    lifts = {
        item: count / everywhere[product] / (everywhere[item] / len(baskets))
        for item, count in beside.items()
    }
    return [f"{item} ({lifts[item]:.1f}x)" for item in sorted(lifts, key=lifts.__getitem__, reverse=True)[:3]]


def demonstrate(client: Client, folder: Path) -> None:
    print("1. Upload. The first run on a machine also compiles the miner, so it takes longer.")
    dataset = client.upload(SHOP)
    summary = dataset.summary
    print(f"   {SHOP.name} holds {summary.transactions:,} baskets of {summary.items} products.\n")

    print(f"2. Keep secret what goes with {SECRET}.\n")
    job = client.run("sanitize", dataset, sensitive=[{"products": SECRET}])
    describe_report(client.report(job))

    output = client.download(job, folder / "release.csv")
    print(f"\n3. Download, and ask as the recipient would: what goes with {SECRET}?")
    for name, path in {"Original": SHOP, "Release": output}.items():
        baskets = read_baskets(path)
        sold = sum(SECRET in basket for basket in baskets)
        print(f"   {name + ':':<10}{', '.join(best_partners(baskets, SECRET))}. It is in {sold} baskets.")
    print("\nNext: `make serve`, and the curl walk-through in README.md.")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, service(Path(folder)) as client:
        demonstrate(client, Path(folder))
