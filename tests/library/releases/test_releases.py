import random

import pytest

import ruleveil
from ruleveil.errors import InvalidSpec, NotHidden
from tests.library.helpers import (
    is_visible,
    read_baskets,
    read_rows,
    regroup,
    rule,
    write_baskets,
    write_rows,
)
from tests.support import random_baskets

THRESHOLDS = {"min_support": 0.1, "min_confidence": 0.3}
SECRET = rule("a=>b")


@pytest.fixture(params=["unlinked", "thresholds"])
def release(request, tmp_path):
    """Releases baskets or order lines, each time based on the release before."""
    reports = []

    def run(data, **spec):
        name = tmp_path / f"month{len(reports)}"
        if isinstance(data[0], dict):
            source = write_rows(name.with_suffix(".csv"), data)
            dataset = ruleveil.read(source, layout="long", transaction=["order"], item="item")
        else:
            dataset = ruleveil.read(write_baskets(name.with_suffix(".dat"), data))
        spec = {"sensitive": [SECRET], **THRESHOLDS, "based_on": reports[-1] if reports else None, **spec}
        spec["secrecy"] = request.param
        result = ruleveil.sanitize(dataset, output=name.with_suffix(".out"), **spec)
        reports.append(name.with_suffix(".json"))
        result.save_report(reports[-1])
        return (read_rows if isinstance(data[0], dict) else read_baskets)(result.output)

    return run


def lines(baskets, first=0):
    return [
        {"order": f"o{order}", "item": item, "customer": f"c{order % 97}"}
        for order, basket in enumerate(baskets, first)
        for item in basket
    ]


@pytest.mark.slow
def test_a_growing_basket_file_repeats_what_was_sent(release):
    baskets = random_baskets(1, n=600)
    sent = []
    for size in (200, 400, 600):
        output = release(baskets[:size])
        assert output[: len(sent)] == sent
        assert output[len(sent) :] != baskets[len(sent) : size]
        assert not is_visible(output, SECRET, **THRESHOLDS, margin=0.1)
        sent = output


def test_a_moving_window_of_baskets_repeats_what_was_sent(release):
    baskets = random_baskets(2, n=450, items="abcdefghijkl", longest=9)
    first, second = release(baskets[:300]), release(baskets[150:])
    assert first[150:] != baskets[150:300]
    assert second[:150] == first[150:]
    assert not is_visible(first + second[150:], SECRET, **THRESHOLDS, margin=0.1)


def test_order_lines_are_recognised_by_key_in_any_order(release):
    rows = lines(random_baskets(3, n=300))
    old = [row for row in rows if int(row["order"][1:]) < 150]
    first = release(old)
    random.Random(0).shuffle(rows)
    second = [row for row in release(rows) if int(row["order"][1:]) < 150]
    assert [row["item"] for row in first] != [row["item"] for row in old]
    assert sorted(map(str, second)) == sorted(map(str, first))


def test_an_order_that_skips_a_release_is_still_sent_the_same(release):
    baskets = random_baskets(4, n=300)
    first = release(lines(baskets[:150]))
    release(lines(baskets[150:], first=150))
    assert release(lines(baskets))[: len(first)] == first


@pytest.mark.parametrize("keyed", [False, True])
def test_months_that_each_hide_a_rule_do_not_show_it_together(release, keyed):
    """It is too rare in the first month and too weak in the second."""
    january = ["abp"] * 17 + ["xy"] * 183
    february = ["abq"] * 25 + ["aq"] * 75 + ["uv"] * 100
    assert is_visible(january + february, SECRET, **THRESHOLDS)
    if keyed:
        baskets = regroup(
            release(lines(january), margin=0) + release(lines(february, 200), margin=0), "order", "item"
        )
    else:
        baskets = release(january, margin=0) + release(february, margin=0)
    assert not is_visible(baskets, SECRET, **THRESHOLDS)


