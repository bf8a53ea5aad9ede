"""Lines up the parts of a large file with the parts of earlier releases.

A line moves only within a part. So the transactions that were sent in one part must stay together in every
later release, which then makes the same moves again. Such a set of transactions is a *lineage*.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, distinct, numbered, positions
from ruleveil.core.file_rows import FileRows
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import LimitExceeded
from ruleveil.releases import Ledger, merged
from ruleveil.releases.background import StoredLedger
from ruleveil.releases.matching import contents, singles, unusual_rows
from ruleveil.releases.recognition import have_like_sizes
from ruleveil.releases.recurrence import Recurrence

_MANY, _HARDLY_ANY, _SOME = 1000, 0.01, 0.2
_TELLING_BASKETS = 10
_RECURRING = {True: 0.5, False: 0.005}
"""The share of unusual baskets that recur if a file repeats a ledger, by whether both have keys."""
_NEARLY_ALL = 0.98
_SAMPLE = 250_000


class NeedsOnePart(LimitExceeded):
    """The job cannot be done in parts."""


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """By transaction."""

    keys: Ints | None
    contents: Ints
    sizes: Ints
    unusual: Bools


@dataclass(frozen=True, eq=False)
class Match:
    rows: Ints
    """The file's transactions that a ledger seems to hold."""
    by_key: bool
    is_sure: bool


