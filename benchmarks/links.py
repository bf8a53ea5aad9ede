"""Unlinking at default settings, as the independent referees in ../shared/bench score it.

python -m benchmarks.links [baskets] [own] [retail] [mushrooms]
"""

import json
import statistics
import sys
import time
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import ruleveil
from benchmarks.link_cases import Case, own_cases, read, shared_cases, spec_of
from tests.support import SHARED

RETAIL = SHARED / "data/online_retail_all.csv.gz"


def referee(name: str) -> Any:
    sys.path.insert(0, str(SHARED / "bench"))
    return import_module(name)


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def timed(data: Any, output: Path, **spec: Any) -> tuple[Any, float]:
    start = time.process_time()
    return ruleveil.sanitize(data, output=output, **spec), time.process_time() - start


def baskets(folder: Path, cases: dict[str, Case], prototype: dict[str, Any]) -> None:
    """The rules keep their stand-ins. Time is also given against `thresholds`, in the same run."""
    recipient, damage, found = referee("recipient"), 0, []
    row(
        "Case",
        "Surviving",
        "Linked",
        "Partners found",
        "Worst total",
        "Damage",
        "Prototype's",
        "Moves",
        "CPU s",
        "x thresholds",
    )
    for name, case in cases.items():
        dataset, output = read(case["data"]), folder / "release.dat"
        peer = timed(dataset, output, secrecy="thresholds", **spec_of(case))[1]
        result, seconds = timed(dataset, output, stand_ins="keep", **spec_of(case))
        score = recipient.score(case, recipient.referee.read(output))
        damage += score["damage"]
        found += [score["top_partners_found"]] if "products" in case else []
        figures = [
            score.get(figure, "")
            for figure in ("surviving", "still_linked", "top_partners_found", "worst_total", "damage")
        ]
        rival = prototype[name]["moving"]["damage"] if prototype else ""
        row(name, *figures, rival, result.report.counts.moved, seconds, seconds / peer)
    print(f"\nDamage {damage} in all; {statistics.mean(found):.2f} of the best partners found.\n")


def retail(folder: Path) -> None:
    analyst, lines = referee("analyst"), pd.read_csv(RETAIL, dtype=str, keep_default_na=False)
    original = analyst.read(RETAIL)
    row(
        "Family",
        "Released as",
        "Found by invoice",
        "By customer",
        "Monthly revenues wrong",
        "CPU s",
        "x read and write",
    )
    start = time.process_time()
    pd.read_csv(RETAIL, dtype=str).to_csv(folder / "copy.csv.gz", index=False)
    peer = time.process_time() - start
    for word in ("REGENCY", "SPACEBOY"):
        spec = {"sensitive": [{"products": {"Description": f"*{word}*"}}], "keep_columns": "all"}
        result, year = timed(RETAIL, folder / "year.csv.gz", **spec)
        releases, months, report = [], 0.0, None
        for month, part in lines.groupby(lines.InvoiceDate.str[:7]):
            part.to_csv(folder / "month.csv", index=False)
            sent, seconds = timed(folder / "month.csv", folder / f"{month}.csv", based_on=report, **spec)
            sent.save_report(report := folder / f"{month}.json")
            releases.append(analyst.read(sent.output))
            months += seconds
        ways = {"one file": (analyst.read(result.output), year), "13 months": (pd.concat(releases), months)}
        for way, (release, seconds) in ways.items():
            score = analyst.score(word, original, release)
            found = (score[f"found_by_{view}"]["link"] for view in ("invoice", "customer"))
            row(word, way, *found, score["monthly_revenues_wrong"], seconds, seconds / peer)
    print()


def mushrooms(folder: Path) -> None:
    source = SHARED / "data/mushrooms.csv"
    result = ruleveil.sanitize(
        source, output=folder / "m.csv", sensitive=[{"match": {"consequent": "type=p"}}]
    )
    original, release = (pd.read_csv(path, dtype=str) for path in (source, result.output))
    row("File", "Rows", "Share of type=p", "Best one-column lookup on the original")
    for name, table in {"original": original, "release": release}.items():
        lookups = {
            column: table.groupby(column)["type"].agg(lambda kinds: kinds.mode()[0])
            for column in table.columns.drop("type")
        }
        best = max(
            (original[column].map(lookup) == original["type"]).mean() for column, lookup in lookups.items()
        )
        row(name, len(table), float((table["type"] == "p").mean()), float(best))


def main(parts: list[str]) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        warm_up = shared_cases()["groceries-rules"]
        for secrecy in ("unlinked", "thresholds"):  # Compiles, so that no case's time includes that.
            timed(read(warm_up["data"]), folder / "warm.dat", secrecy=secrecy, **spec_of(warm_up))
        if "baskets" in parts:
            baskets(folder, shared_cases(), json.loads((SHARED / "bench/links_baselines.json").read_text()))
        if "own" in parts:
            baskets(folder, own_cases(), {})
        if "retail" in parts:
            retail(folder)
        if "mushrooms" in parts:
            mushrooms(folder)


if __name__ == "__main__":
    main(sys.argv[1:] or ["baskets", "own", "retail", "mushrooms"])
