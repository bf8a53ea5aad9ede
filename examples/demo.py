"""Starts an embedded service in a temporary folder, and takes the example shop through it over HTTP."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ruleveil import Client
from ruleveil.core.sensitive_rule import spell
from ruleveil_cli.summaries import describe_report

SHOP = Path(__file__).with_name("shop.csv")
THRESHOLDS = {"min_support": 0.01, "min_confidence": 0.4}
SECRETS = [
    {"antecedent": ["nappies"], "consequent": ["Larkfield coffee"]},
    {"antecedent": ["oat drink"], "consequent": ["Larkfield green tea"]},
]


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


def demonstrate(client: Client, folder: Path) -> None:
    print("1. Upload. The first run on a machine also compiles the miner and the hider: about a minute.")
    dataset = client.upload(SHOP)
    summary = dataset.summary
    print(f"   {SHOP.name} holds {summary.transactions:,} baskets of {summary.items} products.\n")

    print("2. Mine at 1% support and 40% confidence.")
    rules = list(client.rules(client.run("mine", dataset, THRESHOLDS)))
    print(f"   {len(rules):,} rules. The shop would rather Tolliver, a supplier, did not learn:")
    for secret in SECRETS:
        print(f"     {spell(secret['antecedent'], secret['consequent'])}")

    print("\n3. Hide them.")
    job = client.run("sanitize", dataset, THRESHOLDS, sensitive=SECRETS)
    describe_report(client.report(job))

    output = client.download(job, folder / "release.csv")
    print(f"\n4. Download: {output.stat().st_size:,} bytes, checked against the verified file's SHA-256.")
    print("\nNext: `make serve`, and the curl walk-through in README.md.")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, service(Path(folder)) as client:
        demonstrate(client, Path(folder))
