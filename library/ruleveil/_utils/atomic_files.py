"""Files that appear whole, and only once they have been checked."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ruleveil.errors import InvalidSpec


def check_target(target: Path, sources: Iterable[Path] = ()) -> None:
    """`sources` are the files that it is made from."""
    if target.exists() and any(map(target.samefile, sources)):
        raise InvalidSpec("the output would overwrite the input")
    if (target.exists() and not target.is_file()) or not target.parent.is_dir():
        raise InvalidSpec(f"the output must be a file in a folder that exists, not {target}")


@contextmanager
def whole_or_absent(target: Path) -> Iterator[Path]:
    """A path to write, which takes the place of `target` only if the block ends well."""
    check_target(target)
    with TemporaryDirectory(dir=target.parent, prefix=".ruleveil-") as folder:
        yield Path(folder) / "draft"
        (Path(folder) / "draft").replace(target)


def staged(output: Path, sources: Iterable[Path]) -> AbstractContextManager[Path]:
    """`whole_or_absent`, for a file that is made from others."""
    check_target(output, sources)
    return whole_or_absent(output)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_privately(path: str | Path, text: str) -> None:
    """For the owner's records, which other users of the machine must not read."""
    Path(path).touch(0o600)
    Path(path).write_text(text, encoding="utf-8")
