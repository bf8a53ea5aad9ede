"""The data note beside a copy, and the usual figures in the verdict."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.shop_lines import HEADER, month_lines

SANITIZE = ["sanitize", "a.dat", "--spec", "spec.json"]


def noted_digest(output):
    return json.loads(Path(f"{output}.note.json").read_text())["sha256"]


def test_each_copy_has_its_own_note_and_a_new_run_replaces_it(ruleveil):
    for output, seed in (("out.dat", "1"), ("out.txt", "2"), ("out.dat", "3")):
        assert (
            f"{output}.note.html" in ruleveil(*SANITIZE, "-o", output, "--hide", "a=>c", "--seed", seed).out
        )
    for output in ("out.dat", "out.txt"):
        digest = hashlib.sha256(Path(output).read_bytes()).hexdigest()
        assert noted_digest(output) == digest
        assert digest in Path(f"{output}.note.html").read_text()


@pytest.mark.parametrize("other", ["the input", "the report", "an earlier copy"])
def test_a_note_replaces_no_other_file(ruleveil, other):
    arguments = [*SANITIZE, "-o", "out"]
    if other == "the input":
        arguments[1] = str(Path("a.dat").rename("out.note.html"))
    elif other == "the report":
        arguments += ["--report", "out.note.json"]
    else:
        Path("out.note.json").write_text('[["tea", "jam"]]')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    refused = ruleveil(*arguments)
    assert (refused.code, "the data note would overwrite" in refused.err) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert ruleveil(*arguments, "--no-data-note").code == 0
    assert {path: path.read_bytes() for path in before} == before


def test_a_folder_of_copies_and_their_notes_reads_as_one_dataset(ruleveil):
    Path("sent").mkdir()
    for month in (1, 2):
        Path("in.csv").write_text(HEADER + month_lines(month))
        assert (
            ruleveil("sanitize", "in.csv", "--hide-products", "coffee", "-o", f"sent/{month}.csv").code == 0
        )
    assert json.loads(ruleveil("inspect", "sent", "--json").out)["transactions"] == 1200


def test_the_verdict_lists_the_worst_figure_first(ruleveil):
    Path("in.csv").write_text(HEADER + month_lines(1))
    flags = "--hide-products coffee --keep-all-columns --totals-by Date:month --report report.json"
    lines = ruleveil("sanitize", "in.csv", "-o", "out.csv", *flags.split()).out.splitlines()
    worst = max(json.loads(Path("report.json").read_text())["figures"], key=lambda figure: figure["error"])
    first = lines[lines.index("The usual figures that are furthest off:") + 1]
    assert first.startswith(f"  - {worst['name'].replace('_', ' ')}, for the edited products")
    assert first.endswith(f"{worst['error']:.0%} off")
