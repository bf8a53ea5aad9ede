"""The roles of the columns that describe a line."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Floats, numbered
from ruleveil.formats import words
from ruleveil.formats.evidence.pointers import FIXES, POINTS, Search, follows_time, never_repeats
from ruleveil.formats.rewriting.counters import LineIds, LineNumbers
from ruleveil.formats.rewriting.times import LineTimes
from ruleveil.formats.roles import doubts, levels, sales, titles
from ruleveil.formats.roles.draft import Draft
from ruleveil.formats.roles.table import OF_LINES, OF_SALES

_ENOUGH_ORDERS = 20
"""Of several lines each. With fewer, a value could point to its order and not show it."""
_MONTH = 30


def settle_counters(draft: Draft) -> None:
    """Sums so far, and the ids and numbers of lines."""
    for name in draft.still_open(per_line=True):
        if name in draft.dates or titles.fit(name, words.LINE_ONLY, titles.QUANTITY, titles.PRICE):
            continue
        if draft.may_be(name, "derived") and (running := draft.running_sum(name)):
            draft.settle(name, "derived", per_line=False, rewrite=running)
        elif draft.may_be(name, "line_id") and not titles.fit(name, titles.TOTAL):
            counter = _counter(draft, name)
            if counter and name in draft.known.nested:
                draft.doubt(name, doubts.NESTED, "line_id")
            elif counter:
                draft.settle(name, "line_id", rewrite=counter)


def _counter(draft: Draft, name: str) -> LineIds | LineNumbers | None:
    key = draft.known.key[0] if len(draft.known.key) == 1 else None
    numbers = LineNumbers.find(name, draft.sample, key, is_titled=titles.fit(name, words.LINE_NUMBER))
    if numbers and numbers.key:
        return numbers
    is_titled = words.is_an_id(name) or name in draft.given
    return LineIds.find(name, draft.sample, draft.whole, is_titled=is_titled) or numbers


def settle_details(draft: Draft) -> None:
    """Each other column is shown not to point to its order, or doubted."""
    sample = draft.sample
    neighbours = Search.of_every_line(sample, draft.strata)
    months = draft.days[0] // _MONTH if draft.days else draft.strata
    strangers = replace(neighbours, strata=numbered(draft.strata, months - months.min()), is_shuffled=True)
    bases = sales.bases(sample, draft.sales)
    roles = {name: role for role, name in draft.sales.items()}
    for name in draft.still_open(per_line=True):
        plan, role = draft.plans[name], roles.get(name) or draft.given.get(name)
        if role in OF_SALES:
            # If a ratio tells, it is the amount that goes, as the other two give it nearly.
            others = {each: base for each, base in bases.items() if each != name and role == "amount"}
            points = role != "quantity" and neighbours.closeness(name, others, is_money=True) >= FIXES
            draft.settle(name, role, doubt=doubts.POINTING if points else None)
        elif role in OF_LINES:
            draft.settle(name, role)
        elif role:
            draft.doubt(name, doubts.STALE if role == "derived" else doubts.VARYING)
        elif plan.is_constant or levels.follows_item(name, sample):
            draft.settle(name, "product_detail")
        elif name not in draft.known.nested and (times := LineTimes.find(name, sample)):
            draft.settle(name, "derived", per_line=False, rewrite=times)
        elif doubt := _doubt(draft, name, strangers, bases):
            draft.doubt(name, doubt)
        else:
            is_id = len(sample[name].values) == len(sample) and not plan.holds_numbers
            draft.settle(name, "line_id" if is_id else "line_detail")
            bases |= {name: sample[name].numbers} if plan.holds_numbers else {}


def _doubt(draft: Draft, name: str, search: Search, bases: Mapping[str, Floats]) -> str | None:
    """Why a moved line could not take its value along, if it could not."""
    sample = draft.sample
    if name in draft.known.nested and len(sample.followed) and not levels.varies_within_orders(name, sample):
        return doubts.NESTED
    if np.count_nonzero(sample.sizes > 1) < _ENOUGH_ORDERS:
        is_id = words.is_an_id(name) or titles.fit(name, words.ORDER_ONLY, words.LINE_NUMBER)
        if not titles.fit(name, words.ITEM) and (is_id or not titles.fit(name, titles.LINE_DETAIL)):
            return doubts.UNTESTED
    if search.closeness(name, bases) >= POINTS or never_repeats(sample, name):
        return doubts.POINTING
    if any(follows_time(sample, name, each) for each in (np.arange(sample.count), *draft.days)):
        return doubts.TIMED
    return doubts.POINTING if search.names_its_order(name, [*draft.known.key, *draft.names]) else None
