"""Arrow columns as cells, and back. A cell is spelled as a letter, then its text; a null as nothing.

A cell that is written is looked up among the input's own values, so no type has to be parsed from text.
"""

import json
from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ruleveil._utils.arrays import Ints
from ruleveil.formats.containers.int96_text import INT96
from ruleveil.formats.texts import Texts, text_scalar, to_arrow, to_numpy

VALUE, _NAN = "v", "n"
_AT_ONCE = 1 << 17


class ArrowCells:
    def __init__(self, *, as_shown: bool) -> None:
        self._as_shown = as_shown
        # By type and not by column, because the items of a basket change columns.
        self._known: dict[Any, list[tuple[Texts, Any]]] = defaultdict(list)

    def read(self, column: Any) -> tuple[Ints, Texts]:
        """Which of some spellings each cell has, and those spellings."""
        which, values = _distinct(column)
        spellings = self._spellings(values)
        if len(values) == len(column):  # Nested values may repeat, and can be large.
            which, spellings, values = _without_repeats(which, spellings, values)
        if not _is_its_text(values.type):
            self._known[values.type].append((spellings, values))
        return which, spellings

    def learn(self, other: "ArrowCells") -> None:
        for kind, known in other._known.items():
            self._known[kind] += known

    def values(self, spellings: Texts, kind: Any) -> Any:
        """The value of each spelling, in a plain type. Raises `ArrowException` if `kind` cannot hold one."""
        plain = plain_type(kind)
        if _is_its_text(plain) or not self._known[plain]:
            starts = range(0, len(spellings) or 1, _AT_ONCE)
            return pa.concat_arrays([_parsed(spellings[start : start + _AT_ONCE], plain) for start in starts])
        known = pa.concat_arrays([values for _, values in self._known[plain]])
        found = spellings.index_in(Texts.chain(texts for texts, _ in self._known[plain]))
        if len(new := np.flatnonzero(found < 0)):
            found[new] = len(known) + np.arange(len(new))
            known = pa.concat_arrays([known, self._new(spellings.take(new).sliced(1), known)])
        return known.take(to_arrow(found))

    def _spellings(self, column: Any) -> Texts:
        texts = self._texts(column)
        spellings = Texts(pc.coalesce(texts, text_scalar(""))).wrapped(VALUE).array
        if pa.types.is_floating(column.type):
            spellings = pc.if_else(pc.is_nan(column.cast(pa.float64())), text_scalar(_NAN), spellings)
        return Texts(pc.if_else(column.is_valid(), spellings, text_scalar("")))

    def _texts(self, column: Any) -> Any:
        is_bytes = pa.types.is_large_binary(column.type) or pa.types.is_fixed_size_binary(column.type)
        if not (self._as_shown and (is_bytes or isinstance(column.type, pa.BaseExtensionType))):
            try:
                return column.cast(pa.large_string())
            except pa.ArrowException:  # lists, records and raw bytes
                pass
        values = self._python(column)
        if self._as_shown:
            return Texts.of(
                self._json(at) if isinstance(at, list | dict) else _shown(at) for at in values
            ).array
        return Texts.of(map(self._json, values)).array

    def _python(self, column: Any) -> list[Any]:
        values = column.to_pylist()
        if self._as_shown and _is_text_map(column.type):
            return [pairs and dict(pairs) for pairs in values]
        return values

    def _json(self, value: object) -> str:
        return json.dumps(value, ensure_ascii=False, default=_shown if self._as_shown else str)

    def _new(self, texts: Texts, known: Any) -> Any:
        """Values that the input does not hold: a new number, or a basket with other items."""
        if pa.types.is_nested(known.type):
            return self._rebuilt([json.loads(text or "null") for text in texts], known)
        return pc.if_else(pc.equal(texts.array, ""), None, texts.array).cast(known.type)

    def _rebuilt(self, values: list[Any], known: Any) -> Any:
        """Values that were parsed from JSON, put together from the parts of `known`."""
        kind, nulls = known.type, pa.array([value is None for value in values], pa.bool_())
        if pa.types.is_struct(kind):
            fields = [
                self._rebuilt([(value or {}).get(field.name) for value in values], part)
                for field, part in zip(kind, known.flatten(), strict=True)
            ]
            return pa.StructArray.from_arrays(fields, fields=list(kind), mask=nulls)
        if pa.types.is_nested(kind):
            lists = [list(value.items()) if isinstance(value, dict) else value or [] for value in values]
            bounds, parts = np.cumsum([0, *map(len, lists)]), [part for each in lists for part in each]
            if pa.types.is_map(kind):
                keys = self._rebuilt([key for key, _ in parts], known.keys)
                items = self._rebuilt([item for _, item in parts], known.items)
                return pa.MapArray.from_arrays(bounds, keys, items, kind, mask=nulls)
            return pa.LargeListArray.from_arrays(
                bounds, self._rebuilt(parts, known.flatten()), kind, mask=nulls
            )
        places = {self._json(value): at for at, value in enumerate(known.to_pylist())} | {"null": None}
        found = [places.get(self._json(value), -1) for value in values]
        return pa.array(values).cast(kind) if -1 in found else known.take(pa.array(found, pa.int64()))


