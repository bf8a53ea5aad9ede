"""The release of a folder: a zip archive of files with the same names."""

import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def write_zip(path: Path, files: Iterable[tuple[str, Path]]) -> None:
    """An archive of files under these names, with no time in it. Each is taken in before the next is made."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, draft in files:
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            with draft.open("rb") as file, archive.open(member, "w", force_zip64=True) as packed:
                shutil.copyfileobj(file, packed)


@contextmanager
def unzipped(path: Path) -> Iterator[dict[str, Path]]:
    """The files of such an archive by their names, in a private folder. No name is used as a path."""
    with TemporaryDirectory(prefix="ruleveil-") as folder, zipfile.ZipFile(path) as archive:
        files = {name: Path(folder, str(number)) for number, name in enumerate(archive.namelist())}
        for name, unpacked in files.items():
            with archive.open(name) as packed, unpacked.open("wb") as file:
                shutil.copyfileobj(packed, file)
        yield files
