"""The release of many files is a zip, which can become a folder."""

import shutil
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ruleveil._utils.atomic_files import check_target
from ruleveil._utils.folders import check_name
from ruleveil.errors import InvalidSpec


def check_output(output: Path, is_several: bool, inputs: Collection[Path] = ()) -> None:
    """Old files among the new would be sent with them, so a folder must be new or empty."""
    if any(output.resolve().is_relative_to(source.resolve()) for source in inputs if source.is_dir()):
        raise InvalidSpec("the output must not be inside the input's folder")
    if not _is_folder(output, is_several):
        check_target(output)
    elif not output.parent.is_dir() or (output.exists() and (not output.is_dir() or any(output.iterdir()))):
        raise InvalidSpec(
            f"the release of several files goes to a .zip file, or to a new or empty folder; not to {output}"
        )
    if output.exists() and any(output.samefile(source) for source in inputs):
        raise InvalidSpec("the output would overwrite the input")


@contextmanager
def unpacking(output: Path, is_several: bool) -> Iterator[Path]:
    """Where to write the release. If `output` is a folder, all its files appear there when the block ends."""
    check_output(output, is_several)
    if not _is_folder(output, is_several):
        yield output
        return
    with TemporaryDirectory(dir=output.resolve().parent, prefix=".ruleveil-") as private:
        yield (archive := Path(private, "release.zip"))
        _unpack(archive, draft := Path(private, "draft"))
        if output.exists():
            shutil.copymode(output, draft)
        draft.replace(output.resolve())


def _is_folder(output: Path, is_several: bool) -> bool:
    return is_several and output.suffix.lower() != ".zip"


def _unpack(archive: Path, folder: Path) -> None:
    with zipfile.ZipFile(archive) as packed:
        for name in packed.namelist():
            check_name(name)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            # "x": on some systems, names that differ only in case are one file.
            with packed.open(name) as source, (folder / name).open("xb") as target:
                shutil.copyfileobj(source, target)
