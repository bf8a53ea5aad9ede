"""Files with random derived columns: which go out, and what a recipient finds through them.

python -m benchmarks.columns [--files 360] [--accept]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import ruleveil
from benchmarks.column_recipient import best_search
from benchmarks.derived_columns import HARMLESS, PLAIN, SECRET, with_columns
from benchmarks.links import row

FOUND = 4
"""Deviations. The best of a hundred searches seldom gets so far by chance."""


def trial(seed: int, folder: Path, *, accept: bool = False) -> list[dict[str, object]]:
    """A record for each further column of one file. With `accept`, all go out, as a control."""
    lines, kinds = with_columns(seed)
    lines.to_csv(folder / "in.csv", index=False)
    result = ruleveil.sanitize(
        ruleveil.read(folder / "in.csv", transaction=["Order"], item="Product"),
        output=folder / "out.csv",
        sensitive=[{"products": SECRET}],
        keep_columns="all",
        accept_exposure=list(kinds) if accept else [],
    )
    release = pd.read_csv(result.output, keep_default_na=False)
    assert set(PLAIN) <= set(release), "an ordinary column was left out"
    true_orders = {
        int(edit.to_key): int(edit.key) for edit in result.edit_list() if edit.item == SECRET and edit.to_key
    }
    records = []
    for title, kind in kinds.items():
        standing, lead = (
            best_search(release, title, SECRET, true_orders) if title in release else (None, None)
        )
        records.append(
            {"seed": seed, "kind": kind, "released": title in release, "standing": standing, "lead": lead}
        )
    return records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=360)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first file")
    parser.add_argument(
        "--accept", action="store_true", help="release every column, to see the searches work"
    )
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        seeds = range(given.first, given.first + given.files)
        found = pd.DataFrame(
            [each for seed in seeds for each in trial(seed, Path(folder), accept=given.accept)]
        )
    found["found"] = found.lead >= FOUND
    row("Kind", "Columns", "Released", "True orders found", "Best lead", "Seeds")
    for kind, own in found.groupby("kind"):
        row(
            kind,
            len(own),
            int(own.released.sum()),
            int(own.found.sum()),
            float(own.lead.max()),
            " ".join(map(str, own.seed[own.found][:3])),
        )
    for name, own in found.groupby(
        found.kind.isin(HARMLESS).map({True: "All harmless", False: "All derived"})
    ):
        row(name, len(own), int(own.released.sum()), int(own.found.sum()), float(own.lead.max()), "")


if __name__ == "__main__":
    main()
