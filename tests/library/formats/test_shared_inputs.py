"""Small files of kinds that are easy to misread, run through the command."""

import csv
import json
import re
import shlex
import sys
from itertools import pairwise

import pytest

from ruleveil.formats import read
from ruleveil_cli.main import main
from tests.support import SHARED, shared

_LISTING = SHARED / "inputs/cases.json"
CASES = json.loads(_LISTING.read_text()) if _LISTING.exists() else []
# The files that end in a question or a refusal, and what it must say. All others must be read.
MESSAGES = {
    "long_diagnoses.csv": "`transaction` 'STAY_ID' and `item` 'DX_CODE'",
    "onehot_noheader_id.csv": "`layout` onehot with `transaction` '1'",
    "orange_three_headers.tab": "extra header rows",
    "csv_in_column_a.xlsx": "unsplit CSV lines",
    "pandas_default.json": "a JSON document",
    "html_as.xls": "HTML",
    "spmf_uncertain.txt": "uncertain",
    "spmf_sequence.txt": "sequence",
    "stray_nul.csv": "line 42",
    "receipts_restart_store.csv": "--spec",
}
# What every line under the header of a release must look like.
LINES = {
    "numpy_cell.csv": r"\d+,\['[a-z ]+'( '[a-z ]+')*\]",
    "r_vector_cell.csv": r'\d+,([a-z ]+|"c\(""[a-z ]+""(, ""[a-z ]+"")+\)")',
    "pivot_grand_total.csv": r"\d+(,1?){8}",
    "item_qty_pairs.csv": r"\d+(,[a-z ]+,\d)+(,,)*",
    "padded_NA.csv": r"[a-z ]+(,[a-z ]+)*(,NA)*",
    "subtotal_rows.csv": r"\d+,[a-z ]+,\d",
    "id_colon.txt": r"T\d+: [a-z ]+(, [a-z]+( [a-z]+)?)*",
}


def reading_flags(words):
    options = {"transaction": [value for flag, value in pairwise(words) if flag == "--transaction"]}
    if "--layout" in words:
        options["layout"] = words[words.index("--layout") + 1]
    return options | ({"header": True} if "--header" in words else {})


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_result_is_right_or_the_message_names_the_cause(case, tmp_path, monkeypatch, capsys):
    name, expected = case["file"], case["expected"]
    path, out = shared(f"inputs/{name}"), tmp_path / f"out-{name}"
    command, *flags = shlex.split(case["command"])
    output = ["-o", str(out)] if command == "sanitize" else []
    monkeypatch.setattr(sys, "argv", ["ruleveil", command, str(path), *flags, *output])
    with pytest.raises(SystemExit) as end:
        main()
    said = " ".join(capsys.readouterr().err.split())
    if end.value.code:
        assert name in MESSAGES, said
        assert (
            MESSAGES[name].replace("`", "") in said.replace("`", "").replace("--", "")
            or MESSAGES[name] in said
        )
        assert not out.exists()
        return

    summary = read(path, **reading_flags(flags)).summary
    assert [getattr(summary, fact) for fact in ("transactions", "items", "layout")] == [
        expected[fact] for fact in ("transactions", "items", "layout")
    ]
    if command == "sanitize":
        check_release(name, out, flags)


def check_release(name, out, flags):
    first, second = flags[flags.index("--hide") + 1].split(" => ")
    released = list(map(set, read(out, **reading_flags(flags)).transactions))
    holding = [basket for basket in released if first in basket]
    both = sum(second in basket for basket in holding)
    assert both < 0.2 * len(released) or both < 0.5 * len(holding)
    if name in LINES:
        lines = out.read_text().splitlines()
        assert [line for line in lines[1:] if not re.fullmatch(LINES[name], line)] == []
        assert name.endswith(".txt") or len(set(map(len, csv.reader(lines)))) == 1
    if name == "arff_one_sparse_row.arff":
        assert sum(line.startswith("{") for line in out.read_text().partition("@data")[2].splitlines()) <= 1


def test_the_groceries_as_one_quoted_column(tmp_path):
    with shared("data/groceries.csv").open(newline="") as source, (tmp_path / "one").open("w") as file:
        csv.writer(file).writerows([",".join(row)] for row in csv.reader(source))
    summary = read(tmp_path / "one").summary
    assert (summary.transactions, summary.items) == (9_835, 169)
