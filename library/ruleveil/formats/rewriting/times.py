"""A time for each line, as a till stamps it. A missing or doubled one would show a move."""

import re
import zlib
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from ruleveil._utils.arrays import Ints, counts_of, offsets
from ruleveil.core.dates import DAY, HOUR
from ruleveil.formats.lines import Sample
from ruleveil.formats.rewriting.base import Changes, EditedLines
from ruleveil.formats.texts import Texts

_CLOCK = re.compile(r"(?<![\d:+])(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?")
_NEARLY_ALL = 0.95
_GAPS = 500


@dataclass(frozen=True, eq=False)
class LineTimes:
    """An order's earliest line has its first time, and so on. Further lines follow at the usual pace."""

    gaps: tuple[int, ...]
    """Some of the seconds between lines."""
    is_falling: bool
    """Whether the file lists the latest line first."""
    can_be_invented: ClassVar[bool] = True

    @staticmethod
    def find(name: str, sample: Sample) -> "LineTimes | None":
        cells = sample[name]
        seconds = np.array(list(map(_seconds, cells.values)))[cells.codes]
        gaps = np.diff(seconds[np.lexsort([seconds, sample.orders])])[sample.followed]
        days = cells.values.without(r"\d\d?:.*").encoded()[0][cells.codes]
        is_near = (gaps < HOUR) & (np.diff(days)[sample.followed] == 0)
        if not len(gaps) or seconds.min() < 0 or is_near.mean() < _NEARLY_ALL:
            return None
        is_falling = np.sign(np.diff(seconds)[sample.followed]).sum() < 0
        return LineTimes(tuple(gaps[is_near][:_GAPS].tolist()), bool(is_falling))

    def changes(self, name: str, edited: EditedLines) -> Changes:
        before, cells = edited.before, edited.before[name]

        def texts_of(lines: Ints) -> list[str]:
            return list(cells.values.take(cells.codes[lines]))

        def by_time(lines: Ints, orders: Ints, ties: Ints) -> Ints:
            seconds = np.array(list(map(_seconds, texts_of(lines))))
            return np.lexsort([-ties if self.is_falling else ties, seconds, orders])

        lines = edited.edited_lines[edited.orders[edited.edited_lines] < before.count]
        lines = lines[by_time(edited.origins[lines], edited.orders[lines], lines)]
        orders, sizes = np.unique(edited.orders[lines], return_counts=True)
        old, owners = before.lines_of(orders)
        old = old[by_time(old, owners, old)]
        bounds = offsets(counts_of(owners, len(orders)))
        following = old[bounds[1:] - 1] + (-1 if self.is_falling else 1)
        had, limits = texts_of(old), texts_of(np.clip(following, 0, len(before) - 1))
        texts = []
        for (start, end), size, limit in zip(pairwise(bounds.tolist()), sizes.tolist(), limits, strict=True):
            texts += had[start:end][:size] + self._later(had[end - 1], size - (end - start), limit)
        return Changes(lines, Texts.of(texts))

    def _later(self, last: str, count: int, limit: str) -> list[str]:
        """So many times after `last`. They stay ahead of `limit`, the next row's, since files are sorted."""
        if count <= 0 or not (clock := _CLOCK.search(last)):
            return [last] * count
        start = _seconds(last)
        # A clock of twelve hours would change its AM or PM.
        end = start // HOUR * HOUR + HOUR if re.search(r"(?i)\d ?[ap]m", last) else DAY
        if limit[: clock.start()] == last[: clock.start()] and _seconds(limit) > start:
            end = min(end, _seconds(limit))
        draws = [zlib.crc32(f"{last}{number}".encode()) for number in range(count)]
        delays = np.cumsum([self.gaps[draw % len(self.gaps)] for draw in draws])
        if start + delays[-1] >= end:
            delays = delays * (end - start) // (delays[-1] + max(self.gaps) // 2 + 1)
        return [_at(clock, start + delay, draw) for delay, draw in zip(delays.tolist(), draws, strict=True)]

    def __str__(self) -> str:
        return "the lines of each order are timed again"


def _seconds(text: str) -> int:
    """Since midnight, or -1."""
    clock = _CLOCK.search(text)
    return int(clock[1]) * HOUR + int(clock[2]) * 60 + int(clock[3] or 0) if clock else -1


def _at(clock: re.Match[str], seconds: int, draw: int) -> str:
    """The text that holds the clock, with another time. A fraction of a second comes from the draw."""
    text = f"{seconds // HOUR:0{len(clock[1])}}:{seconds // 60 % 60:02}"
    if clock[3]:
        text += f":{seconds % 60:02}"
    if fraction := clock[4]:
        digits = len(fraction.rstrip("0")) - 1
        text += "." + f"{draw % 10**digits:0{digits}}".ljust(len(fraction) - 1, "0")
    return clock.string[: clock.start()] + text + clock.string[clock.end() :]
