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
from ruleveil.hiding.unlinking.relocation.records import CONDITION, MAX_MOVES, TERM, Layers, Search
from ruleveil.hiding.unlinking.relocation.terms import COUNTER_FIELDS, ConditionTerms, rule_terms
from ruleveil.hiding.unlinking.relocation.tracking import track_rules

_LEAST_REACH = 10


@dataclass(frozen=True, eq=False)
class Model:
    layers: Layers
    search: Search
    need: float
    """About how many lines must still move."""
    complete: bool
    """Whether every rule at risk is tracked."""

    def data(self, like: Transactions) -> Transactions:
        """As the search has left it."""
        groups = self.layers.groups[: len(like)]
        lengths = groups["end"] - groups["first"]
        entries = self.layers.entries[spans(groups["first"].astype(np.int64), lengths)]
        rows, held = np.repeat(np.arange(len(like)), lengths), entries["lines"] > 0
        return Transactions.from_pairs(rows[held], entries["item"][held], like.labels, len(like))


def build_model(home: Problem, now: Problem, aims: Sequence[LinkAim], bands: Ints) -> Model | None:
    """None if there is nothing that may move."""
    edits = Edits.between(home.data, now.data)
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
    fullest = home.after(Edits(added=edits.added).apply(home.data)) if len(edits) else home
    tracked = track_rules(home, fullest.data, changing)
    itemsets = _stacked(own.itemsets, tracked.itemsets)
    parts = [Layer.of_data(fullest.data, itemsets, np.append(own.counts_in(fullest.data), tracked.counts))]
    for place, terms in views.items():
        seen = fullest.seen_views[place]
        parts.append(Layer.of_view(seen.view, len(now.data), terms.itemsets, terms.counts_in(seen.data)))
    layers = build_layers(parts, home.data, movable, changing)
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
    need = max(terms.needs.sum() / 2 for terms in (own, *views.values()))
    search = _search(
        now, np.concatenate([*conditions, rules], dtype=TERM), layers, bands, movable, changing, edits, need
    )
    return Model(layers, search, need, tracked.complete)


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
    if problem.must_mend:
        needed[[item for target in problem.targets for item in target.items]] = True
    for place, terms in views.items():
        needed |= np.append(terms.needs > 0, False)[problem.views[place].item_of]
    if is_product.any():
        of_product_rules[:] = True
        rules = [*(each for view in problem.views for each in view.conditions), *problem.conditions]
        for ids in ([data.ids[name] for name in rule.items if name in data.ids] for rule in rules):
            of_product_rules[ids] &= is_product[ids].any()
    return (needed & ~of_product_rules | is_product) & ~problem.protected


def _stacked(first: Transactions, second: Transactions) -> Transactions:
    lengths = np.append(first.lengths, second.lengths)
    return Transactions(offsets(lengths), np.append(first.items, second.items), first.labels)


def _search(
    problem: Problem,
    terms: Records,
    layers: Layers,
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
        sizes=problem.data.lengths.copy(),
        movable=movable,
        swap_columns=np.where(changing, columns, -1 - columns).astype(np.int64),
        moves=np.zeros((MAX_MOVES, 3), np.int64),
        arrivals=arrivals,
        vacancies=vacancies,
        failing=np.zeros(len(terms), np.int64),
        costly=np.zeros(len(terms), np.int64),
    )
