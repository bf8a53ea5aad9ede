"""Candidate edits that add items.

Any item could go into any row, which is far too many candidates. So each round of the search gets a few:
those that would do most for the rules that the last round left damaged.
"""

from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, distinct, offsets, pack, positions, spans
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.annealing.chain import Chain
from ruleveil.hiding.search.annealing.schedule import Schedule
from ruleveil.hiding.search.model.candidate_edits import CandidateEdits
from ruleveil.hiding.search.model.estimate import EditEstimate
from ruleveil.hiding.search.model.incidence import contained, keep_cells

MAX_ADDITIONS = 30_000
MAX_LOST_ITEMSETS = 30
MAX_ITEMS = 64
MAX_MATCHES = 6_000_000
PILOT_ROWS = 500
"""The rows sampled to estimate how many can be examined within `MAX_MATCHES`."""


def replacements(problem: Problem, estimate: EditEstimate, rng: np.random.Generator) -> CandidateEdits:
    """For each sensitive cell in a table's supporting rows, another value from its column."""
    data, columns = problem.data, problem.item_columns
    assert columns is not None
    cells = data.cells_of(estimate.rows)
    pairs = [np.empty((0, 2), np.int64)]
    for item in np.flatnonzero(estimate.items):
        rows = data.cell_rows[cells[data.items[cells] == item]]
        others = (columns == columns[item]) & ~problem.protected & (np.arange(len(columns)) != item)
        harmless = others & ~estimate.items  # These cannot complete another target.
        if len(values := np.flatnonzero(harmless if harmless.any() else others)):
            pairs.append(np.column_stack([rows, rng.choice(values, len(rows))]))
    return _allowed_additions(problem, *np.unique(np.concatenate(pairs), axis=0).T)


def targets_to_hide_by_confidence(problem: Problem, chain: Chain, every: bool) -> Ints:
    """Targets now hidden by support, which adding their antecedents could hide by confidence instead.

    Returns all of them if `every`, and otherwise a random few.
    """
    targets, itemsets = chain.model.targets, chain.space.itemsets
    min_count = problem.thresholds.min_count(problem.data.n)
    rare = chain.counts[targets["itemset"]] < min_count
    possible = np.flatnonzero(rare & (targets["min_confidence"] * problem.data.n > min_count))
    if every or not len(possible):
        return possible
    # Favour targets whose itemsets lie within many rules. An itemset is frequent only if its subsets are,
    # so the targets within a chosen one are taken too.
    inside = contained(itemsets, itemsets.take(targets["itemset"][possible]))
    rules = chain.model.rules
    rule_counts = np.bincount(rules["itemset"], rules["weight"].clip(0), len(itemsets))
    weights = np.bincount(inside.values, np.repeat(rule_counts, np.diff(inside.starts)), len(possible)) + 0.1
    chosen = chain.rng.choice(possible, chain.rng.choice([0, 1, 1, 2, 3]), p=weights / weights.sum())
    chosen_itemsets = targets["itemset"][chosen]
    return possible[
        distinct(
            inside.values[spans(inside.starts[chosen_itemsets], np.diff(inside.starts)[chosen_itemsets])]
        )
    ]


def item_additions(
    problem: Problem, estimate: EditEstimate, chain: Chain, confidence_only: Ints
) -> CandidateEdits:
    """Additions of the single items that would lower the cost most, in the chain's current state."""
    itemsets, rng = chain.space.itemsets, chain.rng
    costs_up = chain.costs_up(Schedule.draw(estimate.typical, rng), 0.5, confidence_only)[: len(itemsets)]
    edited = chain.space.candidates.take(chain.edits).edits(problem.data).apply(problem.data)
    count = min(4 * len(chain.edits) + 200, MAX_ADDITIONS)
    return _best_items(problem, edited, itemsets, costs_up, count, rng)


def itemset_additions(problem: Problem, chain: Chain, confidence_only: Ints) -> CandidateEdits:
    """Additions of itemsets: the antecedents of `confidence_only`, and some that are no longer frequent."""
    itemsets, counts = chain.space.itemsets, chain.counts
    targets, rules = chain.model.targets, chain.model.rules
    min_count = problem.thresholds.min_count(problem.data.n)
    lost = distinct(rules["itemset"][(rules["weight"] > 0) & (counts[rules["itemset"]] < min_count)])
    sensitive = np.diff(contained(itemsets.take(lost), itemsets.take(targets["itemset"])).starts) > 0
    lost = chain.rng.permutation(lost[~sensitive])[:MAX_LOST_ITEMSETS]
    wanted = np.append(targets["antecedent"][confidence_only], lost)
    needed = np.append(min_count / targets["min_confidence"][confidence_only], np.full(len(lost), min_count))
    amounts = 1.5 * (needed - counts[wanted]).clip(0) + 8
    amounts *= min(1, MAX_ADDITIONS / max(1, amounts.sum()))
    return _add_to_short_rows(problem, itemsets.take(wanted), np.ceil(amounts).astype(np.int64), chain.rng)


