"""The twelve bytes of an INT96 timestamp as text, and back.

No Arrow timestamp holds them all: nanoseconds reach only from 1677 to 2262. The text is spelled as Arrow
spells those, such as `9999-12-31 23:59:59.999999900`.
"""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

RAW = pa.binary(12)

_LAYOUT = np.dtype([("nanoseconds", "<i8"), ("julian_day", "<i4")])
_JULIAN_1970 = 2_440_588
_DAY = 86_400 * 10**9


def to_text(raw: Any) -> Any:
    """The text of each of these values, which have the type `RAW`."""
    coded = raw.dictionary_encode()
    values = np.frombuffer(coded.dictionary.buffers()[1] or b"", _LAYOUT, len(coded.dictionary))
    carried, nanoseconds = np.divmod(values["nanoseconds"], _DAY)
    days, which = np.unique(carried + values["julian_day"] - _JULIAN_1970, return_inverse=True)
    dates = pa.array(np.datetime_as_string(days.astype("datetime64[D]")), pa.string()).take(which)
    times = pa.array(nanoseconds, pa.time64("ns")).cast(pa.string())
    return pc.binary_join_element_wise(dates, times, " ").cast(pa.large_string()).take(coded.indices)


def to_raw(texts: Any) -> Any:
    """The reverse of `to_text`. Raises `ValueError` for a text that is no timestamp."""
    coded = texts.dictionary_encode()
    dates = pc.replace_substring_regex(coded.dictionary, " .*", "").dictionary_encode()
    days = np.array(dates.dictionary.to_pylist(), "datetime64[D]").astype(np.int64)
    times = pc.replace_substring_regex(coded.dictionary, "^[^ ]*", "1970-01-01").cast(pa.timestamp("ns"))
    values = np.empty(len(times), _LAYOUT)
    values["nanoseconds"] = times.cast(pa.int64()).to_numpy()
    values["julian_day"] = days[dates.indices.to_numpy()] + _JULIAN_1970
    return pa.Array.from_buffers(RAW, len(values), [None, pa.py_buffer(values.tobytes())]).take(coded.indices)


class Int96(pa.ExtensionType):  # type: ignore[misc]
    """The type of a column of such texts, which is to be written as INT96 again."""

    def __init__(self) -> None:
        super().__init__(pa.large_string(), "ruleveil.int96")

    def __arrow_ext_serialize__(self) -> bytes:
        return b""

    @classmethod
    def __arrow_ext_deserialize__(cls, storage_type: Any, serialized: bytes) -> "Int96":
        return cls()


INT96 = Int96()
pa.register_extension_type(INT96)
