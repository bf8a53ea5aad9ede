"""Which additions the search gets to choose from.

Any item could go into any row, which is far too much to lay out. So a few are on offer at a time: those
that would do most for the rules that the last search left damaged.
"""

from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Floats, Ints, distinct, offsets, positions, spans
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.demand import Demand
from ruleveil.hiding.search.incidence import contained, only
from ruleveil.hiding.search.menu import Menu
from ruleveil.hiding.search.schedule import Schedule
from ruleveil.hiding.search.walker import Walker

MAX_OFFERS = 30_000
MAX_PLANTED = 30
MAX_ITEMS = 64
MAX_MATCHES = 6_000_000
PILOT_ROWS = 500


def replacements(problem: Problem, demand: Demand, rng: np.random.Generator) -> Menu:
    """Another value for each sensitive cell of a table's supporters."""
    data, columns = problem.data, problem.item_columns
    assert columns is not None
    cells = data.cells_of(demand.rows)
    offers = [np.empty((0, 2), np.int64)]
    for item in np.flatnonzero(demand.items):
        rows = data.cell_rows[cells[data.items[cells] == item]]
        others = (columns == columns[item]) & ~problem.protected & (np.arange(len(columns)) != item)
        harmless = others & ~demand.items  # These cannot complete another target.
        if len(values := np.flatnonzero(harmless if harmless.any() else others)):
            offers.append(np.column_stack([rows, rng.choice(values, len(rows))]))
    return _single(problem, *np.unique(np.concatenate(offers), axis=0).T)


def goals_to_spare(problem: Problem, walker: Walker, every: bool) -> Ints:
    """Goals that are hidden by support, but that more occurrences of their antecedents could hide instead."""
    goals, itemsets = walker.board.goals, walker.layout.itemsets
    least = problem.thresholds.min_count(problem.data.n)
    rare = walker.counts[goals["whole"]] < least
    possible = np.flatnonzero(rare & (goals["confidence"] * problem.data.n > least))
    if every or not len(possible):
        return possible
    # Choose by the rules at stake. An itemset is frequent only if its subsets are, so take those too.
    inside = contained(itemsets, itemsets.take(goals["whole"][possible]))
    rules = walker.board.rules
    at_stake = np.bincount(rules["whole"], rules["weight"].clip(0), len(itemsets))
    weights = np.bincount(inside.values, np.repeat(at_stake, np.diff(inside.starts)), len(possible)) + 0.1
    chosen = walker.rng.choice(possible, walker.rng.choice([0, 1, 1, 2, 3]), p=weights / weights.sum())
    wholes = goals["whole"][chosen]
    return possible[distinct(inside.values[spans(inside.starts[wholes], np.diff(inside.starts)[wholes])])]


def repairs(problem: Problem, demand: Demand, walker: Walker, spare: Ints) -> Menu:
    """Single items that would do most for the rules in the walker's present state."""
    itemsets, rng = walker.layout.itemsets, walker.rng
    rises = walker.rises(Schedule.draw(demand.typical, rng), 0.5, spare)[: len(itemsets)]
    edited = walker.layout.menu.take(walker.edits).edits(problem.data).apply(problem.data)
    count = min(4 * len(walker.edits) + 200, MAX_OFFERS)
    return _best_items(problem, edited, itemsets, rises, count, rng)


def plantings(problem: Problem, walker: Walker, spare: Ints) -> Menu:
    """Whole itemsets: the antecedents of the goals to spare, and some that are no longer frequent."""
    itemsets, counts = walker.layout.itemsets, walker.counts
    goals, rules = walker.board.goals, walker.board.rules
    least = problem.thresholds.min_count(problem.data.n)
    lost = distinct(rules["whole"][(rules["weight"] > 0) & (counts[rules["whole"]] < least)])
    secret = np.diff(contained(itemsets.take(lost), itemsets.take(goals["whole"])).starts) > 0
    lost = walker.rng.permutation(lost[~secret])[:MAX_PLANTED]
    wanted = np.append(goals["left"][spare], lost)
    needed = np.append(least / goals["confidence"][spare], np.full(len(lost), least))
    amounts = 1.5 * (needed - counts[wanted]).clip(0) + 8
    amounts *= min(1, MAX_OFFERS / max(1, amounts.sum()))
    return _planted(problem, itemsets.take(wanted), np.ceil(amounts).astype(np.int64), walker.rng)


