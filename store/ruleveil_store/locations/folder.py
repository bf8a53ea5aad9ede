"""A location that is a folder. Each step of a name is opened by itself, so that no link is ever followed."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from ruleveil._utils.folders import check_name, is_data
from ruleveil.errors import UnreadableFile
from ruleveil_store.blobs.base import CHUNK
from ruleveil_store.blobs.folder import sync_opened_folder
from ruleveil_store.errors import FileChanged, LocationUnreachable
from ruleveil_store.locations.base import Entry, Place

_DRAFT = ".draft-"
_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
_REPLACED = errno.ENOENT, errno.ENOTDIR, errno.ELOOP


class FolderPlace(Place):
    shows_unfinished_files = True

    def __init__(self, name: str, root: Path) -> None:
        self._name, self._root = name, root

    def entries(self) -> list[Entry]:
        with self._opened_root() as root:
            return list(_entries_under(root, ""))

    def chunks(self, entry: Entry) -> Iterator[bytes]:
        *steps, last = entry.name.split("/")
        with self._opened_root() as root, ExitStack() as cleanup:
            try:
                folder = cleanup.enter_context(_descended(root, steps))
                # A pipe that has taken the file's place must not be waited for.
                descriptor = os.open(last, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
            except PermissionError:
                raise UnreadableFile(f"the service has no permission to read {entry.name!r}") from None
            except OSError as error:
                raise FileChanged if error.errno in _REPLACED else error from None
            cleanup.callback(os.close, descriptor)
            _check_unchanged(descriptor, entry)
            yield from iter(partial(os.read, descriptor, CHUNK), b"")
            _check_unchanged(descriptor, entry)

    def names_in(self, folder: str) -> set[str]:
        with self._opened_root() as root, suppress(FileNotFoundError), _descended(root, [folder]) as opened:
            return set(os.listdir(opened))  # noqa: PTH208, a descriptor has no path
        return set()

    def write(self, name: str, file: IO[bytes], size: int) -> None:
        """What is made gets the permissions of the location's own folder, so that its reader can read it."""
        check_name(name)
        *steps, last = name.split("/")
        with self._opened_root() as root:
            mode = stat.S_IMODE(os.fstat(root).st_mode)
            with _descended(root, steps, making=mode) as folder:
                _remove_drafts(folder)
                draft = _DRAFT + secrets.token_hex(8)
                with open(draft, "xb", opener=partial(os.open, mode=0o600, dir_fd=folder)) as target:
                    shutil.copyfileobj(file, target, CHUNK)
                    target.flush()
                    os.fchmod(target.fileno(), mode & 0o666)
                    os.fsync(target.fileno())
                os.rename(draft, last, src_dir_fd=folder, dst_dir_fd=folder)
                sync_opened_folder(folder)

    @contextmanager
    def _opened_root(self) -> Iterator[int]:
        """It is never made, since a volume that is not mounted must not pass for an empty one."""
        try:
            if self._root.resolve() != self._root:
                raise LocationUnreachable(self._name, "its folder has been replaced by a symlink")
            with _opened(str(self._root)) as root:
                yield root
        except OSError as error:
            raise LocationUnreachable(self._name, error.strerror or "it does not answer") from None


@contextmanager
def _opened(name: str, parent: int | None = None) -> Iterator[int]:
    descriptor = os.open(name, _FOLDER, dir_fd=parent)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _descended(folder: int, steps: list[str], making: int | None = None) -> Iterator[int]:
    """The folder at the end of these steps. With `making`, those that are missing get that mode."""
    with ExitStack() as cleanup:
        for step in steps:
            if making is not None:
                with suppress(FileExistsError):
                    os.mkdir(step, dir_fd=folder)
                sync_opened_folder(folder)
            folder = cleanup.enter_context(_opened(step, folder))
            if making is not None:
                os.fchmod(folder, making)
        yield folder


def _remove_drafts(folder: int) -> None:
    """Those of a process that was killed, or has lost its lease."""
    for name in os.listdir(folder):
        if name.startswith(_DRAFT):
            os.unlink(name, dir_fd=folder)


def _entries_under(folder: int, prefix: str) -> Iterator[Entry]:
    for name in os.listdir(folder):
        with suppress(FileNotFoundError):
            found = os.stat(name, dir_fd=folder, follow_symlinks=False)
            if not stat.S_ISDIR(found.st_mode):
                times = found.st_mtime, found.st_ctime
                yield Entry(
                    prefix + name, found.st_size, _version(found), *times, stat.S_ISREG(found.st_mode)
                )
            elif not is_data(name):  # It may be closed to others. Its name alone can show a table's log.
                yield Entry(prefix + name, 0, "", 0, 0, is_plain=False)
            elif name != "lost+found":  # Only root can open it.
                with _opened(name, folder) as inner:
                    yield from _entries_under(inner, f"{prefix}{name}/")


def _version(found: os.stat_result) -> str:
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns}"


def _check_unchanged(descriptor: int, entry: Entry) -> None:
    if _version(os.fstat(descriptor)) != entry.version:
        raise FileChanged
