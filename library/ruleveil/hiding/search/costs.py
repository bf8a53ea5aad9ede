"""What the counters' present and pending values cost. Kernels."""

import math

from ruleveil._utils.jit import kernel_part
from ruleveil.hiding.search.records import ROWS, ZERO, Board, Chain, Record, Records

MAX_WATCHED = 40_000
TINY = 1e-6
"""Far above the rounding error of a count times a threshold, so that a tie is always judged visible."""


@kernel_part
def rule_distance(control: Record, weight: float, whole: int, left: int, rows: int) -> float:
    """How far a rule is from flipping, in occurrences; negative if it has flipped.

    A shortfall in confidence is discounted: further removals can make it good, unlike one in support.
    """
    by_support: float = whole - max(control.least, control.share * rows) + TINY
    by_confidence: float = whole - control.confidence * left + TINY
    slack = min(by_support, by_confidence)
    if weight < 0:
        return -slack
    return slack if slack >= 0 else min(by_support, 0.0) + min(by_confidence, 0.0) * control.discount


@kernel_part
def goal_excess(control: Record, goal: Record, whole: int, left: int, total: int) -> tuple[float, bool]:
    """How many edits a goal needs, 0 or less once hidden; and whether confidence is the nearer way."""
    by_support = whole - max(goal.least, goal.share * total) + TINY
    by_confidence = max(whole, goal.floor) - goal.confidence * left + TINY
    if goal.steep:
        by_support /= max(1 - goal.share, 1e-3) if control.share else 1.0
        by_confidence /= max(1 - goal.confidence, 1e-15)
    by_support = math.inf if goal.floor else math.floor(by_support) + 1.0
    by_confidence += 1.0 if by_confidence >= 0 else 0.0
    return min(by_support, by_confidence), by_confidence < by_support


@kernel_part
def _rule_cost(control: Record, weight: float, whole: int, left: int, rows: int) -> float:
    """A step from 0 to 1 where the rule flips, with a slope on each side that leads the right way."""
    distance = rule_distance(control, weight, whole, left, rows)
    if distance >= 0:
        near: float = control.width / (control.width + distance)
        return float(abs(weight) * control.caution * near * near)
    near = control.width / (control.width - distance)
    return float(abs(weight) * (1 - control.hope * near))


@kernel_part
def _goal_cost(control: Record, price: float, excess: float) -> float:
    """Rises by about `price` an edit where the goal is just hidden, and ever faster beyond."""
    over: float = max(0.0, excess + control.give)
    return float(price * over * over / (2 * control.give + 1))


@kernel_part
def _trial_counts(counters: Records, watch: Record) -> tuple[int, int, int]:
    whole, left, total = counters[watch.whole], counters[watch.left], counters[watch.total]
    return whole.count + whole.pending, left.count + left.pending, total.count + total.pending


@kernel_part
def _trial_cost(chain: Chain, index: int) -> float:
    watch, control = chain.watches[index], chain.control[0]
    whole, left, total = _trial_counts(chain.counters, watch)
    if index < len(chain.goals):
        goal = chain.goals[index]
        return _goal_cost(control, goal.price, goal_excess(control, goal, whole, left, total)[0])
    return _rule_cost(control, watch.weight, whole, left, total)


@kernel_part
def _spread(counters: Records, watch: Record, sign: float) -> None:
    """Add a watch's marginal costs to its counters, or take them away."""
    counters[watch.whole].fall += sign * watch.by_whole * watch.fall
    counters[watch.whole].rise += sign * watch.by_whole * watch.rise
    if watch.by_left:
        counters[watch.left].fall += sign * watch.by_left * watch.rise
        counters[watch.left].rise += sign * watch.by_left * watch.fall
    if watch.by_total:
        counters[watch.total].fall += sign * watch.by_total * watch.rise
        counters[watch.total].rise += sign * watch.by_total * watch.fall


@kernel_part
def _price_goal(control: Record, goal: Record, watch: Record, whole: int, left: int, total: int) -> None:
    excess, by_confidence = goal_excess(control, goal, whole, left, total)
    watch.by_whole = 0.0 if whole < goal.floor else 1.0
    watch.by_left = goal.confidence if by_confidence else 0.0
    watch.by_total = 0.0 if by_confidence else goal.share
    watch.cost = _goal_cost(control, goal.price, excess)
    watch.fall = _goal_cost(control, goal.price, excess - 1) - watch.cost
    watch.rise = _goal_cost(control, goal.price, excess + 1) - watch.cost
    if goal.steep:
        _straighten(watch, 1 / max(1 - watch.by_left - watch.by_total, 0.02))


@kernel_part
def _price_rule(control: Record, watch: Record, whole: int, left: int, total: int) -> None:
    least = max(control.least, control.share * total)
    by_confidence = control.confidence * left > least and (whole >= least or watch.weight < 0)
    watch.by_whole = 1.0
    watch.by_left = control.confidence if by_confidence else 0.0
    watch.by_total = 0.0 if by_confidence else control.share
    watch.cost = _rule_cost(control, watch.weight, whole, left, total)
    watch.fall = _rule_cost(control, watch.weight, whole - 1, left, total) - watch.cost
    watch.rise = _rule_cost(control, watch.weight, whole + 1, left, total) - watch.cost
    if by_confidence or control.share:
        _straighten(watch, 1.0)


