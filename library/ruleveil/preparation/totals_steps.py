"""Chooses the groups within which the totals stay exact: as fine as leaves a crowd to hide a line in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from ruleveil._utils.arrays import Ints, numbered
from ruleveil.core.column_values import FILE, underlying
from ruleveil.formats import Dataset, words
from ruleveil.preparation.totals_groups import (
    ROOM,
    reads_one_way,
    released_date,
    totals_groups,
    value_by_row,
)
from ruleveil.releases.ledger import Ledger
from ruleveil.schemas.spec import HidingSpec
from ruleveil.schemas.views import MIN_SLICE

CROWD = 80
"""Groups of about 100 orders vary, so nine orders in ten must be in one of this many."""
_UNCROWDED, _CRAMPED = 0.1, 0.01
_SHOPPERS = 30
"""A panel has many orders in a store, but from so few customers that a line would stay with its own."""
_DAY, _WEEK = range(1, 3), range(5, 9)
"""The dates with sales that a period can touch, if the shop closes at times or it begins after midnight."""
_WEEK_TITLE = "(?!.*day).*(week|wk|woche|semaine|semana)(id|no|nr|num|number|ofyear|start|end|ending)?"


@dataclass(frozen=True)
class TotalsChoice:
    names: list[str]
    basis: Literal["spec", "chain", "crowd"]
    widest: list[str]
    """The last step that the default would take."""

    @property
    def is_fine(self) -> bool:
        """Whether the groups may tell more than the widest would."""
        return bool(self.names) and self.names != self.widest


def choose_totals(
    dataset: Dataset, spec: HidingSpec, released: Sequence[str], earlier: Ledger | None, widenings: int
) -> TotalsChoice:
    """The spec's groups, or else the chain's, or else the finest step with a crowd but for `widenings`."""
    if not spec.unlinks:
        return TotalsChoice(spec.totals_by or [], "spec", spec.totals_by or [])
    if spec.totals_by is not None:
        months = [f"{name}:month" for name in dataset.roles.dates if name in released]
        return TotalsChoice(spec.totals_by, "spec", months[:1])
    date = released_date(dataset, released)
    widest = [f"{date}:month"] if date else _by_paths(dataset)
    if earlier and (kept := _of_chain(dataset, earlier, date)) is not None:
        return TotalsChoice(kept, "chain", widest)
    crowded = (names for names in _finer_steps(dataset, released, date) if _has_crowds(dataset, names))
    return TotalsChoice(next(islice(crowded, widenings, None), widest), "crowd", widest)


def _of_chain(dataset: Dataset, earlier: Ledger, date: str | None) -> list[str] | None:
    """None if the earlier releases had no choice to make, or made one that does not fit this file."""
    was_dated = earlier.unlinks and date in earlier.sent.columns
    if earlier.totals_by is None:
        return [f"{date}:month"] if was_dated else None
    if not earlier.totals_by:
        return [] if was_dated else None
    columns = dataset.summary.all_columns
    return earlier.totals_by if set(underlying(earlier.totals_by, columns)) <= set(columns) else None


def _by_paths(dataset: Dataset) -> list[str]:
    """Without a date, any file of a folder may be a month. Failing room in each, its partition may."""
    rows = dataset.rows(list(dataset.path_columns))
    of_orders = [name for name, column in rows.columns.items() if not column.per_line]
    for count in range(len(of_orders), 0, -1):
        names = of_orders[:count]
        groups = totals_groups(rows, names)
        if np.median(np.bincount(groups)[groups]) >= MIN_SLICE:
            return [FILE] if FILE in names else names
    return []


def _finer_steps(dataset: Dataset, released: Sequence[str], date: str | None) -> Iterator[list[str]]:
    """Finest first: the day is given up, then the store, and then the week. None spans two months."""
    if not (date and all(reads_one_way(dataset, date, period) for period in ("month", "week"))):
        return
    own = own_periods(dataset, released, date)
    month = [*own["other"], f"{date}:month"]
    week = [*(own["week"] or [f"{date}:week"]), *month]
    day = [f"{date}:day", *own["day"], *own["week"], *own["other"]]
    store = dataset.roles.named("store")
    if store and store in released:
        yield [store, *day]
        yield [store, *week]
    else:
        yield day
    yield week
    if own["other"]:
        yield month


def own_periods(dataset: Dataset, released: Sequence[str], date: str) -> dict[str, list[str]]:
    """By their length, the released columns that cut time into stretches, as the number of a week does."""
    plans = dataset.roles.plans
    details = (name for name in released if name in plans and plans[name].role == "order_detail")
    names = [name for name in details if plans[name].is_implied or plans[name].is_constant]
    rows = dataset.rows([date, *names])
    found: dict[str, list[str]] = {"day": [], "week": [], "other": []}
    for name in names:
        days = value_by_row(rows, f"{date}:day")
        stretches = _stretches(value_by_row(rows, name)[days > 0], days[days > 0])
        whole = stretches[1:-1].tolist()
        is_titled = len(stretches) and words.is_called(name, _WEEK_TITLE)  # For a file too short to show it.
        if is_titled or (whole and all(length in _WEEK for length in whole)):
            found["week"].append(name)
        elif len(stretches) > 1:
            found["day" if int(stretches.max()) in _DAY else "other"].append(name)
    return found


def _stretches(values: Ints, days: Ints) -> Ints:
    """In order of time, the days that each value lasts. Empty if values come back, as weekdays do."""
    values = numbered(values)
    firsts = np.full(int(values.max(initial=-1)) + 1, days.max(initial=0))
    lasts = np.zeros_like(firsts)
    np.minimum.at(firsts, values, days)
    np.maximum.at(lasts, values, days)
    order = np.lexsort([lasts, firsts])
    follow_in_turn = (firsts[order][1:] >= lasts[order][:-1]).all()
    has_few = len(firsts) <= days.max(initial=0) + 1  # Not the hours of a single day.
    return (lasts - firsts + 1)[order] if follow_in_turn and has_few else firsts[:0]


def _has_crowds(dataset: Dataset, names: Sequence[str]) -> bool:
    customer = dataset.roles.named("customer") if dataset.roles.named("store") in names else None
    rows = dataset.rows(underlying([*names, *filter(None, [customer])], dataset.summary.all_columns))
    groups = totals_groups(rows, names)
    sizes = np.bincount(groups)
    is_crowd = sizes >= CROWD
    if customer and is_crowd.any():
        is_crowd &= _shoppers(groups, value_by_row(rows, customer)) >= _SHOPPERS
    uncrowded = sizes[~is_crowd].sum() / len(groups)
    cramped = sizes[sizes < ROOM].sum() / len(groups)
    return bool(uncrowded <= _UNCROWDED and cramped <= _CRAMPED)


def _shoppers(groups: Ints, customers: Ints) -> Ints:
    """By group. Each order without a customer counts as one."""
    is_known = customers > 0
    pairs = numbered(groups, customers)
    pair_groups = np.zeros(int(pairs.max()) + 1, np.int64)
    pair_groups[pairs] = groups
    return np.bincount(pair_groups) + np.bincount(groups[~is_known], minlength=int(groups.max()) + 1)
