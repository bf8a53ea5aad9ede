"""Pairs the cells that a hider removed with those that it added, so that each pair is one moved line."""

import numpy as np

from ruleveil._utils.arrays import Ints, numbered, offsets
from ruleveil.core.moves import Moves
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.preparation.part import PreparedPart


class MovePairer:
    """A line goes to a transaction as like its own as the edits allow: a bulk line joins a bulk order."""

    def __init__(self, part: PreparedPart) -> None:
        self._part = part
        self._scales = part.arrangement.order_scales
        self._starts, self._ends = part.arrangement.places

    def between(self, before: Transactions, after: Transactions) -> Moves:
        """Each cell that `before` loses is the original's, since earlier moves end in rows that are fixed."""
        part, edits = self._part, Edits.between(before, after)
        cells = np.concatenate([edits.removed, edits.added])
        pools = numbered(cells[:, 1], part.rows.classes.move_classes[cells[:, 0]])
        count, removals = int(pools.max(initial=0)) + 1, len(edits.removed)
        sizes = np.minimum(
            *(np.bincount(part, minlength=count) for part in (pools[:removals], pools[removals:]))
        )
        sources = self._spread(edits.removed, pools[:removals], sizes)
        destinations = self._spread(edits.added, pools[removals:], sizes)
        origins = part.data.find(*sources.T)
        within = np.random.default_rng([part.entropy, len(origins)]).random(len(origins))
        places = self._starts[origins] + within * (self._ends[origins] - self._starts[origins])
        return Moves(sources[:, 0], destinations[:, 0], sources[:, 1], places)

    def _spread(self, cells: Ints, pools: Ints, wanted: Ints) -> Ints:
        """From each pool the wanted number of cells, evenly from the smallest order to the largest."""
        order: Ints = np.lexsort([self._scales[cells[:, 0]], pools])
        sizes: Ints = np.bincount(pools, minlength=len(wanted))
        pool = np.repeat(np.arange(len(wanted)), wanted)
        ranks: Ints = np.arange(len(pool)) - offsets(wanted)[pool]
        return cells[order[offsets(sizes)[pool] + ranks * sizes[pool] // wanted[pool]]]
