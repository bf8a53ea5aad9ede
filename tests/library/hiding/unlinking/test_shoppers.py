"""A deal keeps the buyers' number and habits, and puts no line where it could not have been sold."""

import pandas as pd
import pytest

import ruleveil
from tests.library.grocer import PARTNER, RANGE, SPEC, grocer_lines, lift, shopper_figures, units

LINES = grocer_lines(130, days=28, stores=10, customers=900, first_day="2025-03-03")
WEEKS = [part for _, part in LINES.groupby(LINES.date.dt.isocalendar().week)]


def chained(send, tmp_path, files):
    for number, lines in enumerate(files):
        yield send(lines, f"week{number}", based_on=tmp_path / f"week{number - 1}.json" if number else None)[
            0
        ]


def assert_like_shoppers(release):
    assert shopper_figures(release) == pytest.approx(shopper_figures(LINES), rel=0.05)
    true, dealt = (set(lines.customer[lines.item.isin(RANGE)]) for lines in (LINES, release))
    by_chance = len(true) / LINES.customer.nunique()
    assert len(true & dealt) / len(dealt) < by_chance + 0.12
    assert lift(LINES, RANGE, PARTNER, by="customer") > 2.5
    assert lift(release, RANGE, PARTNER, by="customer") < 1.5


def test_a_range_keeps_its_buyers_their_frequency_and_its_repeat_rate(send):
    assert_like_shoppers(send(LINES)[0])


def test_so_does_a_chain_of_weeks(send, tmp_path):
    assert_like_shoppers(pd.concat(chained(send, tmp_path, WEEKS)))


def test_so_does_a_file_that_grows(send, tmp_path):
    *_, last = chained(send, tmp_path, [pd.concat(WEEKS[:2]), LINES])
    assert_like_shoppers(last)


def test_two_ranges_keep_their_own_buyers_and_are_unlinked_from_each_other(send):
    teas = [name.replace("own", "tea") for name in RANGE]
    lines = pd.concat(
        [LINES, LINES[LINES.item.isin(RANGE)].replace({"item": dict(zip(RANGE, teas, strict=True))})]
    )
    release, _ = send(lines.sort_values("order"), sensitive=[{"products": "own*"}, {"products": "tea*"}])
    for products in (RANGE, teas):
        assert shopper_figures(release, products) == pytest.approx(shopper_figures(LINES), rel=0.05)
    assert lift(release, RANGE, teas[0]) < 2 < lift(lines, RANGE, teas[0])


def test_a_range_does_not_show_which_of_its_products_go_together(send):
    """Two best sellers that are always bought together, among others that are not."""
    orders = LINES[LINES.item.isin(RANGE[:2])].drop_duplicates("order")
    lines = pd.concat([LINES, orders.assign(item="ownA"), orders.assign(item="ownB")]).sort_values("order")
    release, _ = send(lines)
    together = set(release.order[release.item == "ownA"]) & set(release.order[release.item == "ownB"])
    assert len(orders) > 50
    assert len(together) < 0.5 * len(orders)


def test_a_few_products_keep_their_own_buyers_and_stop_meeting_each_other(send):
    pair = RANGE[:2]
    release, _ = send(LINES, sensitive=[{"products": pair}])
    for name in pair:
        assert shopper_figures(release, [name]) == pytest.approx(shopper_figures(LINES, [name]), rel=0.1)
    assert lift(release, pair[:1], pair[1], by="customer") < 2 < lift(LINES, pair[:1], pair[1], by="customer")


def test_no_line_is_before_its_launch_or_in_a_store_without_the_range(send):
    launch = pd.Timestamp("2025-03-13")
    is_early = LINES.item.isin(RANGE[:5]) & (LINES.date < launch)
    is_elsewhere = LINES.item.isin(RANGE) & LINES.store.isin(["s0", "s1"])
    lines = LINES[~(is_early | is_elsewhere)]
    release, _ = send(lines)
    assert release.date[release.item.isin(RANGE[:5])].min() >= launch
    assert set(release.store[release.item.isin(RANGE)]) == set(LINES.store) - {"s0", "s1"}
    assert units(release, "isoweek") == units(lines, "isoweek")


def test_nor_is_a_line_that_moves_to_unlink_a_rule(send):
    launch = pd.Timestamp("2025-03-13")
    pair = [RANGE[0], PARTNER]
    lines = LINES[~(LINES.item.isin(pair) & ((LINES.date < launch) | LINES.store.isin(["s0", "s1", "s2"])))]
    release, report = send(
        lines, sensitive=[{"antecedent": pair[:1], "consequent": pair[1:]}], stand_ins="keep"
    )
    own = release[release.item.isin(pair)]
    assert report.counts.moved > 5
    assert own.date.min() >= launch
    assert set(own.store).isdisjoint(["s0", "s1", "s2"])


def test_a_store_too_small_to_hide_in_does_not_keep_its_lines(send):
    """Its few orders would show the partners."""
    small = LINES.customer.isin([f"c{number}" for number in range(10)])
    lines = LINES.assign(store=LINES.store.mask(small, "small"))[small | ~LINES.item.isin(RANGE)]
    release, _ = send(lines)
    assert (release.store[release.item.isin(RANGE)] == "small").mean() < 0.3


@pytest.mark.parametrize("customers", [1, 120])
def test_an_audit_does_not_take_a_loyal_buyers_habits_for_partners(send, tmp_path, customers):
    """Each customer has favourites, which meet whatever is dealt to that customer again and again."""
    lines = grocer_lines(100, days=28, customers=120)
    orders = lines.drop_duplicates("order")
    habits = [orders.sample(frac=0.7, random_state=each) for each in range(3)]
    habits = [each.assign(item=each.customer + f"likes{number}") for number, each in enumerate(habits)]
    lines = pd.concat([lines, *habits]).sort_values("order")
    send(lines if customers > 1 else lines.assign(customer="c1"), columns={"customer": {"role": "customer"}})
    original, release = (
        ruleveil.audit(ruleveil.read(tmp_path / name, transaction=["order"], item="item"), **SPEC)
        for name in ("release.csv", "release.out")
    )
    assert not original.passed
    assert release.passed
