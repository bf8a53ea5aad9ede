"""The record of everything that a recipient has been sent."""

import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.moves import Moves
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec

_FORMAT = 2
"""Format 1 has no moves, classes, marks or unlinked secrets."""

_MOVE_ARRAYS = ("sources", "destinations", "items", "places")


@dataclass(frozen=True, eq=False)
class Ledger:
    """Covers a release and all that it was based on. As secret as the original, which it can restore."""

    sent: FileRows
    """Each transaction as it was released, with the released columns."""
    edits: Edits
    """What made `sent` out of the original."""
    keys: Ints | None
    """A hash of each transaction's key, if the file had keys."""
    rules: tuple[SensitiveRule, ...]
    """The sensitive rules, which every later release must hide too."""
    seed: int
    bin_edges: list[str]
    """How a table's numbers became items."""
    marks: tuple[str, ...] = ()
    """As JSON. They matched some item once, so it is no typo if they match none later."""
    unlinked_rules: dict[SensitiveRule, int] = field(default_factory=dict)
    """Each with the number of the first release that unlinked it."""
    products: dict[str, int] = field(default_factory=dict)

    @property
    def next_release(self) -> int:
        return int(self.sent.classes.release.max(initial=0)) + 1

    @property
    def original(self) -> Transactions:
        return Edits(self.edits.added, self.edits.removed).apply(self.sent.transactions)

    def save(self, path: str | Path) -> None:
        data, columns = self.sent.transactions, self.sent.columns
        head = {
            "format": _FORMAT,
            "labels": data.labels,
            "columns": {name: list(column.values) for name, column in columns.items()},
            "secrets": self.rules,
            "seed": self.seed,
            "bin_edges": self.bin_edges,
            "marks": self.marks,
            "unlinked_rules": list(self.unlinked_rules.items()),
            "products": self.products,
        }
        arrays = {
            "head": np.frombuffer(json.dumps(head).encode(), np.uint8),
            "indptr": data.indptr,
            "items": data.items,
            "cells": self.sent.cells,
            "removed": self.edits.removed,
            "added": self.edits.added,
            **{f"move_{name}": getattr(self.edits.moves, name) for name in _MOVE_ARRAYS},
            **{f"class_{name}": array for name, array in self.sent.classes.arrays.items()},
            **({} if self.keys is None else {"keys": self.keys}),
            **{f"column{number}": column.codes for number, column in enumerate(columns.values())},
        }
        Path(path).touch(0o600)
        with Path(path).open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            with np.load(path) as file:
                arrays = dict(file)
            head = json.loads(arrays["head"].tobytes())
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            raise InvalidSpec(
                f"based_on needs the ledger that lies beside the earlier report, and {Path(path).name} "
                "is missing or damaged"
            ) from None
        if head["format"] > _FORMAT:
            raise InvalidSpec(f"{Path(path).name} was written by a later version of ruleveil")
        data = Transactions(arrays["indptr"], arrays["items"], tuple(head["labels"]))
        columns = {
            name: Column(arrays[f"column{number}"], values)
            for number, (name, values) in enumerate(head["columns"].items())
        }
        classes, moves = (
            {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
            for prefix in ("class_", "move_")
        )
        return cls(
            FileRows(data, arrays["cells"], columns, RowClasses(**classes) if classes else None),
            Edits(arrays["removed"], arrays["added"], moves=Moves(**moves)),
            arrays.get("keys"),
            tuple(SensitiveRule.of(*sides) for sides in head["secrets"]),
            head["seed"],
            head["bin_edges"],
            tuple(head.get("marks", ())),
            {SensitiveRule.of(*sides): since for sides, since in head.get("unlinked_rules", ())},
            head.get("products", {}),
        )
