"""Kernels that compute the cost function, and each counter's marginal costs.

The cost is a sum of terms: a penalty for each target, and a smoothed count of damage for each tracked rule. A
counter's marginal costs say what one occurrence more or less would add. They give a quick estimate of an
edit's cost.
"""

import math

from ruleveil._utils.jit import kernel_part
from ruleveil._utils.records import Records
from ruleveil.hiding.search.annealing.state import ChainState
from ruleveil.hiding.search.model.records import ROWS, ZERO, Record, SearchModel

MAX_RULE_TERMS = 40_000
EPSILON = 1e-6
"""Far above the rounding error of a count times a threshold, so that a tie is always judged visible."""


@kernel_part
def rule_distance(control: Record, weight: float, count: int, antecedent_count: int, total: int) -> float:
    """How many occurrences a rule is from being damaged (lost, or a ghost); negative once it is.

    A lost rule's shortfall in confidence weighs less than one in support, as further removals can repair it.
    """
    by_support: float = count - max(control.min_count, control.min_support * total) + EPSILON
    by_confidence: float = count - control.min_confidence * antecedent_count + EPSILON
    slack = min(by_support, by_confidence)
    if weight < 0:
        return -slack
    return slack if slack >= 0 else min(by_support, 0.0) + min(by_confidence, 0.0) * control.confidence_weight


@kernel_part
def target_excess(
    control: Record, target: Record, count: int, antecedent_count: int, total: int
) -> tuple[float, bool]:
    """The edits that a target still needs (0 or less once hidden), and whether confidence needs fewer."""
    by_support = count - max(target.min_count, target.min_support * total) + EPSILON
    by_confidence = max(count, target.count_floor) - target.min_confidence * antecedent_count + EPSILON
    if target.lowers_antecedent:
        by_support /= max(1 - target.min_support, 1e-3) if control.min_support else 1.0
        by_confidence /= max(1 - target.min_confidence, 1e-15)
    by_support = math.inf if target.count_floor else math.floor(by_support) + 1.0
    by_confidence += 1.0 if by_confidence >= 0 else 0.0
    return min(by_support, by_confidence), by_confidence < by_support


@kernel_part
def _rule_cost(control: Record, term: Record, count: int, antecedent_count: int, total: int) -> float:
    """A step from 0 to the rule's weight where it becomes damaged, smoothed by a slope on each side."""
    weight = term.weight
    distance = rule_distance(control, weight, count, antecedent_count, total)
    if distance >= 0:
        near: float = control.width / (control.width + distance)
        return float(abs(weight) * control.risk_penalty * near * near)
    near = control.width / (control.width - distance)
    return float(abs(weight) * (1 - control.repair_credit * near) + term.pull * (1 - distance))


@kernel_part
def _target_cost(control: Record, multiplier: float, excess: float) -> float:
    """A quadratic penalty, which grows by about `multiplier` per edit where the target is just hidden."""
    over: float = max(0.0, excess + control.penalty_offset)
    return float(multiplier * over * over / (2 * control.penalty_offset + 1))


@kernel_part
def _trial_counts(counters: Records, term: Record) -> tuple[int, int, int]:
    """A term's three counts, as they would be if the move on trial were kept."""
    itemset, antecedent, total = counters[term.itemset], counters[term.antecedent], counters[term.total]
    return itemset.count + itemset.pending, antecedent.count + antecedent.pending, total.count + total.pending


@kernel_part
def _trial_cost(state: ChainState, index: int) -> float:
    term, control = state.terms[index], state.control[0]
    count, antecedent_count, total = _trial_counts(state.counters, term)
    if index < len(state.targets):
        target = state.targets[index]
        return _target_cost(
            control, target.multiplier, target_excess(control, target, count, antecedent_count, total)[0]
        )
    return _rule_cost(control, term, count, antecedent_count, total)