@kernel_part
def _straighten(watch: Record, scale: float) -> None:
    """The costs of counters that move together must cancel, which they do only along a straight line."""
    watch.rise = scale * (watch.rise - watch.fall) / 2
    watch.fall = -watch.rise


@kernel_part
def reprice(chain: Chain, index: int) -> None:
    """Update a watch's cost, and its part in its counters' marginal costs, to the pending counts."""
    watch = chain.watches[index]
    whole, left, total = _trial_counts(chain.counters, watch)
    _spread(chain.counters, watch, -1.0)
    if index < len(chain.goals):
        _price_goal(chain.control[0], chain.goals[index], watch, whole, left, total)
    else:
        _price_rule(chain.control[0], watch, whole, left, total)
    _spread(chain.counters, watch, 1.0)


@kernel_part
def present_distance(chain: Chain, rule: Record) -> float:
    whole, left, rows = chain.counters[rule.whole], chain.counters[rule.left], chain.counters[ROWS]
    return rule_distance(chain.control[0], rule.weight, whole.count, left.count, rows.count)


@kernel_part
def present_excess(chain: Chain, index: int) -> float:
    whole, left, total = _trial_counts(chain.counters, chain.goals[index])
    return goal_excess(chain.control[0], chain.goals[index], whole, left, total)[0]


@kernel_part
def _first_to_move(counters: Records, watch: Record, counter: int) -> bool:
    """So that a watch is visited once, however many of its counters have moved."""
    if counter == watch.whole:
        return True
    return not counters[watch.whole].pending and (counter == watch.left or not counters[watch.left].pending)


@kernel_part
def pending_cost(chain: Chain) -> float:
    """Exactly what the pending counts would add to the cost."""
    control, change = chain.control[0], 0.0
    for at in range(control.touched):
        counter = chain.touched[at]
        if chain.counters[counter].pending:
            for link in range(chain.link_starts[counter], chain.link_starts[counter + 1]):
                index = chain.links[link]
                if _first_to_move(chain.counters, chain.watches[index], counter):
                    change += _trial_cost(chain, index) - chain.watches[index].cost
            control.work += 3 * (chain.link_starts[counter + 1] - chain.link_starts[counter])
    return change


@kernel_part
def reprice_pending(chain: Chain) -> None:
    control = chain.control[0]
    for at in range(control.touched):
        counter = chain.touched[at]
        if chain.counters[counter].pending:
            for link in range(chain.link_starts[counter], chain.link_starts[counter + 1]):
                if _first_to_move(chain.counters, chain.watches[chain.links[link]], counter):
                    reprice(chain, chain.links[link])
            control.work += 7 * (chain.link_starts[counter + 1] - chain.link_starts[counter])


@kernel_part
def _watch(chain: Chain, source: Record, total: int, weight: float) -> None:
    watch = chain.watches[chain.control[0].watches]
    chain.control[0].watches += 1
    watch.whole, watch.left, watch.total, watch.weight = source.whole, source.left, total, weight
    watch.fall = watch.rise = watch.by_left = watch.by_total = 0.0


@kernel_part
def _watch_near_rules(board: Board, chain: Chain) -> bool:
    """False if there are too many for moves to stay quick. Flipped rules may be further off."""
    control = chain.control[0]
    control.watches = len(chain.goals)
    for index in range(len(board.rules)):
        rule = board.rules[index]
        if -4 * control.window <= present_distance(chain, rule) <= control.window:
            _watch(chain, rule, ROWS if control.share else ZERO, float(rule.weight))
            if control.watches - len(chain.goals) > MAX_WATCHED and control.window > 2:
                return False
    return True


@kernel_part
def choose_watches(board: Board, chain: Chain) -> None:
    """Watch the goals, and the rules that are near their thresholds."""
    control, counters = chain.control[0], chain.counters
    control.watches = control.drift = 0
    for index in range(len(chain.goals)):
        _watch(chain, chain.goals[index], chain.goals[index].total, 0.0)
    while not _watch_near_rules(board, chain):
        control.window /= 2
    for counter in range(len(counters)):
        counters[counter].fall = counters[counter].rise = 0.0
        counters[counter].anchor = counters[counter].count
    counters[ROWS].fall, counters[ROWS].rise = control.empty_price, -control.empty_price
    for index in range(control.watches):
        reprice(chain, index)
    _link(chain)
    control.work += 2 * len(board.rules) + 20 * control.watches


@kernel_part
def _link(chain: Chain) -> None:
    """A counting sort of the watches by the counters that they read."""
    starts = chain.link_starts
    for counter in range(len(starts)):
        starts[counter] = 0
    for index in range(chain.control[0].watches):
        watch = chain.watches[index]
        for counter in (watch.whole, watch.left, watch.total):
            starts[counter] += 1
    for counter in range(1, len(starts)):
        starts[counter] += starts[counter - 1]
    for index in range(chain.control[0].watches):
        watch = chain.watches[index]
        for counter in (watch.whole, watch.left, watch.total):
            starts[counter] -= 1
            chain.links[starts[counter]] = index
