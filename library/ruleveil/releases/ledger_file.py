"""A ledger as a compressed NumPy archive."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import numpy as np
import zstandard

from ruleveil._utils.packed_arrays import read_packed, write_packed
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.moves import Moves
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.matching import contents, with_rank
from ruleveil.releases.merging import merged
from ruleveil.schemas.columns import ColumnSpec

_FORMAT = 3
"""Format 2 is not packed. Format 1 also has only what was sent, its edited cells, the keys and the rules."""

_MEMBER = ".ledger"
_MOVE_ARRAYS = ("sources", "destinations", "items", "places")
_ID_LISTS = ("unsent", "waiting", "omitted", "cancelled")


def save_ledger(ledger: Ledger, path: str | Path) -> None:
    Path(path).touch(0o600)
    with Path(path).open("wb") as file:
        write_packed(_arrays_of(ledger), file)


def load_ledger(path: str | Path) -> Ledger:
    """One of format 2 may be an archive of ledgers, each with some of the release's transactions."""
    with _found(Path(path)), zipfile.ZipFile(path) as archive, Path(path).open("rb") as file:
        members = [name for name in archive.namelist() if name.endswith(_MEMBER)]
        return merged([read_ledger(BytesIO(archive.read(name))) for name in members] or [read_ledger(file)])


@contextmanager
def _found(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error, zstandard.ZstdError):
        raise InvalidSpec(
            f"based_on needs the ledger that lies beside the earlier report, and {path.name} "
            "is missing or damaged"
        ) from None


def _arrays_of(ledger: Ledger) -> dict[str, Any]:
    data, columns = ledger.sent.transactions, ledger.sent.columns
    head = {
        "format": _FORMAT,
        "labels": data.labels,
        "columns": {name: list(column.values) for name, column in columns.items()},
        "secrets": ledger.rules,
        "seed": ledger.seed,
        "bin_edges": ledger.bin_edges,
        "marks": ledger.marks,
        "unlinked_rules": list(ledger.unlinked_rules.items()),
        "products": ledger.products,
        "dealt": ledger.dealt,
        "erased_items": ledger.erased_items,
        "totals_by": ledger.totals_by,
        "chosen": ledger.chosen,
        "salt": ledger.salt,
        "key_check": ledger.key_check,
        "roles": {name: held.model_dump(exclude_none=True) for name, held in ledger.roles.items()},
    }
    return {
        "head": np.frombuffer(json.dumps(head).encode(), np.uint8),
        "indptr": data.indptr,
        "items": data.items,
        "cells": ledger.sent.cells,
        "places": ledger.places.astype(np.float32),
        "ids": ledger.ids,
        "erased": ledger.erased,
        "removed": ledger.edits.removed,
        "added": ledger.edits.added,
        **{f"move_{name}": getattr(ledger.edits.moves, name) for name in _MOVE_ARRAYS},
        **{f"class_{name}": array for name, array in ledger.sent.classes.arrays.items()},
        **{name: ids for name in _ID_LISTS if len(ids := getattr(ledger, name))},
        **({} if ledger.keys is None else {"keys": ledger.keys}),
        **({} if ledger.sent_keys is None else {"sent_keys": ledger.sent_keys}),
        **{f"column{number}": column.codes for number, column in enumerate(columns.values())},
    }


def read_ledger(file: IO[bytes]) -> Ledger:
    arrays: dict[str, Any] = read_packed(file)
    head = json.loads(arrays["head"].tobytes())
    if head["format"] > _FORMAT:
        raise InvalidSpec("the ledger was written by a later version of ruleveil")
    data = Transactions(arrays["indptr"], arrays["items"], tuple(head["labels"]))
    columns = {
        name: Column(arrays[f"column{number}"], values)
        for number, (name, values) in enumerate(head["columns"].items())
    }
    classes, moves = (
        {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
        for prefix in ("class_", "move_")
    )
    return Ledger(
        sent=FileRows(data, arrays["cells"], columns, RowClasses(**classes) if classes else None),
        places=arrays.get("places", np.zeros(len(data.items))),
        # Each ledger of format 1 covers its whole chain, so a row gets the same id in all that have it.
        ids=arrays["ids"] if "ids" in arrays else with_rank(contents(data) + arrays.get("keys", 0)),
        keys=arrays.get("keys"),
        edits=Edits(arrays["removed"], arrays["added"], moves=Moves(**moves)),
        erased=arrays.get("erased", np.zeros(len(data), np.bool_)),
        rules=tuple(SensitiveRule.of(*sides) for sides in head["secrets"]),
        seed=head["seed"],
        bin_edges=head["bin_edges"],
        marks=tuple(head.get("marks", ())),
        unlinked_rules={SensitiveRule.of(*sides): since for sides, since in head.get("unlinked_rules", ())},
        products=head.get("products", {}),
        dealt=head.get("dealt", {}),
        erased_items=head.get("erased_items", {}),
        totals_by=head.get("totals_by"),
        chosen=tuple(head.get("chosen", ())),
        sent_keys=arrays.get("sent_keys"),
        salt=head.get("salt"),
        key_check=head.get("key_check"),
        roles={name: ColumnSpec(**held) for name, held in head.get("roles", {}).items()},
        **{name: arrays[name] for name in _ID_LISTS if name in arrays},
    )
