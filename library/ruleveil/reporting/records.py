"""What the owner keeps of one written part: its ledger, and its list of edits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.moves import Moves
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.edits import Edits
from ruleveil.preparation.part import PreparedPart
from ruleveil.preparation.secrets import Secrets
from ruleveil.preparation.selection import veiled_mark
from ruleveil.releases import Ledger
from ruleveil.releases.matching import hashes
from ruleveil.schemas.report import Edit


@dataclass(frozen=True, eq=False)
class Sent:
    """A part as it was read back, numbered as the edited part is."""

    rows: FileRows
    places: Floats
    sha256: str


def ledger_of(
    part: PreparedPart,
    keys: Ints | None,
    bin_edges: list[str],
    edits: Edits,
    sent: Sent,
    rules: tuple[SensitiveRule, ...],
    release_mark: str,
) -> Ledger:
    """`release_mark` is the same for all the parts of a release, and for no other release."""
    first_id, offset = (hashes([sent.sha256, release_mark]) // 2).tolist()
    history, classes = part.history, sent.rows.classes
    ids = first_id + np.arange(len(sent.rows.transactions))
    if history:
        ids[history.frozen] = history.ledger.ids[history.match[history.frozen]]
    # Two releases that were made side by side have one number, so their groups must differ.
    groups = classes.totals_group + (classes.release == part.release) * np.int32(offset % 2**30)
    departed = part.replay.departed if part.replay else Edits().removed
    away = Moves(departed[:, 0], np.full(len(departed), -1), departed[:, 1], np.zeros(len(departed)))
    secrets = part.secrets if part.spec.unlinks else Secrets({}, {})
    marked = {name: since for name, since in secrets.products.items() if name not in secrets.uncatalogued}
    return Ledger(
        sent=replace(sent.rows, known_classes=replace(classes, totals_group=groups)),
        places=sent.places,
        ids=ids,
        keys=keys if len(ids) == len(part.data) else None,  # An invented row has no key.
        edits=replace(edits, moves=edits.moves.followed_by(away)),
        erased=np.zeros(len(ids), np.bool_),
        rules=rules,
        seed=part.seed,
        bin_edges=bin_edges,
        marks=tuple(map(veiled_mark, part.spec.sensitive)),
        unlinked_rules=secrets.rules,
        products=marked,
        dealt=secrets.resting | {name: since for name, since in secrets.dealt.items() if name not in marked},
    )


_ACTIONS = ("remove", "add", "unknown", "move")


@dataclass(frozen=True, eq=False)
class EditList:
    """By transaction, then item. A move, or a cell that became unknown, is listed once."""

    entries: Ints
    """A row for each edit: its transaction, item id and action, and where a move goes, or -1."""
    keys: dict[int, str]
    """Of the transactions that it mentions."""

    @classmethod
    def of(cls, edits: Edits, keys: Sequence[str] | None) -> "EditList":
        found = {
            (row, item): (action, -1)
            for action, pairs in enumerate((edits.removed, edits.added, edits.unknown))
            for row, item in pairs.tolist()
        }
        moves = edits.moves
        for source, to, item in np.column_stack([moves.sources, moves.destinations, moves.items]).tolist():
            if source >= 0:
                found[source, item] = _ACTIONS.index("move"), to
                del found[to, item]
        entries = np.array([(*cell, *found[cell]) for cell in sorted(found)], np.int64).reshape(-1, 4)
        return cls(entries, {row: keys[row] for row in edits.rows.tolist() if keys and row < len(keys)})

    def renumbered(self, numbers: Ints) -> "EditList":
        """`numbers` gives each transaction of the part its place in the whole file, and ascends."""
        entries = self.entries.copy()
        entries[:, [0, 3]] = np.append(numbers, -1)[entries[:, [0, 3]]]
        return EditList(entries, {int(numbers[row]): key for row, key in self.keys.items()})

    def spelled(self, labels: Sequence[str]) -> Iterator[Edit]:
        for row, item, action, to in map(np.ndarray.tolist, self.entries):
            edit = {"transaction": row + 1, "key": self.keys.get(row), "item": labels[item]}
            destination = {"to_transaction": to + 1, "to_key": self.keys.get(to)} if to >= 0 else {}
            yield Edit.model_validate({**edit, "action": _ACTIONS[action], **destination})
