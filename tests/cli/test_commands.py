import csv
import json
import re
from pathlib import Path

import pytest

from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT

THRESHOLDS = ["--min-count", "3", "--min-confidence", "0.4"]


def test_inspect_shows_the_layout_and_counts(ruleveil):
    found = json.loads(ruleveil("inspect", "a.dat", "--json").out)
    assert (found["layout"], found["transactions"], found["items"]) == ("basket", 9, 8)
    assert "9 transactions of 8 distinct items" in ruleveil("inspect", "a.dat").out


def test_reading_options_are_flags(ruleveil):
    Path("lines.txt").write_text("x\t1\ttea\nx\t1\tjam\ny\t1\ttea\ny\t1\tbag\n")
    flags = "--layout long --no-header --delimiter \\t --transaction 1 --transaction 2 --item 3"
    assert json.loads(
        ruleveil("inspect", "lines.txt", "--json", "--ignore-items", "bag", *flags.split()).out
    )["preview"] == [
        ["jam", "tea"],
        ["tea"],
    ]


def test_mine_writes_every_rule_and_says_what_it_does_not_print(ruleveil):
    assert "13 more are not shown" in ruleveil("mine", "a.dat", "--spec", "spec.json").out
    assert "33 rules" in ruleveil("mine", "a.dat", *THRESHOLDS, "-o", "rules.csv").out
    assert len(list(csv.DictReader(Path("rules.csv").read_text().splitlines()))) == 33


def test_sanitize_writes_the_copy_and_a_private_report(ruleveil):
    ran = ruleveil(
        "sanitize", "a.dat", "--spec", "spec.json", "--hider", "mdsrrc", "-o", "out", "--report", "r.json"
    )
    assert (ran.code, ran.err) == (0, "")
    assert "Hidden from the thresholds only." in ran.out
    assert Path("out").read_text().splitlines()[:2] == ["a b c e", "a d"]
    assert json.loads(Path("r.json").read_text())["counts"]["lost"] == 8
    assert {Path(name).stat().st_mode & 0o777 for name in ("r.json", "r.ledger")} == {0o600}


def test_a_report_named_html_is_a_private_page_that_a_later_release_can_build_on(ruleveil):
    ruleveil("sanitize", "a.dat", "--spec", "spec.json", "-o", "first", "--report", "r.html")
    assert Path("r.html").read_text().lower().startswith("<!doctype html>")
    assert {Path(name).stat().st_mode & 0o777 for name in ("r.html", "r.ledger")} == {0o600}
    ruleveil("sanitize", "a.dat", "--spec", "spec.json", "-o", "next", "--based-on", "r.html", "--seed", "9")
    assert Path("next").read_text() == Path("first").read_text()


def test_hide_adds_to_the_rules_of_a_spec_file(ruleveil):
    ruleveil(
        "sanitize", "a.dat", "--spec", "spec.json", "--hide", "c, d => e", "-o", "out", "--report", "r.json"
    )
    last = json.loads(Path("r.json").read_text())["sensitive"][3]
    assert (last["antecedent"], last["consequent"], last["hidden"]) == (["c", "d"], ["e"], True)


def test_hide_takes_quoted_names(ruleveil):
    Path("b.csv").write_text('"salt, coarse",a=>b\n' * 3 + "oil\n")
    ran = ruleveil("preview", "b.csv", *THRESHOLDS, "--hide", '"salt, coarse" => "a=>b"', "--json")
    [rule] = json.loads(ran.out)["selected"]
    assert (rule["antecedent"], rule["consequent"]) == (["salt, coarse"], ["a=>b"])


def test_not_hidden_has_its_own_exit_code_and_a_report(ruleveil):
    protect = ["--protect", "a", "--protect", "b", "--protect", "d"]
    ran = ruleveil("sanitize", "a.dat", "--spec", "spec.json", *protect, "-o", "out", "--report", "r.json")
    assert ran.code == 3
    assert "[not_hidden]" in ran.err
    assert json.loads(Path("r.json").read_text())["verified"] is False
    assert not Path("out").exists()


def test_audit_passes_the_copy_and_fails_the_original(ruleveil):
    ruleveil("sanitize", "a.dat", "--spec", "spec.json", "-o", "out")
    assert [ruleveil("audit", name, "--spec", "spec.json").code for name in ("out", "a.dat")] == [0, 3]


