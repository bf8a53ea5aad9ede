"""Arrays in a compressed NumPy archive. Whole numbers are narrowed first, which also saves time.

A member named `NAME` is the array as it is. `NAME.TYPE` holds it in a narrower type than `TYPE`, and
`NAME.TYPE.steps` holds the differences between its entries.
"""

import zipfile
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

_STEPS = "steps"
_NARROW_TYPES = (np.int8, np.uint8, np.int16, np.uint16, np.int32)
_FASTEST = 1


def write_packed(arrays: Mapping[str, NDArray[Any]], file: IO[bytes]) -> None:
    """The same arrays give the same bytes."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=_FASTEST) as archive:
        for name, array in arrays.items():
            suffix, packed = _packed(array)
            with archive.open(f"{name}{suffix}.npy", "w", force_zip64=True) as member:
                npy.write_array(member, packed, allow_pickle=False)


def read_packed(file: IO[bytes]) -> dict[str, NDArray[Any]]:
    """The arrays that `write_packed`, or `numpy.savez`, was given."""
    arrays = {}
    with np.load(file) as archive:
        for member, packed in archive.items():
            name, *how = member.split(".")
            array = packed.astype(how[0], copy=False) if how else packed
            arrays[name] = np.cumsum(array, dtype=array.dtype) if _STEPS in how else array
    return arrays


def unpacked_size(file: IO[bytes]) -> int:
    """The bytes that the arrays will take, from their headers alone."""
    size = 0
    with zipfile.ZipFile(file) as archive:
        for member in archive.namelist():
            with archive.open(member) as stream:
                npy.read_magic(stream)
                shape, _, stored_type = npy.read_array_header_1_0(stream)
            _, *how = member.removesuffix(".npy").split(".")
            size += int(np.prod(shape)) * np.dtype(how[0] if how else stored_type).itemsize
    return size


def _packed(array: NDArray[Any]) -> tuple[str, NDArray[Any]]:
    """The end of the member's name, and the narrowest form of the array. Steps may wrap round, and back."""
    if array.dtype.kind != "i" or not array.size:
        return "", array
    forms = {f".{array.dtype}": _narrowed(array)}
    if array.ndim == 1:
        forms[f".{array.dtype}.{_STEPS}"] = _narrowed(np.diff(array, prepend=array.dtype.type(0)))
    return min(forms.items(), key=lambda form: form[1].itemsize)


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    least = array.min()
    most = array.max()
    fitting = (kind for kind in _NARROW_TYPES if np.iinfo(kind).min <= least and most <= np.iinfo(kind).max)
    return array.astype(next(fitting, array.dtype), copy=False)
