"""The main job on generated order lines: its time against DuckDB's, its memory, and a recount.

python -m benchmarks.parts [--lines 10000000 ...] [--columns] [--daily] [--treated] [--csv] [--shuffled]
"""

import argparse
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import psutil

from benchmarks import order_lines
from benchmarks.links import row
from benchmarks.parts_recount import recount

WARM_UP_LINES = 100_000


def peer_seconds(source: Path, output: Path) -> float:
    """DuckDB reads the file, groups it by order, and writes the lines again."""
    start = time.perf_counter()
    with duckdb.connect(config={"temp_directory": str(output.with_name("spill"))}) as database:
        grouped = f"SELECT list(lines) AS lines FROM '{source}' AS lines GROUP BY order_id"
        database.execute(f"COPY (SELECT unnest(lines, recursive := true) FROM ({grouped})) TO '{output}'")
    return time.perf_counter() - start


def run_command(*arguments: object) -> tuple[float, float]:
    """Seconds, and the peak of private memory in GB. Pages of mapped files are not private."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "ruleveil_cli", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            memory = process.memory_info()
            peak = max(peak, memory.rss - memory.shared)
        time.sleep(0.02)
    if process.returncode:
        sys.exit("The job failed.")
    return time.perf_counter() - start, peak / 1e9


def write_input(path: Path, lines: int, *, shuffled: bool) -> None:
    generated = order_lines.write_order_lines(path.with_name("generated.parquet"), lines)
    if shuffled or path.suffix != generated.suffix:
        order = "ORDER BY hash(order_id, product_id)" if shuffled else ""
        with duckdb.connect() as database:
            database.execute(f"COPY (FROM '{generated}' {order}) TO '{path}'")
    else:
        generated.rename(path)


def scale(folder: Path, given: argparse.Namespace) -> None:
    spec: dict[str, Any] = {"sensitive": [*order_lines.secret_rules(), {"products": order_lines.FAMILY}]}
    if given.daily:
        spec["totals_by"] = ["store_id", "date:day"]
    if given.treated:
        spec["columns"] = {name: {"send": "pseudonym"} for name in ("order_id", "customer_id")}
        spec["columns"]["price"] = {"send": "blank", "except": order_lines.FAMILY}
    (folder / "spec.json").write_text(json.dumps(spec | {"keep_columns": "all" if given.columns else []}))
    suffix, report = ".csv" if given.csv else ".parquet", folder / "report.json"
    source, output, peer = (folder / f"{name}{suffix}" for name in ("lines", "copy", "peer"))
    job = "sanitize", source, "--spec", folder / "spec.json", "--output", output, "--report", report
    write_input(source, WARM_UP_LINES, shuffled=False)
    for stand_ins in ("cut", "keep"):  # These compile the miner and the search.
        run_command(*job, "--stand-ins", stand_ins)
    row("Lines", "Seconds", "DuckDB s", "x DuckDB", "Private GB", "Ledger / input", "Moves", "Damage", "Link")
    for lines in given.lines:
        write_input(source, lines, shuffled=given.shuffled)
        seconds, memory = run_command(*job)
        theirs, found = peer_seconds(source, peer), json.loads(report.read_text())
        ledger = report.with_suffix(".ledger").stat().st_size / source.stat().st_size
        counts = found["counts"]
        cuts = [cut["item"] for cut in found["cuts"]]
        link = recount(source, output, found["sales"]["totals_by"], cuts, columns=given.columns)
        figures = seconds, theirs, seconds / theirs, memory, ledger, counts["moved"], counts["damage"], link
        row(f"{lines:,}", *figures)
        print("Totals by:", found["sales"]["totals_by"], "Reservations:", found["reservations"])
        print("Seconds by stage:", found["timings"], flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, nargs="+", default=[10_000_000])
    parser.add_argument("--columns", action="store_true", help="release the five other columns too")
    parser.add_argument("--daily", action="store_true", help="with --columns, keep totals by store and day")
    parser.add_argument("--treated", action="store_true", help="send two pseudonyms, and most prices blank")
    parser.add_argument("--csv", action="store_true", help="use CSV in place of Parquet")
    parser.add_argument("--shuffled", action="store_true", help="scatter the lines of each order")
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        scale(Path(folder), given)


if __name__ == "__main__":
    main()
