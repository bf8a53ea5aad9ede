"""What each of the other ways to share costs on the groceries data, against plain mining.

python -m benchmarks.sharing [releases] [private] [party]
"""

import json
import os
import random
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import ruleveil
from ruleveil.schemas.sharing_specs import AnonymizeSpec, RandomizeSpec, ShareRulesSpec
from ruleveil.schemas.spec import MineSpec, SanitizeSpec
from ruleveil.sharing import private
from ruleveil.sharing.anonymity import anonymize
from ruleveil.sharing.files import write_rows
from ruleveil.sharing.mask import randomize
from ruleveil.sharing.rules import share_rules

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tests.deployment import deployment  # noqa: E402

SPEC = MineSpec(min_support=0.01, min_confidence=0.2)
DRAWS = 5


def hiding_spec(data) -> dict:
    rules = random.Random(0).sample(list(ruleveil.mine(data, SPEC)), 10)
    marks = [rule.model_dump(include={"antecedent", "consequent"}) for rule in rules]
    return SPEC.model_dump(exclude_unset=True) | {"sensitive": marks}


def releases(data, folder: Path) -> Iterator[str]:
    output = folder / "output.csv"
    shared = share_rules(data, ShareRulesSpec.checked(hiding_spec(data)), output)
    yield f"share-rules: {shared.released} of {shared.rules} rules, SEF {shared.side_effect_factor:.1%}"
    plain = len(ruleveil.mine(data, SPEC))
    for k, m in ((5, 1), (5, 2), (5, 3)):
        report = anonymize(data, AnonymizeSpec(k=k, m=m), output)
        min_count = SPEC.thresholds.min_count(data.transactions.n)
        rules = ruleveil.mine(ruleveil.read(output), min_count=min_count, min_confidence=SPEC.min_confidence)
        lost = f"{len(report.suppressed)} items and {report.share_suppressed:.1%} of occurrences suppressed"
        yield f"anonymize k={k} m={m}: {lost}, {len(rules)} of {plain} rules left"
    for p in (0.95, 0.9, 0.8):
        reports = [
            randomize(data, RandomizeSpec(p=p, min_support=SPEC.min_support), output) for _ in range(DRAWS)
        ]
        for draws in zip(*(report.accuracy for report in reports), strict=True):
            missed, spurious, error = (
                fmean(getattr(draw, name) for draw in draws)
                for name in ("missed", "spurious", "support_error")
            )
            yield (
                f"randomize p={p} {draws[0].estimator}: {reports[0].true_share:.0%} of 1s true; "
                f"of {reports[0].frequent_itemsets} itemsets {missed:.0f} missed, {spurious:.0f} spurious, "
                f"error {error:.1%}"
            )


def untrusted(data, folder: Path) -> Iterator[str]:
    spec = SanitizeSpec.checked(
        hiding_spec(data) | {"stand_ins": "keep"}
    )  # A cut is made without the service.
    output = folder / "output.csv"
    with (
        deployment("embedded", folder) as stack,
        ruleveil.Client(stack.service.url, stack.new_owner().key) as client,
    ):
        results = {
            "plain": ruleveil.sanitize(data, spec, output=output),
            "private": private.sanitize_privately(data, spec, client, output),
        }
        for name, result in results.items():
            counts = result.report.counts
            yield f"sanitize {name}: damage {counts.damage}, {counts.moved} moved, {counts.removed} removed"
        for k in (2, 5, 10):
            yield f"frugal k={k}: {private.mine_with_fakes(data, SPEC, client, k)[1]}"
        for bits in (64, 256, 1024):
            figures = private.mine_with_bloom(data, SPEC, client, bits)[1]
            yield f"bloom bits={bits}: {figures}, rate {figures.false_positive_rate:.1%}"


def party(data, folder: Path) -> Iterator[str]:
    """Ratios are of CPU time, for the mean party against one `ruleveil mine` of the pooled file."""
    rows = data.transactions
    thresholds = f"--min-support {SPEC.min_support} --min-confidence {SPEC.min_confidence}".split()
    plain = cpu_seconds([["mine", str(data.paths[0]), *thresholds]], folder)
    for split, catalogue in (("rows", rows.labels), ("columns", map(str, range(rows.n)))):
        (folder / "catalogue.txt").write_text("\n".join(catalogue))
        for place in range(3):
            cells = rows.pairs(
                ((rows.cell_rows if split == "rows" else rows.items) % 3 == place).nonzero()[0]
            )
            lines = ((str(row), rows.labels[item]) for row, item in cells.tolist())
            write_rows(folder / f"{place}.csv", [("order", "item"), *lines])
        parties = [
            {"name": str(at), "host": "127.0.0.1", "port": port} for at, port in enumerate(free_ports())
        ]
        terms = {"split": split, "catalogue": "catalogue.txt", "parties": parties}
        (folder / "session.json").write_text(json.dumps(SPEC.model_dump() | terms))
        commands = [
            ["party", f"{place}.csv", "--session", "session.json", "--as", str(place)] for place in range(3)
        ]
        seconds = cpu_seconds(commands, folder) / 3
        yield f"party by {split}: {seconds:.0f} CPU seconds each, {seconds / plain:.0f} times plain mining"


def free_ports() -> list[int]:
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(3)
        ]


def cpu_seconds(commands: list[list[str]], folder: Path) -> float:
    before = os.times()
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "ruleveil_cli", *command], cwd=folder, stdout=subprocess.DEVNULL
        )
        for command in commands
    ]
    if {process.wait() for process in processes} != {0}:
        sys.exit("a command failed")
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


PARTS = {"releases": releases, "private": untrusted, "party": party}

if __name__ == "__main__":
    groceries = ruleveil.read(ROOT.parent / "shared/data/groceries.csv")
    for part in sys.argv[1:] or PARTS:
        with TemporaryDirectory() as scratch:
            for line in PARTS[part](groceries, Path(scratch)):
                print(line, flush=True)
