"""Checks that a written file has each treated column as it was meant to, and its rows in the new order."""

from collections.abc import Sequence

import numpy as np

from ruleveil._utils.arrays import gathered
from ruleveil.core.column_values import FILE
from ruleveil.formats import Dataset
from ruleveil.formats.treatments import Treatment


def check_treatments(original: Dataset, release: Dataset, kept: Sequence[str]) -> None:
    """Raise if an untreated value is left. `original` has the treatments."""
    key = original.summary.reading.transaction
    for name, treatment in original.roles.treatments.items():
        if name in (*kept, *key) and not _is_treated(original, release, name, treatment):
            raise RuntimeError(f"the written file has an untreated value in the column {name!r}")
    if original.roles.reorders and not _is_in_order_of_keys(release, [*kept, *key]):
        raise RuntimeError("the written file has its rows in the order of the original")


def _is_treated(original: Dataset, release: Dataset, name: str, treatment: Treatment) -> bool:
    lines = release.lines
    cells = lines[name]
    fits = treatment.may_give(cells.values)
    if treatment.send == "week":
        dates = cells.values.take(np.flatnonzero(fits & cells.values.filled()))
        return bool(fits.all() and np.is_busday(np.array(list(dates), "datetime64[D]"), weekmask="Mon").all())
    if treatment.blanked is None:
        return bool(fits.all())
    ids = original.transactions.ids
    is_blanked = treatment.blanked[[*(ids[label] for label in lines.labels), -1]]
    return bool((gathered(fits, cells.codes) | ~gathered(is_blanked, lines.items)).all())


def _is_in_order_of_keys(release: Dataset, sent: Sequence[str]) -> bool:
    """The keys may fall only where a file or a day ends."""
    keys = release.stated_keys()
    if keys is None or len(release.summary.reading.transaction) > 1:
        return True
    stretches = len(release.path_columns[FILE].values) if FILE in release.path_columns else 1
    for date in [name for name in release.roles.dates if name in sent][:1]:
        stretches *= len(release.rows([date]).column(f"{date}:day").values) + 1
    return keys.falls() < stretches
