"""Which column holds the date of the sale."""

from collections.abc import Callable, Mapping

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.core.dates import are_counted, days
from ruleveil.formats import words
from ruleveil.formats.evidence.facets import is_determined
from ruleveil.formats.lines import Cells, Sample
from ruleveil.formats.rewriting.times import LineTimes
from ruleveil.formats.roles import titles
from ruleveil.formats.roles.draft import Draft
from ruleveil.formats.roles.levels import follows_item

_TRIED = 30
_MOSTLY = 0.9
_NEARLY_ALL = 0.98
_LEAST_DAYS, _MOST_DAYS = 5, 3700


def day_numbers(cells: Cells) -> Floats | None:
    """By entry, the number of its day, or NaN. None unless most of the values are dates."""
    values = list(cells.values)
    tried = [value for value in values[: 2 * _TRIED] if value.lower() not in words.MISSING][:_TRIED]
    if not tried or sum(map(bool, days(tried))) < 0.5 * len(tried):
        return None
    numbers = np.array([day.toordinal() if day else np.nan for day in days(values)])[cells.codes]
    return numbers if np.isfinite(numbers).sum() >= _MOSTLY * cells.filled.sum() else None


def settle_date(draft: Draft) -> None:
    """Find the columns of dates and, among them, that of the sale. The key may be one."""
    sample = draft.sample
    chosen = [name for name, role in draft.given.items() if role == "date"]
    free = [name for name in draft.still_open() if name not in draft.known.nested and draft.may_be(name)]
    free = [name for name in free if not (draft.plans[name].per_line and follows_item(name, sample))]
    for name in [*chosen, *draft.known.key, *free]:
        cells = sample.stated(name)
        if (numbers := day_numbers(cells)) is None:
            continue
        is_plain = name in chosen or words.is_called(name, titles.ANY_DATE) or not are_counted(cells.values)
        if is_plain or _counts_days(name, numbers):
            draft.dates[name] = numbers
    draft.sale_dates = chosen[:1] or _sale_dates(draft.dates, sample, draft.named("customer"))
    if len(draft.sale_dates) == 1 and draft.is_open(name := draft.sale_dates[0]):
        times = LineTimes.find(name, sample) if draft.plans[name].per_line else None
        draft.settle(name, "date", per_line=False, rewrite=times)


def _sale_dates(dates: Mapping[str, Floats], sample: Sample, customer: str | None) -> list[str]:
    """The one that is the date of the sale, or all that may be."""

    def may_be(name: str) -> bool:
        if np.isfinite(dates[name]).mean() < 0.5:
            return False
        if words.is_called(name, titles.SALE_DATE) or _follows_the_file(dates[name]):
            return True
        is_customers = customer and is_determined(sample.stated(name).codes, sample.stated(customer).codes)
        return not (is_customers or words.is_called(name, titles.NO_SALE_DATE))

    signs: list[Callable[[str], bool]] = [
        lambda name: bool(np.isfinite(dates[name]).mean() >= _NEARLY_ALL),
        lambda name: not words.is_called(name, titles.LATER_DATE, titles.NO_SALE_DATE),
        lambda name: words.is_called(name, titles.SALE_DATE),
        lambda name: bool(np.nanmin(dates[name]) < np.nanmax(dates[name])),
        lambda name: _follows_the_file(dates[name]),
    ]
    names = list(filter(may_be, dates))
    for sign in signs:
        names = list(filter(sign, names)) or names
    if all(np.mean(dates[name] == dates[names[0]]) >= _NEARLY_ALL for name in names):
        return names[:1]
    return names


def _counts_days(name: str, numbers: Floats) -> bool:
    """Whether bare numbers behave as dates do, and not as ids."""
    known = numbers[np.isfinite(numbers)]
    has_busy_days = len(np.unique(known)) <= _MOSTLY * len(known)
    is_likely = _LEAST_DAYS <= np.ptp(known) <= _MOST_DAYS and has_busy_days and _follows_the_file(numbers)
    return bool(is_likely and not words.is_an_id(name))


def _follows_the_file(numbers: Floats) -> bool:
    steps = np.diff(numbers[np.isfinite(numbers)])
    steps = steps[steps != 0]
    return bool(len(steps) and max(np.mean(steps > 0), np.mean(steps < 0)) >= _MOSTLY)
