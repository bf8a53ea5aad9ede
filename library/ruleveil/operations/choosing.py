"""Writes and judges a release that has only some orders of a hidden file, as `orders_with` asks.

The whole of that file is verified first. What a part of it shows, the whole would show too.
"""

from dataclasses import replace
from pathlib import Path

from ruleveil._utils.arrays import Bools
from ruleveil.core.conditions import (
    BelowThresholds,
    HidingCondition,
    UnlinkedProduct,
    UnlinkedRule,
    bound_among,
)
from ruleveil.core.file_rows import FileRows
from ruleveil.errors import NoRowsLeft
from ruleveil.hiding.rounds import Hidden
from ruleveil.preparation.chosen_orders import by_reason_for_choice
from ruleveil.preparation.job import PreparedJob
from ruleveil.verification.read_back import WrittenFile, read_back
from ruleveil.verification.verdict import JudgedFile, Verdict, judge
from ruleveil.views.requirements import Requirement, Requirements


def write_chosen(job: PreparedJob, hidden: Hidden, sent: Bools, draft: Path) -> WrittenFile:
    """Write only the `sent` transactions, and read them back."""
    if not sent.any():
        if job.spec.orders_with:
            raise NoRowsLeft("orders_with: no order of this file holds such a product")
        raise NoRowsLeft(
            "the recipient has all these orders as they would be sent, so there is nothing to send"
        )
    written = job.dataset.write(hidden.edits, draft, job.columns.kept.names, only=sent)
    intended = FileRows(hidden.data, known_classes=hidden.classes)
    columns = list(job.rows.columns)
    file = read_back(draft, written, job.dataset, intended, columns, hidden.edits.unknown, only=sent)
    return replace(file, rows=by_reason_for_choice(file.rows, job.chosen_names, job.secrets))


def judged_as_held(job: PreparedJob, hidden: Hidden, file: WrittenFile, verdict: Verdict) -> Verdict:
    """The verdict on the hidden file, with what the written orders and those sent before them show."""
    history = job.history
    if not (history and history.ledger.is_unsent.any()) and job.spec.orders_with is None:
        return verdict
    breaches = verdict.breaches
    earlier = None
    if history and len(history.held_rows):
        held = history.ledger.sent.take(history.held_rows)
        earlier = by_reason_for_choice(held, history.ledger.chosen, job.secrets)
    if history and history.ledger.is_of_erased_choice.any():
        # The unsent orders of such a release are made up again, so they cannot have shown anything.
        breaches = [breach for breach in breaches if not breach.shown_before]
    requirements = _for_a_sample(hidden.requirements, with_earlier=earlier is not None)
    found = judge(JudgedFile(file.rows, earlier), (), requirements, job.counted)
    return replace(verdict, breaches=[*breaches, *found.breaches])


def _for_a_sample(requirements: Requirements, *, with_earlier: bool) -> Requirements:
    """Nobody has drawn again where chance was unkind to the sample, so the bound allows for all the tests."""
    bound = bound_among(2 * sum(len(each.conditions) for each in requirements.each))

    def eased(condition: HidingCondition) -> HidingCondition:
        if isinstance(condition, UnlinkedProduct):
            return replace(condition, bound=bound, two_sided=False)
        return replace(condition, bound=bound) if isinstance(condition, UnlinkedRule) else condition

    def as_held(each: Requirement) -> Requirement:
        is_of_chain = with_earlier and each.scope.since < requirements.release
        return replace(
            each,
            name=f"{each.name}, in the orders that are sent",
            scope=replace(each.scope, with_earlier=is_of_chain),
            conditions=tuple(eased(one) for one in each.conditions if not isinstance(one, BelowThresholds)),
        )

    return replace(requirements, each=tuple(map(as_held, requirements.each)), checks=())
