"""A Parquet file's footer as a tree that can be changed, which Arrow does not offer.

The footer is in Thrift's compact protocol, and `parquet.thrift` numbers its fields. Only records and lists of
records are taken apart. Any other value stays in its bytes, so fields that are unknown here pass through.
"""

from io import BytesIO
from typing import Any

Record = dict[int, tuple[int, Any]]
"""By a field's number, its Thrift type and its value."""

_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _RECORD = range(1, 13)
_LONG_LIST = 15
_MAGIC = b"PAR1"


def split(end: bytes) -> tuple[bytes, Record]:
    """The last bytes of a file, as those before the footer and the footer."""
    start = len(end) - 8 - int.from_bytes(end[-8:-4], "little")
    return end[:start], _read_record(BytesIO(end[start:]))


def joined(start: bytes, footer: Record) -> bytes:
    """The reverse of `split`."""
    written = _record(footer)
    return start + written + len(written).to_bytes(4, "little") + _MAGIC


def integer(number: int) -> tuple[int, bytes]:
    """A field that holds this number, which is not negative."""
    return _I32, _varint(2 * number)


def binary(content: bytes) -> tuple[int, bytes]:
    """A field that holds these bytes."""
    return _BINARY, _varint(len(content)) + content


def _read_record(stream: BytesIO) -> Record:
    record: Record = {}
    number = 0
    while head := stream.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _read_varint(stream) // 2
        # A field's type says whether it is true.
        record[number] = kind, b"" if kind in (_TRUE, _FALSE) else _read_value(stream, kind)
    return record


def _read_value(stream: BytesIO, kind: int) -> Record | list[Record] | bytes:
    start = stream.tell()
    if kind == _RECORD:
        return _read_record(stream)
    if kind in (_LIST, _SET):
        count, inner = divmod(stream.read(1)[0], 16)
        count = _read_varint(stream) if count == _LONG_LIST else count
        if inner == _RECORD:
            return [_read_record(stream) for _ in range(count)]
        for _ in range(count):
            _read_value(stream, inner)
    elif kind in (_I16, _I32, _I64):
        _read_varint(stream)
    elif kind == _BINARY:
        stream.read(_read_varint(stream))
    else:
        stream.read({_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}[kind])
    size = stream.tell() - start
    stream.seek(start)
    return stream.read(size)


def _read_varint(stream: BytesIO) -> int:
    number = shift = 0
    while (byte := stream.read(1)[0]) > 127:
        number |= (byte - 128) << shift
        shift += 7
    return number | byte << shift


def _record(record: Record) -> bytes:
    pieces = []
    last = 0
    for number, (kind, value) in sorted(record.items()):
        step = number - last
        pieces.append(bytes([16 * step + kind]) if step < 16 else bytes([kind]) + _varint(2 * number))
        pieces.append(_value(value))
        last = number
    return b"".join(pieces) + b"\0"


def _value(value: Record | list[Record] | bytes) -> bytes:
    if isinstance(value, bytes):
        return value
    if isinstance(value, dict):
        return _record(value)
    head = bytes([16 * min(len(value), _LONG_LIST) + _RECORD])
    count = _varint(len(value)) if len(value) >= _LONG_LIST else b""
    return head + count + b"".join(map(_record, value))


def _varint(number: int) -> bytes:
    rest, low = divmod(number, 128)
    return bytes([128 + low]) + _varint(rest) if rest else bytes([low])
