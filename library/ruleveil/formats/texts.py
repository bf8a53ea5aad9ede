"""Arrays of strings, without a Python object for each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ruleveil._utils.arrays import Bools, Floats, Ints, offsets

_AT_ONCE = 1 << 16
# All that `str.strip` removes, with the zero-width space, the byte order mark and DOS's end of file.
_SPACE = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\ufeff\x1a"


# Arrays cross by their buffers: `pa.array` and `to_numpy` import pandas if it is there, which is slow.
def to_arrow(numbers: Ints | Floats) -> Any:
    buffer = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, buffer])


def to_numpy(array: Any, dtype: type[np.generic]) -> Any:
    array = array.cast(pa.from_numpy_dtype(dtype))
    return np.frombuffer(array.buffers()[1] or b"", dtype, array.offset + len(array))[array.offset :]


def _to_bools(array: Any) -> Bools:
    flags: Bools = to_numpy(array, np.uint8).astype(np.bool_)
    return flags


@dataclass(frozen=True, eq=False)
class Texts(Sequence[str]):
    array: Any  # of Arrow's `large_string`, without nulls

    @staticmethod
    def of(strings: Iterable[str]) -> "Texts":
        encoded = [string.encode() for string in strings]
        return Texts.cut(b"".join(encoded), offsets(np.fromiter(map(len, encoded), np.int64)))

    @staticmethod
    def cut(utf8: Any, bounds: Ints) -> "Texts":
        """The pieces of a buffer between consecutive bounds."""
        buffers = [None, pa.py_buffer(bounds.astype(np.int64, copy=False)), pa.py_buffer(utf8)]
        return Texts(pa.Array.from_buffers(pa.large_string(), len(bounds) - 1, buffers))

    @staticmethod
    def digits(numbers: Ints, width: int = 0) -> "Texts":
        return Texts(pc.ascii_lpad(to_arrow(numbers).cast(pa.large_string()), width, "0"))

    @staticmethod
    def chain(parts: Iterable["Texts"]) -> "Texts":
        """Its bytes are an array of NumPy's, so a large one need not stay in memory."""
        buffers = [part.buffers() for part in parts]
        bounds = offsets(np.concatenate([np.diff(starts) for starts, _ in buffers]))
        return Texts.cut(np.concatenate([data for _, data in buffers]), bounds)

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _AT_ONCE):
            yield from self.array[start : start + _AT_ONCE].to_pylist()

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and pc.index(self.array, text_scalar(text)).as_py() >= 0

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> "Texts": ...

    def __getitem__(self, index: int | slice) -> "str | Texts":
        return Texts(self.array[index]) if isinstance(index, slice) else str(self.array[int(index)].as_py())

    def take(self, indices: Ints) -> "Texts":
        return Texts(self.array.take(to_arrow(indices)))

    def put(self, indices: Ints, others: "Texts") -> "Texts":
        """A copy with `others` at `indices`."""
        if not len(indices):
            return self
        chosen = np.arange(len(self))
        chosen[indices] = len(self) + np.arange(len(others))
        return Texts.chain([self, others]).take(chosen)

    def encoded(self) -> tuple[Ints, "Texts"]:
        """A code for each string, and the distinct strings in order of first appearance."""
        if len(self) > _AT_ONCE and not (self[:_AT_ONCE].falls() or self.falls()):  # Keys often rise.
            is_new = np.append(True, ~self[1:].equal(self[:-1]))
            return np.cumsum(is_new, dtype=np.int32) - 1, self.take(np.flatnonzero(is_new))
        coded = self.array.dictionary_encode()
        return to_numpy(coded.indices, np.int32), Texts(coded.dictionary)

    def falls(self) -> int:
        """How many strings sort after the next, as whole numbers do: by length, and then as text."""
        growth = np.diff(self.lengths())
        is_in_order = _to_bools(pc.less_equal(self.array[:-1], self.array[1:]))
        return int(np.count_nonzero((growth < 0) | ((growth == 0) & ~is_in_order)))

    def index_in(self, others: "Texts") -> Ints:
        """Where each string first stands in `others`, or -1."""
        found = pc.index_in(self.array, value_set=others.array)
        return np.where(_to_bools(found.is_valid()), to_numpy(found, np.int32), -1)

    def ranks(self) -> Ints:
        """Each string's place when they are sorted."""
        return np.argsort(to_numpy(pc.sort_indices(self.array), np.int64)).astype(np.int32)

    def lengths(self) -> Ints:
        """In bytes."""
        return to_numpy(pc.binary_length(self.array), np.int64)

    def filled(self) -> Bools:
        return np.not_equal(self.lengths(), 0)

    def equal(self, others: "Texts") -> Bools:
        return _to_bools(pc.equal(self.array, others.array))

    def starts_with(self, prefix: str) -> Bools:
        return _to_bools(pc.starts_with(self.array, prefix))

    def matches(self, pattern: str) -> Bools:
        """Whether each whole string matches, in the syntax of RE2."""
        return _to_bools(pc.match_substring_regex(self.array, f"(?s)^(?:{pattern})$"))

    def hold(self, pattern: str) -> bool:
        """Whether the pattern is found in the strings' bytes, laid end to end. Far quicker than `matches`."""
        data = self.buffers()[1]
        return bool(
            pc.match_substring_regex(Texts.cut(data, np.array([0, len(data)])).array, pattern)[0].as_py()
        )

    def replace(self, old: str, new: str) -> "Texts":
        return Texts(pc.replace_substring(self.array, old, new))

    def without(self, pattern: str) -> "Texts":
        return Texts(pc.replace_substring_regex(self.array, f"(?s){pattern}", ""))

    def rewritten(self, pattern: str, replacement: str) -> "Texts":
        """With the first match in each string replaced."""
        return Texts(pc.replace_substring_regex(self.array, pattern, replacement, max_replacements=1))

    def normalized(self) -> "Texts":
        """With one form of each character, such as the usual digits for wide ones."""
        is_ascii = self.buffers()[1].max(initial=0) < 0x80
        return self if is_ascii else Texts(pc.utf8_normalize(self.array, "NFKC"))

    def lower(self) -> "Texts":
        return Texts(pc.ascii_lower(self.array))

    def trimmed(self) -> "Texts":
        bounds, data = self.buffers()
        if len(data):  # Looking at both ends is much quicker than trimming.
            ends = np.concatenate(
                [data.take(bounds[:-1], mode="clip"), data.take(bounds[1:] - 1, mode="clip")]
            )
            if ends.min() > ord(" ") and ends.max() < 0x80:
                return self
        return Texts(pc.utf8_trim(self.array, _SPACE))

    def buffers(self) -> tuple[Ints, np.ndarray]:
        """Where each string starts and the last one ends, and the bytes."""
        _, bounds, data = self.array.buffers()
        starts = np.frombuffer(bounds or bytes(8), np.int64)[self.array.offset :][: len(self) + 1]
        return starts - starts[0], np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]

    def unindented(self) -> "Texts":
        return Texts(pc.ascii_ltrim(self.array, " "))

    def sliced(self, start: int, stop: int | None = None) -> "Texts":
        return Texts(pc.utf8_slice_codeunits(self.array, start, stop))

    def integers(self) -> Ints:
        numbers: Ints = to_numpy(self.array, np.int64)
        return numbers

    def floats(self) -> Floats:
        numbers: Floats = to_numpy(self.array, np.float64)
        return numbers

    def split(self, separator: str) -> tuple[Ints, "Texts"]:
        """Where each string's pieces start, and the pieces."""
        lists = pc.split_pattern(self.array, separator)
        return to_numpy(lists.offsets, np.int64), Texts(lists.values)

    def joined(self, indptr: Ints, separator: str) -> "Texts":
        """The inverse of `split`."""
        lists = pa.LargeListArray.from_arrays(to_arrow(indptr), self.array)
        return Texts(pc.binary_join(lists, text_scalar(separator)))

    def wrapped(self, before: str, after: str = "") -> "Texts":
        return Texts(
            pc.binary_join_element_wise(text_scalar(before), self.array, text_scalar(after), text_scalar(""))
        )

    @staticmethod
    def zipped(columns: Sequence["Texts"], separator: str = "") -> "Texts":
        if len(columns) == 1:
            return columns[0]
        return Texts(
            pc.binary_join_element_wise(*(column.array for column in columns), text_scalar(separator))
        )

    def padded(self) -> np.typing.NDArray[np.bytes_]:
        """As UTF-8 in one array, whose entries are all as wide as the longest."""
        lengths = self.lengths()
        width = int(lengths.max(initial=1))
        table = np.zeros((len(self), width), np.uint8)
        table[np.arange(width) < lengths[:, None]] = self.buffers()[1]
        return table.view(f"S{width}").reshape(-1)

    def whole(self) -> str:
        """All the strings as one."""
        return str(self.buffers()[1].data, "utf-8")


def text_scalar(string: str) -> Any:
    return Texts.of([string]).array[0]