def test_views_hold_across_months(release):
    baskets, spec = random_baskets(5, n=200, items="abcdefghij", longest=5), {"min_support": 0.15}
    spec |= {"keep_columns": ["customer"], "views": [{"group_by": ["customer"]}]}
    assert is_visible(regroup(lines(baskets), "customer", "item"), SECRET, 0.15, 0.3)
    merged = release(lines(baskets[:100]), **spec) + release(lines(baskets[100:], 100), **spec)
    assert not is_visible(regroup(merged, "customer", "item"), SECRET, 0.15, 0.3, margin=0.1)


def test_what_was_secret_stays_secret(release):
    baskets = random_baskets(6, n=400)
    release(baskets[:200])
    output = release(baskets, sensitive=[{"itemset": list("cdefg")}])
    assert not is_visible(output, SECRET, **THRESHOLDS, margin=0.1)


@pytest.mark.slow
def test_a_rule_that_the_earlier_release_shows_cannot_be_taken_back(release):
    baskets = random_baskets(7, n=210)
    release(baskets[:200])
    with pytest.raises(NotHidden, match="earlier release already shows 'c => d'"):
        release(baskets, sensitive=[rule("c=>d")])


def test_a_missing_ledger_is_named(release, tmp_path):
    with pytest.raises(InvalidSpec, match=r"gone\.ledger is missing"):
        release(random_baskets(8), based_on=tmp_path / "gone.json")


def test_a_table_must_be_binned_as_it_was(tmp_path):
    rng = random.Random(0)
    rows = [
        {"age": rng.randint(18, 90), "plan": rng.choice("ab"), "town": rng.choice("xy")} for _ in range(300)
    ]
    spec = {"sensitive": [rule("plan=a=>town=x")], "output": tmp_path / "out.csv", **THRESHOLDS}
    first = ruleveil.read(write_rows(tmp_path / "first.csv", rows[:100]), layout="table")
    ruleveil.sanitize(first, **spec).save_report(tmp_path / "first.json")
    sent, second = read_rows(tmp_path / "out.csv"), write_rows(tmp_path / "second.csv", rows)
    with pytest.raises(InvalidSpec, match="read this file with bin_edges"):
        ruleveil.sanitize(ruleveil.read(second, layout="table"), based_on=tmp_path / "first.json", **spec)
    ruleveil.sanitize(ruleveil.read(second, first.summary.reading), based_on=tmp_path / "first.json", **spec)
    assert read_rows(tmp_path / "out.csv")[: len(sent)] == sent


@pytest.mark.slow
def test_a_slice_that_grows_past_the_floor_can_still_be_released(release):
    def month(first):
        towns = {"small": ["abx"] * 30 + ["xy"] * 30, "large": ["ay", "bx"] * 250}
        return [
            row | {"town": town}
            for number, (town, baskets) in enumerate(towns.items())
            for row in lines(baskets, first + 100 * number)
        ]

    spec = {"keep_columns": ["town"], "views": [{"slice_by": "town"}], "min_confidence": 0.1}
    spec["columns"] = {"town": {"role": "store"}}  # Its baskets alone would tell an order's town.
    release(month(0), **spec)
    small = [row for row in release(month(0) + month(1000), **spec) if row["town"] == "small"]
    assert not is_visible(regroup(small, "order", "item"), SECRET, 0.1, 0.1, margin=0.1)


def test_months_of_a_tiny_catalogue_are_not_closed_to_edits_by_baskets_that_recur(release):
    sent = [
        row for month in (1, 2, 3) for row in release(random_baskets(month, n=60, items="abcdef", longest=5))
    ]
    assert not is_visible(sent, SECRET, **THRESHOLDS, margin=0.1)


def test_unusual_baskets_of_a_shuffled_sample_are_sent_as_they_were(release):
    rng, rare = random.Random(0), [f"x{number}" for number in range(200)]
    baskets = [sorted([*basket, *rng.sample(rare, 3)]) for basket in random_baskets(9, n=400)]
    first = release(baskets[:200])
    rows = rng.sample(range(100, 400), 300)
    second = release([baskets[row] for row in rows])
    assert first[100:] != baskets[100:200]
    assert all({*sent} == {*first[row]} for row, sent in zip(rows, second, strict=True) if row < 200)
