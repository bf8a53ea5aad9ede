"""Pairs the cells that a hider removed with those that it added, so that each pair is one moved line."""

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, numbered, offsets
from ruleveil.core.moves import Moves
from ruleveil.edits import Edits
from ruleveil.preparation.job import PreparedJob


def paired_moves(job: PreparedJob, edits: Edits) -> Moves:
    """A line goes to a transaction as like its own as the edits allow: a bulk line joins a bulk order.

    Each removed cell is the original's, since earlier moves end in rows that are fixed.
    """
    if not (len(edits.removed) and len(edits.added)):
        return Moves()
    cells = np.concatenate([edits.removed, edits.added])
    pools = numbered(cells[:, 1], job.rows.classes.move_classes[cells[:, 0]])
    count = int(pools.max()) + 1
    leaving, arriving = np.split(pools, [len(edits.removed)])
    sizes = np.minimum(np.bincount(leaving, minlength=count), np.bincount(arriving, minlength=count))
    scales = np.split(job.columns.sales.order_scales(cells[:, 0]), [len(edits.removed)])
    sources = _spread(edits.removed, leaving, sizes, scales[0])
    destinations = _spread(edits.added, arriving, sizes, scales[1])
    starts, ends = job.dataset.places(job.data.find(*sources.T))
    within = np.random.default_rng([job.entropy, len(sources)]).random(len(sources))
    return Moves(sources[:, 0], destinations[:, 0], sources[:, 1], starts + within * (ends - starts))


def _spread(cells: Ints, pools: Ints, wanted: Ints, scales: Floats) -> Ints:
    """From each pool the wanted number of cells, evenly from the smallest order to the largest."""
    order: Ints = np.lexsort([scales, pools])
    sizes: Ints = np.bincount(pools, minlength=len(wanted))
    pool = np.repeat(np.arange(len(wanted)), wanted)
    ranks: Ints = np.arange(len(pool)) - offsets(wanted)[pool]
    return cells[order[offsets(sizes)[pool] + ranks * sizes[pool] // wanted[pool]]]
