"""A chain goes on in the same way whether the earlier edits are kept or have been erased."""

import random

import numpy as np
import pytest

from ruleveil.errors import ExposingColumn, NotHidden
from ruleveil.releases.overlap import sent_differently
from ruleveil.schemas.marks import Products
from tests.library.analyst import SECRET, link, shop_baskets, shop_lines, totals
from tests.library.helpers import is_visible, regroup, rule
from tests.support import random_baskets

pytestmark = pytest.mark.slow

PRODUCT = {"sensitive": [{"products": "roast*"}]}
RULE = {"sensitive": [SECRET]}
REMOVING = RULE | {"secrecy": "thresholds", "min_support": 0.02, "min_confidence": 0.3}
each_spec = pytest.mark.parametrize("spec", [PRODUCT, RULE, REMOVING], ids=["product", "rule", "thresholds"])


def month(number):
    """With a line number and an order total, which are worked out anew in each release."""
    orders = {}
    for row in shop_lines(2, months=[number]):
        orders.setdefault(row["order"], []).append(row)
    return [
        row
        | {
            "line": str(line),
            "order total": f"{sum(int(r['quantity']) * float(r['price']) for r in rows):.2f}",
        }
        for rows in orders.values()
        for line, row in enumerate(rows, 1)
    ]


@each_spec
@pytest.mark.sampled
def test_order_lines_are_sent_again_to_the_letter(new_recipient, spec):
    recipient = new_recipient(**spec)
    january = recipient.send(month(1))
    february = recipient.send(month(2))
    both = recipient.send(month(1) + month(2) + month(3))
    assert january != month(1)
    assert both[: len(january + february)] == january + february


@each_spec
def test_a_window_of_baskets_is_sent_again_to_the_letter(new_recipient, spec):
    recipient, baskets = new_recipient(**spec), shop_baskets(3, n=1800)
    first, second = recipient.send(baskets[:1200]), recipient.send(baskets[600:])
    assert first[600:] != baskets[600:1200]
    assert second[:600] == first[600:]


@pytest.mark.parametrize("seed", range(4))
def test_a_tiny_catalogue_tells_a_repeat_from_a_new_month(new_recipient, seed):
    thresholds = {"min_support": 0.1, "min_confidence": 0.3}
    marks = [rule("a=>b"), rule("c=>d"), rule("e=>f")]
    recipient = new_recipient(sensitive=marks, secrecy="thresholds", **thresholds)
    old, new, newer = (random_baskets(3 * seed + k, n=150, items="abcdef", longest=5) for k in range(3))
    first = recipient.send(old)
    assert recipient.send(old + new)[: len(first)] == first
    third = recipient.send(newer)
    assert all({*sent} <= {*basket} for sent, basket in zip(third, newer, strict=True))
    assert not any(is_visible(first + third, mark, **thresholds) for mark in marks)


@pytest.mark.parametrize("spec", [PRODUCT, RULE], ids=["product", "rule"])
@pytest.mark.sampled
def test_a_corrected_month_has_exact_totals_and_changes_little_else(new_recipient, spec):
    recipient = new_recipient(totals_by=["date:month"], **spec)
    rng, rows = random.Random(1), list(shop_lines(2, months=[1]))
    first = recipient.send(rows)
    recipient.send(list(shop_lines(2, months=[2])))
    cancelled = set(rng.sample(sorted({row["order"] for row in rows}), 25))
    corrected = []
    for row in (row for row in rows if row["order"] not in cancelled):
        luck = rng.random()
        if row["item"] == "roast" and luck < 0.1:
            continue
        corrected.append(row | {"quantity": str(2 * int(row["quantity"]))} if luck > 0.9 else row)
        if row["item"] == "item03" and luck < 0.1:
            corrected.append(row | {"item": "roast", "name": "ROAST", "price": "16.00"})
    second = recipient.send(corrected)
    assert totals(second, "month") == totals(corrected, "month")
    before, after, true = (
        {(row["order"], row["item"]) for row in each} for each in (first, second, corrected)
    )
    assert len(after - before) < 30
    assert link(regroup(first + second, "order", "item")) < 3 < link(regroup(corrected, "order", "item"))
    assert recipient.send(corrected) == second
    assert len((after - before) & true) <= 2


