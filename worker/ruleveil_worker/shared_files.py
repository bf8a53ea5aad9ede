"""A job's part files and pickles, shared through the blob store.

Each is stored under its digest, and checked against it when fetched. The database holds that digest, or that
of the manifest which lists it, so whoever can write to the blob store cannot make a worker unpickle anything.
"""

import hashlib
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruleveil._utils.atomic_files import sha256
from ruleveil.core.steps import PartFiles
from ruleveil_store.blobs import Blobs, blob_key


class LocalCopies:
    """The files of a bundle that this process has written or fetched."""

    def __init__(self, blobs: Blobs, bundle: int | None, folder: Path) -> None:
        self._blobs, self._bundle, self.folder = blobs, bundle, folder
        self._digests: dict[str, str] = {}
        """By name, the least recently used first."""
        self._stored: set[str] = set()
        folder.mkdir(0o700, exist_ok=True)

    def put(self, name: str, digest: str | None = None) -> str:
        digest = digest or sha256(self.folder / name)
        if digest not in self._stored:
            self._blobs.put_unmeasured(blob_key(self._bundle, digest), self.folder / name)
            self._stored.add(digest)
        self._digests[name] = digest
        return digest

    def get(self, name: str, digest: str) -> Path:
        path = self.folder / name
        if self._digests.pop(name, None) != digest or not path.exists():
            path.unlink(missing_ok=True)  # A step may still have the old one mapped into memory.
            if sha256(self._blobs.fetch(blob_key(self._bundle, digest), path)) != digest:
                path.unlink()
                raise RuntimeError("a stored part is not the one that was recorded")
        self._digests[name] = digest
        return path

    def drop(self, name: str) -> None:
        self._digests.pop(name, None)
        (self.folder / name).unlink(missing_ok=True)

    def trim(self, most_bytes: int) -> None:
        """Call only between steps, which may hold on to any path that they were given."""
        for name in reversed(list(self._digests)):
            path = self.folder / name
            most_bytes -= path.stat().st_size if path.exists() else 0
            if most_bytes < 0:
                self.drop(name)

    def dump(self, value: object) -> str:
        content = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        digest = hashlib.sha256(content).hexdigest()
        (self.folder / digest).write_bytes(content)
        return self.put(digest, digest)

    def load(self, digest: str) -> Any:
        with self.get(digest, digest).open("rb") as file:
            return pickle.load(file)


class SharedFiles(PartFiles):
    """The part files as one step, or the job's own process, sees them. It notes what is fetched and kept."""

    def __init__(self, copies: LocalCopies, manifest: Mapping[str, str]) -> None:
        super().__init__(copies.folder)
        self._copies, self.manifest = copies, dict(manifest)
        self.fetched: dict[str, str] = {}
        self.kept: dict[str, str] = {}

    def keep(self, name: str) -> None:
        self.manifest[name] = self.kept[name] = self._copies.put(name)

    def fetch(self, name: str) -> Path:
        if name not in self.kept:
            self.fetched[name] = self.manifest[name]
        return self._copies.get(name, self.manifest[name])

    def discard(self, name: str) -> None:
        """The stored file stays until the job ends, for a step that has to run again."""
        self._copies.drop(name)
