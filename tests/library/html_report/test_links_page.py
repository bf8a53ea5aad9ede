"""What the page says of an analyst's view, and of sales."""

import html
import random
import re

import pytest

import ruleveil
from ruleveil.html_report import render
from ruleveil.html_report.links import CHANCE, LISTED_SECRETS, LinkScale, worst_first
from ruleveil.html_report.wording import amount, ordinal, score
from ruleveil.schemas.report import Report
from tests.library.helpers import rule, write_rows
from tests.library.html_report.pages import MARKUP, report_of, text, verdict

ERRANDS = [
    ["nappies", "wipes", "food", "coffee"],
    ["tea", "jam", "scones"],
    ["bread", "butter"],
    ["rice", "peas"],
]
SECRET = [rule("nappies => coffee")]
COFFEE = [{"products": {"Description": "coffee*"}}]
THRESHOLDS = {"min_support": 0.05, "min_confidence": 0.6}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Order lines of two units at 2.50, whose descriptions are markup."""
    folder, rng = tmp_path_factory.mktemp("shop"), random.Random(1)
    baskets = [
        {item for item in rng.choice(ERRANDS) if rng.random() < 0.75} | {f"extra{rng.randrange(12)}"}
        for _ in range(800)
    ]
    rows = [
        {"Order": order, "Item": item, "Description": item + MARKUP, "Quantity": 2, "Price": "2.50"}
        | {"Date": f"2024-0{1 + order // 400}-15"}
        for order, basket in enumerate(baskets)
        for item in sorted(basket)
    ]
    data = ruleveil.read(write_rows(folder / "in.csv", rows), transaction=["Order"], item="Item")
    return lambda sensitive, **spec: report_of(data, folder / "out.csv", sensitive=sensitive, **spec)


@pytest.fixture(scope="module")
def unlinked(shop):
    return shop(SECRET)


def with_links(report, *changes):
    links = [report.audit.links[0].model_copy(update=change) for change in changes]
    return report.model_copy(update={"audit": report.audit.model_copy(update={"links": links})})


def test_an_unlinked_rule_leads_with_its_link_and_rank(unlinked):
    [link], page = unlinked.audit.links, text(unlinked)
    assert verdict(unlinked) == ("good", "The secret rule is hidden from an analyst")
    assert f"link went from {score(link.link_before)} to {score(link.link_after)}" in page
    assert f"to {ordinal(link.secret_partner.rank_after)} of {link.ranked}" in page
    assert page.index("What the recipient sees") < page.index("What it cost")
    assert "a real sale on the wrong order, and so on the wrong customer" in page


def test_a_cut_is_named_with_its_cost(unlinked):
    [cut] = unlinked.cuts
    assert f"all links were cut from {cut.item}" in text(unlinked)
    assert f"{cut.lines} lines changed, {cut.rules_lost} other rules lost" in text(unlinked)


def test_a_stand_in_that_is_kept_is_a_warning_and_comes_with_the_mark_that_hides_it(shop):
    report = shop(SECRET, stand_ins="keep")
    title = "Only partly hidden: a recipient can find 1 of 1 secret rule through stand-ins"
    assert verdict(report) == ("warn", title)
    first = report.audit.links[0].stand_ins[0]
    assert first.item in ("wipes", "food")
    name, secret = (report.descriptions[item] for item in (first.item, first.stands_for))
    assert f"{name} stands in for {secret} {first.link:.1f} {name} {first.item}" in text(report)


def test_thresholds_that_the_report_picked_are_no_promise(unlinked):
    page = text(unlinked)
    assert "You gave no thresholds" in page
    assert not re.search("your thresholds|Thresholds|margin", page)


def test_products_alone_are_secrets_and_their_cost_is_in_money(shop):
    report = shop(COFFEE, keep_columns="all")
    page, moved = text(report), report.sales.lines.moved
    assert verdict(report) == ("good", "The secret product is hidden from an analyst")
    assert "totals are exact , in the whole file and within each day of Date" in page
    assert all(f"{amount(each * moved)} moved" in page for each in (1, 2, 5))
    assert f"What goes with coffee{MARKUP} coffee" in page
    assert not re.search(r"<script|\b(src|href|style)=", render(report))


def test_a_product_that_is_removed_is_no_plain_success(shop):
    report = shop(COFFEE, options={"edits": ["remove"]})
    assert verdict(report) == ("warn", "The secret product is hidden from an analyst, at a cost in sales")
    assert "loses 100% of its" in text(report)
    assert "are exact" not in text(report)


def test_thresholds_alone_say_what_an_analyst_finds(shop):
    report = shop(SECRET, secrecy="thresholds", **THRESHOLDS)
    title = "The secret rule is hidden from your thresholds, but an analyst can still find it"
    assert verdict(report) == ("warn", title)
    assert "Still linked" in text(report)
    assert "That says nothing of sales, which the copy understates" in text(report)


def test_a_failure_counts_rules_and_products(shop):
    report = shop([*SECRET, rule("coffee => nappies"), {"products": "tea"}], max_edits=0)
    title = "Do not share: 1 of 1 secret rule and 1 of 1 secret product could not be hidden"
    assert verdict(report) == ("bad", title)
    assert "As mined Must be hidden 2 still linked" in text(report)


@pytest.mark.parametrize(
    ("change", "tone", "said"),
    [
        ({"below_chance": True, "link_after": -6}, "warn", "1 now stands out as too rare"),
        ({"below_chance": True, "link_after": -6, "link_before": -6}, "good", "Rare before too"),
        (
            {"linked_in": ["as mined, with earlier releases"]},
            "warn",
            "rows that were sent before give away 1 of 1 secret rule",
        ),
        ({"link_after": 4}, "good", "Too few to tell"),
    ],
)
def test_a_secret_that_is_not_linked_may_still_need_a_word(unlinked, change, tone, said):
    report = with_links(unlinked, change)
    assert verdict(report)[0] == tone
    assert said in text(report)


def test_a_linked_secret_is_listed_however_many_are_not(unlinked):
    unranked = {"linked": True, "ranked": 0, "secret_partner": None, "best_partners": []}
    crowded = with_links(unlinked, *[{}] * 2 * LISTED_SECRETS, unranked)
    assert worst_first(crowded)[0].linked
    assert f"{LISTED_SECRETS} of {2 * LISTED_SECRETS + 1} are listed" in text(crowded)
    assert render(crowded).count("<figure>") == 12


def test_an_older_report_claims_nothing_about_an_analyst(shop):
    stored = shop(SECRET, secrecy="thresholds", **THRESHOLDS).model_dump(
        exclude={"headline": ..., "secrecy": ..., "sales": ..., "cost_thresholds": ...}
        | {"audit": {"headline", "links"}}
    )
    report = Report.model_validate(stored)
    assert verdict(report)[0] == "warn"
    assert "does not measure what an analyst finds" in text(report)
    assert "Items changed most" in text(report)


def test_protected_items_by_column_are_in_words(shop):
    page = render(shop(SECRET, protect=["rice", {"Description": "tea<*"}]))
    assert html.escape("rice, those whose Description matches tea<*") in page


def test_the_scale_shows_a_weak_link_beside_a_strong_one(unlinked):
    scale = LinkScale.fitting(with_links(unlinked, {"link_before": 80, "link_after": 1}).audit.links)
    places = [scale.place(link) for link in (-CHANCE, 0, 1, CHANCE, 80)]
    assert places == sorted(places)
    assert 0 < places[0] < places[-1] < 100
    assert places[2] - places[1] > 5


@pytest.mark.parametrize("rank", ["1st", "2nd", "3rd", "4th", "11th", "21st", "112th", "3,443rd"])
def test_ranks_are_ordinals(rank):
    assert ordinal(int(rank[:-2].replace(",", ""))) == rank
