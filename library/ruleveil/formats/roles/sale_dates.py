"""Which column holds the date of the sale."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil.core.dates import are_counted, days
from ruleveil.formats import words
from ruleveil.formats.evidence.facets import is_determined
from ruleveil.formats.lines import Cells, Sample
from ruleveil.formats.roles import titles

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


def date_columns(names: Sequence[str], sample: Sample) -> dict[str, Floats]:
    """For each column that holds dates, the day of each order."""
    found = {}
    for name in names:
        cells = sample.stated(name)
        if (numbers := day_numbers(cells)) is None:
            continue
        if (
            not are_counted(cells.values)
            or words.is_called(name, titles.ANY_DATE)
            or _counts_days(name, numbers)
        ):
            found[name] = numbers
    return found


def sale_dates(dates: Mapping[str, Floats], sample: Sample, customer: str | None) -> list[str]:
    """The one that is the date of the sale, or all that may be."""

    def is_customers(name: str) -> bool:
        return bool(customer and is_determined(sample.stated(name).codes, sample.stated(customer).codes))

    def is_titled_so(name: str) -> bool:
        return words.is_called(name, titles.SALE_DATE)

    names = [name for name in dates if np.isfinite(dates[name]).mean() >= 0.5]
    names = [
        name
        for name in names
        if _follows_the_file(dates[name]) or is_titled_so(name) or not is_customers(name)
    ]
    signs: list[Callable[[str], bool]] = [
        lambda name: bool(np.isfinite(dates[name]).mean() >= _NEARLY_ALL),
        lambda name: not words.is_called(name, titles.OTHER_DATE),
        is_titled_so,
        lambda name: bool(np.nanmin(dates[name]) < np.nanmax(dates[name])),
        lambda name: _follows_the_file(dates[name]),
    ]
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
