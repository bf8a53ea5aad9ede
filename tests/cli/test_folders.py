import json
import re
import tempfile
from pathlib import Path

import pytest

from tests.shop_lines import HEADER, baskets_of, lines_of, link, month_lines

READ = ["--transaction", "Order", "--item", "Item"]
HIDE = [*READ, "--hide", "nappies=>coffee"]


@pytest.fixture
def year(ruleveil, monkeypatch, tmp_path):
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "20000")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    for folder in ("year", "temporary"):
        Path(folder).mkdir()
    for month in (1, 2):
        Path(f"year/{month}.csv").write_text(HEADER + month_lines(month))
    return baskets_in("year")


def baskets_in(folder):
    return baskets_of([line for path in Path(folder).iterdir() for line in lines_of(path.read_text())])


def test_a_folder_in_parts_is_inspected_mined_sanitized_and_audited(ruleveil, year):
    assert json.loads(ruleveil("inspect", "year", "--json", *READ).out)["transactions"] == len(year)
    both = sum({"nappies", "coffee"} <= basket for basket in year)
    mined = ruleveil(
        "mine", "year", *READ, "--min-count", str(both), "--min-confidence", "0.1", "--top", "99"
    )
    assert re.findall(r"\[nappies\] => PLAIN COFFEE\D+(\d+)", mined.out) == [str(both)]

    ran = ruleveil("sanitize", "year", *HIDE, "--effort", "fast", "-o", "out", "--report", "report.json")
    assert ran.out.startswith(f"Read {len(year):,} transactions of ")
    assert sorted(path.name for path in Path("out").iterdir()) == ["1.csv", "2.csv"]
    assert abs(link(baskets_in("out"), "nappies", "coffee")) < 3 < link(year, "nappies", "coffee")
    assert [ruleveil("audit", folder, *HIDE).code for folder in ("year", "out")] == [3, 0]
    assert Path("report.ledger").exists()
    assert list(Path("temporary").iterdir()) == []


@pytest.mark.parametrize(
    "paths",
    ["-o year/out", "-o a.dat", "-o temporary --report temporary/r.json", "-o out --report year/r.json"],
)
def test_nothing_is_written_into_the_input_and_no_report_into_the_release(ruleveil, year, paths):
    before = set(Path().rglob("*"))
    assert ruleveil("sanitize", "year", *HIDE, *paths.split()).code == 2
    assert set(Path().rglob("*")) == before
