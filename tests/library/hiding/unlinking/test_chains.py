from collections import Counter

import pytest

from ruleveil.errors import InvalidSpec, NotHidden
from tests.library.analyst import SECRET, link, shop_baskets, shop_lines, totals
from tests.library.helpers import regroup
from tests.support import random_baskets

PRODUCT = [{"products": "roast*"}]
each_secret = pytest.mark.parametrize("marks", [[SECRET], PRODUCT], ids=["rule", "product"])


@pytest.fixture
def send(hide, tmp_path):
    """Each release builds on the one before."""
    reports = []

    def run(data, **spec):
        name = f"release{len(reports)}"
        output, result = hide(data, name, based_on=reports[-1] if reports else None, **spec)
        reports.append(tmp_path / f"{name}.json")
        run.report = result.report
        return output

    return run


def month(number, **more):
    return list(shop_lines(2, months=[number], **more))


def links(rows):
    return [link(regroup(rows, by, "item")) for by in ("order", "customer")]


@pytest.mark.slow
@each_secret
@pytest.mark.sampled
def test_each_month_and_the_union_are_unlinked(send, marks):
    sent = [send(month(number), sensitive=marks) for number in range(1, 6)]
    union = [row for rows in sent for row in rows]
    assert max(link(regroup(rows, "order", "item")) for rows in sent) <= 3
    assert max(links(union)) <= 3
    assert totals(union, "month") == totals(shop_lines(2, months=range(1, 6)), "month")


@pytest.mark.slow
@each_secret
def test_a_growing_file_repeats_every_moved_line_in_its_place(send, marks):
    rows, sent = [], []
    for number in (1, 2, 3):
        rows += month(number)
        output = send(rows, sensitive=marks)
        assert output[: len(sent)] == sent
        assert link(regroup(output[len(sent) :], "order", "item")) <= 3
        sent = output
    assert totals(sent, "month") == totals(rows, "month")


def test_a_line_is_sent_again_though_the_order_that_it_came_from_has_left_the_window(send):
    rows = month(1) + month(2)
    first = send(month(1), sensitive=PRODUCT)
    second = send([row for row in rows if row["date"] >= "2025-01-15"], sensitive=PRODUCT)
    overlap = [row for row in first if row["date"] >= "2025-01-15"]
    assert second[: len(overlap)] == overlap
    assert send(rows, sensitive=PRODUCT) == first + second[len(overlap) :]


def test_baskets_that_only_look_like_earlier_ones_keep_their_totals(send):
    months = [[*shop_baskets(seed), *[["crib", "roast"]] * 40] for seed in (1, 2)]
    send(months[0])
    output = send(months[1][::-1])
    assert link(output) <= 3
    assert sorted(item for basket in output for item in basket) == sorted(i for b in months[1] for i in b)


def test_a_new_product_is_secret_from_its_first_sale_and_an_absent_one_is_no_error(send):
    def renamed(rows, name):
        return [row | {"item": name} if row["item"] == "roast" else row for row in rows]

    send(month(1), sensitive=PRODUCT)
    send(renamed(month(2), "tea"), sensitive=PRODUCT)
    output = send(renamed(month(3), "roast dark"), sensitive=PRODUCT)
    assert link(regroup(output, "order", "item"), {"antecedent": ["crib"], "consequent": ["roast dark"]}) < 3
    with pytest.raises(InvalidSpec, match="'raost\\*' matches no item"):
        send(month(4), sensitive=[{"products": "raost*"}])


def test_a_secret_stays_unlinked_after_its_mark_is_dropped(send):
    send(month(1), sensitive=PRODUCT)
    assert links(send(month(2), sensitive=[{"products": "item07"}]))[0] < 3


def test_a_chain_under_thresholds_can_go_on_unlinked_but_not_the_other_way(send):
    thresholds = {"min_support": 0.02, "min_confidence": 0.4}
    first = send(month(1), secrecy="thresholds", **thresholds)
    second = send(month(1) + month(2), **thresholds)
    assert second[: len(first)] == first
    assert links(first)[0] > 3 > links(second[len(first) :])[0]
    assert any("what they showed stays shown" in note for note in send.report.notes)
    with pytest.raises(InvalidSpec, match="earlier release was unlinked"):
        send(month(3), secrecy="thresholds", **thresholds)


def test_a_month_of_a_tiny_catalogue_is_not_taken_for_the_last_though_most_baskets_recur(send):
    spec = {"sensitive": [{"products": "a"}]}
    send(random_baskets(1, n=900, items="abcd", longest=3), **spec)
    baskets = random_baskets(2, n=900, items="abcd", longest=3)
    send(baskets, **spec)
    assert (send.report.counts.removed, send.report.counts.added) == (0, 0)


@each_secret
def test_lines_that_earlier_transactions_gain_give_nothing_away(send, marks):
    """With the customer as the key, next month's purchases land in transactions that were sent already."""
    first = [row for row in month(1) if row["item"].startswith("item")] + month(2, orders_a_month=60)
    rows = [{"order": row["order"], "item": row["item"]} for row in first]
    later = [
        {"order": row["order"], "item": row["item"]} for row in month(1) if not row["item"].startswith("item")
    ]
    send(rows, sensitive=marks)
    assert link(regroup(rows + later, "order", "item")) > 3
    with pytest.raises(NotHidden):
        send(rows + later, sensitive=marks, max_edits=10**6)
    output = send(rows + later, sensitive=marks)
    assert link(regroup(output, "order", "item")) < 3
    # Most of the changed transactions have gained a secret, so they are no crowd for those lines.
    sold, sent = (Counter(row["item"] for row in each) for each in (rows + later, output))
    assert sent <= sold
    assert (sold - sent).keys() <= {"roast", "crib"}
    assert (sold - sent).total() == send.report.sales.held_back
