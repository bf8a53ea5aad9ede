"""Finds the rows of a recipient's earlier files that a release replaces."""

import csv
from dataclasses import dataclass, replace
from io import StringIO

import numpy as np
from numpy.typing import NDArray

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.formats.layouts.keys import BETWEEN_COLUMNS
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.totals_groups import value_by_row
from ruleveil.releases import History
from ruleveil.releases.ledger import UNKNOWN_KEY
from ruleveil.schemas.data_note import Replaces
from ruleveil.verification.read_back import WrittenFile

Keys = NDArray[np.bytes_]

_LONGEST_KEY = 256


@dataclass(frozen=True, eq=False)
class Replaced:
    described: Replaces
    orders: Keys
    lines: list[tuple[bytes, str]]
    """The key and the item of each late line that comes again without the rest of its order."""

    def as_csv(self) -> bytes | None:
        """Sorted, since the order of the original must not show."""
        columns, item = self.described.key_columns, self.described.item_column
        if not columns:
            return None
        writer = csv.writer(text := StringIO(), lineterminator="\n")
        writer.writerow([*columns, *([item] if item else [])])
        for key, label in sorted([*((key, "") for key in self.orders.tolist()), *self.lines]):
            writer.writerow([*key.decode().split(BETWEEN_COLUMNS), *([label] if item else [])])
        return text.getvalue().encode()


def keys_as_sent(job: PreparedJob, whole: WrittenFile, sent: Bools) -> Keys | None:
    """By row of the edited data, the key under which the recipient holds it after this release."""
    own = _written_keys(whole, len(sent))
    if own is None:
        return None
    own[~sent] = b""
    if not (history := job.history):
        return own
    stays = history.was_sent & (history.is_part | job.omitted) & ~sent
    return np.where(stays, history.ledger.known_keys[history.match], own)


def find_replaced(job: PreparedJob, whole: WrittenFile, sent: Bools) -> Replaced | None:
    """The orders that have come again whole, sent or not, and those that the file shows to be cancelled."""
    if not (history := job.history):
        return None
    again = np.flatnonzero(history.was_sent & ~history.is_part & ~job.omitted)
    rows = np.append(history.match[again], _cancelled(job, history))
    late = _late_lines_again(job, history, whole, sent)
    if not (len(rows) or len(late)):
        return None
    keys = _earlier_keys(job, history)
    late = late[keys[history.match[late[:, 0]]] != b""]
    orders = np.unique(keys[rows])
    orders = orders[orders != b""]
    others = np.delete(keys, np.append(rows, history.match[late[:, 0]]))
    reading = job.dataset.summary.reading
    # If the numbering has begun again, deleting by a key would take an unrelated order too.
    if not len(late) + len(orders) or np.isin(orders, others).any():
        count = int(np.count_nonzero(sent[again]))
        return Replaced(Replaces(key_columns=[], transactions=count), orders[:0], []) if count else None
    lines = list(
        zip(keys[history.match[late[:, 0]]].tolist(), job.data.names(late[:, 1].tolist()), strict=True)
    )
    count = len({*orders.tolist(), *(key for key, _ in lines)})
    item = reading.item if job.dataset.summary.layout == "long" else None
    described = Replaces(key_columns=reading.transaction, item_column=item, transactions=count)
    return Replaced(described, orders, lines)


def _written_keys(whole: WrittenFile, count: int) -> Keys | None:
    """By row of the edited data. One that hiding has emptied has none."""
    texts = whole.dataset.stated_keys()
    if texts is None or texts.lengths().max() > _LONGEST_KEY:
        return None
    written = texts.padded()
    keys = np.zeros(count, written.dtype)
    keys[whole.order] = written
    return keys


def _earlier_keys(job: PreparedJob, history: History) -> Keys:
    """By row of the ledger. An earlier version recorded no keys, but it sent them as this file has them."""
    ledger, hashes = history.ledger, job.dataset.key_hashes
    is_unknown = ledger.known_keys == UNKNOWN_KEY
    keys = np.where(is_unknown, b"", ledger.known_keys)
    true_keys = job.dataset.keys() if is_unknown.any() else None
    if true_keys is None or hashes is None or true_keys.lengths().max() > _LONGEST_KEY:
        return keys
    rows = history.rows_now[:-1]
    was_written = (ledger.sent.transactions.lengths > 0) & ~ledger.is_unsent
    is_here = (rows >= 0) & (ledger.keys == hashes[rows])
    return np.where(is_unknown & was_written & is_here, true_keys.padded()[rows], keys)


def _cancelled(job: PreparedJob, history: History) -> Ints:
    """Rows of the ledger. One from before or after the file's days has only dropped out of a window."""
    ledger, date = history.ledger, job.columns.date
    rows = history.cancelled_rows
    rows = rows[~ledger.is_unsent[rows]]
    if not (len(rows) and date and date in ledger.sent.columns):
        return rows
    earlier = replace(ledger.sent.columns[date], date_order=job.rows.columns[date].date_order)
    days = np.array(["", *earlier.in_periods("day").values])
    sold = days.take(value_by_row(ledger.sent.with_columns({date: earlier}), f"{date}:day"), mode="clip")
    restated = sold[history.match[history.restated]]
    return rows[(sold[rows] >= min(restated)) & (sold[rows] <= max(restated))]


def _late_lines_again(job: PreparedJob, history: History, whole: WrittenFile, sent: Bools) -> Ints:
    """Their (row, item). If most late lines are new, one whose item the order had is a second sale."""
    if job.dataset.summary.layout != "long" or not history.is_part.any():
        return np.empty((0, 2), np.int64)
    parts = np.flatnonzero((history.is_part & history.was_sent & sent)[whole.order])
    written = whole.dataset.transactions.relabelled(job.data.labels)
    lines = written.pairs(written.cells_of(parts))
    lines[:, 0] = whole.order[lines[:, 0]]
    is_known = history.sent_cells(lines) >= 0
    return lines[is_known & (2 * is_known.sum() >= len(lines))]