def _distinct(column: Any) -> tuple[Ints, Any]:
    """Which value each cell has, so that each is spelled only once. Nested ones all count as distinct."""
    kind = plain_type(column.type)
    if pa.types.is_dictionary(column.type) and len(column.dictionary) <= len(column):
        values = pa.concat_arrays([column.dictionary.cast(kind), pa.nulls(1, kind)])
        indices = column.indices.cast(pa.int32())
        filled = indices.fill_null(len(values) - 1) if indices.null_count else indices
        return to_numpy(filled, np.int32), values
    column = column.cast(kind)
    if pa.types.is_nested(kind) or pa.types.is_null(kind) or isinstance(kind, pa.BaseExtensionType):
        return np.arange(len(column), dtype=np.int32), column
    as_bits = pa.types.is_floating(kind) or pa.types.is_decimal(kind)  # 0.0 is not -0.0
    coded = (column.view(bits_of(kind)) if as_bits else column).dictionary_encode("encode")
    return to_numpy(coded.indices, np.int32), coded.dictionary.view(kind)


def _without_repeats(which: Ints, spellings: Texts, values: Any) -> tuple[Ints, Texts, Any]:
    codes, distinct = spellings.encoded()
    if len(distinct) == len(values):
        return which, spellings, values
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))  # Codes rise as they appear.
    return codes[which], distinct, values.take(to_arrow(firsts))


def _is_its_text(kind: Any) -> bool:
    """Whether a cast gives each value back from its text, which is quicker than looking it up."""
    return bool(pa.types.is_integer(kind) or pa.types.is_large_string(kind))


def _parsed(spellings: Texts, kind: Any) -> Any:
    texts = spellings.sliced(1).array
    is_null = pc.equal(spellings.array if kind == texts.type else texts, text_scalar(""))
    return pc.if_else(is_null, pa.nulls(len(texts), texts.type), texts).cast(kind)


def bits_of(kind: Any) -> Any:
    """A type of the same width, which every function takes."""
    numbers = {1: pa.int8(), 2: pa.int16(), 4: pa.int32(), 8: pa.int64()}
    return numbers.get(kind.byte_width, pa.binary(kind.byte_width))


def _shown(value: object) -> str:
    """Bytes that are not text are shown in hexadecimal."""
    if isinstance(value, bytes):
        text = value.decode(errors="replace")
        return text if text.isprintable() and "\ufffd" not in text else value.hex()
    return str(value)


def _is_text_map(kind: Any) -> bool:
    return bool(pa.types.is_map(kind) and pa.types.is_large_string(kind.key_type))


def plain_type(kind: Any, int96: Any = INT96.storage_type) -> Any:
    """The type without views, which few functions take, or dictionaries, which would keep removed values.

    `int96` takes the place of `INT96`.
    """
    plain = partial(plain_type, int96=int96)
    if kind == INT96:
        return int96
    if pa.types.is_dictionary(kind):
        return plain(kind.value_type)
    if kind in (pa.string(), pa.string_view()):
        return pa.large_string()
    if kind in (pa.binary(), pa.binary_view()):
        return pa.large_binary()
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(plain(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(plain(kind.key_type), plain(kind.item_type))
    return pa.large_list(plain(kind.value_type)) if pa.types.is_nested(kind) else kind


def as_type(column: Any, kind: Any) -> Any:
    if pa.types.is_dictionary(kind):
        return column.cast(kind.value_type).dictionary_encode().cast(kind)
    if pa.types.is_list_view(kind) or pa.types.is_large_list_view(kind):  # Arrow has no cast to these
        return pa.array(column.to_pylist(), kind)
    return column.cast(kind)
