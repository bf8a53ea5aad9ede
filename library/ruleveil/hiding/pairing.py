"""Pairs the cells that a hider removed with those that it added, so that each pair is one moved line."""

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, numbered, offsets
from ruleveil.core.moves import Moves
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.preparation.job import PreparedJob


class MovePairer:
    """A line goes to a transaction as like its own as the edits allow: a bulk line joins a bulk order."""

    def __init__(self, job: PreparedJob) -> None:
        self._job = job
        self._scales = _order_scales(job)
        self._starts, self._ends = job.dataset.places()

    def between(self, before: Transactions, after: Transactions) -> Moves:
        """Each cell that `before` loses is the original's, since earlier moves end in rows that are fixed."""
        job, edits = self._job, Edits.between(before, after)
        cells = np.concatenate([edits.removed, edits.added])
        pools = numbered(cells[:, 1], job.rows.classes.move_classes[cells[:, 0]])
        count, removals = int(pools.max(initial=0)) + 1, len(edits.removed)
        sizes = np.minimum(
            *(np.bincount(part, minlength=count) for part in (pools[:removals], pools[removals:]))
        )
        sources = self._spread(edits.removed, pools[:removals], sizes)
        destinations = self._spread(edits.added, pools[removals:], sizes)
        origins = job.data.find(*sources.T)
        within = np.random.default_rng([job.seed, len(origins)]).random(len(origins))
        places = self._starts[origins] + within * (self._ends[origins] - self._starts[origins])
        return Moves(sources[:, 0], destinations[:, 0], sources[:, 1], places)

    def _spread(self, cells: Ints, pools: Ints, wanted: Ints) -> Ints:
        """From each pool the wanted number of cells, evenly from the smallest order to the largest."""
        order: Ints = np.lexsort([self._scales[cells[:, 0]], pools])
        sizes: Ints = np.bincount(pools, minlength=len(wanted))
        pool = np.repeat(np.arange(len(wanted)), wanted)
        ranks: Ints = np.arange(len(pool)) - offsets(wanted)[pool]
        return cells[order[offsets(sizes)[pool] + ranks * sizes[pool] // wanted[pool]]]


def _order_scales(job: PreparedJob) -> Floats:
    """For each transaction, its typical quantity or, if the file has none, its size."""
    roles, data = job.columns.roles, job.data
    if roles.quantity is None:
        return data.lengths.astype(np.float64)
    rows = roles.rows.entry_rows
    typical = np.bincount(rows, np.log1p(np.abs(roles.quantity)), len(data)) / np.bincount(
        rows, minlength=len(data)
    )
    return typical + 1e-6 * data.lengths
