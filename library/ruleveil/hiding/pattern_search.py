"""Looks for the rules that a job's patterns match, wherever a recipient could mine them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ruleveil.core.file_rows import FileRows
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import exact
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded, LimitExceeded
from ruleveil.mining import MinedData
from ruleveil.mining.nearby_rules import prefetch_nearby
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.selection import pattern_matches
from ruleveil.views.projection import ProjectedView, project
from ruleveil.views.requirements import BEYOND_CHANCE, LARGE_GROUP, Requirements, Scope

_VIEW_BUDGET = 300_000


class PatternSearch:
    def __init__(self, job: PreparedJob) -> None:
        self._job = job
        self._patterns = job.selection.patterns if job.spec.has_thresholds else ()
        self._lowered = job.thresholds.lowered(exact(job.spec.margin))
        self._too_large: dict[str, None] = {}
        self.rules = dict.fromkeys(job.rules)
        """The job's sensitive rules, with those that a pattern has matched since."""
        self.view_rules: dict[str, dict[SensitiveRule, None]] = defaultdict(dict)
        """By the name of a requirement: further rules, which match only in its view."""

    @property
    def all_rules(self) -> list[SensitiveRule]:
        return [*self.rules, *(rule for rules in self.view_rules.values() for rule in rules)]

    @property
    def has_skipped_a_view(self) -> bool:
        return bool(self._too_large)

    @property
    def notes(self) -> Iterator[str]:
        if found := {rule for rules in self.view_rules.values() for rule in rules}:
            yield f"{len(found):,} more rules matched a pattern only in a view, and were hidden there."
        if self._too_large:
            yield (
                f"There are too many rules to apply the patterns in: {'; '.join(self._too_large)}. "
                "The listed rules are hidden there, but others that match may show. "
                "Secrecy `unlinked` has no such limit."
            )

    def search_file(self, mined: MinedData, rows_for: Callable[[Scope], FileRows]) -> bool:
        """Whether editing, or adding the rows of earlier releases, has made a new rule match."""
        job, known = self._job, len(self.rules)
        if not self._patterns:
            return False
        if mined is not job.mined:
            prefetch_nearby(mined, self.rules, like=job.mined)
        merged = (
            [MinedData(rows_for(Scope(with_earlier=True)).transactions, mined.spec)] if job.earlier else []
        )
        for place in (mined, *merged):
            self.rules |= dict.fromkeys(pattern_matches(self._patterns, place, self._lowered))
        return len(self.rules) > known

    def search_views(
        self, rows_for: Callable[[Scope], FileRows], data: Transactions, requirements: Requirements
    ) -> bool:
        """Not under `unlinked`, which holds in every view and leaves only rules of chance."""
        if not self._patterns or self._job.spec.unlinks:
            return False
        known = sum(map(len, self.view_rules.values()))
        for requirement in requirements.each:
            if requirement.view.spec and not (requirement.view.names or requirement.accepted):
                found = (
                    rule
                    for view in project(rows_for(requirement.scope), data, requirement)
                    for rule in self._matches(view, data)
                )
                self.view_rules[requirement.name] |= {rule: None for rule in found if rule not in self.rules}
        return sum(map(len, self.view_rules.values())) > known

    def _matches(self, view: ProjectedView, data: Transactions) -> Sequence[SensitiveRule]:
        thresholds = self._lowered
        if not view.declared:
            if view.n_groups * LARGE_GROUP <= len(view.row_groups[0]):
                return ()
            thresholds = replace(thresholds, floor=min(BEYOND_CHANCE, self._job.thresholds.min_count(data.n)))
        if view.name not in self._too_large:
            with suppress(BudgetExceeded, LimitExceeded):
                mined = MinedData(view.transactions(), self._job.mined.spec)
                return pattern_matches(self._patterns, mined, thresholds, _VIEW_BUDGET)
        self._too_large[view.name] = None
        return ()
