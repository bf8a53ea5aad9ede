"""Looks for the rules that a job's patterns match, wherever a recipient could mine them."""

from collections.abc import Iterator, Sequence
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
from ruleveil.views.projection import project
from ruleveil.views.requirements import BEYOND_CHANCE, LARGE_GROUP, Requirements

_VIEW_BUDGET = 300_000


class PatternSearch:
    def __init__(self, job: PreparedJob) -> None:
        self._job = job
        self._patterns = job.selection.patterns if job.spec.has_thresholds else ()
        self._lowered = job.thresholds.lowered(exact(job.spec.margin))
        self._searched: Transactions | None = None
        self._too_large: dict[str, None] = {}

    @property
    def notes(self) -> list[str]:
        if not self._too_large:
            return []
        return [
            f"There are too many rules to apply the patterns in these views: {'; '.join(self._too_large)}. "
            "The rules listed here are hidden in them, but others that match may show. "
            "Secrecy `unlinked` has no such limit."
        ]

    def everywhere(
        self, mined: MinedData, merged: FileRows, known: Sequence[SensitiveRule], requirements: Requirements
    ) -> Iterator[SensitiveRule]:
        """In edited data, since editing can create a rule. `merged` adds the rows of earlier releases."""
        job, data = self._job, mined.data
        if not self._patterns or data is self._searched:
            return
        self._searched = data
        if data is not job.data:
            prefetch_nearby(mined, known, like=job.mined)
        yield from pattern_matches(self._patterns, mined, self._lowered)
        if requirements.earlier:
            yield from pattern_matches(
                self._patterns, MinedData(merged.transactions, mined.spec), self._lowered
            )
        if data is not job.data:
            yield from self.in_views(merged, data, requirements)

    def in_views(
        self, merged: FileRows, data: Transactions, requirements: Requirements
    ) -> Iterator[SensitiveRule]:
        """Not under `unlinked`, which holds in every view and leaves only rules of chance."""
        job = self._job
        if not self._patterns or job.spec.unlinks:
            return
        beyond_chance = replace(self._lowered, floor=min(BEYOND_CHANCE, self._lowered.min_count(data.n)))
        for requirement in requirements.each:
            view = requirement.view
            if not view.spec or view.names or requirement.accepted or requirement.name in self._too_large:
                continue
            for part in project(merged, data, requirement):
                if not view.declared and part.n_groups * LARGE_GROUP <= len(part.row_groups[0]):
                    continue
                try:
                    mined = MinedData(part.transactions(), job.mined.spec)
                    yield from pattern_matches(self._patterns, mined, self._lowered if view.declared else beyond_chance, _VIEW_BUDGET)
                except (BudgetExceeded, LimitExceeded):
                    self._too_large[requirement.name] = None
