"""Weighted sparse rows: the form in which every miner takes its data."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleveil._utils.arrays import Ints
from ruleveil._utils.jit import kernel
from ruleveil.core.transactions import Transactions

HASH_FACTOR = 0x2545F4914F6CDD1D


class Patterns(NamedTuple):
    """Row `r` holds `columns[indptr[r]:indptr[r + 1]]`, and stands for `weights[r]` transactions."""

    indptr: Ints  # int64
    columns: Ints  # int32
    weights: Ints  # int64


class Links(NamedTuple):
    """Entries `starts[c]:starts[c + 1]` are the rows that hold column `c`, and its place in each."""

    starts: Ints
    rows: Ints
    places: Ints


def patterns_of(data: Transactions, weights: Ints | None = None) -> Patterns:
    """In the one array type that the kernels are compiled for."""
    return Patterns(
        np.require(data.indptr, np.int64, ["C", "W"]),
        np.require(data.items, np.int32, ["C", "W"]),
        np.ones(len(data), np.int64) if weights is None else np.require(weights, np.int64, ["C", "W"]),
    )


def column_counts(patterns: Patterns, width: int) -> Ints:
    """The number of transactions that hold each column."""
    counts = np.zeros(width, np.int64)
    _add_counts(patterns, counts)
    return counts


@kernel
def _add_counts(patterns: Patterns, counts: Ints) -> None:
    indptr, columns, weights = patterns
    for row in range(len(weights)):
        weight = weights[row]
        for cell in range(indptr[row], indptr[row + 1]):
            counts[columns[cell]] += weight


@kernel
def cell_rows(indptr: Ints) -> NDArray[np.uint32]:
    """The row of each cell. One long loop over cells beats many short ones, whose ends mispredict."""
    rows = np.empty(indptr[-1] + 1, np.uint32)
    for cell in range(len(rows)):
        rows[cell] = 0
    for row in range(1, len(indptr)):
        rows[indptr[row]] += 1
    row = 0
    for cell in range(len(rows)):
        row += rows[cell]
        rows[cell] = row
    return rows[:-1]


@kernel
def project(patterns: Patterns, renamed: Ints, shortest: int) -> Patterns:
    """Rename the columns, leaving out those renamed to -1, and merge the rows that are then equal.

    Rows left with fewer than `shortest` columns are dropped.
    """
    rows = len(patterns.weights)
    room = Patterns(
        np.empty(rows + 1, np.int64), np.empty(len(patterns.columns), np.int32), np.empty(rows, np.int64)
    )
    size = _project_into(room, np.empty(hash_slots(rows), np.int32), patterns, renamed, shortest)
    return Patterns(room.indptr[: size + 1], room.columns[: room.indptr[size]], room.weights[:size])


project_whole = project.py_func  # type: ignore[attr-defined]
"""For a whole file: its arrays are then NumPy's, which can spill."""


@kernel
def _project_into(room: Patterns, table: Ints, patterns: Patterns, renamed: Ints, shortest: int) -> int:
    """Returns the number of rows."""
    indptr, columns, weights = patterns
    new_indptr, new_columns, new_weights = room
    for slot in range(len(table)):
        table[slot] = -1
    new_indptr[0] = size = start = 0
    for row in range(len(weights)):
        end, digest = start, 0
        for cell in range(indptr[row], indptr[row + 1]):
            column = renamed[columns[cell]]
            new_columns[end] = column
            end += column >= 0
        if end - start < shortest:
            continue
        for cell in range(start, end):
            digest = (digest + new_columns[cell] + 1) * HASH_FACTOR
        slot = (digest >> 32) & (len(table) - 1)
        while table[slot] >= 0 and not _same_row(new_indptr, new_columns, table[slot], start, end):
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] >= 0:
            new_weights[table[slot]] += weights[row]
        else:
            table[slot] = size
            new_weights[size] = weights[row]
            size += 1
            new_indptr[size] = start = end
    return size


@kernel
def hash_slots(entries: int) -> int:
    """A power of two, and at least twice the entries."""
    slots = 2
    while slots < 2 * entries:
        slots *= 2
    return slots


@kernel
def _same_row(indptr: Ints, columns: Ints, row: int, start: int, end: int) -> bool:
    if indptr[row + 1] - indptr[row] != end - start:
        return False
    other = indptr[row]
    while start < end and columns[start] == columns[other]:
        start += 1
        other += 1
    return start == end


def link(patterns: Patterns, width: int) -> Links:
    """List the rows of each of `width` columns, and sort each row's columns in place."""
    cells = len(patterns.columns)
    links = Links(np.zeros(width + 2, np.int64), np.empty(cells, np.int32), np.empty(cells, np.int32))
    _link(patterns, links, np.zeros(len(patterns.weights), np.int32))
    return links._replace(starts=links.starts[:-1])


@kernel
def _link(patterns: Patterns, links: Links, filled: Ints) -> None:
    """A counting sort by column. Its cursors are kept one entry ahead, where they end up as `starts`."""
    indptr, columns, weights = patterns
    starts, rows, places = links
    for cell in range(len(columns)):
        starts[columns[cell] + 2] += 1
    for column in range(2, len(starts)):
        starts[column] += starts[column - 1]
    for row in range(len(weights)):
        for cell in range(indptr[row], indptr[row + 1]):
            rows[starts[columns[cell] + 1]] = row
            starts[columns[cell] + 1] += 1
    for column in range(len(starts) - 2):
        for entry in range(starts[column], starts[column + 1]):
            row = rows[entry]
            places[entry] = filled[row]
            columns[indptr[row] + filled[row]] = column
            filled[row] += 1