@kernel_part
def _add_marginal_costs(counters: Records, term: Record, sign: float) -> None:
    """Add a term's marginal costs to those of its counters or, if `sign` is -1, subtract them."""
    counters[term.itemset].cost_down += sign * term.by_itemset * term.cost_down
    counters[term.itemset].cost_up += sign * term.by_itemset * term.cost_up
    if term.by_antecedent:
        counters[term.antecedent].cost_down += sign * term.by_antecedent * term.cost_up
        counters[term.antecedent].cost_up += sign * term.by_antecedent * term.cost_down
    if term.by_total:
        counters[term.total].cost_down += sign * term.by_total * term.cost_up
        counters[term.total].cost_up += sign * term.by_total * term.cost_down


@kernel_part
def _update_target_term(
    control: Record, target: Record, term: Record, count: int, antecedent_count: int, total: int
) -> None:
    excess, by_confidence = target_excess(control, target, count, antecedent_count, total)
    term.by_itemset = 0.0 if count < target.count_floor else 1.0
    term.by_antecedent = target.min_confidence if by_confidence else 0.0
    term.by_total = 0.0 if by_confidence else target.min_support
    term.cost = _target_cost(control, target.multiplier, excess)
    term.cost_down = _target_cost(control, target.multiplier, excess - 1) - term.cost
    term.cost_up = _target_cost(control, target.multiplier, excess + 1) - term.cost
    if target.lowers_antecedent:
        _linearize(term, 1 / max(1 - term.by_antecedent - term.by_total, 0.02))


@kernel_part
def _update_rule_term(control: Record, term: Record, count: int, antecedent_count: int, total: int) -> None:
    min_count = max(control.min_count, control.min_support * total)
    by_confidence = control.min_confidence * antecedent_count > min_count and (
        count >= min_count or term.weight < 0
    )
    term.by_itemset = 1.0
    term.by_antecedent = control.min_confidence if by_confidence else 0.0
    term.by_total = 0.0 if by_confidence else control.min_support
    term.cost = _rule_cost(control, term, count, antecedent_count, total)
    term.cost_down = _rule_cost(control, term, count - 1, antecedent_count, total) - term.cost
    term.cost_up = _rule_cost(control, term, count + 1, antecedent_count, total) - term.cost
    if by_confidence or control.min_support:
        _linearize(term, 1.0)


@kernel_part
def _linearize(term: Record, scale: float) -> None:
    """Make the costs up and down equal and opposite, so that they cancel when counters move together."""
    term.cost_up = scale * (term.cost_up - term.cost_down) / 2
    term.cost_down = -term.cost_up


@kernel_part
def update_term(state: ChainState, index: int) -> None:
    """Recompute a term's cost, and its share of its counters' marginal costs, from the trial counts."""
    term = state.terms[index]
    count, antecedent_count, total = _trial_counts(state.counters, term)
    _add_marginal_costs(state.counters, term, -1.0)
    if index < len(state.targets):
        _update_target_term(state.control[0], state.targets[index], term, count, antecedent_count, total)
    else:
        _update_rule_term(state.control[0], term, count, antecedent_count, total)
    _add_marginal_costs(state.counters, term, 1.0)


@kernel_part
def current_distance(state: ChainState, rule: Record) -> float:
    itemset, antecedent = state.counters[rule.itemset], state.counters[rule.antecedent]
    total = state.counters[ROWS]
    return rule_distance(state.control[0], rule.weight, itemset.count, antecedent.count, total.count)


@kernel_part
def current_excess(state: ChainState, index: int) -> float:
    count, antecedent_count, total = _trial_counts(state.counters, state.targets[index])
    return target_excess(state.control[0], state.targets[index], count, antecedent_count, total)[0]


@kernel_part
def _first_to_move(counters: Records, term: Record, counter: int) -> bool:
    """Whether this is the first of the term's counters that changed, so that a term is visited once."""
    if counter == term.itemset:
        return True
    return not counters[term.itemset].pending and (
        counter == term.antecedent or not counters[term.antecedent].pending
    )


