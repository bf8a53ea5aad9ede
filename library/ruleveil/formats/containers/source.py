"""A file's bytes, whether it is plain, gzipped or the one file in a zip archive."""

import gzip
import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import cast

import numpy as np

from ruleveil._utils.arrays import Floats
from ruleveil._utils.table_logs import refuse_logged_names
from ruleveil.errors import UnreadableFile
from ruleveil.formats import limits
from ruleveil.formats.frame import listed

BLOCK_BYTES = 2 << 20
_SAMPLE_BYTES = 1 << 15
ZIP_START, OLE_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "META-INF/manifest.xml"}


def open_source(path: Path) -> "Source":
    """Of any size. A packed file is unpacked once, so that damage shows here."""
    try:
        with path.open("rb") as file:
            start = file.read(4)
        if start.startswith(b"\x1f\x8b"):
            source: Source = Gzipped(path)
        elif start == ZIP_START and (member := _only_member(path)):
            source = Zipped(path, member)
        else:
            return Source(path)
        limits.unpacked(source.size).check(source.unpacked_size)
        return source
    except (zipfile.BadZipFile, gzip.BadGzipFile, EOFError, zlib.error, NotImplementedError, UnicodeError):
        raise UnreadableFile("the archive or workbook is damaged or cut short") from None
    except OSError as error:
        raise UnreadableFile(f"cannot read {path.name}: {error.strerror}") from None


@dataclass(frozen=True, eq=False)
class Survey:
    size: int
    byte_counts: Floats
    """About how often each value occurs, going by the start of every block."""
    end: bytes
    """It starts at a multiple of four bytes, as a character of UTF-16 or UTF-32 does."""


class Source:
    def __init__(self, path: Path) -> None:
        self.path, self.size = path, path.stat().st_size

    @property
    def start(self) -> bytes:
        """Not kept, because a folder may have thousands of files."""
        return next(self.blocks(), b"")

    @cached_property
    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def survey(self) -> Survey:
        size, counts, end, limit = 0, np.zeros(256), b"", limits.unpacked(self.size)
        for block in self.blocks():
            size += len(block)
            limit.check(size)
            sample = np.frombuffer(block[:_SAMPLE_BYTES], np.uint8)
            counts += np.bincount(sample, minlength=256) * (len(block) / len(sample))
            end = (end + block[-2 * _SAMPLE_BYTES :])[-_SAMPLE_BYTES - size % 4 :]
        return Survey(size, counts, end)

    @property
    def unpacked_size(self) -> int:
        return self.size if type(self) is Source else self.survey.size

    def open(self) -> BufferedIOBase:
        return self.path.open("rb")

    def blocks(self, size: int | None = None) -> Iterator[bytes]:
        with self.open() as file:
            yield from iter(partial(file.read, min(size or BLOCK_BYTES, BLOCK_BYTES)), b"")

    def whole(self) -> bytes:
        with self.open() as file:
            return file.read()

    def packed_as(self, media_type: str, extension: str) -> tuple[str, str]:
        """The media type and extension of a new file whose contents have these."""
        return media_type, extension

    @contextmanager
    def create(self, path: Path, extension: str) -> Iterator[BufferedIOBase]:
        """A new file, packed as this one is, with no time in it. `extension` is that of its contents."""
        with path.open("wb") as file:
            yield file


class Gzipped(Source):
    def open(self) -> BufferedIOBase:
        return gzip.open(self.path)

    def packed_as(self, media_type: str, extension: str) -> tuple[str, str]:
        return "application/gzip", f"{extension}.gz"

    @contextmanager
    def create(self, path: Path, extension: str) -> Iterator[BufferedIOBase]:
        with path.open("wb") as file, gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
            yield packed


class Zipped(Source):
    def __init__(self, path: Path, member: str) -> None:
        self._member = member
        super().__init__(path)

    def open(self) -> BufferedIOBase:
        with zipfile.ZipFile(self.path) as archive:  # the file stays open until the member is closed
            return cast(BufferedIOBase, archive.open(self._member))

    def packed_as(self, media_type: str, extension: str) -> tuple[str, str]:
        return "application/zip", ".zip"

    @contextmanager
    def create(self, path: Path, extension: str) -> Iterator[BufferedIOBase]:
        name = _path_of(self._member)
        member = zipfile.ZipInfo(name.stem + (extension if extension == ".xlsx" else name.suffix))
        member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
        with zipfile.ZipFile(path, "w") as archive, archive.open(member, "w", force_zip64=True) as packed:
            yield cast(BufferedIOBase, packed)


def _only_member(path: Path) -> str | None:
    """None for a workbook, which is a zip archive too."""
    with zipfile.ZipFile(path) as archive:
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            return None
        refuse_logged_names(_path_of(name).as_posix() for name in archive.namelist())
        members = list(filter(_is_data, archive.infolist()))
    if len(members) != 1:
        held = listed([member.filename for member in members]) or "no file"
        raise UnreadableFile(f"the zip archive holds {held}, but it must hold one file; unpack it first")
    if members[0].flag_bits & 1:
        raise UnreadableFile("the zip archive has a password; unpack it first")
    # The other methods are unpacked with no bound on a block's size.
    if members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableFile("the zip archive is compressed by another method than deflate; unpack it first")
    return members[0].filename


def _is_data(member: zipfile.ZipInfo) -> bool:
    """Not a folder, nor what macOS and Windows put beside a file."""
    path = _path_of(member.filename)
    beside = "__MACOSX" in path.parts or path.name.startswith("._") or path.name in (".DS_Store", "Thumbs.db")
    return not (beside or member.filename.endswith(("/", "\\")))


def _path_of(member: str) -> PurePosixPath:
    return PurePosixPath(member.replace("\\", "/"))
