"""Checks the columns of a written copy, and says which to leave out of another try."""

from dataclasses import replace

from ruleveil._utils.threads import side_by_side
from ruleveil.core.column_values import underlying
from ruleveil.formats.rewriting.formulas import Formula
from ruleveil.hiding.rounds import Hidden
from ruleveil.preparation.job import PreparedJob
from ruleveil.verification.columns import NEGATIVE, column_faults
from ruleveil.verification.read_back import WrittenFile
from ruleveil.verification.totals import Counted, Recounted, recount_totals
from ruleveil.verification.verdict import Verdict

_SHOWS_A_SECRET = "shows a secret to a recipient who groups or filters the rows by it"
_TOO_LARGE = "would be more than what is left of some edited orders"


def check_columns(job: PreparedJob, hidden: Hidden, file: WrittenFile) -> tuple[dict[str, str], Recounted]:
    """The released columns that could show the edits, each with the reason, and the totals that are exact."""
    kept, roles = job.columns.kept, job.dataset.roles
    vouched = [name for name in kept.names if name not in kept.doubts]
    classes = job.rows.classes.move_classes
    faults, totals = side_by_side(
        lambda: column_faults(job.dataset, file.dataset, file.order, hidden.edits, classes, vouched),
        lambda: _recount(job, hidden, file),
    )
    changed, recounted = totals
    for name in [name for name, fault in faults.items() if fault == NEGATIVE]:
        # A discount that is larger than the lines would tell as much as the negative total.
        parts = formula.parts if isinstance(formula := roles[name].rewrite, Formula) else ()
        faults |= {part: _TOO_LARGE for sign, part in parts if sign < 0 and part in vouched}
    return kept.doubts | changed | faults, recounted


def _recount(job: PreparedJob, hidden: Hidden, file: WrittenFile) -> tuple[dict[str, str], Recounted]:
    columns, roles = job.columns, job.dataset.roles
    carried = [name for name in columns.kept.names if roles[name].is_carried and roles[name].holds_numbers]
    if not len(hidden.edits.moves):
        return {}, Recounted(carried, columns.totals_by)
    names = underlying([*carried, *columns.released_totals], job.dataset.summary.all_columns)
    groups = columns.rows.classes.totals_group
    before = Counted(job.dataset.rows(names).with_classes(job.rows.classes), groups)
    after = Counted(
        file.dataset.rows(names).with_classes(file.rows.classes), groups.take(file.order, mode="clip")
    )
    faults, groups_hold = recount_totals((before, after), carried, columns.released_totals, job.release)
    return faults, Recounted(
        [name for name in carried if name not in faults], columns.totals_by * groups_hold
    )


def with_faults(verdict: Verdict, job: PreparedJob, faults: dict[str, str]) -> Verdict:
    return replace(verdict, faults=faults, accepted=job.spec.accept_exposure)


def columns_to_leave_out(job: PreparedJob, verdict: Verdict) -> dict[str, str]:
    """Those that stand in the way of a release, each with the reason, if all of them may be left out."""
    found = verdict.stopping_faults
    for breach in verdict.stopping:
        view = breach.requirement.view
        names = underlying(view.columns, job.dataset.summary.all_columns)
        details = [name for name in names if name in job.columns.kept.names]
        details = [name for name in details if job.dataset.roles[name].role == "order_detail"]
        if view.declared or not details:
            return {}
        found |= dict.fromkeys(details, _SHOWS_A_SECRET)
    return found if job.columns.kept.required.isdisjoint(found) else {}