class FileIndex:
    """Numbers the transactions part after part."""

    def __init__(self, found: Sequence[Fingerprints | None]) -> None:
        """None stands for a part of which no row is to be sent."""
        self.sizes, parts = [len(part.contents) if part else 0 for part in found], list(filter(None, found))
        self.parts = np.repeat(np.arange(len(found), dtype=np.int16), self.sizes)
        self._contents = np.concatenate([part.contents for part in parts])
        self._sizes = np.concatenate([part.sizes for part in parts])
        self._unusual = np.concatenate([part.unusual for part in parts])
        keys = [part.keys for part in parts if part.keys is not None]
        self._by_key = _sorted(np.concatenate(keys)) if len(keys) == len(parts) else None

    def holds_some_of(self, ledger: Ledger) -> bool:
        match = self.match(ledger)
        return bool(match and match.is_sure)

    def match(self, ledger: Ledger) -> Match | None:
        """It errs towards a match, since `History` then judges each transaction in its part."""
        sent, has_keys = contents(ledger.original), ledger.keys is not None and self._by_key is not None
        if ledger.keys is not None and self._by_key:
            rows = _found(self._by_key, ledger.keys)
            found, rows = rows >= 0, rows[rows >= 0]
            same = rows[self._contents[rows] == sent[found]]
            if have_like_sizes(self._sizes[rows], ledger.original.lengths[found]):
                return Match(rows, by_key=True, is_sure=True)
            has_begun_again = len(rows) >= _MANY and len(same) < _HARDLY_ANY * len(rows)
            if len(rows) and not has_begun_again:
                is_sure = bool(self._unusual[same].any() or len(same) >= _SOME * len(rows))
                return Match(rows, by_key=True, is_sure=is_sure)
        # Items that sell as a set make a basket look unusual, but such a basket comes again and again.
        unusual = unusual_rows(ledger.original, len(self.parts)) & np.isin(sent, singles(sent))
        rows = _found(self._by_content, sent[unusual])
        rows, possible = rows[rows >= 0], min(unusual.sum(), self._unusual.sum())
        is_repeated = len(rows) >= max(_TELLING_BASKETS, _RECURRING[has_keys] * possible)
        if is_repeated:
            return Match(rows, by_key=False, is_sure=True)
        # Short baskets are never unusual, but a release of them still recurs beyond chance.
        if not has_keys and Recurrence.of(self._sampled(sent), self._sample).some_recur:
            return Match(np.flatnonzero(np.isin(self._contents, sent)), by_key=False, is_sure=True)
        return None

    def _sampled(self, baskets: Ints) -> Ints:
        """Those of some kinds, which are the same kinds in any file, and the fewer the larger this one is."""
        return baskets[baskets % (1 + len(self.parts) // _SAMPLE) == 0]

    @cached_property
    def _sample(self) -> Ints:
        return self._sampled(self._contents)

    def only_part(self, match: Match) -> int | None:
        """The part that has all of a match, as when the same file is cut again."""
        sizes = np.bincount(self.parts[match.rows])
        return (
            int(sizes.argmax())
            if sizes.max() >= (1 if match.by_key else _NEARLY_ALL) * len(match.rows)
            else None
        )

    @cached_property
    def _by_content(self) -> tuple[Ints, Ints]:
        return _sorted(self._contents)


def _sorted(values: Ints) -> tuple[Ints, Ints]:
    order = np.argsort(values, kind="stable")
    return values[order], np.append(order.astype(np.int32), np.int32(-1))


def _found(index: tuple[Ints, Ints], wanted: Ints) -> Ints:
    return index[1][positions(index[0], wanted)]


def lineages(ledgers: Sequence[StoredLedger], size: int) -> Iterator[Ledger]:
    """Newest first, each with no transaction of another. Small ones are joined, up to `size` bytes."""
    roots = list(range(len(ledgers)))

    def root(number: int) -> int:
        return number if roots[number] == number else root(roots[number])

    first_holder: dict[int, int] = {}
    for number, ledger in enumerate(ledgers):
        # A part numbers its new transactions on from a random id, so the high bits tell where they began.
        for origin in distinct(ledger.load().ids >> 32).tolist():
            first, other = sorted((root(first_holder.setdefault(origin, number)), root(number)))
            roots[other] = first
    members = defaultdict(list)
    for number, ledger in enumerate(ledgers):
        members[root(number)].append(ledger)
    joined: list[Ledger] = []
    room = size
    for group in members.values():
        needed = max(ledger.size() for ledger in group)
        if joined and needed > room:
            yield merged(joined)
            joined, room = [], size
        joined.append(reduce(lambda newer, older: merged([newer, older]), (each.load() for each in group)))
        room -= needed
    if joined:
        yield merged(joined)


def digest(ledger: Ledger) -> Ledger:
    """All that planning asks of a ledger, with one transaction that holds every item that was sent."""
    data = ledger.sent.transactions
    items = np.flatnonzero(data.item_counts).astype(np.int32)
    classes = replace(RowClasses.uniform(1), release=np.array([ledger.next_release - 1], np.int32))
    sent = FileRows(Transactions(np.array([0, len(items)]), items, data.labels), known_classes=classes)
    only_row: dict[str, Any] = {"ids": ledger.ids[:1], "keys": None, "erased": np.ones(1, np.bool_)}
    return replace(ledger, sent=sent, places=np.zeros(len(items)), edits=Edits(), **only_row)


def homes_for(
    index: FileIndex, matches: dict[int, Match], count: int, *, must_cut: bool
) -> tuple[Ints | None, dict[int, int]]:
    """Each transaction's part, or None if the cut can stay, and by part the lineage that it repeats.

    `matches` is by lineage, newest first. The file would need `count` parts if it were all new.
    """
    staying = {index.only_part(match): lineage for lineage, match in matches.items()}
    if not must_cut and None not in staying and len(staying) == len(matches):
        return None, {part: lineage for part, lineage in staying.items() if part is not None}
    if not all(match.by_key for match in matches.values()):
        raise NeedsOnePart(
            "this file repeats transactions that were released before, and has no key by which to find them "
            "in its parts: give each transaction the key that it had then, or send only the new ones"
        )
    homes = np.full(len(index.parts), -1)
    for lineage, match in reversed(matches.items()):
        homes[match.rows] = count + lineage
    is_new = homes < 0
    # Whole parts are joined, so what was cut to be together stays so.
    homes[is_new] = index.parts[is_new] % max(1, int(np.ceil(count * is_new.mean())))
    used = distinct(homes).tolist()
    return numbered(homes), {part: home - count for part, home in enumerate(used) if home >= count}
