import csv
import json
from pathlib import Path

from tests.support import EXAMPLE_A, brute_rules

THRESHOLDS = ["--min-count", "3", "--min-confidence", "0.4"]


def mined(ruleveil, flags):
    ran = ruleveil("mine", "a.dat", *THRESHOLDS, "-o", "rules.csv", *flags.split())
    assert ran.code == 0, ran.err
    return ran.out, list(csv.DictReader(Path("rules.csv").read_text().splitlines()))


def test_limits_are_flags(ruleveil):
    every = brute_rules(EXAMPLE_A, min_count=3, min_confidence=0.4)
    for flags, keeps in {
        "--max-length 2": lambda left, right: len(left | right) == 2,
        "--max-antecedent 1 --antecedent-item a --antecedent-item c": lambda left, _: left in ({"a"}, {"c"}),
        "--max-consequent 1 --consequent-item D*": lambda _, right: right == {"d"},
    }.items():
        rows = mined(ruleveil, flags)[1]
        found = {
            tuple(frozenset(json.loads(row[side])) for side in ("antecedent", "consequent")) for row in rows
        }
        assert found == {rule for rule in every if keeps(*rule)} != set()


def test_rules_are_shown_sorted_and_filtered_by_link(ruleveil):
    links = sorted((float(row["link"]) for row in mined(ruleveil, "")[1]), reverse=True)
    out, rows = mined(ruleveil, "--sort link --min-link 0")
    assert [float(row["link"]) for row in rows] == [link for link in links if link >= 0] != links
    assert "Rules by link" in out
    assert "Link" in out
    assert "Link" not in mined(ruleveil, "--no-links")[0]


def test_the_grid_can_count_only_short_rules(ruleveil):
    assert "Rules of up to 2 items" in ruleveil("preview", "a.dat", "--max-length", "2").out