@kernel_part
def pending_cost(state: ChainState) -> float:
    """Exactly what the pending changes of the counters would add to the terms' cost."""
    control, change = state.control[0], 0.0
    for at in range(control.touched):
        counter = state.touched[at]
        if state.counters[counter].pending:
            for link in range(state.link_starts[counter], state.link_starts[counter + 1]):
                index = state.links[link]
                if _first_to_move(state.counters, state.terms[index], counter):
                    change += _trial_cost(state, index) - state.terms[index].cost
            control.work += 3 * (state.link_starts[counter + 1] - state.link_starts[counter])
    return change


@kernel_part
def update_pending_terms(state: ChainState) -> None:
    control = state.control[0]
    for at in range(control.touched):
        counter = state.touched[at]
        if state.counters[counter].pending:
            for link in range(state.link_starts[counter], state.link_starts[counter + 1]):
                if _first_to_move(state.counters, state.terms[state.links[link]], counter):
                    update_term(state, state.links[link])
            control.work += 7 * (state.link_starts[counter + 1] - state.link_starts[counter])


@kernel_part
def _add_term(state: ChainState, source: Record, total: int, weight: float, pull: float) -> None:
    term = state.terms[state.control[0].terms]
    state.control[0].terms += 1
    term.itemset, term.antecedent, term.total, term.weight = source.itemset, source.antecedent, total, weight
    term.pull = pull
    term.cost_down = term.cost_up = term.by_antecedent = term.by_total = 0.0


@kernel_part
def _add_rule_terms(model: SearchModel, state: ChainState) -> bool:
    """Add a term for each rule within `window` of its threshold, or four times that if it is damaged.

    Rules with a pull come first, however far they are. Returns False if there are too many for moves to
    stay quick.
    """
    control = state.control[0]
    control.terms, total = len(state.targets), ROWS if control.min_support else ZERO
    for index in range(len(model.rules)):
        if state.pulls[index]:
            _add_term(state, model.rules[index], total, float(model.rules[index].weight), state.pulls[index])
    control.pulled = control.terms - len(state.targets)
    for index in range(len(model.rules)):
        rule = model.rules[index]
        if -4 * control.window <= current_distance(state, rule) <= control.window and not state.pulls[index]:
            _add_term(state, rule, total, float(rule.weight), 0.0)
            if control.terms - len(state.targets) > MAX_RULE_TERMS and control.window > 2:
                return False
    return True


@kernel_part
def choose_terms(model: SearchModel, state: ChainState) -> None:
    """Rebuild the list of terms: every target, and the rules that are now near their thresholds."""
    control, counters = state.control[0], state.counters
    control.terms = control.drift = 0
    for index in range(len(state.targets)):
        _add_term(state, state.targets[index], state.targets[index].total, 0.0, 0.0)
    while not _add_rule_terms(model, state):
        control.window /= 2
    for counter in range(len(counters)):
        counters[counter].cost_down = counters[counter].cost_up = 0.0
        counters[counter].baseline = counters[counter].count
    counters[ROWS].cost_down, counters[ROWS].cost_up = control.empty_row_cost, -control.empty_row_cost
    for index in range(control.terms):
        update_term(state, index)
    _link(state)
    control.work += 2 * len(model.rules) + 20 * control.terms


@kernel_part
def _link(state: ChainState) -> None:
    """Index the terms by the counters that they read, with a counting sort."""
    starts = state.link_starts
    for counter in range(len(starts)):
        starts[counter] = 0
    for index in range(state.control[0].terms):
        term = state.terms[index]
        for counter in (term.itemset, term.antecedent, term.total):
            starts[counter] += 1
    for counter in range(1, len(starts)):
        starts[counter] += starts[counter - 1]
    for index in range(state.control[0].terms):
        term = state.terms[index]
        for counter in (term.itemset, term.antecedent, term.total):
            starts[counter] -= 1
            state.links[starts[counter]] = index
