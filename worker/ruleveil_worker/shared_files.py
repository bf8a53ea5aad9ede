"""A job's tasks and their answers, as pickles that are shared through the blob store.

Each is stored under its digest, and checked against it when fetched. The database holds that digest, so
whoever can write to the blob store cannot make a worker unpickle anything.
"""

import hashlib
import pickle
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from ruleveil._utils.atomic_files import sha256
from ruleveil_store.blobs.base import Blobs, blob_key


class StoredInput(NamedTuple):
    """Where a file of the job's dataset is kept."""

    key: str
    sha256: str


class SharedFiles:
    """`inputs` has the dataset's files that this process has fetched. A pickle names them by their keys."""

    def __init__(
        self, blobs: Blobs, bundle: int | None, folder: Path, inputs: Mapping[Path, StoredInput]
    ) -> None:
        self._blobs, self._bundle, self._folder = blobs, bundle, folder
        self._inputs = inputs
        self._paths = {stored: path for path, stored in inputs.items()}
        self._fetched: list[StoredInput] = []
        folder.mkdir(0o700, exist_ok=True)

    def dump(self, value: object) -> str:
        """Store a value, and return its digest."""
        inputs = self._inputs

        class Pickler(pickle.Pickler):
            def persistent_id(self, each: object) -> tuple[str, str] | None:
                return (inputs[each].key, inputs[each].sha256) if isinstance(each, Path) else None

        Pickler(file := BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
        digest = hashlib.sha256(file.getbuffer()).hexdigest()
        self._blobs.write(blob_key(self._bundle, digest), file.getbuffer())
        return digest

    def load(self, digest: str) -> Any:
        content = self._blobs.read(blob_key(self._bundle, digest))
        _check(hashlib.sha256(content).hexdigest(), digest)
        path_of = self._path_of

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, stored: tuple[str, str]) -> Path:
                return path_of(StoredInput(*stored))

        return Unpickler(BytesIO(content)).load()

    def _path_of(self, stored: StoredInput) -> Path:
        if stored not in self._paths:
            path = self._blobs.fetch(
                stored.key, self._folder / hashlib.sha256(stored.key.encode()).hexdigest()
            )
            _check(sha256(path), stored.sha256)
            self._paths[stored] = path
            self._fetched.append(stored)
        return self._paths[stored]

    def trim(self) -> None:
        """Delete the inputs that were fetched for tasks, but for the latest, which the next may read too."""
        while len(self._fetched) > 1:
            self._paths.pop(self._fetched.pop(0)).unlink()


def _check(found: str, recorded: str) -> None:
    if found != recorded:
        raise RuntimeError("a stored part is not the one that was recorded")
