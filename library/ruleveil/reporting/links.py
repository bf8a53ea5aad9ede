"""Plays the analyst: what goes with each secret's product, in the original and in the release."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

from ruleveil._utils.threads import in_threads
from ruleveil.core.conditions import (
    LINK_BOUND,
    NoStandIn,
    RuleCondition,
    UnlinkedProduct,
    UnlinkedRange,
    UnlinkedRule,
)
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.mining.links import ItemLink, Link, Ranking
from ruleveil.preparation.analyst import Analyst, ProductLinks
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.secrets import TELLING_LINK, ids_of
from ruleveil.schemas.links import LinkResult, PartnerRank, StandIn
from ruleveil.verification.verdict import Breach, Verdict

_RANKED = 200
_STAND_INS = 3

_Entry = tuple[SensitiveRule | str, bool]
"""A rule or a product, and whether its partners are ranked."""


class LinkReporter:
    """The files share their labels. `before` is None in an audit, which has one file and no original."""

    def __init__(self, job: PreparedJob, before: Analyst | None, after: Analyst, verdict: Verdict) -> None:
        self._job, self._labels, self._ids = job, after.data.labels, after.data.ids
        self._before, self._after = before, after
        self._shown_before = set(shown_before(job, verdict))
        self._stand_ins: dict[SensitiveRule, Sequence[StandIn]] = {}
        self._known_links: dict[int, dict[int, float]] = {}
        self._breaches: dict[object, list[Breach]] = defaultdict(list)
        for breach in verdict.breaches:
            if isinstance(breach.condition, UnlinkedRule):
                self._breaches[breach.condition.rule.undirected].append(breach)
            elif isinstance(breach.condition, UnlinkedProduct | UnlinkedRange):
                for product in breach.condition.items:
                    self._breaches[product].append(breach)
            elif isinstance(breach.condition, NoStandIn):
                self._stand_ins.setdefault(breach.condition.rule, breach.stand_ins)
        for rule in {rule.undirected for rule in job.secrets.rules}:
            self._breaches[rule] += self._breaches[job.secrets.cut_for(rule)]

    def results(self) -> list[LinkResult]:
        rules = {rule.undirected: rule for rule in reversed(self._rules())}
        products = [name for name in self._job.secrets.products if name in self._ids]
        entries: list[_Entry] = [
            *((rule, place < _RANKED) for place, rule in enumerate(reversed(rules.values()))),
            *((name, place < _RANKED) for place, name in enumerate(products)),
        ]
        return list(in_threads(self._describe, entries))

    def _rules(self) -> list[SensitiveRule]:
        """Those that were named, or that either file holds."""
        named, original = set(self._job.selection.named), self._job.data
        return [
            rule
            for rule in self._job.secrets.rules
            if set(rule.items) <= self._ids.keys()
            and (
                rule in named or original.count_named(rule.items) or self._after.data.count_named(rule.items)
            )
        ]

    def _describe(self, entry: _Entry) -> LinkResult:
        secret, ranked = entry
        return (
            self._product(secret, ranked=ranked)
            if isinstance(secret, str)
            else self._rule(secret, ranked=ranked)
        )

    @cached_property
    def _halves(self) -> tuple[Analyst, Analyst]:
        """As in an audit: the rows that partners are picked in, and those that they are tested in."""
        first, second = self._job.halves
        return self._after.within(first), self._after.within(second)

    @cached_property
    def _product_links(self) -> list[ProductLinks]:
        """In the original and the release or, in an audit, in the half that tests."""
        analysts = [self._before, self._after] if self._before else self._halves[1:]
        return [ProductLinks(analyst, self._job.secrets.dealt) for analyst in analysts]

    def _rule(self, rule: SensitiveRule, *, ranked: bool) -> LinkResult:
        links = self._after.rule_links(rule)
        weakest = min(links, key=lambda link: link.z)
        original = self._before.weakest_link(rule) if self._before else None
        shown = links[0] if len(links) == 2 else weakest
        rankings = self._rankings(shown.others, shown.given) if ranked else None
        standing = self._standing(rule.undirected, original, weakest)
        standing["below_chance"] &= self._fair_test(links).falls_short(LINK_BOUND)
        own_links = {name: standing[name] for name in ("link_before", "link_after")}
        return LinkResult(
            kind="rule",
            antecedent=list(rule.antecedent),
            consequent=list(rule.consequent),
            **standing,
            partners_of=[self._labels[item] for item in shown.others],
            among=[self._labels[item] for item in shown.given],
            ranked=rankings[1].size if rankings else 0,
            secret_partner=self._rank(shown.item, *rankings).model_copy(update=own_links)
            if rankings
            else None,
            best_partners=self._best(*rankings) if rankings else [],
            partners_found=None,
            stand_ins=list(self._stand_ins.get(rule.undirected, ())[:_STAND_INS]),
        )

    def _fair_test(self, links: Sequence[ItemLink]) -> ItemLink:
        """The one of a rule's links that says whether it is below chance.

        The others count a dealt item in a basket's size, and that alone makes it seem to avoid large groups.
        """
        dealt = self._job.secrets.dealt if self._job.spec.unlinks else {}
        own = [link for link in links if self._labels[link.item] in dealt]
        return (max if own or len(links) == 2 else min)(own or links, key=lambda link: link.z)

    def _product(self, name: str, *, ranked: bool) -> LinkResult:
        item = self._ids[name]
        own_range = ids_of(self._job.secrets.range_of(name), self._after.data)
        before, after = self._rankings((item,), (), own_range)
        partners = (before or after).best(TELLING_LINK)
        if self._before:
            original, link = (each.link(item, partners) for each in self._product_links)
        else:  # Partners that were picked for their links in these very rows would always seem linked.
            picked = self._halves[0].ranking((item,), without=own_range).best(TELLING_LINK)
            original, link = None, self._audited_link(item, picked)
        return LinkResult(
            kind="product",
            antecedent=[],
            consequent=[name],
            **self._standing(name, original, link),
            partners_of=[name],
            among=[],
            ranked=after.size if ranked else 0,
            secret_partner=None,
            best_partners=self._best(before, after) if ranked else [],
            partners_found=len({*partners} & {*after.best()}) / len(partners)
            if before and partners
            else None,
            stand_ins=list(self._product_stand_ins(name, partners)) if ranked and before else [],
        )

    def _audited_link(self, product: int, partners: Sequence[int]) -> Link:
        """As the verifier has it: the weaker of the links with its possible cuts taken as dealt, and not."""
        secrets = self._job.secrets
        tests = [self._product_links[0]]
        if cuts := secrets.possible_cuts(self._labels[item] for item in partners):
            tests.append(ProductLinks(self._halves[1], cuts.union(secrets.dealt)))
        return min((test.link(product, partners) for test in tests), key=lambda link: link.z)

    def _standing(self, secret: SensitiveRule | str, original: Link | None, link: Link) -> dict[str, Any]:
        """Under `unlinked` the verifier has judged the link, and in every view."""
        breaches = self._breaches.get(secret, [])
        is_open = any(not breach.waived for breach in breaches)
        shown_before = secret in self._shown_before and not is_open
        is_judged = self._job.spec.unlinks and not shown_before
        return {
            "link_before": original.z if original else None,
            "link_after": link.z,
            "linked": is_open if is_judged else link.exceeds(LINK_BOUND),
            "linked_in": list(dict.fromkeys(breach.requirement.name for breach in breaches)),
            "shown_before": shown_before,
            "below_chance": link.falls_short(LINK_BOUND)
            and not (original and original.falls_short(LINK_BOUND)),
        }

    def _rankings(
        self, product: tuple[int, ...], among: tuple[int, ...], without: tuple[int, ...] = ()
    ) -> tuple[Ranking | None, Ranking]:
        before = self._before.ranking(product, among, without) if self._before else None
        return before, self._after.ranking(product, among, without)

    def _best(self, before: Ranking | None, after: Ranking) -> list[PartnerRank]:
        return [self._rank(item, before, after) for item in (before or after).best()]

    def _rank(self, item: int, before: Ranking | None, after: Ranking) -> PartnerRank:
        return PartnerRank(
            item=self._labels[item],
            link_before=before.link(item) if before else None,
            link_after=after.link(item),
            rank_before=before.rank(item) if before else None,
            rank_after=after.rank(item),
        )

    def _product_stand_ins(self, name: str, partners: Sequence[int]) -> Iterator[StandIn]:
        """Its close partners whose own best partners, in the release, include most of its others."""
        public = [item for item in partners if self._labels[item] not in self._job.secrets.products]
        for item in public[:_STAND_INS]:
            others, best = [other for other in public if other != item], self._best_links(item)
            shared = [best[other] for other in others if other in best]
            if shared and 2 * len(shared) >= len(others):
                yield StandIn(item=self._labels[item], stands_for=name, link=fmean(shared))

    def _best_links(self, item: int) -> dict[int, float]:
        """In the release. The products of a range have many partners in common."""
        if item not in self._known_links:
            ranking = self._after.ranking((item,))
            self._known_links[item] = {other: ranking.link(other) for other in ranking.best(LINK_BOUND)}
        return self._known_links[item]


def shown_before(job: PreparedJob, verdict: Verdict) -> list[SensitiveRule | str]:
    """The secrets that rows of earlier releases give away, or were sent without hiding."""
    conditions = (breach.condition for breach in verdict.breaches if breach.shown_before)
    shown = (
        each.rule if isinstance(each, RuleCondition | NoStandIn) else each.items[0] for each in conditions
    )
    secrets = (each if isinstance(each, str) else each.undirected for each in (*job.late_secrets, *shown))
    return list(dict.fromkeys(secrets))


def partners_found(links: Sequence[LinkResult]) -> float | None:
    shares = [link.partners_found for link in links if link.partners_found is not None]
    return sum(shares) / len(shares) if shares else None
