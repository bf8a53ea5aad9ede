"""Large changes that start a restart, to reach solutions that moves of a few edits cannot.

A *victim* is an item whose removal hides a target. Changing it means changing many edits at once, and so does
repairing a rule that is far from its threshold.
"""

from collections.abc import Callable

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, distinct, spans
from ruleveil.hiding.search.annealing.chain import Chain
from ruleveil.hiding.search.annealing.state import APPLIED

Perturbation = Callable[[Chain], None]

PULLS = (1.5, 10.0)
"""The range of what repairing a rescued rule seems to be worth, as a multiple of its true worth."""
RULES_PER_RESCUE = 50
"""Where the damage is many times this, a rescue pulls as much harder, since each edit then costs more."""


def change_victim(chain: Chain) -> None:
    """Hide one target afresh, by one of its items. A target with many edits is the likelier."""
    against, items = _edits_against(chain), chain.model.edits["item"]
    applied = [edits[chain.state.flags[edits] == APPLIED] for edits in against]
    target = _choose(chain, np.sqrt([len(edits) + 0.1 for edits in applied]))
    if len(choices := distinct(items[against[target]])):
        removals = (items[applied[target]] == choices[:, None]).sum(axis=1)
        victim = choices[_choose(chain, 1.1 - removals / max(1, removals.sum()))]  # Seldom the present one.
        chain.move_to(np.setdiff1d(chain.edits, applied[target]))
        chain.hide_sparing(np.array([target]), ~_only(chain, victim))


def share_victim(chain: Chain) -> None:
    """Hide all the targets that name one item by that item, so that one edit can serve several."""
    against, items = _edits_against(chain), chain.model.edits["item"]
    choices = [distinct(items[edits]) for edits in against]
    if not any(map(len, choices)):
        return
    victim = chain.rng.choice(np.concatenate(choices))
    targets = np.flatnonzero([victim in own for own in choices])
    replaced = np.concatenate([against[target] for target in targets])
    chain.move_to(np.setdiff1d(chain.edits, replaced[items[replaced] != victim]))
    chain.hide_sparing(targets, ~_only(chain, victim))


def spare_victim(chain: Chain) -> None:
    """Put back every removal of one item, and hide the targets by other items."""
    removed = chain.model.edits["item"][chain.edits]
    if len(removed):
        victim = _choose(chain, np.sqrt(np.bincount(removed)))
        chain.move_to(chain.edits[removed != victim])
        chain.hide_sparing(np.arange(len(chain.model.targets)), _only(chain, victim))


def rescue_rule(chain: Chain) -> None:
    """Give one damaged rule a pull, so that each step towards its repair pays. A near one is the likelier."""
    distances = chain.distances()
    damaged = np.flatnonzero(distances < 0)
    if len(damaged):
        weights, shortfalls = np.abs(chain.model.rules["weight"][damaged]), 1 - distances[damaged]
        rescued = _choose(chain, weights / np.sqrt(shortfalls))
        strength = np.exp(chain.rng.uniform(*np.log(PULLS))) * max(1, weights.sum() / RULES_PER_RESCUE)
        chain.state.pulls[damaged[rescued]] = strength * weights[rescued] / shortfalls[rescued]


def draw_perturbation(rng: np.random.Generator) -> Perturbation:
    kinds = (change_victim, share_victim, spare_victim, rescue_rule, rescue_rule)
    return kinds[rng.integers(len(kinds))]


def _choose(chain: Chain, weights: Floats) -> int:
    return int(chain.rng.choice(len(weights), p=weights / weights.sum()))


def _only(chain: Chain, item: int) -> Bools:
    return np.asarray(np.arange(len(chain.state.item_penalties)) == item)


def _edits_against(chain: Chain) -> list[Ints]:
    """By target: the edits that take away one of its supporters, or help to."""
    model, against = chain.model, []
    for itemset in model.targets["itemset"]:
        first, end = model.counter_slot_starts[itemset : itemset + 2]
        slots = model.slots[model.counter_slots["slot"][first:end]]
        slot_edits = model.slot_edits[spans(slots["first_edit"], slots["end_edit"] - slots["first_edit"])]
        against.append(slot_edits["edit"][slot_edits["amount"] < 0])
    return against
