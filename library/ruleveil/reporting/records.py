"""What the owner keeps of a release: its ledger, and its list of edits."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, is_ascending, pack
from ruleveil._utils.hashing import hashes
from ruleveil.core.file_rows import FileRows
from ruleveil.core.moves import Moves
from ruleveil.edits import Edits
from ruleveil.formats import Dataset
from ruleveil.hiding.rounds import Hidden
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.kept_columns import roles_to_hold
from ruleveil.preparation.secret_key import key_check
from ruleveil.preparation.secrets import Secrets
from ruleveil.preparation.selection import veiled_mark
from ruleveil.releases import Ledger
from ruleveil.releases.merging import with_earlier_parts
from ruleveil.reporting.replaced import keys_as_sent
from ruleveil.schemas.report import Edit
from ruleveil.verification.read_back import WrittenFile


def ledger_of(job: PreparedJob, hidden: Hidden, file: WrittenFile, sent: Bools, digest: str) -> Ledger:
    """Of this release alone, which has this digest. Its rows and items are the edited data's.

    `file` has all those rows, and `sent` says which of them the release has.
    """
    first_id = int(hashes([digest])[0]) // 2
    history, classes, edits = job.history, hidden.classes, hidden.edits
    cells, places = file.rows.cells, file.dataset.places(slice(None))[0]
    if not is_ascending(file.order):
        renumbered = hidden.data.cells_of(file.order)
        cells, places[renumbered] = renumbered[cells], places.copy()
    ids = first_id + np.arange(len(hidden.data))
    if history:
        ids[history.frozen] = history.ledger.ids[history.match[history.frozen]]
    # Two releases that were made side by side have one number, so their groups must differ.
    groups = classes.totals_group + (classes.release == job.release) * np.int32(first_id % 2**30)
    departed = _departed(job, edits)
    away = Moves(departed[:, 0], np.full(len(departed), -1), departed[:, 1], np.zeros(len(departed)))
    secrets = job.secrets if job.spec.unlinks else Secrets({}, {})
    marked = {name: since for name, since in secrets.products.items() if name not in secrets.uncatalogued}
    # A transaction that hiding has emptied counts as sent, since the recipient may notice its absence.
    is_held = sent | (job.spec.orders_with is None)
    if history:
        is_held |= history.was_sent
    ledger = Ledger(
        sent=FileRows(hidden.data, cells, file.rows.columns, replace(classes, totals_group=groups)),
        places=places,
        ids=ids,
        keys=job.dataset.key_hashes if len(ids) == len(job.data) else None,  # An invented row has no key.
        edits=replace(edits, moves=edits.moves.followed_by(away)),
        erased=np.zeros(len(ids), np.bool_),
        rules=hidden.rules,
        seed=job.seed,
        bin_edges=job.dataset.summary.reading.bin_edges,
        marks=tuple(map(veiled_mark, job.spec.sensitive)),
        unlinked_rules=secrets.rules,
        products=marked,
        totals_by=job.columns.totals_by,
        roles=roles_to_hold(job.dataset, job.columns.kept, history.ledger if history else None),
        sent_keys=keys_as_sent(job, file, sent),
        salt=job.background.salt,
        key_check=key_check(job.background),
        dealt=secrets.resting | {name: since for name, since in secrets.dealt.items() if name not in marked},
        unsent=ids[~is_held],
        chosen=tuple(name for name in job.chosen_names if hidden.data.count_named([name])),
    )
    if not (history and job.replay):
        return ledger
    crowds = job.replay.crowds
    ledger = replace(
        ledger, waiting=ids[crowds.waiting], omitted=ids[job.omitted], cancelled=crowds.settled_cancellations
    )
    parts = np.flatnonzero(history.is_part)
    return with_earlier_parts(ledger, history.ledger, parts) if len(parts) else ledger


def _departed(job: PreparedJob, edits: Edits) -> Ints:
    """The (row, item) whose lines are in no row of this file, but may be in a later one."""
    if not job.replay:
        return Edits().removed
    cells = np.concatenate([job.replay.departed, job.replay.homeless, job.replay.strays])
    return cells[~np.isin(pack(*cells.T), pack(edits.moves.sources, edits.moves.items))]


def edit_list(edits: Edits, dataset: Dataset) -> Iterator[Edit]:
    """By transaction, then item. A move, or a cell that became unknown, is listed once."""
    found: dict[tuple[int, int], tuple[str, int]] = {}
    moves = edits.moves
    local = moves.sources >= 0
    added = edits.added[~np.isin(pack(*edits.added.T), pack(moves.destinations[local], moves.items[local]))]
    for action, pairs in (("add", added), ("remove", edits.removed), ("unknown", edits.unknown)):
        found |= dict.fromkeys(map(tuple, pairs.tolist()), (action, -1))
    for source, to, item in np.column_stack([moves.sources, moves.destinations, moves.items]).tolist():
        if source >= 0:
            found[source, item] = "move", to
    keys = dataset.keys() or ()

    def key_of(row: int) -> str | None:
        return keys[row] if row < len(keys) else None

    for (row, item), (action, to) in sorted(found.items()):
        edit = {"transaction": row + 1, "key": key_of(row), "item": dataset.transactions.labels[item]}
        destination = {"to_transaction": to + 1, "to_key": key_of(to)} if to >= 0 else {}
        yield Edit.model_validate({**edit, "action": action, **destination})