def _add_to_short_rows(
    problem: Problem, itemsets: Transactions, amounts: Ints, rng: np.random.Generator
) -> CandidateEdits:
    """Add each itemset to about `amounts` rows. Short rows are preferred, as they create fewer ghosts."""
    data = problem.data
    free = np.flatnonzero(~problem.frozen & (data.lengths > 0))
    owners = np.repeat(np.arange(len(itemsets)), amounts if len(free) else 0)
    choices = rng.choice(free, (len(owners), 8))
    rows = choices[np.arange(len(owners)), data.lengths[choices].argmin(axis=1)]
    owners, rows = np.unique(np.column_stack([owners, rows]), axis=0).T
    wanted = itemsets.take(owners)
    added = keep_cells(wanted, data.find(rows[wanted.cell_rows], wanted.items) < 0)
    has_protected = np.bincount(added.cell_rows, problem.protected[added.items], len(added)) > 0
    return CandidateEdits.adding(rows, added).take(np.flatnonzero((added.lengths > 0) & ~has_protected))


def _best_items(
    problem: Problem,
    edited: Transactions,
    itemsets: Transactions,
    costs_up: Floats,
    count: int,
    rng: np.random.Generator,
) -> CandidateEdits:
    """About `count` additions of one item. `costs_up` is the cost of one more occurrence of each itemset."""
    gains = np.bincount(itemsets.items, np.minimum(costs_up, 0)[itemsets.cell_rows], len(itemsets.labels))
    items = np.argsort(gains, kind="stable")[:MAX_ITEMS]
    items = np.sort(items[(gains[items] < 0) & ~problem.protected[items]])
    cells = np.flatnonzero(np.isin(itemsets.items, items) & (costs_up[itemsets.cell_rows] != 0))
    rows = rng.permutation(np.flatnonzero(~problem.frozen & (edited.lengths > 0)))
    if not len(cells) or not len(rows):
        return CandidateEdits.empty(problem.data)
    stems = _without(itemsets, cells)
    per_row = len(contained(edited.take(rows[:PILOT_ROWS]), stems).values) / len(rows[:PILOT_ROWS])
    rows = np.sort(rows[: int(MAX_MATCHES / (per_row + len(items)))])
    places = np.searchsorted(items, itemsets.items[cells])
    cost, rarity = _score_additions(
        edited.take(rows), stems, places, costs_up[itemsets.cell_rows[cells]], len(items)
    )

    useful = np.flatnonzero(cost < 0)
    pairs = rows[useful // len(items)], items[useful % len(items)]
    new = problem.data.find(*pairs) < 0
    noise = rng.exponential(size=len(useful))
    rankings = (
        np.argsort(new * key, kind="stable") for key in (cost[useful] / (1 + noise), rarity[useful] / noise)
    )
    # Few additions to any one row, as they multiply the itemsets that might become frequent.
    chosen = distinct(np.concatenate([_first_per_row(order, pairs[0])[: count // 2] for order in rankings]))
    return _allowed_additions(problem, pairs[0][chosen], pairs[1][chosen])


def _first_per_row(order: Ints, rows: Ints) -> Ints:
    """The first entry of `order` for each row."""
    return order[np.sort(np.unique(rows[order], return_index=True)[1])]


def _without(itemsets: Transactions, cells: Ints) -> Transactions:
    """For each cell, the other items of its itemset."""
    owners = itemsets.cell_rows[cells]
    lengths = itemsets.lengths[owners]
    members = spans(itemsets.indptr[owners], lengths)
    others = members[members != np.repeat(cells, lengths)]
    return Transactions(offsets(lengths - 1), itemsets.items[others], itemsets.labels)


def _score_additions(
    rows: Transactions, stems: Transactions, places: Ints, costs_up: Floats, width: int
) -> tuple[Floats, Floats]:
    """Two scores for adding each item to each row, as flattened row-by-item arrays. Lower is better.

    A stem is an itemset without one of its items, whose column `places` gives. Adding that item to a row that
    holds the stem completes the itemset. The first score is the cost of that. The second counts only gains,
    and favours stems that few rows hold.
    """
    found = contained(rows, stems)
    keys = np.repeat(np.arange(len(rows)) * width, np.diff(found.starts)) + places[found.values]
    everywhere = stems.lengths == 0
    supporters = np.bincount(found.values, minlength=len(stems)) + everywhere * len(rows)

    def total(by_stem: Floats) -> Floats:
        common = np.bincount(places, by_stem * everywhere, width)
        sums = np.bincount(keys, by_stem[found.values], len(rows) * width)
        return np.add(sums, np.tile(common, len(rows)), dtype=np.float64)

    return total(costs_up), total(np.minimum(costs_up, 0) / np.maximum(supporters, 1))


def _allowed_additions(problem: Problem, rows: Ints, items: Ints) -> CandidateEdits:
    """Candidates for those additions that are allowed. In a table, each replaces its column's value."""
    data, columns = problem.data, problem.item_columns
    candidates = CandidateEdits.adding(
        rows, Transactions(np.arange(len(rows) + 1), items.astype(np.int32), data.labels)
    )
    allowed = ~problem.frozen[rows] & (data.find(rows, items) < 0)
    if columns is not None:
        keys = pack(data.cell_rows, columns[data.items])
        order = np.argsort(keys, kind="stable")
        places = positions(keys[order], pack(rows, columns[items]))
        candidates = replace(candidates, cells=order[places], lengths=np.ones_like(rows))
        allowed &= (places >= 0) & ~problem.protected[data.items[candidates.cells]]
    return candidates.take(np.flatnonzero(allowed))
