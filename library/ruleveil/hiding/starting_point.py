"""The edits that are settled before a hider runs, because somebody has already been sent them."""

from dataclasses import dataclass, replace

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, members, pack
from ruleveil.core.moves import Moves
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.hiding.driver import Driver
from ruleveil.hiding.limits import EditState, remaining_limits
from ruleveil.hiding.pairing import paired_moves
from ruleveil.hiding.shelves import find_shelves
from ruleveil.preparation.job import PreparedJob
from ruleveil.releases import History
from ruleveil.releases.crowds import Corrections
from ruleveil.releases.matching import by_key
from ruleveil.releases.replay import replay

_DRAWS, _DRAWS_ON_SHELVES = 40, 20


@dataclass(frozen=True, eq=False)
class StartingPoint:
    edits: Edits
    """Of the original, with their moves."""
    data: Transactions
    fixed: Bools | None
    """By row: whether the hider must leave it alone. None if it may edit all."""
    borrowed_from: str | None = None
    """The other recipient whose edits it repeats."""


def own_start(job: PreparedJob, driver: Driver) -> StartingPoint:
    """What this recipient was sent, with the lines that corrections have left in need of a place."""
    if not (job.history and job.replay):
        return StartingPoint(Edits(), job.data, None)
    repeated = job.replay.edits
    replayed = repeated.apply(job.data)
    homeless = job.replay.homeless
    strays = job.replay.strays
    homes = _new_homes(job, replayed, homeless, job.replay.crowds.hosts)
    unsent_homes = _new_homes(job, replayed, strays, job.history.was_unsent)
    settling = Edits(
        np.concatenate([homeless, strays]), np.unique(np.concatenate([homes, unsent_homes]), axis=0)
    )
    moves = paired_moves(job, settling) if "move" in driver.edit_kinds else Moves()
    removed = repeated.removed
    if len(settling.removed) or len(job.overlap.settled_lines):
        removed = np.unique(np.concatenate([removed, settling.removed, job.overlap.settled_lines]), axis=0)
    edits = Edits(
        removed, np.concatenate([repeated.added, settling.added]), moves=repeated.moves.followed_by(moves)
    )
    data = replayed if removed is repeated.removed else edits.apply(job.data)
    return StartingPoint(edits, data, job.history.frozen)


def borrowed_start(job: PreparedJob, own: StartingPoint, driver: Driver) -> StartingPoint | None:
    """Also the edits of a recipient with the same secrets. Two equal copies show nothing when pooled."""
    if "based_on" not in driver.hider.honours:
        return None
    sent = np.zeros(len(job.data), np.bool_) if own.fixed is None else own.fixed
    for name, history in job.others.items():
        rows = history.frozen & ~sent
        if not (rows.any() and job.has_same_secrets(history.ledger)):
            continue
        edits = _edits_within(job, history, rows)
        if edits is not None and _are_allowed(edits, job, own, driver):
            both = replace(own.edits.followed_by(edits), moves=own.edits.moves.followed_by(edits.moves))
            return StartingPoint(both, edits.apply(own.data), rows | sent, name)
    return None


def _new_homes(job: PreparedJob, data: Transactions, lines: Ints, hosts: Bools) -> Ints:
    """Like transactions among the `hosts`, drawn in proportion to their size and whatever else they hold."""
    if not len(lines):
        return lines
    assert job.history
    rng = np.random.default_rng([job.entropy, job.release, len(lines)])
    classes = job.rows.classes.move_classes
    offered = data.cell_rows[hosts[data.cell_rows]]
    order, starts = members(classes[offered], int(classes.max()) + 1)
    lines = lines[np.diff(starts)[classes[lines[:, 0]]] > 0]
    firsts = starts[classes[lines[:, 0]]]
    sizes = np.diff(starts)[classes[lines[:, 0]]]
    homes, items = np.full(len(lines), -1), lines[:, 1]
    shelves = find_shelves(job)
    for number in range(_DRAWS):
        if not len(open_ := np.flatnonzero(homes < 0)):
            break
        drawn = offered[order[firsts[open_] + rng.integers(sizes[open_])]]
        is_free = (data.find(drawn, items[open_]) < 0) & (job.data.find(drawn, items[open_]) < 0)
        is_free &= job.history.sent_cells(np.column_stack([drawn, items[open_]])) < 0
        if shelves and number < _DRAWS_ON_SHELVES:
            is_free &= list(map(shelves.offer, data.names(items[open_].tolist()), drawn.tolist()))
        drawn_cells = pack(drawn, items[open_])
        is_free &= ~np.isin(drawn_cells, pack(homes, items)) & (
            by_key(drawn_cells, drawn_cells) == np.arange(len(drawn))
        )
        homes[open_[is_free]] = drawn[is_free]
    return np.column_stack([homes, items])[homes >= 0]


def _edits_within(job: PreparedJob, history: History, rows: Bools) -> Edits | None:
    """None if a line would leave these rows or its class, which would spoil this recipient's totals."""
    if history.ledger.is_of_erased_choice[history.match[rows]].any():
        return None
    as_they_are = Corrections(False, Edits().removed, (), job.chosen_items)
    theirs = replay(history, job.rows, job.dataset.places, as_they_are)
    moves, classes = theirs.edits.moves, job.rows.classes.move_classes
    arrives, leaves = rows[moves.destinations], rows[moves.sources] & (moves.sources >= 0)
    crosses = (arrives != leaves) | (arrives & (classes[moves.sources] != classes[moves.destinations]))
    if crosses.any() or rows[theirs.departed[:, 0]].any():
        return None
    removed, added = (cells[rows[cells[:, 0]]] for cells in (theirs.edits.removed, theirs.edits.added))
    return Edits(removed, added, moves=moves.take(arrives))


def _are_allowed(edits: Edits, job: PreparedJob, own: StartingPoint, driver: Driver) -> bool:
    limits = remaining_limits(job.spec, EditState(job.data, own.data, own.data, own.fixed, job.protected))
    moved = len(edits.moves)
    return (
        all(limit.allows(edits) for limit in limits)
        and len(edits.added) == moved
        and (not moved or "move" in driver.edit_kinds)
        and (len(edits.removed) == moved or (driver.edit_kinds != {"move"} and not job.spec.totals_by))
    )
