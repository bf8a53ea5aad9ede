"""The groups within which the totals stay exact by default."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ruleveil
from ruleveil.releases import Background
from ruleveil.releases.ledger_file import load_ledger
from tests.library.grocer import PARTNER, RANGE, SPEC, grocer_lines, lift, units

BUSY = grocer_lines(240, days=8, stores=2)
WEEKS = grocer_lines(60, days=28, stores=6)


def says(report, words):
    return any(words in note for note in report.notes)


@pytest.mark.parametrize(
    ("lines", "chosen", "exact", "inexact"),
    [
        (BUSY, ["store", "date:day"], ["store", "date"], ["customer"]),
        (BUSY.drop(columns="store"), ["date:day"], ["date"], ["customer"]),
        (
            grocer_lines(110, 14, stores=2),
            ["store", "date:week", "date:month"],
            ["store", "isoweek"],
            ["date"],
        ),
        (WEEKS, ["date:week", "date:month"], ["isoweek"], ["store"]),
        (grocer_lines(6, 59, stores=2, first_day="2025-01-01"), ["date:month"], [], ["isoweek"]),
    ],
    ids=["store and day", "one shop", "store and week", "week", "month"],
)
def test_totals_are_as_fine_as_the_crowd_allows_and_always_by_month(send, lines, chosen, exact, inexact):
    release, report = send(lines)
    assert report.sales.totals_by == chosen
    assert units(release, "month", *exact) == units(lines, "month", *exact)
    assert units(release, *inexact) != units(lines, *inexact)
    assert lift(lines, RANGE, PARTNER) > 4
    assert lift(release, RANGE, PARTNER) < 2
    assert says(report, "faint link") == (chosen != ["date:month"])


def test_a_store_is_no_crowd_if_its_orders_come_from_a_few_customers(send):
    _, report = send(grocer_lines(240, days=7, stores=2, customers=48, first_day="2025-01-06"))
    assert "store" not in report.sales.totals_by


def test_one_tiny_store_among_large_ones_is_not_left_alone_with_its_lines(send):
    kiosk = BUSY.order.str.endswith(("00", "25", "50", "75"))
    _, report = send(BUSY.assign(store=BUSY.store.mask(kiosk, "kiosk")))
    assert "date:day" not in report.sales.totals_by


def test_a_files_own_weeks_are_kept_and_a_weekday_is_no_period(send):
    """These weeks begin on a Thursday."""
    days = (WEEKS.date - pd.Timestamp("2025-01-23")).dt.days
    lines = WEEKS.assign(cycle=days // 7 + 1, weekday=WEEKS.date.dt.day_name())
    release, report = send(lines)
    assert report.sales.totals_by == ["cycle", "date:month"]
    assert units(release, "cycle", "month") == units(lines, "cycle", "month")


def test_a_chain_that_starts_with_one_week_knows_that_column_by_its_title(send):
    lines = WEEKS[WEEKS.date < "2025-02-03"]
    _, report = send(lines.assign(week_no=5, country="FR"))
    assert report.sales.totals_by == ["week_no", "date:month"]


def test_a_chain_keeps_its_groups_until_the_owner_changes_them(send, tmp_path):
    def later(number):
        lines = grocer_lines(240, days=4, stores=2, first_day=f"2025-0{number}-03", seed=number)
        return lines.assign(order=lines.order + f"-{number}")

    send(WEEKS, "first")
    _, kept = send(later(3), "second", based_on=tmp_path / "first.json")
    _, changed = send(later(4), "third", based_on=tmp_path / "second.json", totals_by=["store"])
    release, after = send(later(5), "fourth", based_on=tmp_path / "third.json")
    assert kept.sales.totals_by == ["date:week", "date:month"]
    assert changed.sales.totals_by == after.sales.totals_by == ["store"]
    assert units(release, "store") == units(later(5), "store")


def test_a_chain_from_before_the_choice_was_stored_stays_monthly(send, tmp_path):
    send(BUSY, "first")
    earlier = replace(load_ledger(tmp_path / "first.ledger"), totals_by=None)
    lines = BUSY.assign(order=BUSY.order + "b", date=BUSY.date + pd.Timedelta(days=40))
    _, report = send(lines, background=Background(earlier))
    assert report.sales.totals_by == ["date:month"]


def with_a_local_pair(lines):
    """Two products that sell, each by itself, in both stores, but mostly in the first."""
    orders = lines.drop_duplicates("order")
    rng = np.random.default_rng(1)
    chance = np.where(orders.store == "s0", 0.4, 0.01)
    added = [orders[rng.random(len(orders)) < chance].assign(item=name) for name in ("skis", "wax")]
    return pd.concat([lines, *added]).sort_values(["order", "item"])


@pytest.mark.parametrize("mark", [{"products": "skis"}, {"antecedent": ["skis"], "consequent": ["wax"]}])
def test_groups_that_would_give_a_partner_away_are_widened(send, mark):
    lines = with_a_local_pair(BUSY)
    release, report = send(lines, sensitive=[mark])
    assert report.sales.totals_by == ["date:week", "date:month"]
    assert says(report, "Totals by store and date:day would have let an analyst")
    assert lift(lines, ["skis"], "wax") > 1.7
    assert lift(release, ["skis"], "wax") < 1.35


def test_groups_that_the_owner_gives_still_bind_and_get_a_warning(send):
    lines = with_a_local_pair(BUSY)
    release, report = send(lines, sensitive=[{"products": "skis"}], totals_by=["store"])
    assert units(release, "store") == units(lines, "store")
    assert says(report, "show some secrets")


def test_many_small_groups_that_show_what_sells_together_are_widened_or_amber(send):
    """No line need stay with its partner for that: where there is more of one, there is more of the other."""
    lines = grocer_lines(100, days=60).drop(columns="customer")
    orders = lines.drop_duplicates("order").sample(frac=0.4, random_state=0)
    lines = pd.concat([lines, orders.assign(item="gin"), orders.assign(item="tonic")]).sort_values("order")
    gin = [{"products": "gin"}]
    release, report = send(lines, sensitive=gin, totals_by=["date:day"])
    daily = pd.crosstab(release.date, release.item).corr().gin.drop("gin")
    assert daily.idxmax() == "tonic"
    assert report.reservations == ["shown_by_totals"]
    assert report.headline.startswith("Only partly hidden")
    release, report = send(lines, sensitive=gin)
    assert "date:day" not in report.sales.totals_by
    assert report.reservations == []
    assert pd.crosstab(release.date, release.item).corr().gin.tonic < daily.tonic - 0.2


def test_the_groups_of_a_chain_add_up_until_they_show_what_sells_together(send, tmp_path):
    lines = grocer_lines(100, days=6).drop(columns=["customer", "store"])
    orders = lines.drop_duplicates("order").sample(frac=0.3, random_state=0)
    lines = pd.concat([lines, orders.assign(item="gin"), orders.assign(item="tonic")]).sort_values("order")
    is_early = lines.date < lines.date.min() + pd.Timedelta(days=3)
    gin = [{"products": "gin"}]
    for part in (lines[~is_early], lines[is_early]):
        _, alone = send(part, "first", sensitive=gin)
        assert (alone.sales.totals_by, alone.reservations) == (["date:day"], [])
    _, second = send(lines[~is_early], sensitive=gin, based_on=tmp_path / "first.json")
    assert second.reservations == ["shown_by_totals"]


def test_an_audit_passes_a_release_with_fine_totals_and_fails_its_original(send, tmp_path):
    send(BUSY)
    original, release = (
        ruleveil.audit(ruleveil.read(tmp_path / name, transaction=["order"], item="item"), **SPEC)
        for name in ("release.csv", "release.out")
    )
    assert any(link.linked for link in original.links)
    assert not any(link.linked for link in release.links)
