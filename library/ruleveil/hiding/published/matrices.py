"""Sanitization matrices: each item of a transaction votes on whether the others stay.

An item's own vote is +1 and it stays if the total is positive. The matrix is never built: a victim's
column is its opponents (-1) and its allies (+1).
"""

from collections import defaultdict
from itertools import combinations

import numpy as np

from ruleveil.catalogue.hider import Options
from ruleveil.catalogue.published_options import Restoration
from ruleveil.hiding.published.borders import harmless
from ruleveil.hiding.published.disclosure import group_labels
from ruleveil.hiding.published.loop import Strategy
from ruleveil.hiding.published.workspace import Workspace

Opponents = dict[int, set[int]]


@Strategy
def hf(db: Workspace, _: Options) -> None:
    _multiply(db, _pairwise(db), p_remove=1)


@Strategy
def nhf(db: Workspace, _: Options) -> None:
    _multiply(db, _pairwise(db), p_remove=0)


@Strategy
def hpcme(db: Workspace, options: Restoration) -> None:
    _multiply(db, _pairwise(db), options.p_remove)


@Strategy
def matrix_iga(db: Workspace, _: Options) -> None:
    opponents: Opponents = defaultdict(set)
    for itemset, label in group_labels(db).items():
        opponents[label] |= itemset.items - {label} or {label}
    _multiply(db, opponents, p_remove=0)


def _pairwise(db: Workspace) -> Opponents:
    """Of a sensitive pair, the victim is the item in fewer harmless itemsets. A lone item opposes itself."""
    frequent, kept = harmless(db)
    uses = frequent.take(kept).sets.item_counts
    opponents: Opponents = defaultdict(set)
    for itemset in db.itemsets():
        for pair in filter(db.editable, combinations(itemset.items, min(2, len(itemset.items)))):
            victim = min(db.editable(pair), key=uses.item)
            opponents[victim] |= set(pair) - {victim} or {victim}
    return opponents


def _multiply(db: Workspace, opponents: Opponents, p_remove: float) -> None:
    """Votes are cast in the original rows. `p_remove` is the chance of overruling the allies."""
    frequent, kept = harmless(db)
    pairs, itemsets = frequent.take(kept & (frequent.sets.lengths == 2)), db.itemsets()
    for victim, against in opponents.items():
        accomplices = {item for itemset in itemsets if victim in itemset.items for item in itemset.items}
        allies = set(pairs.take(pairs.containing([victim])).sets.items.tolist()) - accomplices
        rows = db.original.supporters([victim])
        data = db.original.take(rows)
        noes, ayes = (
            np.bincount(data.cell_rows, np.isin(data.items, list(side))) for side in (against, allies)
        )
        # Seeded by the victim, so that a further pass draws the same lots.
        overruled = np.random.default_rng([db.problem.seed, victim]).random(len(rows)) < p_remove
        for t in rows[(noes > ayes) | (noes > 0) & overruled].tolist():
            db.remove(t, *db.row(t) & {victim})
