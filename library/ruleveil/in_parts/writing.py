"""The step that writes one part, reads it back, and leaves the owner's records of it."""

from dataclasses import dataclass, replace

import numpy as np

from ruleveil._utils.atomic_files import sha256
from ruleveil.core.parts import StoredPart, store_part
from ruleveil.core.steps import PartFiles
from ruleveil.edits import Edits
from ruleveil.formats.roles import find_roles
from ruleveil.in_parts.editing import Edited, load_edited
from ruleveil.in_parts.reading import relabelled
from ruleveil.in_parts.source import Source, load_part
from ruleveil.preparation.part import Plan
from ruleveil.releases import save_ledger
from ruleveil.reporting.edit_sums import EditSums
from ruleveil.reporting.records import EditList, Sent, ledger_of
from ruleveil.verification.read_back import WrittenFile, read_back
from ruleveil.verification.totals import check_totals
from ruleveil.views.requirements import Requirements


@dataclass(frozen=True, eq=False)
class Writing:
    source: Source
    plan: Plan
    kept: list[str]
    requirements: Requirements
    release_mark: str


@dataclass(frozen=True, eq=False)
class WrittenPart:
    """The files whose names add `.ledger` and `.edits` to its own are the owner's records."""

    name: str
    sent: StoredPart
    """As its bytes have it."""
    sums: EditSums


def write_part(writing: Writing, files: PartFiles, task: tuple[int, Edited, str]) -> WrittenPart:
    (number, version, name), source = task, writing.source
    dataset, edited = source.dataset(files, number), load_edited(files, version)
    part, edits = load_part(files, source, writing.plan, number), edited.edits
    own_edits = _in_own_ids(edits, part.data.labels, dataset.transactions.ids)
    path, written = source.cut.write(files, number, dataset, own_edits, writing.kept, name)
    file = WrittenFile(path, dataset, written, edited.rows, edits)
    rows, _ = read_back(file)
    if len(edits.moves):
        check_totals(part.rows, rows, writing.requirements)
    sent = Sent(*file.as_sent(), sha256(path))
    keys, bin_edges = files.load(source.file("fingerprints", number)).keys, source.cut.reading.bin_edges
    ledger = ledger_of(part, keys, bin_edges, edits, sent, part.rules, writing.release_mark)
    save_ledger(ledger, files.draft(f"{name}.ledger"))
    files.keep(f"{name}.ledger")
    first_rows = source.cut.first_rows(files, number, dataset)
    files.store(f"{name}.edits", (EditList.of(edits, dataset.keys()), first_rows))
    return WrittenPart(
        name=name,
        sent=store_part(files, f"{name}.sent", relabelled(rows, part.data.labels)),
        sums=EditSums.of(part, edited, find_roles(dataset), dataset.stale_totals(writing.kept)),
    )


def _in_own_ids(edits: Edits, labels: tuple[str, ...], ids: dict[str, int]) -> Edits:
    own = np.array([ids.get(label, -1) for label in labels])
    removed, added = (
        np.column_stack([cells[:, 0], own[cells[:, 1]]]) for cells in (edits.removed, edits.added)
    )
    return Edits(removed, added, moves=replace(edits.moves, items=own[edits.moves.items]))
