"""Prepares a job on a large file: cuts it, lines it up with earlier releases, and plans for the whole."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.parts import StoredParts
from ruleveil.core.steps import PartFiles, StepRunner
from ruleveil.formats import ProductCatalogue, Scan, limits
from ruleveil.formats.roles import customer_column
from ruleveil.in_parts.job import LargeJob
from ruleveil.in_parts.lineages import FileIndex, Match, digest, homes_for, lineages
from ruleveil.in_parts.numbering import Numbering, PartTask, blank_rows, number_earlier, number_part
from ruleveil.in_parts.reading import LargeDataset
from ruleveil.in_parts.source import Source, load_part
from ruleveil.in_parts.surveying import survey_parts
from ruleveil.preparation.job import PlannedJob, plan_job
from ruleveil.preparation.part import Overlap, Plan, fields_of
from ruleveil.releases import Ledger, merged, save_ledger
from ruleveil.releases.background import Gatherer, StoredBackground
from ruleveil.schemas.spec import HidingSpec

BYTES_A_CELL = 4
"""About what a ledger takes for each cell of the file."""


def prepare_in_parts(
    scan: Scan, spec: HidingSpec, catalogue: ProductCatalogue | None, gather: Gatherer, runner: StepRunner
) -> LargeJob:
    cutter = _Cutter(scan, spec, catalogue, runner)
    stored = gather(scan.head.summary.reading, lambda ledger: cutter.index.holds_some_of(ledger))
    earlier, matches, count = _store_lineages(stored, cutter, runner)
    repeated = cutter.keep_together(matches)
    source, surveyed = cutter.source, cutter.surveyed

    runner.announce("counting", 0)
    labels = tuple(sorted(surveyed.labels.union(earlier.sent.transactions.labels if earlier else ())))
    runner.files.store("labels", labels)
    release = earlier.next_release if earlier else 0
    numbering = Numbering(source, release, sorted(surveyed.groups), surveyed.columns)
    others = _store_others(stored, cutter, runner)
    tasks = [PartTask(k, repeated.get(k), others.get(k, {})) for k in range(source.cut.count)]
    numbered = list(runner.map(partial(number_part, numbering), tasks))
    apart = [lineage for lineage in range(count) if lineage not in repeated.values()]
    found = [*(each for _, each in numbered), *runner.map(partial(number_earlier, numbering), apart)]
    absent = list(filter(None, found))
    original = StoredParts(runner, [part for part, _ in numbered], blank_rows(labels, surveyed.columns))

    runner.announce("selecting", 0)
    dataset = LargeDataset(scan, original, catalogue, surveyed.mentioned, surveyed.mentions)
    planned = plan_job(dataset, surveyed.survey, spec, replace(stored.rest, earlier=earlier))
    plan, source = (
        Plan(**fields_of(planned, Plan)),
        replace(source, item_columns=surveyed.survey.item_columns),
    )
    held = reduce(add, (each.sent.item_counts > 0 for each in absent), np.zeros(len(labels), np.bool_))
    overlaps = runner.map(partial(_overlap, source, plan), sorted(repeated))
    overlap = reduce(add, overlaps, Overlap(absent_items=frozenset(original.names(np.flatnonzero(held)))))
    return LargeJob(
        **fields_of(planned, PlannedJob),
        overlap=overlap,
        original=original,
        source=source,
        together=cutter.together,
        absent=absent,
        lineages_apart=[f"lineage{lineage}" for lineage in apart],
    )


def _overlap(source: Source, plan: Plan, files: PartFiles, number: int) -> Overlap:
    return replace(load_part(files, source, plan, number).overlap, absent_items=frozenset())


class _Cutter:
    def __init__(self, scan: Scan, spec: HidingSpec, catalogue: ProductCatalogue | None, runner: StepRunner):
        self._scan, self._runner, self.together = scan, runner, _grouping_column(scan, spec)
        runner.files.store("catalogue", catalogue)
        runner.announce("cutting", 0)
        cut = scan.cut(runner.files, scan.part_count, self.together)
        self._survey(Source(cut, runner.new_name(), spec, spec.rows))

    def _survey(self, source: Source) -> None:
        self._runner.announce("reading", 0)
        self.source = source
        self._index: FileIndex | None = None
        self.surveyed, self._chosen = survey_parts(self._runner, source)
        if not self.surveyed.totals_agree:
            totals_by = self.surveyed.survey.totals_by
            self._survey(replace(source, name=self._runner.new_name(), totals_by=totals_by))

    @property
    def index(self) -> FileIndex:
        if self._index is None:
            parts = (self._load("fingerprints", k) if rows else None for k, rows in enumerate(self._chosen))
            self._index = FileIndex(list(parts))
        return self._index

    def keep_together(self, matches: dict[int, Match]) -> dict[int, int]:
        """Cuts again if earlier releases ask for that, or if `rows` has left too little in each part.

        Returns, by part, the lineage that it repeats.
        """
        cut = self.source.cut
        count = min(math.ceil(self._scan.part_count * sum(self._chosen) / cut.file_starts[-1]), cut.count)
        if 2 * count > cut.count and all(self._chosen):
            count = cut.count
        if not matches and count == cut.count and all(self._chosen):
            return {}
        homes, repeated = homes_for(
            self.index, matches, count, must_cut=count < cut.count or not all(self._chosen)
        )
        if homes is not None:
            self._runner.announce("cutting", 0)
            again = self._scan.recut(
                self._runner.files, self._row_homes(homes), f"recut{self._runner.new_name()}"
            )
            again = again if repeated else replace(again, together=cut.together)
            self._survey(replace(self.source, cut=again, name=self._runner.new_name(), rows={}))
        return repeated

    def _row_homes(self, homes: Ints) -> Ints:
        """A row of no transaction, as one that holds only postage, goes with its part's first."""
        found = np.full(self.source.cut.file_starts[-1], -1, np.int16)
        for number, own in enumerate(np.split(homes, np.cumsum(self.index.sizes)[:-1])):
            if len(own):
                rows, transactions = self._load("rows", number)
                found[rows] = own[np.maximum(transactions, 0)]
        return found

    def _load(self, kind: str, number: int) -> Any:
        return self._runner.files.load(self.source.file(kind, number))


