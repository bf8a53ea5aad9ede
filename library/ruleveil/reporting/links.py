"""Plays the analyst: what goes with each secret's product, in the original and in the release."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, numbered
from ruleveil.core.conditions import LINK_BOUND, UnlinkedProduct, UnlinkedRule
from ruleveil.core.file_rows import FileRows
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.hiding.product_links import SlicedLinks
from ruleveil.mining.links import Link, LinkCounter, Partners, Ranking
from ruleveil.mining.product_links import Likeness
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.secrets import TELLING_LINK
from ruleveil.schemas.links import LinkResult, PartnerRank, StandIn
from ruleveil.verification.verdict import Breach, Verdict
from ruleveil.views.product_view import Parts
from ruleveil.views.requirements import Scope

_RANKED = 200
_STAND_INS = 3


@dataclass(frozen=True, eq=False)
class _Analyst:
    """The queries on one file."""

    rows: FileRows
    job: PreparedJob

    @cached_property
    def links(self) -> LinkCounter:
        return LinkCounter(self.rows.transactions, self.rows.classes.strata, not self.job.has_one_length)

    @cached_property
    def _partners(self) -> Partners:
        classes = self.rows.classes
        return Partners(
            self.rows.transactions, numbered(classes.strata, classes.kind), by_size=self.links.by_size
        )

    def ranking(self, product: tuple[int, ...], among: tuple[int, ...] = ()) -> Ranking:
        if not among:
            return self._partners.of(product)
        data = self.rows.transactions
        rows = data.supporters(among)
        return Partners(data.take(rows), self.links.strata[rows], by_size=self.links.by_size).of(
            product, among
        )

    def product_link(self, product: int, partners: Sequence[int]) -> Link:
        data = self.rows.transactions
        holding, *others = (
            np.searchsorted(self._filled, data.supporters([each])) for each in (product, *partners)
        )
        excess, variance = self._product_links.link(holding, others)
        return Link(float(excess[0]), float(variance[0]))

    @cached_property
    def _filled(self) -> Ints:
        return np.flatnonzero(self.rows.transactions.lengths)

    @cached_property
    def _product_links(self) -> SlicedLinks:
        data, products = self.rows.transactions, self.job.secrets.products
        likeness = Likeness.of([data], self.rows.classes, products, by_size=self.links.by_size)
        return SlicedLinks(Parts.plain(self._filled), likeness)

    @cached_property
    def halves(self) -> tuple["_Analyst", "_Analyst"]:
        """As in an audit: the rows that partners are picked in, and those that they are tested in."""
        odd = Scope(odd_rows=True).includes(self.rows)
        return self.part(~odd), self.part(odd)

    def part(self, chosen: Bools) -> "_Analyst":
        return (
            self
            if chosen.all() or not chosen.any()
            else _Analyst(self.rows.take(np.flatnonzero(chosen)), self.job)
        )


class LinkReporter:
    """`released` is None in an audit, which has one file and no original."""

    def __init__(self, job: PreparedJob, released: FileRows | None, verdict: Verdict) -> None:
        self._job, self._labels = job, job.data.labels
        original = _Analyst(FileRows(job.data, known_classes=job.rows.classes), job)
        self._before, self._after = None, original
        if released:
            scope = Scope(since=job.release if job.spec.unlinks else 0)
            after = _Analyst(FileRows(released.transactions, known_classes=released.classes), job)
            self._before, self._after = (each.part(scope.includes(each.rows)) for each in (original, after))
        self._late = {secret if isinstance(secret, str) else secret.undirected for secret in job.late_secrets}
        self._breaches: dict[object, list[Breach]] = defaultdict(list)
        for breach in verdict.breaches:
            if isinstance(breach.condition, UnlinkedRule):
                self._breaches[breach.condition.rule.undirected].append(breach)
            elif isinstance(breach.condition, UnlinkedProduct):
                self._breaches[breach.condition.product].append(breach)

    def results(self) -> list[LinkResult]:
        job, named = self._job, set(self._job.selection.named)
        files = job.data, self._after.rows.transactions
        rules = {
            rule.undirected: rule
            for rule in reversed(job.secrets.rules)
            if set(rule.items) <= job.data.ids.keys()
            and (rule in named or any(data.count_named(rule.items) for data in files))
        }
        products = [name for name in job.secrets.products if name in job.data.ids]
        return [
            *(
                self._rule(rule, ranked=place < _RANKED)
                for place, rule in enumerate(reversed(rules.values()))
            ),
            *(self._product(name, ranked=place < _RANKED) for place, name in enumerate(products)),
        ]

    def _rule(self, rule: SensitiveRule, *, ranked: bool) -> LinkResult:
        links = self._after.links.rule_links(rule)
        weakest = min(links, key=lambda link: link.z)
        original = self._before.links.weakest_link(rule) if self._before else None
        shown = links[0] if len(links) == 2 else weakest
        rankings = self._rankings(shown.others, shown.given) if ranked else None
        standing = self._standing(rule.undirected, original, weakest)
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
            stand_ins=self._rule_stand_ins(rule)[:_STAND_INS] if ranked else [],
        )

    def _product(self, name: str, *, ranked: bool) -> LinkResult:
        item = self._job.data.ids[name]
        before, after = self._rankings((item,), ())
        partners = (before or after).best(TELLING_LINK)
        if self._before:
            link = self._after.product_link(item, partners)
        else:  # Partners that were picked for their links in these very rows would always seem linked.
            picking, testing = self._after.halves
            link = testing.product_link(item, picking.ranking((item,)).best(TELLING_LINK))
        return LinkResult(
            kind="product",
            antecedent=[],
            consequent=[name],
            **self._standing(name, self._before.product_link(item, partners) if self._before else None, link),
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

    def _standing(self, secret: object, original: Link | None, link: Link) -> dict[str, Any]:
        """Under `unlinked` the verifier has judged the link, and in every view."""
        breaches = self._breaches[secret]
        linked = (
            any(not breach.waived or (self._job.repeats_only and secret in self._late) for breach in breaches)
            if self._job.spec.unlinks
            else link.exceeds(LINK_BOUND)
        )
        return {
            "link_before": original.z if original else None,
            "link_after": link.z,
            "linked": linked,
            "linked_in": list(dict.fromkeys(breach.requirement.name for breach in breaches)),
            "below_chance": link.falls_short(LINK_BOUND)
            and not (original and original.falls_short(LINK_BOUND)),
        }

    def _rankings(self, product: tuple[int, ...], among: tuple[int, ...]) -> tuple[Ranking | None, Ranking]:
        return self._before.ranking(product, among) if self._before else None, self._after.ranking(
            product, among
        )

    def _best(self, before: Ranking | None, after: Ranking) -> list[PartnerRank]:
        return [self._rank(item, before, after) for item in (before or after).best()]

    def _rank(self, item: int, before: Ranking | None, after: Ranking) -> PartnerRank:
        return PartnerRank(
            item=self._labels[item],
            link_before=before.links[item] if before else None,
            link_after=after.links[item],
            rank_before=before.rank(item) if before else None,
            rank_after=after.rank(item),
        )

    def _rule_stand_ins(self, rule: SensitiveRule) -> list[StandIn]:
        """Close partners of one of the rule's items, with which the rule is still linked."""
        found = []
        for name in rule.items:
            for item in self._after.ranking((self._job.data.ids[name],)).best(LINK_BOUND)[:5]:
                other = self._labels[item]
                twin = None if other in rule.items else rule.renamed({name: other})
                if twin and (link := self._after.links.weakest_link(twin)) and link.exceeds(LINK_BOUND):
                    found.append(StandIn(item=other, stands_for=name, link=link.z))
        # One that keeps the consequent says most about the secret.
        return sorted(found, key=lambda stand_in: (stand_in.stands_for in rule.consequent, -stand_in.link))

    def _product_stand_ins(self, name: str, partners: Sequence[int]) -> Iterator[StandIn]:
        """Its close partners whose own best partners, in the release, include most of its others."""
        public = [item for item in partners if self._labels[item] not in self._job.secrets.products]
        for item in public[:_STAND_INS]:
            ranking, others = self._after.ranking((item,)), [other for other in public if other != item]
            shared = list({*others} & {*ranking.best(LINK_BOUND)})
            if shared and 2 * len(shared) >= len(others):
                yield StandIn(
                    item=self._labels[item], stands_for=name, link=float(ranking.links[shared].mean())
                )


def partners_found(links: Sequence[LinkResult]) -> float | None:
    shares = [link.partners_found for link in links if link.partners_found is not None]
    return sum(shares) / len(shares) if shares else None
