"""Chooses the items to cut, so that no stand-in points at a hidden rule.

Products that share their partners usually meet. If only the rule's own items stopped meeting, a recipient
could list such pairs and find it. A cut deals out one of its items, which then has no partners to share.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil._utils.threads import in_threads
from ruleveil.core.conditions import LINK_BOUND, STAND_IN_LIFT, bound_among
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.mining.class_counts import Meetings
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.secrets import TELLING_LINK

_WIDER_NET = 8
"""A needless cut costs less than a hole, so chance may pass this many times as often as it passes a link."""
_BEST_SELLERS = 8
_BEST_SELLING = 0.05
"""The least share of the transactions that a best seller is in."""

_Side = tuple[str, ...]
_Finding = TypeVar("_Finding")


def plan_cuts(job: PreparedJob, also: Collection[SensitiveRule] = ()) -> dict[str, int]:
    """The items to cut, each with the number of the first release that cut it.

    A cut that an earlier release made goes on. `also` are rules whose stand-ins the verifier has found.
    """
    if not job.spec.cuts_stand_ins:
        return {}
    secrets = job.secrets
    open_rules = [rule for rule in secrets.rules if secrets.products.keys().isdisjoint(rule.items)]
    earlier = job.background.earlier.unveiled(job.data.labels).dealt if job.background.earlier else {}
    in_rules = {name for rule in open_rules for name in rule.items}
    cuts = {name: earlier[name] for name in sorted(in_rules - job.protected) if name in earlier}
    cuts |= secrets.cuts
    uncut = [rule for rule in open_rules if cuts.keys().isdisjoint(rule.items)]
    needy = {*_with_stand_ins(job, uncut), *also}
    if chosen := [rule for rule in uncut if rule in needy]:
        cuts |= dict.fromkeys(_cheapest_cover(chosen, _costs(job)), job.release)
    return cuts


def spared_links(job: PreparedJob, cuts: Collection[str]) -> dict[str, tuple[str, ...]]:
    """For each cut item, the best sellers that have nothing to do with the rest of its rules.

    Most rules about an item are about those, and they tell nothing. Only a first release spares them: over
    many small files, links that are too weak to see in one would add up.
    """
    data = job.data
    commonest = np.argsort(-data.item_counts, kind="stable")[:_BEST_SELLERS]
    names = data.names(commonest[data.item_counts[commonest] >= _BEST_SELLING * data.n].tolist())
    spared = {name: set(names).difference(cuts, job.secrets.products) for name in cuts}
    if job.release or not any(spared.values()):
        return {}
    rules = [rule for rule in job.secrets.rules if set(rule.items) <= data.ids.keys()]
    pairs = {
        (cut, name)
        for rule in rules
        for cut in spared.keys() & rule.items
        for name in rule.items
        if name != cut
    }
    related = _for_each_side(job, sorted({(name,) for _, name in pairs}), partial(_related, commonest))
    for cut, name in pairs:
        spared[cut] -= {name, *data.names(related[name,])}
    return {cut: tuple(sorted(kept)) for cut, kept in spared.items()}


def _related(items: Ints, meetings: Meetings) -> list[int]:
    """Those of the items that meet the side more often than chance has it, or less."""
    distance = np.abs(meetings.met - meetings.expected)[items]
    return items[distance > LINK_BOUND * np.sqrt(meetings.variance[items])].tolist()


def _with_stand_ins(job: PreparedJob, rules: Sequence[SensitiveRule]) -> list[SensitiveRule]:
    """Those whose items all have stand-ins. If unlinking must edit a rule, one such item leaves a hole."""
    ids = job.data.ids
    tests = {rule: rule.link_tests() for rule in rules if set(rule.items) <= ids.keys()}
    sides = {side: None for each in tests.values() for item, others, _ in each for side in ((item,), others)}
    sure = bound_among(np.count_nonzero(job.data.item_counts) / _WIDER_NET)
    partners = _for_each_side(job, list(sides), partial(_Partners.of, sure))

    def has_stand_in(item: str, others: _Side) -> bool:
        return bool(partners[item,].shared_with(partners[others]).difference(ids[k] for k in (item, *others)))

    found = {rule: [has_stand_in(item, others) for item, others, _ in each] for rule, each in tests.items()}
    in_part = [rule for rule, each in found.items() if any(each) and not all(each)]
    linked = [rule for rule in in_part if job.analyst.weakest_link(rule).z > TELLING_LINK]
    return [*(rule for rule, each in found.items() if all(each)), *linked]


class _Partners(NamedTuple):
    """Of one side of a rule. Among many items, some are linked by chance. The sure ones stand out even so."""

    linked: set[int]
    sure: set[int]

    @staticmethod
    def of(sure_bound: float, meetings: Meetings) -> "_Partners":
        is_lifted = meetings.met >= STAND_IN_LIFT * meetings.expected
        found = (np.flatnonzero(is_lifted & meetings.above(bound)) for bound in (LINK_BOUND, sure_bound))
        return _Partners(*(set(items.tolist()) for items in found))

    def shared_with(self, other: "_Partners") -> set[int]:
        return (self.sure & other.linked) | (self.linked & other.sure)


def _for_each_side(
    job: PreparedJob, sides: Sequence[_Side], find: Callable[[Meetings], _Finding]
) -> dict[_Side, _Finding]:
    """What `find` makes of each side's meetings in the original."""

    def finding(side: _Side) -> _Finding:
        return find(job.analyst.meetings(tuple(job.data.ids[name] for name in side)))

    return dict(zip(sides, in_threads(finding, sides), strict=True))


def _costs(job: PreparedJob) -> Callable[[str], float]:
    """What cutting an item costs: the rules that hold it, and to settle a tie, its lines."""
    data = job.data
    rules = public_rules_by_item(job)
    # A limit outweighs any damage. If it rules out every item, the job still tries one, and so names it.
    out_of_reach = float(rules.sum() + 1) * len(job.secrets.rules)

    def cost(name: str) -> float:
        lines = data.count_named([name])
        has_too_many = job.spec.max_edits is not None and 2 * lines > job.spec.max_edits
        obstacles = has_too_many + 2 * (name in job.protected)
        held_by = int(rules[data.ids[name]]) if name in data.ids else 0
        return obstacles * out_of_reach + held_by + lines / (data.n + 1)

    return cost


def public_rules_by_item(job: PreparedJob) -> Ints:
    """How many of the original's rules hold each item, and no secret."""
    if not (visible := job.mined.visible):
        return np.zeros(len(job.data.labels), np.int64)
    sensitive, doomed = visible.classify([*job.rules, *job.unlinked_itemsets()])
    return visible.count_by_item(~(sensitive | doomed))


def _cheapest_cover(rules: Sequence[SensitiveRule], cost: Callable[[str], float]) -> list[str]:
    """An item of each rule. Greedily, the one that costs least for each rule that it settles."""
    rules_with: dict[str, set[SensitiveRule]] = defaultdict(set)
    for rule in rules:
        for name in rule.items:
            rules_with[name].add(rule.undirected)
    queue = sorted((cost(name) / len(held), name) for name, held in rules_with.items())
    settled_rules: set[SensitiveRule] = set()
    chosen = []
    while queue:
        price, name = heapq.heappop(queue)
        if not (left := rules_with[name] - settled_rules):
            continue
        if (price_now := cost(name) / len(left)) > price:
            heapq.heappush(queue, (price_now, name))
        else:
            chosen.append(name)
            settled_rules |= left
    return chosen
