"""Puts one round of the search together, from the data as it was and as the last round left it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct_pairs, offsets, spans
from ruleveil._utils.records import Records
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.unlinking.aims import LinkAim
from ruleveil.hiding.unlinking.relocation.counting import toggle_all
from ruleveil.hiding.unlinking.relocation.layers import Layer, build_layers, lists_of
from ruleveil.hiding.unlinking.relocation.records import CONDITION, MAX_MOVES, TERM, Layers, OnSale, Search
from ruleveil.hiding.unlinking.relocation.terms import COUNTER_FIELDS, ConditionTerms, rule_terms
from ruleveil.hiding.unlinking.relocation.tracking import track_rules

_LEAST_REACH = 10
_AMPLE_ROWS, _LEAST_ROWS, _LEAST_ROWS_IN_A_BAND = 40_000, 10_000, 50
_AMPLE_ROWS_A_MOVE, _ROWS_A_MOVE = 100, 6
_KINDS_OF_ROW = 3
"""Those with none of the items that may move, with one, and with several."""


@dataclass(frozen=True, eq=False)
class Model:
    layers: Layers
    search: Search
    need: float
    """About how many lines must still move."""
    complete: bool
    """Whether every rule at risk is tracked."""
    rows: Ints
    """Those of the data that the search has. It numbers them from 0."""
    home: Transactions
    """Those rows before any move."""

    def edits(self) -> Edits:
        """Those that the search has made."""
        groups = self.layers.groups[: len(self.rows)]
        lengths = groups["end"] - groups["first"]
        entries = self.layers.entries[spans(groups["first"].astype(np.int64), lengths)]
        rows, held = np.repeat(np.arange(len(groups)), lengths), entries["lines"] > 0
        now = Transactions.from_pairs(rows[held], entries["item"][held], self.home.labels, len(groups))
        return _renumbered(Edits.between(self.home, now), self.rows)


def build_model(
    home: Problem, now: Problem, edits: Edits, aims: Sequence[LinkAim], bands: Ints, rng: np.random.Generator
) -> Model | None:
    """`edits` made `now` out of `home`. None if there is nothing that may move."""
    own, views = _condition_terms(now, aims)
    movable = _movable(now, own, views)
    movable[edits.added[:, 1]] |= now.swap_columns is None
    if not movable.any():
        return None
    changing = movable.copy()
    if now.swap_columns is not None:
        changing = np.isin(now.swap_columns, now.swap_columns[movable]) & ~now.protected
        changing[edits.added[:, 1]] = True

    # The layers start with each moved line in both places. Taking it from either gives the counts there.
    fullest = home.after(Edits(added=edits.added))
    tracked = track_rules(home, fullest.data, changing)
    itemsets = _stacked(own.itemsets, tracked.itemsets)
    need = max(terms.needs.sum() / 2 for terms in (own, *views.values()))
    is_searched = _rows_to_search(fullest.data, changing, bands, need, rng)
    is_searched[edits.cells[:, 0]] = True
    rows = np.flatnonzero(is_searched)
    places = np.full(len(home.data) + 1, -1)
    places[rows] = np.arange(len(rows))
    at_home, edits = home.data.take(rows), _renumbered(edits, places)
    counts = np.append(own.counts_in(fullest.data), tracked.counts)
    parts = [Layer.of_data(fullest.data.take(rows), itemsets, counts)]
    for place, terms in views.items():
        seen = fullest.seen_views[place]
        parts.append(Layer.of_view(seen.view, places, terms.itemsets, terms.counts_in(seen.data)))
    layers = build_layers(parts, at_home, movable, changing)
    firsts = offsets(np.array([len(part.counts) for part in parts])) + 1
    of_tracked = slice(firsts[1] - len(tracked.counts), firsts[1])
    toggle_all(layers, edits.added, -1)
    before = layers.counters["count"][of_tracked].copy()
    toggle_all(layers, edits.added, 1)
    toggle_all(layers, edits.removed, -1)
    layers.control["edits"] = len(edits)

    conditions = [terms.terms(first) for terms, first in zip([own, *views.values()], firsts, strict=False)]
    most_needed = max(terms.needs.max() for terms in (own, *views.values()))
    reach = _LEAST_REACH + most_needed + np.bincount(edits.added[:, 1]).max(initial=0)
    rules = rule_terms(home, tracked, before, layers.counters["count"][of_tracked], of_tracked.start, reach)
    all_terms = np.concatenate([*conditions, rules], dtype=TERM)
    search = _search(now, all_terms, layers, rows, bands[rows], movable, changing, edits, need)
    return Model(layers, search, need, tracked.complete, rows, at_home)


def _rows_to_search(
    data: Transactions, changing: Bools, bands: Ints, need: float, rng: np.random.Generator
) -> Bools:
    """Of a large file, a sample of the rows with items that may move, and of places to go in every band.

    The counts are always those of the whole, so the sample limits only the choice of moves.
    """
    wanted = max(_LEAST_ROWS, min(_AMPLE_ROWS, _AMPLE_ROWS_A_MOVE * need), _ROWS_A_MOVE * need)
    if len(data) <= _KINDS_OF_ROW * max(wanted, _AMPLE_ROWS):
        return np.ones(len(data), np.bool_)
    held = np.bincount(data.rows_of(data.cells_with(np.flatnonzero(changing))), minlength=len(data))
    kinds = np.minimum(held, _KINDS_OF_ROW - 1)
    shares = (wanted / np.maximum(np.bincount(kinds), 1))[kinds]
    least_shares = (_LEAST_ROWS_IN_A_BAND / np.maximum(np.bincount(bands + 1), 1))[bands + 1]
    return rng.random(len(data)) < np.maximum(shares, least_shares)


def _renumbered(edits: Edits, rows: Ints) -> Edits:
    removed, added = (
        np.column_stack([rows[cells[:, 0]], cells[:, 1]]) for cells in (edits.removed, edits.added)
    )
    return Edits(removed, added)


def _condition_terms(
    problem: Problem, aims: Sequence[LinkAim]
) -> tuple[ConditionTerms, dict[int, ConditionTerms]]:
    own, views = ConditionTerms(problem.data), {}
    for target in problem.targets:
        own.add_target(target)
    aimed_at = {aim.view for aim in aims}
    for place, seen in enumerate(problem.seen_views):
        if seen.view.targets or place in aimed_at:
            views[place] = ConditionTerms(seen.data)
            for target in seen.view.targets:
                views[place].add_target(target)
    for aim in aims:
        views[aim.view].add_link(aim, aim.measure(problem))
    return own, views


def _movable(problem: Problem, own: ConditionTerms, views: dict[int, ConditionTerms]) -> Bools:
    """The items of the conditions that fail. A rule about a secret product is mended by moving that alone."""
    data = problem.data
    is_product = np.array([label in problem.products for label in data.labels]) & ~problem.protected
    of_product_rules = np.zeros(len(data.labels), np.bool_)
    needed = own.needs > 0
    for place, terms in views.items():
        needed |= np.append(terms.needs > 0, False)[problem.views[place].item_of]
    if is_product.any():
        of_product_rules[:] = True
        rules = [*(each for view in problem.views for each in view.conditions), *problem.conditions]
        for ids in ([data.ids[name] for name in rule.items if name in data.ids] for rule in rules):
            of_product_rules[ids] &= is_product[ids].any()
    return (needed & ~of_product_rules | is_product) & ~problem.protected


def _on_sale(problem: Problem, rows: Ints) -> OnSale:
    """The problem's shelves, for the rows of the search. The first listing is in every store."""
    ids = problem.data.ids
    launches, listings = np.zeros((2, len(problem.data.labels)), np.int64)
    if not (shelves := problem.shelves):
        nowhere = np.zeros(len(rows), np.int64)
        return OnSale(nowhere, nowhere, launches, listings, np.ones((1, 1), np.bool_))
    stocked = [np.ones(int(shelves.stores.max()) + 1, np.bool_)]
    for name in filter(ids.__contains__, shelves.launches):
        launches[ids[name]] = shelves.launches[name]
        listings[ids[name]] = len(stocked)
        stocked.append(shelves.stocked[name])
    return OnSale(shelves.days[rows], shelves.stores[rows], launches, listings, np.array(stocked))


