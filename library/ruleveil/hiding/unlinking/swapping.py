"""Deals a product where transactions must keep their length."""

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem

_SWAP_TRIES = 8


def swap_product(
    data: Transactions, product: int, bands: Ints, problem: Problem, settled: Bools, rng: np.random.Generator
) -> Transactions:
    """Where rows keep their length, a row that gets the product gives an item of the same column back."""
    assert problem.swap_columns is not None
    in_column = (problem.swap_columns == problem.swap_columns[product])[data.items]
    offered = np.flatnonzero(in_column & ~settled[data.items])
    offers = np.bincount(data.cell_rows[offered], minlength=len(data))
    holds = np.zeros(len(data), np.bool_)
    holds[data.supporters([product])] = True
    is_blank = np.bincount(data.cell_rows[in_column], minlength=len(data)) == 0
    rows = np.flatnonzero((holds | (offers > 0) | is_blank) & (bands >= 0))
    shuffled = rows[np.lexsort([rng.random(len(rows)), bands[rows]])]
    rows = rows[np.argsort(bands[rows], kind="stable")]
    # The new holders are drawn afresh. A shuffle of the old ones could be run backwards.
    will_hold = holds.copy()
    will_hold[shuffled] = holds[rows[np.lexsort([holds[rows], bands[rows]])]]
    givers, takers = rows[(holds & ~will_hold)[rows]], shuffled[(will_hold & ~holds)[shuffled]]
    back, first_offers = np.full(len(takers), -1), np.cumsum(offers) - offers
    for _ in range(_SWAP_TRIES):
        open_ = np.flatnonzero((back < 0) & (offers[takers] > 0))
        items = data.items[offered[first_offers[takers[open_]] + rng.integers(offers[takers[open_]])]]
        back[open_] = np.where(data.find(givers[open_], items) < 0, items, -1)
    moves, swaps = (back >= 0) | is_blank[takers], back >= 0
    same = np.full(np.count_nonzero(moves), product)
    items = np.append(same, back[swaps])
    removed = np.column_stack([np.append(givers[moves], takers[swaps]), items])
    return Edits(removed, np.column_stack([np.append(takers[moves], givers[swaps]), items])).apply(data)
