"""Checks the columns of a written copy, and says which to leave out of another try."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil._utils.threads import side_by_side
from ruleveil.core.column_values import underlying
from ruleveil.formats.rewriting.formulas import Formula
from ruleveil.hiding.rounds import Hidden
from ruleveil.preparation.job import PreparedJob
from ruleveil.verification.columns import NEGATIVE, column_faults
from ruleveil.verification.read_back import WrittenFile
from ruleveil.verification.totals import Counted, Recounted, are_exact, item_sums, recount_totals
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
    moves = hidden.edits.moves
    faults: dict[str, str] = {}
    groups_hold = True
    if len(moves):
        names = underlying([*carried, *columns.released_totals], job.dataset.summary.all_columns)
        groups = columns.rows.classes.totals_group
        before = Counted(job.dataset.rows(names).with_classes(job.rows.classes), groups)
        after = Counted(
            file.dataset.rows(names).with_classes(file.rows.classes), groups.take(file.order, mode="clip")
        )
        faults, groups_hold = recount_totals((before, after), carried, columns.released_totals, job.release)
    carried = [name for name in carried if name not in faults]
    is_exact = np.array_equal(job.data.item_counts, hidden.data.item_counts)
    sums = None
    if len(hidden.edits.added) > np.count_nonzero(moves.sources >= 0):  # Some lines are not the original's.
        sums = _sums(job, file, carried)
        is_exact = is_exact and _are_exact(job, file, job.data.labels, carried)
    if not is_exact and job.replay and (len(job.replay.departed) or (moves.sources < 0).any()):
        groups_hold = False
    return faults, Recounted(
        carried,
        columns.totals_by * groups_hold,
        "all" if is_exact else "none",
        hidden=sums,
        from_outside=int(np.count_nonzero(moves.sources < 0)),
        held_back=job.replay.held_back if job.replay else 0,
        is_exact_in_new_rows=_keeps_new_lines(job, hidden),
    )


def _keeps_new_lines(job: PreparedJob, hidden: Hidden) -> bool:
    """Whether each item is in as many new rows as before. The recount has then checked the rest."""
    is_new = hidden.classes.release == job.release
    lost, gained = (cells[is_new[cells[:, 0]], 1] for cells in (hidden.edits.removed, hidden.edits.added))
    return np.array_equal(np.sort(lost), np.sort(gained))


def recount_chosen(job: PreparedJob, hidden: Hidden, file: WrittenFile, whole: Recounted) -> Recounted:
    """What is left of the totals of the whole hidden file in the orders that were chosen from it."""
    left_out = hidden.data.n - len(file.order)
    if not left_out:
        return whole
    is_exact = job.spec.orders_with and _are_exact(job, file, job.chosen_names, whole.columns)
    return replace(
        whole,
        exact="chosen" if is_exact else "none",
        totals_by=whole.totals_by if is_exact else [],
        sent=_sums(job, file, whole.columns),
        transactions_left_out=left_out,
    )


def _are_exact(job: PreparedJob, file: WrittenFile, items: Sequence[str], carried: Sequence[str]) -> bool:
    return are_exact([each.rows(carried) for each in (job.dataset, file.dataset)], items, carried)


def _sums(job: PreparedJob, file: WrittenFile, carried: Sequence[str]) -> Floats:
    """The lines, the units and the money of each item in a written file."""
    sales = job.columns.sales
    measures = [
        names if names and set(names) <= {*carried} & {*job.columns.untreated} else None
        for names in (sales.quantity_columns, sales.money_columns)
    ]
    sums = item_sums(file.dataset, job.data.labels, [[], *measures])
    if not len(sales.rows.cells):  # A bare basket that names an item twice counts it once.
        sums[0] = file.rows.transactions.relabelled(job.data.labels).item_counts
    return sums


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
