"""Arrays in a compressed archive. Whole numbers are narrowed first, which also saves time.

A member `NAME.TYPE.zst` has the array's shape as a line of JSON, and then its bytes in some narrower type.
In `NAME.TYPE.steps.zst` they are the differences between its entries.
"""

import json
import zipfile
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from ruleveil._utils.threads import in_threads

_STEPS, _PACKED = "steps", "zst"
_NARROW_TYPES = (np.int8, np.uint8, np.int16, np.uint16, np.int32)
_SAMPLE = 1 << 16
_THREADS = 2


def write_packed(arrays: Mapping[str, NDArray[Any]], file: IO[bytes]) -> None:
    """The same arrays give the same bytes."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, (suffix, array) in zip(arrays, in_threads(_narrow_form, arrays.values()), strict=True):
            with archive.open(zipfile.ZipInfo(f"{name}.{suffix}.{_PACKED}"), "w", force_zip64=True) as member:
                member.write(json.dumps([array.dtype.str, array.shape]).encode() + b"\n")
                compressor = zstandard.ZstdCompressor(level=1, write_checksum=True, threads=_THREADS)
                with compressor.stream_writer(member, array.nbytes, closefd=False) as stream:
                    stream.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)


def read_packed(file: IO[bytes]) -> dict[str, NDArray[Any]]:
    """The arrays that `write_packed`, or `numpy.savez`, was given."""
    with np.load(file) as archive:
        return dict(in_threads(_unpacked, archive.items()))


def _narrow_form(array: NDArray[Any]) -> tuple[str, NDArray[Any]]:
    """The middle of the member's name, and the array that it holds. Steps may wrap round, and back."""
    suffix = str(array.dtype)
    if array.dtype.kind == "i" and array.size:
        start = array[:_SAMPLE]
        if (
            array.ndim == 1
            and _narrowed(_steps(start)).itemsize < _narrowed(np.append(start, array.max())).itemsize
        ):
            suffix, array = f"{suffix}.{_STEPS}", _steps(array)
        array = _narrowed(array)
    return suffix, array


def _unpacked(member: tuple[str, Any]) -> tuple[str, NDArray[Any]]:
    (name, *how), content = member[0].split("."), member[1]
    if _PACKED in how:
        end = content.index(b"\n")
        stored_type, shape = json.loads(content[:end])
        array = np.empty(shape, stored_type)
        with zstandard.ZstdDecompressor().stream_reader(memoryview(content)[end + 1 :]) as stream:
            if array.size and stream.readinto(array.reshape(-1).view(np.uint8).data) != array.nbytes:
                raise ValueError("an array is cut short")
        content = array
    array = content.astype(how[0], copy=False) if how else content
    return name, np.cumsum(array, out=array) if _STEPS in how else array


def _steps(array: NDArray[Any]) -> NDArray[Any]:
    steps = array.copy()
    steps[1:] -= array[:-1]
    return steps


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    least = array.min()
    most = array.max()
    fitting = (kind for kind in _NARROW_TYPES if np.iinfo(kind).min <= least and most <= np.iinfo(kind).max)
    return array.astype(next(fitting, array.dtype), copy=False)
