"""Takes a file that is in memory from its plan to a judged copy."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ruleveil._utils.atomic_files import sha256
from ruleveil.core.parts import OnePart
from ruleveil.core.progress import Stopwatch
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.edits import Edits
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.rounds import hide
from ruleveil.preparation.job import SmallJob
from ruleveil.preparation.part import key_hashes
from ruleveil.releases import Ledger, merged
from ruleveil.reporting.attempt import Attempt
from ruleveil.reporting.edit_sums import EditSums
from ruleveil.reporting.records import EditList, Sent, ledger_of
from ruleveil.schemas.report import Edit
from ruleveil.verification.read_back import WrittenFile, read_back
from ruleveil.verification.totals import check_totals
from ruleveil.verification.verdict import JudgedFile, judge


def attempt_in_memory(
    job: SmallJob, driver: Driver, draft: Path, stopwatch: Stopwatch, *, may_borrow: bool
) -> Attempt:
    dataset, part, kept = job.dataset, job.part, job.survey.kept
    with stopwatch.stage("hiding"):
        hidden, edited = hide(job, driver, stopwatch.progress, may_borrow=may_borrow)
    with stopwatch.stage("writing"):
        if job.several:
            path, written = job.several.write(dataset, edited.edits, kept)
        else:
            path, written = draft, dataset.write(edited.edits, draft, kept)
    with stopwatch.stage("verifying"):
        file = WrittenFile(path, dataset, written, edited.rows, edited.edits)
        rows, possible = read_back(file)
        if len(edited.edits.moves):
            check_totals(part.rows, rows, hidden.requirements)
        judged = JudgedFile.of(rows, part.earlier, possible)
        verdict = judge(judged, hidden.rules, hidden.requirements, job.counted)
    if job.several and verdict.passed:
        job.several.stitch(draft)
    sums = EditSums.of(part, edited, job.columns.roles, dataset.stale_totals(kept))
    records = _Records(job, edited.edits, Sent(*file.as_sent(), sha256(path)), hidden.rules)
    return Attempt(hidden, OnePart(edited.rows), sums, verdict, records, edited)


@dataclass(frozen=True, eq=False)
class _Records:
    job: SmallJob
    edits: Edits
    sent: Sent
    rules: tuple[SensitiveRule, ...]

    def edit_list(self) -> Iterator[Edit]:
        return EditList.of(self.edits, self.job.dataset.keys()).spelled(self.job.data.labels)

    def own_ledgers(self) -> Iterator[Ledger]:
        dataset = self.job.dataset
        keys, bin_edges = key_hashes(dataset), dataset.summary.reading.bin_edges
        yield ledger_of(self.job.part, keys, bin_edges, self.edits, self.sent, self.rules, self.sent.sha256)

    def all_ledgers(self) -> Iterator[Ledger]:
        history = self.job.part.history
        yield merged([*self.own_ledgers(), *([history.ledger] if history else [])])
