"""The figures that a supplier pays for, in releases of Complete Journey, as ../shared/bench scores them.

python -m benchmarks.buyer [CATEGORY ...] [--no-chain]

The own-brand products of each category are secret, and every column is released.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import ruleveil
from benchmarks.links import referee, row, timed

CATEGORIES = ["COFFEE", "CHEESE", "YOGURT", "BATH TISSUES"]
TARGETS = {
    "error_product_week": (0, 0),
    "buyers": (0.9, 1.1),
    "frequency": (0.85, 1.15),
    "repeat_rate": (0.75, 1.25),
    "found_by_basket": (0, 0.15),
    "found_by_household": (0, 0.15),
}


def as_one_file(folder: Path, lines: pd.DataFrame, spec: dict[str, Any]) -> tuple[pd.DataFrame, float]:
    """The release, and the CPU seconds that it took."""
    lines.to_parquet(folder / "year.parquet")
    result, seconds = timed(folder / "year.parquet", folder / "release.parquet", **spec)
    return pd.read_parquet(result.output), seconds


def as_chained_weeks(folder: Path, lines: pd.DataFrame, spec: dict[str, Any]) -> tuple[pd.DataFrame, float]:
    """The releases of all the weeks together, and the CPU seconds that they took."""
    releases = []
    total = 0.0
    report = None
    for week, part in lines.groupby("week"):
        part.to_parquet(folder / "week.parquet", index=False)
        start = time.process_time()
        dataset = ruleveil.read(
            folder / "week.parquet", layout="long", transaction=["basket_id"], item="product_id"
        )
        result = ruleveil.sanitize(dataset, output=folder / "release.parquet", based_on=report, **spec)
        report = folder / f"{week}.json"
        result.save_report(report)
        total += time.process_time() - start
        releases.append(pd.read_parquet(result.output))
    return pd.concat(releases), total


def share_kept(true: pd.DataFrame, sent: pd.DataFrame, key: str) -> float:
    """The share of the sent lines whose order, or household, did buy that product in that week."""
    cell = [key, "product_id", "week"]
    return len(sent.merge(true[cell].drop_duplicates())) / len(sent)


def impossible_lines(true: pd.DataFrame, sent: pd.DataFrame) -> tuple[int, int]:
    """The lines before the day of their product's first sale, and those in a store that sold none."""
    launches = true.groupby("product_id").transaction_timestamp.min().dt.normalize()
    early = sent.transaction_timestamp < sent.product_id.map(launches)
    return int(early.sum()), int((~sent.store_id.isin(true.store_id)).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("categories", nargs="*", default=CATEGORIES)
    parser.add_argument("--no-chain", action="store_true", help="leave out the chained weeks, which are slow")
    given = parser.parse_args()
    buyer = referee("buyer")
    lines = buyer.original()
    ways = {"one file": as_one_file} | ({} if given.no_chain else {"chained weeks": as_chained_weeks})
    others = ["In true order", "In true household", "Before launch", "In other stores", "CPU s", "Missed"]
    row("Range", "Released as", *TARGETS, *others)
    for category in given.categories:
        secret = buyer.own_brand(category)
        spec = {
            "sensitive": [{"products": {"brand": "Private", "product_category": category}}],
            "keep_columns": "all",
            "catalogue": buyer.DATA / "products.parquet",
        }
        for way, release in ways.items():
            with TemporaryDirectory() as folder:
                sent, seconds = release(Path(folder), lines, spec)
            score = buyer.score(category, lines, sent)
            was, now = (each[each.product_id.isin(secret)] for each in (lines, sent))
            kept = (share_kept(was, now, key) for key in ("basket_id", "household_id"))
            missed = [name for name, (least, most) in TARGETS.items() if not least <= score[name] <= most]
            figures = [*map(score.get, TARGETS), *kept, *impossible_lines(was, now), seconds]
            row(category, way, *figures, ", ".join(missed))


if __name__ == "__main__":
    main()
