"""The main job: prepare, hide, write, verify, report."""

import weakref
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ruleveil._utils.atomic_files import check_target, sha256, whole_or_absent
from ruleveil._utils.spilling import spilling
from ruleveil._utils.threads import side_by_side
from ruleveil.core.file_rows import FileRows
from ruleveil.core.progress import Progress, Stopwatch, silent
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Input
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.rounds import Hidden, hide
from ruleveil.operations.as_received import found_by_recipient
from ruleveil.operations.choosing import judged_as_held, write_chosen
from ruleveil.operations.result import Result
from ruleveil.operations.vouching import check_columns, columns_to_leave_out, recount_chosen, with_faults
from ruleveil.preparation.cuts import plan_cuts, spared_links
from ruleveil.preparation.filtered_upload import check_not_filtered
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.job_input import Catalogue, background_for, job_input, with_sent_items
from ruleveil.preparation.preparing import prepare
from ruleveil.preparation.secret_key import keyed_entropy
from ruleveil.releases import Background
from ruleveil.releases.background import Gatherer
from ruleveil.reporting.build import CountedCost, build_report, count_cost
from ruleveil.reporting.data_note.build import data_note_of
from ruleveil.reporting.notes import refusal
from ruleveil.reporting.records import ledger_of
from ruleveil.reporting.replaced import find_replaced
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import SanitizeSpec
from ruleveil.tables import as_target
from ruleveil.verification.read_back import WrittenFile, read_back
from ruleveil.verification.totals import Recounted
from ruleveil.verification.treatments import check_treatments
from ruleveil.verification.verdict import JudgedFile, Verdict, judge

_MAX_PLANS = 3


@spilling()
def sanitize(
    data: Input,
    spec: SanitizeSpec | None = None,
    /,
    *,
    output: str | Path | None = None,
    catalogue: Catalogue = None,
    background: Background | Gatherer | None = None,
    progress: Progress = silent,
    **keywords: Any,
) -> Result:
    """Write a verified copy of the data to `output`, or raise `NotHidden` and write nothing.

    Without `output`, take the copy from `Result.table()`. The keywords are fields of `SanitizeSpec`, and are
    merged into `spec`. `background` stands in for `based_on`.
    """
    if isinstance(keywords.get("based_on"), Path):
        keywords["based_on"] = str(keywords["based_on"])
    spec = SanitizeSpec.checked(merge_specs(spec, keywords))
    dataset = job_input(data, catalogue, spec, progress)
    if output is None and not dataset.summary.extension.startswith(".parquet"):
        raise InvalidSpec("give `output`: only the release of a table or of Parquet can come back as a table")
    with ExitStack() as cleanup:
        target = cleanup.enter_context(as_target(output))
        check_target(target, dataset.paths)
        stopwatch = Stopwatch(progress)
        with stopwatch.stage("selecting"):
            known = background_for(dataset, background, spec.based_on)
            job = prepare(with_sent_items(dataset, known), spec, known)
            check_not_filtered(job)
        result = make_release(job, spec, target, stopwatch)
        weakref.finalize(result, cleanup.pop_all().close)
    return result


@dataclass(frozen=True, eq=False)
class _Attempt:
    """A copy that has been hidden, written and judged."""

    hidden: Hidden
    file: WrittenFile
    whole: WrittenFile
    """With the orders that are left out of `file`."""
    verdict: Verdict
    counted: CountedCost
    recounted: Recounted


def make_release(
    job: PreparedJob, spec: SanitizeSpec, output: Path, stopwatch: Stopwatch, driver: Driver | None = None
) -> Result:
    """Several hiders can share a `job`. A caller that hides elsewhere brings the `driver`."""
    driver = driver or Driver.of(spec.hider, spec.options, unlinks=spec.unlinks)
    with whole_or_absent(output) as draft:  # The draft becomes the output only if nothing is raised.
        with stopwatch.stage("mining"):
            job.mined.prefetch(job.thresholds)
        faults: dict[str, str] = {}
        job, attempt = _best_attempt(job, driver, draft, stopwatch)
        while more := columns_to_leave_out(job, attempt.verdict):
            faults |= more
            with stopwatch.stage("selecting"):
                job = prepare(job.dataset, job.spec, job.background, job.mined, faults)
            job, attempt = _best_attempt(job, driver, draft, stopwatch)
        hidden, verdict, digest = attempt.hidden, attempt.verdict, sha256(draft)
        if verdict.passed:
            with stopwatch.stage("verifying"):
                verdict = replace(
                    verdict, breaches=[*verdict.breaches, *found_by_recipient(job, attempt.file.rows)]
                )
        report = build_report(
            job,
            driver,
            hidden,
            attempt.counted,
            attempt.recounted,
            verdict,
            attempt.file.rows,
            digest,
            stopwatch,
        )
        if not verdict.passed:
            raise refusal(job, verdict, report, hidden.notes)
    sent = job.sent_of(hidden.data)
    ledger = cache(partial(ledger_of, job, hidden, attempt.whole, sent, digest))
    replaced = find_replaced(job, attempt.whole, sent)
    rows = attempt.file.dataset.row_count
    note = data_note_of(job, report, attempt.recounted, hidden.edits, output, rows, replaced)
    stands_alone = _stands_alone(job, attempt)
    return Result(report, output, stands_alone, hidden.edits, hidden.data, job, ledger, note, replaced)


