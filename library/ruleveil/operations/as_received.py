"""Audits a copy as its recipient would, who does not know which of its transactions were alike.

A job tests each release's rows apart. In a file that holds several, the recipient sees them all at once.
"""

from dataclasses import replace
from functools import partial
from zlib import crc32

import numpy as np

from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import OnePart, Parts, StoredParts
from ruleveil.core.row_classes import RowClasses
from ruleveil.in_parts.job import LargeJob
from ruleveil.preparation.columns import ROOM
from ruleveil.preparation.job import SmallJob
from ruleveil.preparation.part import Overlap
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.preparation.secrets import Secrets
from ruleveil.verification.verdict import Breach, JudgedFile, judge


def found_by_recipient(job: SmallJob | LargeJob, copy: Parts) -> list[Breach]:
    """What an audit finds beyond the job's own tests. No edit could mend it, so it only warns."""
    totals_by = tuple(job.released_totals)
    has_earlier_rows = bool(job.overlap.sent_before)
    if not (job.spec.unlinks and (has_earlier_rows or len(totals_by) < len(job.survey.totals_by))):
        return []
    received = copy.transformed(partial(_as_received, totals_by))
    secrets = Secrets(dict.fromkeys(job.secrets.rules, 0), dict.fromkeys(job.secrets.products, 0))
    auditor = replace(job, original=received, release=0, overlap=Overlap(), secrets=secrets)  # type: ignore[arg-type]
    requirements = RequirementsBuilder(auditor, auditing=True).build(())
    if isinstance(auditor, LargeJob):
        assert isinstance(received, StoredParts)
        file = auditor.judged(received.parts, requirements)
    else:
        assert isinstance(received, OnePart)
        file = JudgedFile.of(received.part.rows, None)
    breaches = judge(file, (), requirements, job.counted).breaches
    return [_as_warning(each, has_earlier_rows) for each in breaches if each.stops_release or each.stand_ins]


def _as_received(totals_by: tuple[str, ...], rows: FileRows) -> FileRows:
    """With the classes that the released columns give. All parts number their groups alike."""
    groups = np.zeros(len(rows.transactions), np.int64)
    for column in map(rows.column, totals_by):
        if not column.per_line:
            hashes = np.array([crc32(text.encode()) for text in column.values], np.int64)
            filled = column.filled
            values = np.zeros_like(groups)
            values[rows.entry_rows[filled]] = hashes[column.codes[filled]]
            groups = (31 * groups + values) % 2**30
    _, places, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    classes = replace(
        RowClasses.uniform(len(groups)),
        totals_group=groups.astype(np.int32),
        kind=rows.classes.kind,
        cramped=(sizes < ROOM)[places] & (len(sizes) > 1),
    )
    return replace(rows, known_classes=classes)


def _as_warning(breach: Breach, has_earlier_rows: bool) -> Breach:
    found_in = breach.requirement
    warning = replace(
        found_in,
        name=f"{found_in.name}, in the file as a whole",
        view=replace(found_in.view, declared=True),
        accepted=True,
    )
    return replace(breach, requirement=warning, shown_before=has_earlier_rows)
