"""What the figures need to know of an order: its size and value, and its week, store and customer."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, gathered, run_starts, sums_by
from ruleveil.core.file_rows import Column
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.figures.lines import FileLines, SoldLines
from ruleveil.reporting.released_columns import column_with_role, week_column


@dataclass(frozen=True, eq=False)
class Orders:
    """Each array is by order, or None if the release lacks its column. The code of a blank is 0."""

    sizes: Floats
    values: Floats
    weeks: Ints | None
    stores: Ints | None
    customers: Ints | None

    @classmethod
    def of(cls, job: PreparedJob, file: FileLines, is_wanted: Bools) -> Self:
        """Look up the wanted orders of the original. The others are left blank."""
        entries = file.entries_in(is_wanted)
        orders = gathered(file.orders, entries)
        starts = np.flatnonzero(run_starts(orders))  # An order's lines mostly stand together.
        runs = orders[starts]
        count = len(is_wanted)
        sizes = sums_by(runs, np.diff(starts, append=len(entries)), count)
        some_entries = np.zeros(count, np.int64)
        some_entries[runs] = entries[starts]
        found = np.flatnonzero(sizes)

        def by_order(column: Column | None, period: str | None = None) -> Ints | None:
            if column is None:
                return None
            own = column.with_codes(column.codes[some_entries[found]]).in_periods(period)
            codes = np.zeros(count, np.int32)
            codes[found] = (own.codes.astype(np.int32) + 1) * own.filled
            return codes

        return cls(
            sizes=sizes,
            values=sums_by(runs, np.add.reduceat(file.sales_at(entries), starts), count),
            weeks=by_order(*week_column(job)),
            stores=by_order(column_with_role(job, "store")),
            customers=by_order(column_with_role(job, "customer")),
        )

    def edited(self, removed: SoldLines, arriving: SoldLines) -> Self:
        count = len(self.sizes)
        sizes = self.sizes - sums_by(removed.orders, None, count) + sums_by(arriving.orders, None, count)
        values = self.values - sums_by(removed.orders, removed.sales, count)
        values += sums_by(arriving.orders, arriving.sales, count)
        return replace(self, sizes=sizes, values=values)

    def holding(self, lines: SoldLines) -> Bools:
        """By order, whether it has any of the lines."""
        holds = np.zeros(len(self.sizes), np.bool_)
        holds[lines.orders] = True
        return holds
