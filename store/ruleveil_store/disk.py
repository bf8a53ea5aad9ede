"""Room on this machine's disks. New work stops before they are full, so that owners can still make room."""

import errno
import os
import shutil
from pathlib import Path

from ruleveil_store.errors import DiskFull
from ruleveil_store.logs import log
from ruleveil_store.settings import Settings

_MB = 2**20
_RESERVE_BYTES = 16 * _MB
_STEP_BYTES = 4 * _MB
_FULL = os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT), "database or disk is full"


class Disks:
    """Something else may fill a disk. So each holds a reserve file, which gives way to deletes."""

    def __init__(self, settings: Settings) -> None:
        self._least = settings.min_free_mb * _MB
        self._folders = [settings.data_dir, *filter(None, [settings.blob_folder])]

    @property
    def free(self) -> int:
        """In bytes, on the fullest."""
        return min(map(_free, self._folders))

    def has_room(self, more_bytes: int = 0) -> bool:
        return self.free >= self._least + more_bytes

    def check_room(self, more_bytes: int = 0) -> None:
        if not self.has_room(more_bytes):
            raise DiskFull

    def keep_reserve(self) -> None:
        """Make each disk's reserve, or top it up, if there is room."""
        for folder in {each.stat().st_dev: each for each in self._folders[::-1] if each.exists()}.values():
            reserve = _reserve_in(folder)
            if _size(reserve) < _RESERVE_BYTES and _free(folder) > self._least + _RESERVE_BYTES:
                reserve.write_bytes(bytes(_RESERVE_BYTES))

    def use_reserve_if_full(self) -> None:
        """Give up a step of the reserve. Whatever is filling the disk may take that, but then not all."""
        for folder in self._folders:
            reserve = _reserve_in(folder)
            if _free(folder) < _STEP_BYTES and (size := _size(reserve)):
                os.truncate(reserve, max(size - _STEP_BYTES, 0))
                log.error("disk_full")


def _reserve_in(folder: Path) -> Path:
    return folder / "reserve"


def _size(reserve: Path) -> int:
    return reserve.stat().st_size if reserve.exists() else 0


def _free(folder: Path) -> int:
    return shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free


def is_disk_full(error: BaseException | None) -> bool:
    """Arrow and SQLite each wrap the system's error in one of their own."""
    if error is None:
        return False
    return any(words in str(error) for words in _FULL) or is_disk_full(error.__context__)