def _best_attempt(
    job: PreparedJob, driver: Driver, draft: Path, stopwatch: Stopwatch
) -> tuple[PreparedJob, _Attempt]:
    """The first plan that passes, or else the last, and the job as that planned it."""
    predicted: list[SensitiveRule] = []
    for number in range(_MAX_PLANS):
        with stopwatch.stage("hiding"):
            job = _planned(job, number, predicted)
        attempt = _attempt(job, driver, draft, stopwatch, may_borrow=True)
        if attempt.hidden.is_borrowed and attempt.verdict.stopping:
            # Another recipient's edits may not hold in this one's views.
            attempt = _attempt(job, driver, draft, stopwatch, may_borrow=False)
        predicted = attempt.verdict.predicted_rules
        if not _may_do_better(job, attempt):
            break
    return job, attempt


def _planned(job: PreparedJob, number: int, predicted: list[SensitiveRule]) -> PreparedJob:
    """The job with its cuts chosen, and with draws that only the owner's key gives."""
    if not job.spec.unlinks:
        return job
    cuts = plan_cuts(job, also=predicted)
    return replace(
        job,
        secrets=replace(job.secrets, cuts=cuts, spared={} if number else spared_links(job, cuts)),
        entropy=keyed_entropy(job.background.key, job.seed, job.data, number),
    )


def _attempt(
    job: PreparedJob, driver: Driver, draft: Path, stopwatch: Stopwatch, *, may_borrow: bool
) -> _Attempt:
    with stopwatch.stage("hiding"):
        hidden = hide(job, driver, stopwatch.progress, may_borrow=may_borrow)
    if job.spec.orders_with is None and not job.omitted.any():
        attempt = _written_whole(job, hidden, draft, stopwatch)
    else:
        with TemporaryDirectory(dir=draft.parent, prefix=".ruleveil-") as folder:
            attempt = _written_whole(job, hidden, Path(folder, draft.name), stopwatch)
        with stopwatch.stage("writing"):
            file = write_chosen(job, hidden, job.sent_of(hidden.data), draft)
        attempt = replace(attempt, file=file, recounted=recount_chosen(job, hidden, file, attempt.recounted))
    with stopwatch.stage("verifying"):
        check_treatments(job.dataset, attempt.file.dataset, job.columns.kept.names)
        return replace(attempt, verdict=judged_as_held(job, hidden, attempt.file, attempt.verdict))


def _written_whole(job: PreparedJob, hidden: Hidden, draft: Path, stopwatch: Stopwatch) -> _Attempt:
    with stopwatch.stage("writing"):
        write = partial(job.dataset.write, hidden.edits, draft, job.columns.kept.names)
        written, counted = side_by_side(write, partial(count_cost, job, hidden))
    with stopwatch.stage("verifying"):
        intended = FileRows(hidden.data, known_classes=hidden.classes)
        file = read_back(draft, written, job.dataset, intended, list(job.rows.columns), hidden.edits.unknown)
        faults, recounted = check_columns(job, hidden, file)
        verdict = judge(
            JudgedFile(file.rows, job.earlier, file.possible), hidden.rules, hidden.requirements, job.counted
        )
        return _Attempt(hidden, file, file, with_faults(verdict, job, faults), counted, recounted)


def _may_do_better(job: PreparedJob, attempt: _Attempt) -> bool:
    """Whether a failed attempt is worth another plan, with more cuts and new draws.

    Stand-ins may show only by customer, or with earlier releases. And where a hider names no obstacle, chance
    has left a link that it could not see.
    """
    stopping = attempt.verdict.stopping
    if not (stopping and job.spec.unlinks):
        return False
    is_unforeseen = not (attempt.hidden.notes or any(breach.shown_before for breach in stopping))
    return is_unforeseen or all(breach.stand_ins for breach in stopping)


def _stands_alone(job: PreparedJob, attempt: _Attempt) -> bool:
    """Whether the release is safe beside one of other transactions that it was not checked with.

    Thresholds can be passed in a union, a rule's items can meet in a customer's other orders, and two
    releases that each begin a cut may choose different items.
    """
    is_regrouped = any(requirement.view.is_grouped for requirement in attempt.hidden.requirements.each)
    begins_a_cut = job.release in job.secrets.cuts.values()
    is_at_risk = job.spec.has_thresholds or (job.secrets.rules and is_regrouped) or begins_a_cut
    return job.spec.unlinks and not is_at_risk
