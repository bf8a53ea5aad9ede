"""Jobs in parts: their time and memory on generated order lines, and their damage against one part.

python -m benchmarks.parts [--lines 10000000 ...] [--columns] [--damage]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

import ruleveil
from benchmarks import order_lines
from benchmarks.link_cases import own_cases, shared_cases, spec_of
from benchmarks.links import referee, row
from benchmarks.parts_recount import recount
from ruleveil.formats import Scan
from ruleveil.formats.limits import PART_CELLS
from tests.support import SHARED

PARTS, SEEDS = 8, 3


def peer_seconds(source: Path, output: Path) -> float:
    """DuckDB reads the file, groups it by order, and writes the lines again."""
    start = time.perf_counter()
    with duckdb.connect() as database:
        grouped = "SELECT list(lines) AS lines FROM read_parquet($source) AS lines GROUP BY order_id"
        query = f"SELECT unnest(lines, recursive := true) FROM ({grouped})"
        database.sql(query, params={"source": str(source)}).write_parquet(str(output))
    return time.perf_counter() - start


def run_command(*arguments: object) -> tuple[float, float, float]:
    """Seconds, CPU seconds and the peak of resident memory in GB."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "ruleveil_cli", *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The job failed.")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6


def scale(folder: Path, sizes: list[int], *, columns: bool) -> None:
    spec: dict[str, Any] = {"sensitive": [*order_lines.secret_rules(), {"products": order_lines.FAMILY}]}
    (folder / "spec.json").write_text(json.dumps(spec | {"keep_columns": "all" if columns else []}))
    source, output, report = (folder / name for name in ("lines.parquet", "copy.parquet", "report.json"))
    row("Lines", "Parts", "Seconds", "CPU s", "x DuckDB", "Peak GB", "Moves", "Damage", "Strongest link")
    for lines in [100_000, *sizes]:  # The first run compiles.
        order_lines.write_order_lines(source, lines)
        files = "--spec", folder / "spec.json", "--output", output, "--report", report
        seconds, cpu, memory = run_command("sanitize", source, *files)
        if lines in sizes:
            found, ratio = (
                json.loads(report.read_text()),
                seconds / peer_seconds(source, folder / "peer.parquet"),
            )
            parts, counts = found["hider_details"].get("parts", 1), found["counts"]
            link = recount(source, output, columns=columns)
            row(f"{lines:,}", parts, seconds, cpu, ratio, memory, counts["moved"], counts["damage"], link)
            print("Seconds by stage:", found["timings"], flush=True)


def in_parts(source: Path, count: int) -> Scan:
    cells = PART_CELLS
    while True:
        os.environ["RULEVEIL_PART_CELLS"] = str(cells)
        if (found := ruleveil.scan(source, layout="basket")).part_count >= count:
            return found
        cells = int(cells * (0.5 if 2 * found.part_count < count else 0.95))


def damage(folder: Path) -> None:
    """On the cases of retail.dat, as the independent referee scores them, summed over some seeds."""
    source, recipient = SHARED / "data/retail.dat", referee("recipient")
    cases = {**shared_cases(), **{f"own {name}": case for name, case in own_cases().items()}}
    row("Case", "Parts", "Still linked", "Damage", "Moves")
    for name, case in cases.items():
        for parts in (1, PARTS) if case["data"] == source.name else ():
            data, totals = in_parts(source, parts), [0, 0, 0]
            for seed in range(SEEDS):
                spec = {**spec_of(case), "stand_ins": "keep", "seed": seed}
                result = ruleveil.sanitize(data, output=folder / "copy.dat", **spec)
                score = recipient.score(case, recipient.referee.read(result.output))
                figures = score.get("still_linked", 0), score["damage"], result.report.counts.moved
                totals = [total + figure for total, figure in zip(totals, figures, strict=True)]
            row(name, data.part_count, *totals)
    del os.environ["RULEVEIL_PART_CELLS"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, nargs="*", default=[10_000_000])
    parser.add_argument("--columns", action="store_true", help="release the five other columns too")
    parser.add_argument("--damage", action="store_true")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        if arguments.lines:
            scale(Path(folder), arguments.lines, columns=arguments.columns)
        if arguments.damage:
            damage(Path(folder))


if __name__ == "__main__":
    main()
