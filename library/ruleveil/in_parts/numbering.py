"""Gives all the parts, and the rows of earlier releases, the same item ids, columns and class numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.parts import StoredPart, store_part
from ruleveil.core.steps import PartFiles
from ruleveil.in_parts.reading import no_transactions, relabelled
from ruleveil.in_parts.source import Ledgers, Source
from ruleveil.in_parts.surveying import ReadPart
from ruleveil.releases import History, Ledger, load_ledger, merged, save_ledger
from ruleveil.releases.merging import with_keys


@dataclass(frozen=True)
class Numbering:
    source: Source
    release: int
    groups: Sequence[tuple[str, ...]]
    columns: Mapping[str, bool]


@dataclass(frozen=True)
class PartTask:
    number: int
    lineage: int | None
    others: Mapping[str, Sequence[str]]


@dataclass(frozen=True, eq=False)
class Absent:
    """Rows that only earlier releases hold."""

    sent: StoredPart
    original: StoredPart


def blank_rows(labels: tuple[str, ...], columns: Mapping[str, bool]) -> FileRows:
    blank = {name: Column(np.empty(0, np.int32), [""], per_line) for name, per_line in columns.items()}
    return FileRows(no_transactions(labels), columns=blank)


def number_part(numbering: Numbering, files: PartFiles, task: PartTask) -> tuple[StoredPart, Absent | None]:
    source, number, absent = numbering.source, task.number, None
    rows = _renumbered(files.load(source.file("read", number)), files.load("labels"), numbering)
    earlier = None if task.lineage is None else f"lineage{task.lineage}"
    keys = files.load(source.file("fingerprints", number)).keys if earlier or task.others else None
    if earlier:
        history = History(
            load_ledger(files.fetch(earlier)), rows.transactions, keys, unlinks=source.spec.unlinks
        )
        rows = replace(rows, known_classes=history.classes(rows.classes))
        absent = _store_absent(files, earlier, history.ledger, history.absent_rows, numbering)
    others = {recipient: source.file(f"other{place}.", number) for place, recipient in enumerate(task.others)}
    for recipient, names in task.others.items():
        ledgers = (load_ledger(files.fetch(name)) for name in names)
        own = [each if keys is None else with_keys(each, keys) for each in ledgers]
        save_ledger(merged(own), files.draft(others[recipient]))
        files.keep(others[recipient])
    files.store(source.file("ledgers", number), Ledgers(earlier, others))
    return store_part(files, source.file("original", number), rows), absent


def number_earlier(numbering: Numbering, files: PartFiles, lineage: int) -> Absent | None:
    """For a lineage of which the file has no transaction."""
    ledger = load_ledger(files.fetch(f"lineage{lineage}"))
    return _store_absent(files, f"lineage{lineage}", ledger, np.arange(len(ledger.ids)), numbering)


def _renumbered(part: ReadPart, labels: tuple[str, ...], numbering: Numbering) -> FileRows:
    rows, classes = relabelled(part.rows, labels), part.rows.classes
    known = {name: group for group, name in enumerate(numbering.groups)}
    shared = np.array([known.get(name, -1) for name in part.group_names])[classes.totals_group]
    groups = np.where(classes.cramped, len(known) + classes.totals_group, shared).astype(np.int32)
    release = np.full(len(groups), numbering.release, np.int32)
    # A part with no returns has not read the column that tells them, and passes the test without it.
    cells = rows.cells if rows.columns or not numbering.columns else np.arange(len(rows.transactions.items))
    blank = Column(np.zeros(len(cells), np.int32), [""])
    columns = {name: rows.columns.get(name, blank) for name in numbering.columns}
    return FileRows(rows.transactions, cells, columns, replace(classes, release=release, totals_group=groups))


def _store_absent(
    files: PartFiles, name: str, ledger: Ledger, rows: Ints, numbering: Numbering
) -> Absent | None:
    if not len(rows):
        return None
    labels = files.load("labels")
    sent = blank_rows(labels, numbering.columns).followed_by(ledger.sent.take(rows))
    original = relabelled(ledger.originals(rows), labels)
    return Absent(store_part(files, f"{name}.sent", sent), store_part(files, f"{name}.original", original))
