"""Audits a copy as its recipient would, who does not know which of its transactions were alike.

A job tests each release's rows apart. In a file that holds several, the recipient sees them all at once.
"""

from collections.abc import Sequence
from dataclasses import replace

from ruleveil.core.file_rows import FileRows
from ruleveil.preparation.analyst import Analyst
from ruleveil.preparation.columns import row_classes
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.preparation.secrets import Secrets
from ruleveil.preparation.totals_groups import totals_groups
from ruleveil.verification.verdict import Breach, JudgedFile, judge


def found_by_recipient(job: PreparedJob, copy: FileRows) -> list[Breach]:
    """What an audit finds beyond the job's own tests. No edit could mend it, so it only warns."""
    totals_by = job.columns.released_totals
    has_earlier_rows = bool(job.overlap.sent_before)
    has_unseen_groups = job.columns.bounds or len(totals_by) < len(job.columns.totals_by)
    if not (job.spec.unlinks and (has_earlier_rows or has_unseen_groups or job.spec.orders_with)):
        return []
    received = _as_received(totals_by, copy)
    auditor = replace(
        job,
        rows=received,
        analyst=Analyst(received.transactions, received.classes, job.analyst.by_size),
        secrets=Secrets(
            dict.fromkeys(job.secrets.rules, 0),
            dict.fromkeys(job.secrets.products, 0),
            ranges=job.secrets.ranges,
        ),
        release=0,
        history=None,
    )
    requirements = RequirementsBuilder(auditor, auditing=True).build(())
    breaches = judge(JudgedFile(received), (), requirements, job.counted).breaches
    return [_as_warning(each, has_earlier_rows) for each in breaches if each.stops_release or each.stand_ins]


def _as_received(totals_by: Sequence[str], rows: FileRows) -> FileRows:
    """With the classes that the released columns give."""
    return rows.with_classes(row_classes(totals_groups(rows, totals_by), rows.classes.kind, release=0))


def _as_warning(breach: Breach, has_earlier_rows: bool) -> Breach:
    found_in = breach.requirement
    warning = replace(
        found_in,
        name=f"{found_in.name}, in the file as a whole",
        view=replace(found_in.view, declared=True),
        accepted=True,
    )
    return replace(breach, requirement=warning, shown_before=has_earlier_rows)
