"""Two recipients who hold the same transactions."""

import pytest

from tests.library.analyst import SECRET, link, shop_lines, totals
from tests.library.helpers import regroup

pytestmark = pytest.mark.slow

JANUARY, FEBRUARY = (list(shop_lines(2, months=[number])) for number in (1, 2))


def cells(rows):
    return {(row["order"], row["item"]) for row in rows}


@pytest.mark.parametrize("mark", [SECRET, {"products": "roast"}], ids=["rule", "product"])
@pytest.mark.sampled
def test_the_same_secrets_get_the_same_edits_though_one_joins_later(new_recipient, mark):
    first = new_recipient("first", sensitive=[mark])
    second = new_recipient("second", sensitive=[mark], keep_columns=["date", "quantity"], seed=9)
    first.send(JANUARY)
    sent = first.send(JANUARY + FEBRUARY)
    copy = second.send(FEBRUARY, {"others": {"First": first.ledger}})
    assert copy == [{name: row[name] for name in copy[0]} for row in sent[len(JANUARY) :]]
    [pooling] = second.report.pooling
    assert (pooling.shared_transactions, pooling.differing_transactions, pooling.restored) == (500, 0, 0)


def test_other_secrets_get_a_report_of_what_pooling_shows(new_recipient):
    first = new_recipient("first", sensitive=[{"products": "item01"}])
    second = new_recipient("second", sensitive=[SECRET])
    theirs = first.send(JANUARY)
    ours = second.send(JANUARY, {"others": {"First": first.ledger}})
    assert link(regroup(ours, "order", "item")) < 3 < link(regroup(theirs, "order", "item"))
    [pooling] = second.report.pooling
    assert pooling.differing_transactions == len({order for order, _ in cells(ours) ^ cells(theirs)})
    assert (pooling.secrets_learned, pooling.their_secrets_learned) == (["crib => roast"], ["item01"])
    assert (pooling.restored, pooling.restored_for_them) == (1, 1)
    assert any("First holds 500" in note and "100%" in note for note in second.report.notes)


@pytest.mark.parametrize(
    "own", [{"rows": {"store": "north"}}, {"totals_by": ["store"]}], ids=["some rows", "other totals"]
)
def test_edits_that_would_spoil_the_totals_are_not_repeated(new_recipient, own):
    first, second = (new_recipient(name, sensitive=[{"products": "roast"}]) for name in ("first", "second"))
    first.send(JANUARY)
    copy = second.send(JANUARY, {"others": {"First": first.ledger}}, **own)
    stores = {row["store"] for row in copy}
    assert totals(copy, "store") == totals([row for row in JANUARY if row["store"] in stores], "store")
    assert second.report.pooling[0].differing_transactions > 0


def test_edits_that_do_not_hold_in_a_further_column_are_not_repeated(new_recipient):
    first, second = (new_recipient(name, sensitive=[SECRET]) for name in ("first", "second"))
    assert link(regroup(JANUARY, "customer", "item")) > 3
    first.send(JANUARY, keep_columns=["date"])
    copy = second.send(JANUARY, {"others": {"First": first.ledger}})
    assert link(regroup(copy, "customer", "item")) < 3
