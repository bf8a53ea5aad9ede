"""A prepared job whose file is in parts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ruleveil.core.column_values import underlying
from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import KnownAnswers, Part, Parts, StoredPart, StoredParts
from ruleveil.core.steps import StepRunner
from ruleveil.in_parts.numbering import Absent
from ruleveil.in_parts.reading import LargeDataset
from ruleveil.in_parts.regrouping import regrouped
from ruleveil.in_parts.source import Source
from ruleveil.preparation.columns import group_sizes, rows_in_need
from ruleveil.preparation.job import PreparedJob
from ruleveil.verification.verdict import JudgedFile
from ruleveil.views.requirements import Requirement, Requirements, Scope


@dataclass(frozen=True, eq=False)
class LargeJob(PreparedJob):
    dataset: LargeDataset
    original: StoredParts
    source: Source
    together: str | None
    """The column by which the new rows were cut, though a few of its values may be in several parts."""
    absent: Sequence[Absent]
    lineages_apart: Sequence[str]
    """The files of the earlier ledgers that no part repeats."""

    @property
    def runner(self) -> StepRunner:
        return self.original.runner

    def version(self, parts: Sequence[StoredPart], known: KnownAnswers | None = None) -> StoredParts:
        return StoredParts(self.runner, parts, self.original.blank.rows, known)

    def with_earlier(self, parts: Sequence[StoredPart], known: KnownAnswers | None = None) -> StoredParts:
        return self.version([*parts, *(each.sent for each in self.absent)], known)

    def with_earlier_originals(self) -> Parts:
        return self.version([*self.original.parts, *(each.original for each in self.absent)])

    def crosses_parts(self, requirement: Requirement) -> bool:
        spec, scope = requirement.view.spec, requirement.scope
        if not (spec and spec.group_by):
            return False
        is_known = self.source.cut.together in spec.group_by
        return scope.with_earlier or not is_known

    def judged(
        self, parts: Sequence[StoredPart], requirements: Requirements, known: KnownAnswers | None = None
    ) -> JudgedFile:
        """A version of the file, as these requirements need it."""
        names = list(self.original.blank.rows.columns)

        @cache
        def in_scope(scope: Scope, *, keeps_answers: bool = True) -> StoredParts:
            version = self.with_earlier if scope.with_earlier else self.version
            file = version(parts, known if keeps_answers else None)
            return file if scope.half is None else file.transformed(scope.rows)

        @cache
        def in_groups(scope: Scope, group_by: tuple[str, ...]) -> StoredParts:
            specs = (each.view.spec for each in requirements.each if each.view.spec)
            viewed = [name for spec in specs if tuple(spec.group_by) == group_by for name in spec.columns]
            return regrouped(in_scope(scope), group_by, underlying(viewed, names))

        def parts_for(requirement: Requirement) -> Parts:
            scope, spec = (
                Scope(requirement.scope.with_earlier, half=requirement.scope.half),
                requirement.view.spec,
            )
            if spec and self.crosses_parts(requirement):
                return in_groups(scope, tuple(spec.group_by))
            if known is not None and any(requirement is check for check in requirements.checks):
                return in_scope(scope, keeps_answers=False)  # Each has a figure for every item.
            return in_scope(scope)

        return JudgedFile(parts_for, names)

    def totals_groups(self, items: Sequence[str]) -> tuple[list[str], bool]:
        question = tuple(items), tuple(self.survey.totals_by), self.release
        cramped, holding = (self.original.total(_groups, *question, only) for only in (True, False))
        return [name for name, _ in (cramped or holding).most_common()], bool(cramped)


def _groups(
    part: Part, items: Sequence[str], totals_by: Sequence[str], release: int, only_cramped: bool
) -> Counter[str]:
    rows: FileRows = part.rows
    chosen = rows_in_need(rows, items, release)[only_cramped]
    if not set(underlying(totals_by, list(rows.columns))) <= rows.columns.keys():
        return Counter({"of a column that is not released": int(chosen.sum())})
    return group_sizes(rows, totals_by, chosen)
