"""Gathers the facts of a data note. None may depend on which secrets were hidden, or on how many edits."""

import hashlib
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from ruleveil._utils.arrays import distinct
from ruleveil._utils.folders import digest_of
from ruleveil.catalogue.hider import INVENTING
from ruleveil.core.column_values import underlying
from ruleveil.edits import Edits
from ruleveil.preparation.job import PreparedJob
from ruleveil.reporting.data_note import advice
from ruleveil.reporting.released_columns import date_column
from ruleveil.reporting.replaced import Replaced
from ruleveil.schemas.data_note import Change, DataNote, ExactTotals, NotedColumn, Period
from ruleveil.schemas.report import Report
from ruleveil.schemas.reservations import totals_are_exact
from ruleveil.verification.totals import Recounted


def data_note_of(
    job: PreparedJob,
    report: Report,
    recounted: Recounted,
    edits: Edits,
    output: Path,
    rows: int,
    replaced: Replaced | None,
) -> DataNote:
    """Describe a verified release, which lies at `output` and has so many rows."""
    assert report.output_sha256
    released = (each for each in report.columns if each.released)
    columns = [NotedColumn(name=each.name, role=each.role, sent_as=each.sent_as) for each in released]
    blanked = [each.name for each in columns if each.sent_as and each.sent_as.partly]
    totals = _exact_totals(job, report, recounted, columns)
    changes = _changes(job, is_exact=totals is not None)
    is_zip = job.dataset.summary.extension == ".zip"
    roles = {column.role for column in columns}
    edited = job.data.names(distinct(edits.cells[:, 1]).tolist()) if job.spec.disclose_secrets else None
    has_chosen_orders = job.spec.orders_with is not None
    return DataNote(
        sha256=report.output_sha256,
        folder_sha256=_folder_digest(output) if is_zip else None,
        rows=rows,
        columns=columns,
        period=_period(job),
        has_chosen_orders=has_chosen_orders,
        changes=changes,
        summary=advice.summary(changes, has_chosen_orders=has_chosen_orders),
        exact_totals=totals,
        exact=advice.exact(totals, blanked),
        approximate=advice.approximate(totals, roles),
        unreliable=advice.unreliable(changes, has_chosen_orders=has_chosen_orders),
        replaces=replaced.described if replaced else None,
        changed_products=None if edited is None else list(edited),
    )


def _exact_totals(
    job: PreparedJob, report: Report, recounted: Recounted, columns: list[NotedColumn]
) -> ExactTotals | None:
    """A method that does not aim at exact totals promises none, even where it needed no edit.

    Nor are corrected orders vouched for: whether they add up would tell whether one of them held a secret.
    """
    kinds = job.spec.edit_kinds
    if not (job.spec.unlinks and "move" in kinds and not kinds & INVENTING and report.sales):
        return None
    is_correction = bool(job.replay and job.replay.crowds.shows_corrections)
    is_exact = totals_are_exact(report) or report.sales.exact == "chosen"
    if not (recounted.is_exact_in_new_rows if is_correction else is_exact):
        return None
    groups = job.columns.totals_by if is_correction else report.sales.totals_by
    shown = [*(column.name for column in columns), *job.dataset.path_columns]
    known = job.dataset.summary.all_columns
    return ExactTotals(
        products="chosen" if job.spec.orders_with else "all",
        orders="new" if is_correction else "all",
        columns=report.sales.recounted,
        by=[name for name in groups if underlying([name], known)[0] in shown],
    )


def _changes(job: PreparedJob, *, is_exact: bool) -> list[Change]:
    """What the method may do, and not what it did: that would tell whether the file held a secret."""
    if is_exact:
        return ["moved"]
    kinds = job.spec.edit_kinds
    # In a chain, an earlier release may have moved a line to or from an order that this file lacks.
    may_have: dict[Change, object] = {
        "moved": "move" in kinds or (job.history and job.history.ledger.unlinks),
        "removed": True,
        "added": kinds & INVENTING,
    }
    return [change for change, applies in may_have.items() if applies]


def _period(job: PreparedJob) -> Period | None:
    """That of the original, which no edit changes."""
    column = date_column(job)
    if column is None:
        return None
    is_used = np.zeros(len(column.values), np.bool_)
    is_used[column.codes] = True
    days = column.with_codes(np.flatnonzero(is_used)).in_periods("day")
    names = [name for code in distinct(days.codes).tolist() if (name := days.values[code])]
    return Period(first=_day(min(names)), last=_day(max(names))) if names else None


def _day(name: str) -> date:
    """Unlike `date.fromisoformat`, it takes a placeholder such as the year 1, which has no leading zeros."""
    return date(*map(int, name.split("-")))


def _folder_digest(archive: Path) -> str:
    """The recipient may get the files without their zip."""
    digests = {}
    with ZipFile(archive) as packed:
        for name in sorted(packed.namelist()):
            with packed.open(name) as file:
                digests[name] = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    return digest_of(digests)
