"""What turns a verdict amber, what a failure is blamed on, and the words for both."""

import random
import re

import pytest

import ruleveil
from ruleveil.html_report.plain_words import in_words
from ruleveil.schemas.reservations import reservations
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.schemas.tightening import loosenings
from ruleveil_store.errors import AlreadySent, BaseDeleted, PolicyLoosened, ReleaseOutdated
from tests.library.helpers import rule
from tests.library.html_report.pages import report_of, verdict
from tests.shop_lines import HEADER, READING, RULE, month_lines

THRESHOLDS = {"min_support": 0.05, "min_confidence": 0.5, "secrecy": "thresholds"}
JOB = "job_" + "5" * 24


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "in.csv").write_text(HEADER + month_lines(1, orders=300))
    data = ruleveil.read(tmp_path / "in.csv", transaction=["Order"], item=READING["item"])
    return lambda **spec: report_of(data, tmp_path / "out.csv", **{"sensitive": [RULE]} | spec)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({}, []),
        (THRESHOLDS, ["still_linked", "sales_lost"]),
    ],
)
def test_only_a_release_without_reservations_is_green(shop, spec, expected):
    report = shop(**spec)
    assert reservations(report) == expected
    assert verdict(report)[0] == ("warn" if expected else "good")


def test_invented_sales_are_a_reservation(shop):
    report = shop(**THRESHOLDS, hider="isl", options={})
    assert report.counts.added
    assert "data_invented" in reservations(report)


def test_a_table_that_lost_most_of_its_rows_says_so(tmp_path):
    rng = random.Random(0)
    rows = [("a", "x") if rng.random() < 0.88 else (rng.choice("bc"), rng.choice("yz")) for _ in range(200)]
    (tmp_path / "in.csv").write_text("p,q\n" + "".join(f"{p},{q}\n" for p, q in rows))
    data, secret = ruleveil.read(tmp_path / "in.csv", layout="table", header=True), rule("p=a => q=x")
    report = report_of(data, tmp_path / "out.csv", **THRESHOLDS, sensitive=[secret], protect=["p=b", "p=c"])
    lost = 1 - (len((tmp_path / "out.csv").read_text().splitlines()) - 1) / len(rows)
    assert lost > 0.8
    assert "transactions_lost" in reservations(report)
    tone, title = verdict(report)
    assert tone == "warn"
    assert title.endswith(f"{100 * lost:.3g}% of the transactions are gone")


@pytest.mark.parametrize("secrecy", [{}, THRESHOLDS], ids=["unlinked", "thresholds"])
@pytest.mark.parametrize(
    "limit", [{"protect": ["nappies", "coffee"]}, {"max_edits": 2}], ids=["protect", "max_edits"]
)
def test_a_failure_is_blamed_on_the_limit_that_caused_it_alone(shop, secrecy, limit):
    harmless = {"protect": ["bread"], "max_item_loss": 1}
    assert shop(**secrecy, **harmless).obstacles == []
    assert shop(**secrecy, **harmless | limit).obstacles == [*limit]


def test_a_failure_of_another_hider_is_blamed_on_it(shop):
    assert shop(**THRESHOLDS, hider="mdsrrc", options={}, protect=["nappies", "coffee"]).obstacles == [
        "hider"
    ]


def refusals():
    strict = {
        "sensitive": [RULE],
        "min_support": 0.1,
        "min_confidence": 0.3,
        "max_edits": 1,
        "max_item_loss": 0.1,
    }
    loose = {"sensitive": [RULE], "min_count": 9, "min_confidence": 0.4, "keep_columns": ["a"], "margin": 0}
    loose |= {"accept_exposure": ["a"], "max_itemsets": 9, "max_rules": 9, "totals_by": []}
    unmet = list(loosenings(SanitizeSpec.checked(strict), SanitizeSpec.checked(loose)))
    policy = "pol_" + "5" * 24
    yield from (PolicyLoosened(policy, unmet), ReleaseOutdated.behind_policy(policy, 2, unmet))
    yield from (ReleaseOutdated.undoes(JOB, "default", 3), ReleaseOutdated.not_checked_with(JOB, "Tolliver"))
    yield from (AlreadySent(JOB), BaseDeleted(JOB))


def test_plain_words_name_no_field_and_no_id(shop):
    messages = [*map(str, refusals()), *shop(**THRESHOLDS).notes, *shop(max_edits=0).notes]
    for budget in ("max_itemsets", "max_rules"):
        with pytest.raises(ruleveil.RuleveilError) as refused:
            shop(**THRESHOLDS, sensitive=[{"match": {"any": "coffee"}}], **{budget: 1})
        messages.append(str(refused.value))
    jargon = re.compile(r"\w_\w|`|/v1/")
    assert sum(bool(jargon.search(message)) for message in messages) >= 10
    assert [words for words in map(in_words, messages) if jargon.search(words)] == []
