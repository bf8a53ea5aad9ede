"""An allocator for NumPy. Large arrays come from a heap in memory and, once that is full, from one in a file.

A heap is a row of blocks of whole units. Its table has each block's length at the block's first unit, and
the length is negative while the block is in use. The code is compiled because NumPy frees arrays at moments
when no Python may run, as while an error is being raised.
"""

from functools import cache
from mmap import MADV_DONTNEED, MADV_REMOVE
from typing import Any

from numba import types
from numba.extending import intrinsic

from ruleveil._utils.jit import as_bool, as_int, c_function, kernel_part

UNIT = 1 << 18
_LEAST_BYTES = UNIT

# The allocator's state is an array of words: a lock, two settings, and the same five words for each heap.
PROCESS, SCOPES, IN_MEMORY, IN_FILE, STATE_WORDS = 8, 9, 10, 15, 20
_START, _UNITS, _TABLE, _FILE, _UNTOUCHED = range(5)
"""No array has ever had the units from `_UNTOUCHED` on, so they read as zeros."""

_word, _int = types.intp, types.intc
_malloc = types.ExternalFunction("malloc", _word(_word))
_calloc = types.ExternalFunction("calloc", _word(_word, _word))
_realloc = types.ExternalFunction("realloc", _word(_word, _word))
_free = types.ExternalFunction("free", types.void(_word))
_memcpy = types.ExternalFunction("memcpy", _word(_word, _word, _word))
_memset = types.ExternalFunction("memset", _word(_word, _int, _word))
_madvise = types.ExternalFunction("madvise", _int(_word, _word, _int))
_reserve = types.ExternalFunction("posix_fallocate", _int(_int, _word, _word))
_lock = types.ExternalFunction("pthread_mutex_lock", _int(_word))
_unlock = types.ExternalFunction("pthread_mutex_unlock", _int(_word))
_process = types.ExternalFunction("getpid", _int())


@cache
def functions() -> list[Any]:
    """`malloc`, `calloc`, `realloc` and `free`, as NumPy calls them. Each takes the state's address first."""
    return [
        c_function(_numpy_malloc, _word(_word, _word)),
        c_function(_numpy_calloc, _word(_word, _word, _word)),
        c_function(_numpy_realloc, _word(_word, _word, _word)),
        c_function(_numpy_free, types.void(_word, _word, _word)),
    ]


def _words_at(_context: Any, address: Any) -> Any:
    pointer = types.CPointer(_word)

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(pointer))

    return pointer(address), build


_words: Any = intrinsic(_words_at)


@kernel_part
def _take(heap: Any, wanted: int) -> int:
    """The first unit of the first free block that is long enough, or -1. Free neighbours merge on the way."""
    table, unit = _words(heap[_TABLE]), as_int(0)
    while unit < heap[_UNITS]:
        length = table[unit]
        while 0 < length < wanted and unit + length < heap[_UNITS] and table[unit + length] > 0:
            length += table[unit + length]
        if length > wanted:
            table[unit + wanted] = length - wanted
        if length >= wanted:
            table[unit] = -wanted
            return unit
        table[unit] = length
        unit += abs(length)
    return -1


@kernel_part
def _give_back(heap: Any, unit: int, length: int) -> None:
    """Return the pages of some units to the system."""
    advice = MADV_REMOVE if heap[_FILE] >= 0 else MADV_DONTNEED
    _madvise(heap[_START] + unit * UNIT, length * UNIT, advice)


@kernel_part
def _heap_of(state: int, address: int) -> int:
    """The address of the words of the heap that holds an array, or 0."""
    for first in (IN_MEMORY, IN_FILE):
        heap = _words(state + 8 * first)
        if 0 <= address - heap[_START] < heap[_UNITS] * UNIT:
            return state + 8 * first
    return 0


@kernel_part
def _from_heaps(state: int, size: int, is_zeroed: bool) -> int:
    """The array's address, or 0 if neither the heap in memory nor the disk has room."""
    wanted = (size + UNIT - 1) // UNIT
    _lock(state)
    in_memory = _take(_words(state + 8 * IN_MEMORY), wanted)
    heap = _words(state + 8 * (IN_MEMORY if in_memory >= 0 else IN_FILE))
    unit = in_memory if in_memory >= 0 else _take(heap, wanted)
    untouched = heap[_UNTOUCHED]
    if unit >= 0:
        heap[_UNTOUCHED] = max(untouched, unit + wanted)
    _unlock(state)
    if unit < 0:
        return 0
    address: int = heap[_START] + unit * UNIT
    # The disk's room is reserved, since a write to a map of a full disk would kill the process.
    if heap[_FILE] >= 0 and _reserve(heap[_FILE], unit * UNIT, wanted * UNIT):
        _give_back(heap, unit, wanted)
        _release(state, address)
        return 0
    if is_zeroed and unit < untouched:
        _memset(address, 0, min(size, (untouched - unit) * UNIT))
    return address


@kernel_part
def _allocate(state: int, size: int, is_zeroed: bool) -> int:
    """What the heaps do not take is left to `malloc`."""
    is_ours = size >= _LEAST_BYTES and _words(state)[PROCESS] == _process()
    address = _from_heaps(state, size, is_zeroed) if is_ours else 0
    if not address:
        address = _calloc(1, size) if is_zeroed else _malloc(size)
    return address


@kernel_part
def _release(state: int, address: int) -> None:
    """Within a scope the pages are kept for the next array, since fresh ones are slow to get."""
    if not _heap_of(state, address):
        _free(address)
    elif _words(state)[PROCESS] == _process():  # After a fork, the file is still the parent's.
        heap = _words(_heap_of(state, address))
        table, unit = _words(heap[_TABLE]), (address - heap[_START]) // UNIT
        if not _words(state)[SCOPES]:
            _give_back(heap, unit, -table[unit])
        _lock(state)
        table[unit] = -table[unit]
        _unlock(state)


def _numpy_malloc(state: int, size: int) -> int:
    return _allocate(state, size, as_bool(False))


def _numpy_calloc(state: int, count: int, size: int) -> int:
    return _allocate(state, count * size, as_bool(True))


def _numpy_realloc(state: int, address: int, size: int) -> int:
    if not _heap_of(state, address):
        return int(_realloc(address, size))
    heap = _words(_heap_of(state, address))
    room = -_words(heap[_TABLE])[(address - heap[_START]) // UNIT] * UNIT
    moved = _allocate(state, size, as_bool(False))
    if moved:
        _memcpy(moved, address, min(size, room))
        _release(state, address)
    return moved


def _numpy_free(state: int, address: int, _size: int) -> None:
    _release(state, address)


def give_back_free_blocks(state: int) -> None:
    """Return to the system the pages that no array has."""
    _giver().ctypes(state)


@cache
def _giver() -> Any:
    return c_function(_give_back_all, types.void(_word))


def _give_back_all(state: int) -> None:
    _lock(state)
    for first in (IN_MEMORY, IN_FILE):
        heap, unit = _words(state + 8 * first), as_int(0)
        while unit < heap[_UNITS]:
            length = _words(heap[_TABLE])[unit]
            if length > 0:
                _give_back(heap, unit, length)
            unit += abs(length)
    _unlock(state)
