"""Tells which files and folders in a source are whole. It opens none of them."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from ruleveil._utils.folders import is_data
from ruleveil_store.locations import Entry
from ruleveil_store.owners import digest

MARKER = "_SUCCESS"
SETTLING = "it may still be being written"
_UNFINISHED = (".tmp", ".part", ".partial", ".filepart", ".crdownload", "._copying_")


@dataclass(frozen=True)
class Sighting:
    """A file at the top of a source, or a folder."""

    name: str
    entries: Mapping[str, Entry]
    """Of a folder, all that it holds, by their names within it. Of a file, itself, with no name."""

    @property
    def is_folder(self) -> bool:
        return "" not in self.entries

    @property
    def files(self) -> dict[str, Entry]:
        """Those with data, sorted by name."""
        return {name: self.entries[name] for name in sorted(self.entries) if _is_data_path(name)}

    @property
    def deciding(self) -> Entry:
        """A folder arrives with its marker, so clearing out its other files does not make it arrive again."""
        return self.entries[MARKER if self.is_folder else ""]

    @property
    def version(self) -> str:
        return digest(self.deciding.version)

    def why_unfinished(self) -> str | None:
        if not self.is_folder:
            if self.name.lower().endswith(_UNFINISHED):
                return "its name says that it is unfinished"
            return "it is empty" if self.deciding.is_plain and not self.deciding.size else None
        if MARKER not in self.entries:
            return f"the folder has no file {MARKER}"
        if any(file.written_at > self.deciding.written_at for file in self.files.values()):
            return f"the folder has files that are newer than its {MARKER}; write that again"
        return None


def sightings(entries: Sequence[Entry]) -> list[Sighting]:
    """A file belongs to the outermost folder that has a marker or, if none has, to the outermost of all."""
    folders = {str(parent) for entry in entries for parent in PurePosixPath(entry.name).parents}
    marked = {entry.name.removesuffix(f"/{MARKER}") for entry in entries if entry.name.endswith(f"/{MARKER}")}
    groups: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
    for entry in entries:
        if entry.name not in folders:  # Some tools put an empty object in S3 for each folder.
            above = [str(parent) for parent in PurePosixPath(entry.name).parents[-2::-1]]
            name = next((folder for folder in above if folder in marked), entry.name.partition("/")[0])
            groups[name][entry.name[len(name) + 1 :]] = entry
    found = (Sighting(name, group) for name, group in groups.items() if _is_data_path(name))
    return [sighting for sighting in found if sighting.files or MARKER in sighting.entries]


def _is_data_path(name: str) -> bool:
    return all(is_data(step) and not step.startswith("~$") for step in name.split("/"))


class Settling:
    """Remembers since when each sighting has looked as it does, by this process's own clock."""

    def __init__(self) -> None:
        self._since: dict[frozenset[Entry], float] = {}

    def settled(self, new: Sequence[Sighting], file_seconds: float) -> list[Sighting]:
        """The first of these that an earlier look saw just the same. None overtakes one that is changing.

        A file must also have stayed so for `file_seconds`. A folder has its marker instead.
        """
        now, before = time.monotonic(), self._since
        looks = [frozenset(sighting.entries.values()) for sighting in new]
        self._since = {look: before.get(look, now) for look in looks}

        def until_first_unsettled() -> Iterator[Sighting]:
            for sighting, look in zip(new, looks, strict=True):
                if look not in before or (not sighting.is_folder and now - before[look] < file_seconds):
                    return
                yield sighting

        return list(until_first_unsettled())