def test_order_numbers_that_begin_again_each_month_are_new_sales(new_recipient):
    def numbered(number):
        return [row | {"order": row["order"][3:]} for row in shop_lines(2, months=[number])]

    recipient = new_recipient(**PRODUCT)
    january = recipient.send(numbered(1))
    assert totals(recipient.send(numbered(2)), "month") == totals(numbered(2), "month")
    orders = [
        {(row["order"], row["item"]) for row in rows} for rows in (january, recipient.send(numbered(1)))
    ]
    assert orders[0] == orders[1]


def test_what_is_kept_after_erasure_is_only_what_was_sent(new_recipient):
    recipient = new_recipient(**PRODUCT, options={"edits": ["remove"]}, keep_columns=["name", "order total"])
    sent = recipient.send(month(1))
    ledger = recipient.own.as_sent()
    texts = {
        *ledger.sent.transactions.labels,
        *(v for column in ledger.sent.columns.values() for v in column.values),
    }
    assert texts == {text for row in sent for name, text in row.items() if name != "order"}
    assert "roast" not in repr((ledger.products, ledger.erased_items, ledger.marks, ledger.rules))
    assert not len(ledger.edits)
    assert [set(basket) for basket in ledger.original if basket] == regroup(sent, "order", "item")
    later = recipient.send(month(1) + month(2), sensitive=[{"products": "item07"}])
    assert not {"roast", "item07"} & {row["item"] for row in later[len(sent) :]}
    assert later[: len(sent)] == sent


@each_spec
@pytest.mark.sampled
def test_two_releases_conflict_only_where_they_edit_a_transaction_differently(new_recipient, spec):
    def released(name, rows, **more):
        recipient = new_recipient(name, **spec)
        recipient.send(rows, **more)
        return recipient

    rows = month(1)
    first = released("first", rows).ledger
    assert sent_differently(first, released("same", rows).own) == 0
    assert sent_differently(first, released("next", month(2)).own) == 0
    assert sent_differently(first, released("reseeded", rows + month(2), seed=5, margin=0.3).own) > 5


def test_a_column_that_earlier_rows_were_sent_without_is_not_blamed_on_them(new_recipient):
    recipient = new_recipient(**REMOVING)
    recipient.send(month(1), keep_columns=[])
    with pytest.raises(ExposingColumn, match="customer"):
        recipient.send(month(1), keep_columns=["customer"])


def test_a_mark_that_the_policy_dropped_is_no_longer_hidden_in_new_rows(new_recipient):
    recipient = new_recipient(sensitive=[{"products": "item07"}])
    first = recipient.send(month(1), sensitive=[{"products": "item07"}, {"products": "roast*"}])
    second = recipient.send(month(1) + month(2), {"dropped_marks": [Products(products="roast*")]})
    assert second[: len(first)] == first
    assert link(regroup(first, "order", "item")) < 3 < link(regroup(second[len(first) :], "order", "item"))


@pytest.mark.sampled
def test_a_secret_marked_after_every_row_was_sent_is_never_called_hidden(new_recipient):
    recipient = new_recipient(**RULE)
    recipient.send(month(1), sensitive=[{"products": "item07"}])
    with pytest.raises(NotHidden, match="name them in `recipient`"):
        recipient.send(month(1) + month(2), {"is_assumed": True})
    recipient.send(month(1))
    assert [each.linked for each in recipient.report.audit.links if each.kind == "rule"] == [True]


def test_each_transaction_is_kept_once(new_recipient):
    recipient = new_recipient(**PRODUCT)
    for months in ([1], [1, 2], [2, 3], [3]):
        recipient.send(list(shop_lines(2, months=months)))
    assert np.bincount(recipient.ledger.sent.classes.release).tolist() == [500, 500, 500]