def _stacked(first: Transactions, second: Transactions) -> Transactions:
    lengths = np.append(first.lengths, second.lengths)
    return Transactions(offsets(lengths), np.append(first.items, second.items), first.labels)


def _search(
    problem: Problem,
    terms: Records,
    layers: Layers,
    rows: Ints,
    bands: Ints,
    movable: Bools,
    changing: Bools,
    edits: Edits,
    need: float,
) -> Search:
    terms = terms[np.argsort(terms["kind"] != CONDITION, kind="stable")]
    read = np.concatenate([terms[field] for field in COUNTER_FIELDS])
    counters, readers = distinct_pairs(read[read > 0], np.tile(np.arange(len(terms)), 4)[read > 0])
    columns = np.zeros(len(changing), np.int64) if problem.swap_columns is None else problem.swap_columns
    in_bands = np.flatnonzero(bands >= 0)
    arrivals, vacancies = np.zeros((2, int(4 * len(edits) + 20 * need) + 50_000, 2), np.int64)
    arrivals[: len(edits.added)], vacancies[: len(edits.removed)] = edits.added, edits.removed
    control = layers.control[0]
    control["arrivals"], control["vacancies"] = len(edits.added), len(edits.removed)
    control["swaps"], control["allows_blanks"] = (
        problem.swap_columns is not None,
        problem.item_columns is not None,
    )
    return Search(
        terms=terms,
        conditions=int(np.count_nonzero(terms["kind"] == CONDITION)),
        readers=lists_of(counters, readers, len(layers.counters)),
        bands=bands,
        band_rows=lists_of(bands[in_bands], in_bands, int(bands.max(initial=0)) + 1),
        on_sale=_on_sale(problem, rows),
        sizes=problem.data.lengths[rows],
        movable=movable,
        swap_columns=np.where(changing, columns, -1 - columns).astype(np.int64),
        moves=np.zeros((MAX_MOVES, 3), np.int64),
        arrivals=arrivals,
        vacancies=vacancies,
        failing=np.zeros(len(terms), np.int64),
        costly=np.zeros(len(terms), np.int64),
    )
