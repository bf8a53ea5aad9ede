"""An export may give the same orders other numbers each time, or their items other names."""

import pytest

from ruleveil.errors import InvalidSpec
from tests.library.analyst import shop_lines, totals

pytestmark = pytest.mark.slow

JANUARY, FEBRUARY, MARCH = (list(shop_lines(2, months=[number])) for number in (1, 2, 3))


def renumbered(lines):
    return [line | {"order": f"x{line['order']}"} for line in lines]


def cells(lines):
    return {(line["order"], line["item"]) for line in lines}


def test_orders_under_new_numbers_are_sent_the_same(new_recipient):
    recipient = new_recipient(sensitive=[{"products": "roast"}])
    sent = recipient.send(JANUARY)
    recipient.send(FEBRUARY)
    lines = renumbered(JANUARY) + MARCH
    again = recipient.send(lines)
    assert cells(renumbered(sent)) == cells(line for line in again if line["order"].startswith("x"))
    assert totals(again, "month") == totals(lines, "month")


def test_standing_orders_are_new_sales(new_recipient):
    recipient = new_recipient(sensitive=[{"products": "roast"}])
    recipient.send(JANUARY)
    standing = [line | {"date": "2025-02-28"} for line in renumbered(JANUARY) if line["order"][-1] in "01234"]
    sent = recipient.send(FEBRUARY + standing)
    assert any(note.startswith("0 of 750 transactions") for note in recipient.report.notes)
    assert totals(sent, "month") == totals(FEBRUARY + standing, "month")


def test_orders_under_other_item_names_are_refused_but_their_numbers_may_be_used_again(new_recipient):
    def renamed(lines):
        return [line | {"item": line["item"].upper()} for line in lines]

    recipient, marks = new_recipient(), [{"products": "ROAST"}]
    recipient.send(JANUARY, sensitive=[{"products": "roast"}])
    with pytest.raises(InvalidSpec, match="other names for their items"):
        recipient.send(renamed(JANUARY), sensitive=marks)
    old, new = (dict.fromkeys(line["order"] for line in lines) for lines in (JANUARY, FEBRUARY))
    numbers = dict(zip(new, old, strict=True))
    lines = renamed(line | {"order": numbers[line["order"]]} for line in FEBRUARY)
    assert totals(recipient.send(lines, sensitive=marks), "month") == totals(lines, "month")