def _grouping_column(scan: Scan, spec: HidingSpec) -> str | None:
    """The customer even if it is not released, so that each recipient's job makes the same cut."""
    summary = scan.head.summary
    key = summary.reading.transaction
    columns = [*summary.other_columns, *(key if len(key) > 1 else [])]
    declared = (name for view in spec.views for name in view.group_by if name in columns)
    return next(declared, None) or customer_column(columns)


def _store_lineages(
    stored: StoredBackground, cutter: _Cutter, runner: StepRunner
) -> tuple[Ledger | None, dict[int, Match], int]:
    """A digest of them all, the transactions of the file that each holds, and their number."""
    summary, matches, count = None, {}, 0
    for ledger in lineages(stored.earlier, BYTES_A_CELL * limits.part_cells()):
        save_ledger(ledger, runner.files.draft(f"lineage{count}"))
        runner.files.keep(f"lineage{count}")
        summary = merged([*([summary] if summary else []), digest(ledger)])
        if match := cutter.index.match(ledger):
            matches[count] = match
        count += 1
    return summary, matches, count


def _store_others(
    stored: StoredBackground, cutter: _Cutter, runner: StepRunner
) -> dict[int, dict[str, list[str]]]:
    """By part and other recipient: the files of the ledgers that hold some of its transactions."""
    found: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for recipient, ledgers in stored.others.items():
        for ledger in (each.load() for each in ledgers):
            if match := cutter.index.match(ledger):
                name = f"other{runner.new_name()}"
                save_ledger(ledger, runner.files.draft(name))
                runner.files.keep(name)
                only = cutter.index.only_part(match)
                for part in np.unique(cutter.index.parts[match.rows]).tolist() if only is None else [only]:
                    found[part][recipient].append(name)
    return {part: dict(names) for part, names in found.items()}
