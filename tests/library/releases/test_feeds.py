"""Late lines, small corrections and windows, as a recipient sees them with pandas."""

import pandas as pd
import pytest

from ruleveil.releases.overlap import sent_differently
from ruleveil.schemas.reservations import totals_are_exact
from tests.library.analyst import shop_lines

SPEC = {"sensitive": [{"products": "roast*"}], "totals_by": ["date:month"]}


def month(number):
    lines = pd.DataFrame(shop_lines(2, months=[number], orders_a_month=400))
    return lines[(lines.customer != "") & ~lines.quantity.str.startswith("-")].reset_index(drop=True)


JANUARY = month(1)
FEBRUARY = month(2)


def send(recipient, *parts, **spec):
    return pd.DataFrame(recipient.send(pd.concat(parts).to_dict("records"), **spec))


def buyers(lines, item="roast"):
    return set(lines.order[lines.item == item])


def units(lines):
    return lines.quantity.astype(int).groupby(lines.item).sum()


def rows(lines):
    return lines.to_numpy().tolist()


def late_lines(secret, others):
    """So many roast lines, half of them with another line of the order; and lines of other orders."""
    large = JANUARY[JANUARY.groupby("order").item.transform("size") > 4]
    roast = large[large.item == "roast"].head(secret)
    public = large[large.item != "roast"].drop_duplicates("order")
    beside = public[public.order.isin(roast.order[: secret // 2])]
    return pd.concat([roast, beside, public[~public.order.isin(buyers(JANUARY))].head(others)])


@pytest.mark.parametrize(
    ("new_recipient", "columns"), [("kept", []), ("erased", "all")], indirect=["new_recipient"]
)
def test_a_few_late_secret_lines_wait(new_recipient, columns):
    recipient = new_recipient(**SPEC, keep_columns=columns)
    late = late_lines(6, others=3)
    first = send(recipient, JANUARY.drop(late.index))
    second = send(recipient, late, FEBRUARY)
    old = second[second.order.isin(JANUARY.order)]
    assert rows(old) == rows(late[late.item != "roast"][old.columns])
    assert recipient.report.sales.held_back == recipient.report.sales.lines.removed == 6
    assert not totals_are_exact(recipient.report)
    assert any("6 moved or late lines are held back" in note for note in recipient.report.notes)
    assert buyers(send(recipient, JANUARY)) == buyers(first)


@pytest.mark.parametrize("new_recipient", ["kept"], indirect=True)
def test_a_late_line_goes_to_no_day_before_its_products_launch(new_recipient):
    recipient = new_recipient(**SPEC, keep_columns=["date", "quantity"])
    lines = JANUARY[(JANUARY.item != "roast") | (JANUARY.date >= "2025-01-16")]
    late = lines[lines.item == "roast"].tail(12)
    send(recipient, lines.drop(late.index))
    second = send(recipient, lines)
    assert units(second).equals(units(lines))
    assert second.date[second.item == "roast"].min() >= "2025-01-16"


def test_late_secret_lines_hide_among_many_late_orders(new_recipient):
    recipient = new_recipient(**SPEC)
    late = late_lines(6, others=40)
    first = send(recipient, JANUARY.drop(late.index))
    second = send(recipient, late)
    assert buyers(second).isdisjoint(buyers(late))
    assert units(second).equals(units(late))
    assert totals_are_exact(recipient.report)
    # Once the edits are erased, a late line cannot be told from one of its item that was moved to its order.
    unclear = buyers(late) & buyers(first) if recipient.erases else set()
    whole, held = (
        lines[~lines.order.isin(unclear)][["order", "item"] if unclear else lines.columns]
        for lines in (send(recipient, JANUARY), pd.concat([first, second]))
    )
    assert sorted(rows(whole)) == sorted(rows(held))


def test_an_order_does_not_come_again_only_for_its_secret_line(new_recipient):
    recipient = new_recipient(**SPEC)
    late = late_lines(6, others=3)
    first = send(recipient, JANUARY.drop(late.index))
    if recipient.erases:
        late = late[~late.order.isin(buyers(first))]
    again = JANUARY[JANUARY.order.isin(late.order)]
    second = send(recipient, again, FEBRUARY)
    old = second[second.order.isin(JANUARY.order)]
    assert set(old.order) == set(late.order[late.item != "roast"])
    assert buyers(old) == buyers(first) & set(old.order)
    assert recipient.report.transactions_after == second.order.nunique()
    assert rows(send(recipient, again, FEBRUARY)) == rows(second)


@pytest.mark.parametrize("new_recipient", ["erased"], indirect=True)
def test_the_gate_sees_late_lines_that_were_taken_for_new_orders(new_recipient):
    late = late_lines(6, others=3)
    earlier = new_recipient("earlier", **SPEC)
    send(earlier, JANUARY.drop(late.index))
    unaware = new_recipient("unaware", **SPEC | {"totals_by": []})
    sent = send(unaware, late, FEBRUARY)
    assert sent_differently(earlier.ledger, unaware.own) >= len(buyers(sent) & buyers(late)) > 0


def test_a_lone_correction_changes_no_other_order(new_recipient):
    recipient = new_recipient(**SPEC)
    only_buyer = min(buyers(JANUARY))
    true = JANUARY.copy()
    true.loc[(true.order == only_buyer) & (true.item == "roast"), ["item", "name"]] = "roast rare", "RARE"
    first = send(recipient, true)
    doubled, cancelled = sorted(buyers(true) - buyers(first))[:2]
    gone = [only_buyer, cancelled, min(buyers(first) - buyers(true))]
    corrected = true[~true.order.isin(gone)].copy()
    corrected.loc[corrected.order == doubled, "quantity"] = "9"
    second = send(recipient, corrected)
    assert rows(second[second.order != doubled]) == rows(first[~first.order.isin([*gone, doubled])])
    assert recipient.report.sales.held_back > 0
    assert not totals_are_exact(recipient.report)


def test_cancellations_add_up_to_a_crowd_that_serves_once(new_recipient):
    recipient = new_recipient(**SPEC)
    first = send(recipient, JANUARY)
    sources = sorted(buyers(JANUARY) - buyers(first))
    others = sorted(set(JANUARY.order) - buyers(JANUARY) - buyers(first))

    def without(orders):
        true = JANUARY[~JANUARY.order.isin(orders)]
        return true, send(recipient, true)

    _, few = without(sources[:2] + others[:10])
    assert buyers(few) == buyers(first)
    true, crowd = without(sources[:2] + others[:20])
    assert units(crowd).equals(units(true))
    assert totals_are_exact(recipient.report)
    next_buyer = min(set(sources[2:]) - buyers(crowd))
    _, one_more = without([*sources[:2], next_buyer, *others[:20]])
    assert rows(one_more) == rows(crowd[crowd.order != next_buyer])


def test_a_recall_is_no_crowd(new_recipient):
    recipient = new_recipient(**SPEC)
    first = send(recipient, JANUARY)
    recalled = sorted(buyers(JANUARY) - buyers(first))[:22]
    second = send(recipient, JANUARY[~JANUARY.order.isin(recalled)])
    assert len(recalled) == 22
    assert rows(second) == rows(first[~first.order.isin(recalled)])


@pytest.mark.parametrize(
    ("new_recipient", "period"), [("erased", "week"), ("kept", "month")], indirect=["new_recipient"]
)
def test_the_report_of_a_window_is_a_recount(new_recipient, period):
    recipient = new_recipient(**SPEC | {"totals_by": [f"date:{period}"]})
    first = send(recipient, JANUARY)
    window = JANUARY[JANUARY.date >= "2025-01-13"]
    second = send(recipient, window)
    short = units(window) - units(second)
    sales = recipient.report.sales
    assert rows(second) == rows(first[first.date >= "2025-01-13"])
    assert (sales.units.removed - sales.units.added) == short.sum()
    assert (sales.lines.removed - sales.lines.added) == len(window) - len(second)
    is_exact = sorted(rows(window[["item", "quantity"]])) == sorted(rows(second[["item", "quantity"]]))
    assert totals_are_exact(recipient.report) == is_exact == (period == "week")
    assert bool(sales.from_outside) == (period != "week")
    assert "nobody bought" not in recipient.report.headline
