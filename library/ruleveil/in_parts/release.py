"""Takes a large file from its plan to a judged copy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import add
from pathlib import Path

import numpy as np

from ruleveil.core.parts import KnownAnswers
from ruleveil.core.progress import Stopwatch
from ruleveil.core.steps import PartFiles
from ruleveil.hiding.driver import Driver
from ruleveil.in_parts.job import LargeJob
from ruleveil.in_parts.rounds import PartsHider
from ruleveil.in_parts.writing import Writing, WrittenPart, write_part
from ruleveil.preparation.part import Plan, fields_of
from ruleveil.releases import Ledger, load_ledger, merged
from ruleveil.reporting.attempt import Attempt
from ruleveil.reporting.records import EditList
from ruleveil.schemas.report import Edit
from ruleveil.verification.verdict import judge


def attempt_in_parts(
    job: LargeJob, driver: Driver, draft: Path, stopwatch: Stopwatch, *, may_borrow: bool
) -> Attempt:
    """`draft` is written only if the whole passes."""
    with stopwatch.stage("hiding"):
        hider = PartsHider(job, driver, may_borrow=may_borrow)
        hider.begin()
        hider.settle()
        hider.mend()
        hider.settle()
    written: dict[object, WrittenPart] = {}
    known: KnownAnswers = {}
    while True:
        with stopwatch.stage("writing"):
            parts = _write(job, hider, written)
        with stopwatch.stage("verifying"):
            requirements = hider.requirements
            file = job.judged([part.sent for part in parts], requirements, known)
            verdict = judge(file, hider.hidden.rules, requirements, job.counted)
        with stopwatch.stage("hiding"):
            if not hider.correct(verdict.breaches, file, requirements):
                break
            hider.settle()
    names = [part.name for part in parts]
    if verdict.passed:
        with stopwatch.stage("stitching"):
            job.dataset.scan.stitch(job.source.cut, job.runner.files, names, draft)
    sums = reduce(add, (part.sums for part in parts))
    return Attempt(hider.hidden, job.version(hider.parts), sums, verdict, _Records(job, names))


def _write(job: LargeJob, hider: PartsHider, written: dict[object, WrittenPart]) -> list[WrittenPart]:
    """Only the parts that are not in `written` yet."""
    rules, runner = hider.hidden.rules, job.runner
    plan = replace(Plan(**fields_of(job, Plan)), rules=rules)
    mark = f"{job.dataset.sha256} {job.release} {job.spec.model_dump_json()}"
    writing = Writing(
        job.source, plan, job.survey.kept, replace(hider.requirements, each=(), checks=()), mark
    )
    versions = {number: (part.stored.name, rules) for number, part in sorted(hider.edited.items())}
    tasks = [
        (number, hider.edited[number], f"written{runner.new_name()}")
        for number, version in versions.items()
        if version not in written
    ]
    for (number, *_), part in zip(tasks, runner.map(partial(write_part, writing), tasks), strict=True):
        written[versions[number]] = part
    return [written[version] for version in versions.values()]


@dataclass(frozen=True, eq=False)
class _Records:
    job: LargeJob
    names: Sequence[str]

    @property
    def _files(self) -> PartFiles:
        return self.job.runner.files

    def edit_list(self) -> Iterator[Edit]:
        is_first = np.zeros(self.job.source.cut.file_starts[-1], np.bool_)
        for name in self.names:
            is_first[self._files.load(f"{name}.edits")[1]] = True
        all_firsts = np.flatnonzero(is_first)
        parts = (self._files.load(f"{name}.edits") for name in self.names)
        lists = [edits.renumbered(np.searchsorted(all_firsts, firsts)) for edits, firsts in parts]
        entries = np.concatenate([each.entries for each in lists])
        keys = {row: key for each in lists for row, key in each.keys.items()}
        return EditList(entries[np.argsort(entries[:, 0], kind="stable")], keys).spelled(self.job.data.labels)

    def own_ledgers(self) -> Iterator[Ledger]:
        return (load_ledger(self._files.fetch(f"{name}.ledger")) for name in self.names)

    def all_ledgers(self) -> Iterator[Ledger]:
        for number, own in enumerate(self.own_ledgers()):
            earlier = self._files.load(self.job.source.file("ledgers", number)).earlier
            yield merged([own, load_ledger(self._files.fetch(earlier))]) if earlier else own
        yield from (load_ledger(self._files.fetch(name)) for name in self.job.lineages_apart)