def _planted(problem: Problem, itemsets: Transactions, amounts: Ints, rng: np.random.Generator) -> Menu:
    """Each itemset for about that many rows: short ones, where little else can come of it."""
    data = problem.data
    free = np.flatnonzero(~problem.frozen & (data.lengths > 0))
    owners = np.repeat(np.arange(len(itemsets)), amounts if len(free) else 0)
    choices = rng.choice(free, (len(owners), 8))
    rows = choices[np.arange(len(owners)), data.lengths[choices].argmin(axis=1)]
    owners, rows = np.unique(np.column_stack([owners, rows]), axis=0).T
    wanted = itemsets.take(owners)
    added = only(wanted, data.find(rows[wanted.cell_rows], wanted.items) < 0)
    guarded = np.bincount(added.cell_rows, problem.protected[added.items], len(added)) > 0
    return Menu.adding(rows, added).take(np.flatnonzero((added.lengths > 0) & ~guarded))


def _best_items(
    problem: Problem,
    edited: Transactions,
    itemsets: Transactions,
    rises: Floats,
    count: int,
    rng: np.random.Generator,
) -> Menu:
    """About `count` single items. `rises` has the cost of one more occurrence of each itemset."""
    wants = np.bincount(itemsets.items, np.minimum(rises, 0)[itemsets.cell_rows], len(itemsets.labels))
    items = np.argsort(wants, kind="stable")[:MAX_ITEMS]
    items = np.sort(items[(wants[items] < 0) & ~problem.protected[items]])
    cells = np.flatnonzero(np.isin(itemsets.items, items) & (rises[itemsets.cell_rows] != 0))
    rows = rng.permutation(np.flatnonzero(~problem.frozen & (edited.lengths > 0)))
    if not len(cells) or not len(rows):
        return Menu.empty(problem.data)
    stems = _without(itemsets, cells)
    per_row = len(contained(edited.take(rows[:PILOT_ROWS]), stems).values) / len(rows[:PILOT_ROWS])
    rows = np.sort(rows[: int(MAX_MATCHES / (per_row + len(items)))])
    places = np.searchsorted(items, itemsets.items[cells])
    cost, rarity = _appraise(edited.take(rows), stems, places, rises[itemsets.cell_rows[cells]], len(items))

    useful = np.flatnonzero(cost < 0)
    offered = rows[useful // len(items)], items[useful % len(items)]
    new = problem.data.find(*offered) < 0
    luck = rng.exponential(size=len(useful))
    rankings = (
        np.argsort(new * key, kind="stable") for key in (cost[useful] / (1 + luck), rarity[useful] / luck)
    )
    # Few offers to a row, as they multiply the itemsets that might become frequent.
    chosen = distinct(np.concatenate([_one_a_row(order, offered[0])[: count // 2] for order in rankings]))
    return _single(problem, offered[0][chosen], offered[1][chosen])


def _one_a_row(order: Ints, rows: Ints) -> Ints:
    return order[np.sort(np.unique(rows[order], return_index=True)[1])]


def _without(itemsets: Transactions, cells: Ints) -> Transactions:
    """For each cell, the other items of its itemset."""
    owners = itemsets.cell_rows[cells]
    lengths = itemsets.lengths[owners]
    members = spans(itemsets.indptr[owners], lengths)
    others = members[members != np.repeat(cells, lengths)]
    return Transactions(offsets(lengths - 1), itemsets.items[others], itemsets.labels)


def _appraise(
    rows: Transactions, stems: Transactions, places: Ints, rises: Floats, width: int
) -> tuple[Floats, Floats]:
    """By row and item, flattened: the cost of adding it, and again with only gains, weighted by rarity."""
    found = contained(rows, stems)
    keys = np.repeat(np.arange(len(rows)) * width, np.diff(found.starts)) + places[found.values]
    everywhere = stems.lengths == 0
    holders = np.bincount(found.values, minlength=len(stems)) + everywhere * len(rows)

    def total(by_stem: Floats) -> Floats:
        common = np.bincount(places, by_stem * everywhere, width)
        sums = np.bincount(keys, by_stem[found.values], len(rows) * width)
        return np.add(sums, np.tile(common, len(rows)), dtype=np.float64)

    return total(rises), total(np.minimum(rises, 0) / np.maximum(holders, 1))


def _single(problem: Problem, rows: Ints, items: Ints) -> Menu:
    """Those of these additions that are allowed. In a table, each replaces the row's value in its column."""
    data, columns = problem.data, problem.item_columns
    menu = Menu.adding(rows, Transactions(np.arange(len(rows) + 1), items.astype(np.int32), data.labels))
    allowed = ~problem.frozen[rows] & (data.find(rows, items) < 0)
    if columns is not None:
        keys = data.cell_rows.astype(np.int64) << 32 | columns[data.items]
        order = np.argsort(keys, kind="stable")
        places = positions(keys[order], rows << 32 | columns[items])
        menu = replace(menu, cells=order[places], lengths=np.ones_like(rows))
        allowed &= (places >= 0) & ~problem.protected[data.items[menu.cells]]
    return menu.take(np.flatnonzero(allowed))
