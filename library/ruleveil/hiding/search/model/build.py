"""Builds the search's model, by joining the layers of the data and its views with the limits on edits."""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets, pack, unpack
from ruleveil._utils.records import Records, records
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.problem import Problem
from ruleveil.hiding.search.model.candidate_edits import CandidateEdits
from ruleveil.hiding.search.model.incidence import index_counter_slots, index_groups, keep_cells
from ruleveil.hiding.search.model.layers import Effects, Layer, data_layer, limit_slots, view_layer
from ruleveil.hiding.search.model.records import (
    EDIT,
    EFFECT,
    RULE,
    SLOT,
    SLOT_EDIT,
    TARGET,
    ZERO,
    SearchModel,
)
from ruleveil.hiding.search.model.tracked_rules import TrackedRules

MAX_COUNTER_SLOTS = 4_000_000


@dataclass(frozen=True, eq=False)
class SearchSpace:
    """A model, the candidate edits that it numbers, and its state before any edit."""

    model: SearchModel
    candidates: CandidateEdits
    initial_levels: Ints
    initial_counts: Ints
    itemsets: Transactions
    """The itemsets of the data's counters, which come before those of the views."""


def build_space(problem: Problem, tracked: TrackedRules, candidates: CandidateEdits) -> SearchSpace:
    layers = [
        data_layer(problem, tracked, candidates),
        *(view_layer(view, candidates) for view in problem.views),
    ]
    groups = _stack([layer.groups for layer in layers])
    itemsets = _stack([layer.itemsets for layer in layers])
    levels, effects = _merge(
        [*((layer.levels, layer.effects) for layer in layers), *limit_slots(problem, candidates)]
    )
    targets = _targets(layers)
    group_table, entries, words, kinds = index_groups(groups, itemsets)

    capacity = np.full(len(itemsets), max(64, MAX_COUNTER_SLOTS // len(itemsets)))
    capacity[targets["itemset"]] = len(levels)  # Hiding must be able to reach every supporter.
    movable = np.bincount(effects.slots, np.minimum(effects.amounts, 0), len(levels)) <= -levels
    order = _rare_first(kinds, np.random.default_rng(problem.seed))
    counter_slot_starts, counter_slots = index_counter_slots(
        group_table, entries, words, movable, order, capacity
    )

    edits = _edits(problem.data, candidates, effects)
    slots, slot_edits = _slots(groups, len(levels), effects)
    slots["plain"] = _plain(problem, layers[0], edits, effects, len(levels))
    own = layers[0].itemsets
    model = SearchModel(
        edits=edits,
        effects=records(EFFECT, len(effects.slots), slot=effects.slots, amount=effects.amounts),
        slots=slots,
        slot_edits=slot_edits,
        groups=group_table,
        entries=entries,
        words=words,
        counter_slot_starts=counter_slot_starts,
        counter_slots=counter_slots,
        rules=_rules(tracked, len(own) - len(tracked.itemsets)),
        targets=targets,
    )
    counts = np.concatenate([layer.counts for layer in layers])
    plain = replace(keep_cells(own, own.items < len(problem.data.labels)), labels=problem.data.labels)
    return SearchSpace(model, candidates, levels, counts, plain)


def _edits(data: Transactions, candidates: CandidateEdits, effects: Effects) -> Records:
    """An edit that removes no single item gets an `item` one past the last id."""
    starts = offsets(np.bincount(effects.edits, minlength=len(candidates)))
    items = np.where(
        (candidates.lengths > 0) & ~candidates.drops, data.items[candidates.cells], len(data.labels)
    )
    sizes = np.where(candidates.drops, 1, candidates.lengths + candidates.added.lengths)
    return records(
        EDIT, len(candidates), first_effect=starts[:-1], end_effect=starts[1:], item=items, size=sizes
    )


def _slots(groups: Transactions, count: int, effects: Effects) -> tuple[Records, Records]:
    starts = offsets(np.bincount(effects.slots, minlength=count))
    owners = np.append(groups.cell_rows, np.full(count - len(groups.items), -1))
    order = np.argsort(effects.slots, kind="stable")
    return (
        records(SLOT, count, group=owners, first_edit=starts[:-1], end_edit=starts[1:]),
        records(SLOT_EDIT, len(order), edit=effects.edits[order], amount=effects.amounts[order]),
    )


def _plain(problem: Problem, own: Layer, edits: Records, effects: Effects, count: int) -> Bools:
    """By slot: whether recounting it alone gives the cost of flipping it, unless that empties its row."""
    if problem.views:
        return np.zeros(count, np.bool_)
    plain = np.bincount(effects.slots, minlength=count) == 1
    plain[effects.slots[(edits["size"][effects.edits] > 1) | (effects.amounts > 0)]] = False
    plain[len(own.levels) :] = False
    plain[: len(own.levels)] &= (own.groups.items == len(problem.data.labels)) == problem.whole_rows
    return plain


def _firsts(parts: Iterable[Sized]) -> list[int]:
    """Where each part starts, if they are put one after another."""
    return [0, *accumulate(map(len, parts))][:-1]


def _stack(parts: Sequence[Transactions]) -> Transactions:
    """Concatenate the parts, shifting their item ids so that no two parts share one."""
    firsts = _firsts(part.labels for part in parts)
    return Transactions(
        offsets(np.concatenate([part.lengths for part in parts])),
        np.concatenate([part.items + first for part, first in zip(parts, firsts, strict=True)]),
        ("",) * (firsts[-1] + len(parts[-1].labels)),
    )


def _merge(parts: Sequence[tuple[Ints, Effects]]) -> tuple[Ints, Effects]:
    """Concatenate the parts' slots. Effects are sorted by edit and slot, and summed for each such pair."""
    levels, effects = zip(*parts, strict=True)
    pairs = [
        pack(part.edits, part.slots + first) for part, first in zip(effects, _firsts(levels), strict=True)
    ]
    keys, places = np.unique(np.concatenate(pairs), return_inverse=True)
    edits, slots = unpack(keys)
    amounts = np.bincount(places, np.concatenate([part.amounts for part in effects]), len(keys))
    return np.concatenate(levels).astype(np.int32), Effects(edits, slots, amounts.astype(np.int32))


def _rare_first(kinds: Ints, rng: np.random.Generator) -> Ints:
    """A random order of the groups, in which each distinct group comes once before any comes twice."""
    by_kind = np.lexsort((rng.random(len(kinds)), kinds))
    repeats = np.arange(len(kinds)) - offsets(np.bincount(kinds))[kinds[by_kind]]
    return by_kind[np.argsort(repeats + rng.random(len(kinds)))]


def _targets(layers: Sequence[Layer]) -> Records:
    targets = np.concatenate([layer.targets for layer in layers], dtype=TARGET)
    firsts = np.repeat(_firsts(layer.itemsets for layer in layers), [len(layer.targets) for layer in layers])
    for field in ("itemset", "antecedent", "total"):
        targets[field] += firsts
    return targets


def _rules(tracked: TrackedRules, first_counter: int) -> Records:
    itemset, antecedent, weight = (tracked.rules[field] for field in ("itemset", "antecedent", "weight"))
    antecedent = np.where(antecedent < 0, ZERO, antecedent + first_counter)
    return records(RULE, len(itemset), itemset=itemset + first_counter, antecedent=antecedent, weight=weight)
