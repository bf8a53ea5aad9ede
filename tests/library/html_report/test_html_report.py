import base64
import hashlib
import html
import re
import subprocess
import sys

import pytest

import ruleveil
from ruleveil.html_report import CONTENT_SECURITY_POLICY, render
from ruleveil.html_report.figures import PICTURED_RULES, fates, rule_rows
from ruleveil.html_report.wording import percent
from tests.library.helpers import read_baskets, rule, sides, write_baskets, write_rows
from tests.library.html_report.pages import MARKUP, report_of, verdict
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC, brute_rules, random_baskets

ONLY_BY_CUSTOMER = {"secrecy": "thresholds", "min_confidence": 0.9, "max_edits": 0}


@pytest.fixture
def example(tmp_path):
    path = write_baskets(tmp_path / "in.dat", EXAMPLE_A)
    return lambda **spec: report_of(path, tmp_path / "out.dat", **EXAMPLE_A_SPEC | spec)


@pytest.fixture
def by_customer(tmp_path):
    """Each customer buys tea in one order and jam in the next. Every name is markup."""
    tea, jam, customer = (name + MARKUP for name in ("tea", "jam", "customer"))
    rows = [
        {"order": 2 * number + visit, "item": item, customer: f"c{number}", "note" + MARKUP: ""}
        for number in range(20)
        for visit, first in enumerate((tea, jam))
        for item in (first, "milk", *([jam] if first == tea and number < 12 else []))
    ]
    data = ruleveil.read(write_rows(tmp_path / "in.csv", rows), transaction=["order"], item="item")
    spec = {"min_count": 5, "min_confidence": 0.5, "keep_columns": [customer], "protect": [tea]}
    spec["columns"] = {customer: {"role": "customer"}}
    spec["sensitive"] = [{"antecedent": [tea], "consequent": [jam]}]
    return lambda **more: report_of(data, tmp_path / "out.csv", **spec | more)


def test_a_release_is_confidential_and_has_its_digest(example, tmp_path):
    report = example()
    assert verdict(report) == (
        "warn",
        "All 3 secret rules are hidden from your thresholds, at a cost in sales",
    )
    assert "<b>Confidential</b>" in render(report)
    assert hashlib.sha256((tmp_path / "out.dat").read_bytes()).hexdigest() in render(report)


def test_a_failure_says_not_to_share(example):
    report = example(max_edits=0)
    assert verdict(report) == ("bad", "Do not share: 3 of 3 secret rules could not be hidden")
    assert "the limit on edits allows too few" in render(report)
    assert "None was released" in render(report)
    assert "badge good" not in render(report)


def test_hiding_nothing_is_no_success(example):
    """Version 0.1.0 stored such reports."""
    report = example()
    audit = report.audit.model_copy(update={"links": [], "rules": []})
    report = report.model_copy(update={"sensitive": [], "audit": audit})
    assert verdict(report) == ("warn", "Nothing was hidden")


def test_an_exposing_column_is_in_the_verdict_even_if_accepted(by_customer):
    column = "customer" + MARKUP
    assert verdict(by_customer(**ONLY_BY_CUSTOMER)) == (
        "bad",
        f"Do not share: the column {column} would give a secret away",
    )
    accepted = by_customer(accept_exposure=[column], **ONLY_BY_CUSTOMER)
    assert re.search(r"Rules under the thresholds</dt>\s*<dd>0\s", render(accepted))
    tone, title = verdict(accepted)
    assert tone == "warn"
    assert f"hidden from your thresholds, except through the column {column}" in title


def test_names_stay_text_and_the_page_stands_alone(by_customer):
    page = render(by_customer())
    assert html.escape("tea" + MARKUP) in page
    assert not re.search(r"<script|<link|<img|\b(src|href|style)=|url\(|@import", page)
    [styles] = re.findall(r"<style>(.*?)</style>", page, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(styles.encode()).digest()).decode()
    assert CONTENT_SECURITY_POLICY.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")
    assert CONTENT_SECURITY_POLICY in html.unescape(page)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("support", [{"min_count": 4}, {"min_support": 0.1}])
def test_the_pictures_agree_with_brute_force(tmp_path, seed, support):
    baskets, thresholds = random_baskets(seed), {**support, "min_confidence": 0.5}
    marks = [{"match": {"antecedent": "a", "consequent": "b"}}, {"itemset": ["c", "d", "e"]}]
    data = write_baskets(tmp_path / "in.dat", baskets)
    report = report_of(data, tmp_path / "out.dat", sensitive=marks, secrecy="thresholds", **thresholds)
    before, after = (
        brute_rules(rows, **thresholds) for rows in (baskets, read_baskets(tmp_path / "out.dat"))
    )

    kept, unavoidable, avoidable, invented = fates(report)
    assert (kept, invented) == (len(before & after), len(after - before))
    assert unavoidable + avoidable == len(before - after - set(map(sides, report.sensitive)))
    for row in rule_rows(report):
        tracks = [track for track in (row.support, row.confidence) if track]
        assert all(0 <= place <= 100 for track in tracks for place in track)
        assert any(track.after < track.margin < track.threshold for track in tracks)
        if row.result.antecedent:
            assert all(track.before >= track.threshold for track in tracks) == (sides(row.result) in before)


def test_a_visible_rule_is_pictured_however_many_are_hidden(example):
    report = example()
    shown = report.sensitive[0].model_copy(update={"hidden": False, **rule("x => y")})
    sensitive = [*report.sensitive * PICTURED_RULES, shown]
    audit = report.audit.model_copy(update={"rules": report.audit.rules[:1] * len(sensitive)})
    crowded = report.model_copy(update={"sensitive": sensitive, "audit": audit})
    assert rule_rows(crowded)[0].result == shown
    assert f"{PICTURED_RULES} of {len(sensitive)} are pictured" in render(crowded)


@pytest.mark.parametrize(
    ("spec", "said"),
    [({"max_rules": 1}, "too many rules"), ({"min_confidence": 0}, "All 3 secret rules are hidden")],
)
def test_figures_that_do_not_exist_are_left_out(example, spec, said):
    page = render(example(**spec))
    assert said in page
    assert not re.search(r"None%|\bnan\b|\binf\b", page)


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (0.07, "7%"), (0.01125, "1.13%"), (0.00005, "0.005%"), (0.99999, "99.9+%"), (1, "100%")],
)
def test_percentages_never_round_to_none_or_all(share, text):
    assert percent(share) == text


def test_rendering_needs_no_heavy_import():
    code = "import sys, ruleveil.html_report; sys.exit(bool({'numba', 'pyarrow'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