def test_preview_needs_no_thresholds(ruleveil):
    assert "Rules by minimum support" in ruleveil("preview", "a.dat").out
    assert "selects 3 rules" in ruleveil("preview", "a.dat", "--spec", "spec.json").out


@pytest.mark.parametrize(
    ("flags", "shown"), [("--spec spec.json", False), ("--spec spec.json --grid", True), ("--no-grid", False)]
)
def test_preview_prints_the_grid_beside_a_selection_only_if_asked(ruleveil, flags, shown):
    ran = ruleveil("preview", "a.dat", *flags.split())
    assert (ran.code, "Rules by minimum support" in ran.out) == (0, shown)


def test_share_rules_offers_no_flag_about_edits(ruleveil):
    offered = set(re.findall(r"--[a-z-]+", ruleveil("share-rules", "--help").out))
    assert offered >= {"--hide", "--margin", "--min-support"}
    assert offered.isdisjoint({"--protect", "--keep-column", "--seed"})


def test_another_hider_does_not_inherit_the_options_of_a_spec_file(ruleveil):
    Path("spec.json").write_text(json.dumps(EXAMPLE_A_SPEC | {"options": {"effort": "fast"}}))
    ran = ruleveil("sanitize", "a.dat", "--spec", "spec.json", "--hider", "mdsrrc", "-o", "out")
    assert (ran.code, ran.err) == (0, "")


def test_hiders_lists_one_default(ruleveil):
    assert [hider["id"] for hider in json.loads(ruleveil("hiders", "--json").out) if hider["default"]] == [
        "balanced"
    ]
    assert "mdsrrc" in ruleveil("hiders").out


def test_item_names_are_printed_as_text(ruleveil):
    Path("b.csv").write_text("[bold]tea[/red],jam\u202e\n" * 3 + "oil\n")
    printed = ruleveil("mine", "b.csv", *THRESHOLDS).out
    assert "[bold]tea[/red]" in printed
    assert "jam\\u202e" in printed


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        (b"", "inspect bad", "empty"),
        (bytes(range(256)) * 9, "inspect bad", "binary"),
        (b"{", "sanitize a.dat --spec bad -o out", "not valid JSON"),
        (
            b'{"sensitive": [], "sensitive": []}',
            "sanitize a.dat --spec bad -o out",
            "'sensitive' is given twice",
        ),
        (b"", "sanitize a.dat --spec nowhere.json -o out", "nowhere.json: No such file"),
        (b"", "sanitize a.dat --spec spec.json --hide a->b -o out", "--hide takes one rule"),
        (b"", "sanitize a.dat --spec spec.json --hide a=>z -o out", "no item is named 'z'"),
        (b"", "sanitize a.dat --spec spec.json -o a.dat", "different files"),
        (b"", "sanitize a.dat --spec spec.json -o out --report out", "different files"),
        (b"", "sanitize a.dat --spec spec.json -o no/out", "does not exist"),
        (b"", "mine a.dat --spec spec.json -o .", "not a regular file"),
        (b"", "sanitize a.dat --policy pol_1 -o out", "--policy needs --url"),
        (b"", "mine a.dat --min-support 5 --min-confidence 0.5", "at most 1"),
    ],
)
def test_bad_input_names_its_cause_and_loses_nothing(ruleveil, content, arguments, cause):
    Path("bad").write_bytes(content)
    ran = ruleveil(*arguments.split())
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err
    assert Path("a.dat").read_text() == EXAMPLE_A_TEXT
    assert not Path("out").exists()


@pytest.mark.usefixtures("example_shop")
def test_send_treats_a_column(ruleveil):
    blank = "Price:=blank except supplier:=Tolliver && category:=tea"
    flags = ["--catalogue", "products.csv", "--hide-products", "brand:=Private", "--keep-all-columns"]
    sends = ["--send", "Customer:=pseudonym", "--send", blank]
    out = ruleveil("sanitize", "2025-01.csv", *flags, *sends, "-o", "out.csv").out
    assert "Customer (as a pseudonym)" in out
    assert "This is not anonymity" in out
    with Path("out.csv").open() as file:
        assert len({line["Sku"] for line in csv.DictReader(file) if line["Price"]}) == 1
