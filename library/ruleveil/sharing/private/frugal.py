"""RobFrugal (Giannotti, Lakshmanan, Monreale, Pedreschi and Wang, 2013): fakes that level item counts."""

import math

import numpy as np

from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec


def robust_groups(data: Transactions, k: int) -> list[list[int]]:
    """At least `k` items of like counts each and, where a swap can do it, whole in no transaction."""
    if not 2 <= k <= len(data.labels):
        raise InvalidSpec(f"groups must hold from 2 items to all {len(data.labels):,} of the file's, not {k}")
    order = np.argsort(-data.item_counts, kind="stable")
    starts = range(0, len(order) - k + 1, k)
    for start in starts[:-1]:
        group, later = order[start : start + k], order[start + k :]
        if data.count(group.tolist()):
            rarest = data.item_counts[group].argmin()
            rows = data.supporters(np.delete(group, rarest).tolist())
            for stranger in np.flatnonzero(~np.isin(later, data.items[data.cells_of(rows)]))[:1]:
                group[rarest], later[stranger] = later[stranger], group[rarest]
    return [group.tolist() for group in np.split(order, starts[1:])]


def fakes(data: Transactions, groups: list[list[int]], random: np.random.Generator) -> Transactions:
    """Transactions that raise each item to the highest count of its group.

    Items are scattered over rows of about the usual length. Stacking them would make every subset of a
    long row frequent, and the service would have to mine them all.
    """
    noise = np.zeros(len(data.labels), np.int64)
    for group in groups:
        noise[group] = data.item_counts[group].max() - data.item_counts[group]
    n_rows = max(int(noise.max()), math.ceil(noise.sum() * data.n / len(data.items)))
    rows = np.concatenate([random.choice(n_rows, count, replace=False) for count in noise.tolist()])
    scattered = Transactions.from_pairs(rows, np.repeat(np.arange(len(noise)), noise), data.labels, n_rows)
    # No fake is longer than the longest real transaction.
    places = np.arange(len(scattered.items)) - scattered.indptr[scattered.cell_rows]
    starts = np.flatnonzero(places % data.lengths.max() == 0)
    return Transactions(np.append(starts, len(places)), scattered.items, data.labels)
