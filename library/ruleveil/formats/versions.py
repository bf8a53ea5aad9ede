"""New versions of a file, with transactions appended or deleted."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.formats.containers import open_container
from ruleveil.formats.dataset import Dataset
from ruleveil.formats.frame import listed
from ruleveil.formats.grid import NO_CELL, Grid
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.loading import dataset_of
from ruleveil.schemas.read_options import ReadOptions


@dataclass(frozen=True, eq=False)
class Revision:
    """The new version's transactions are the parent's, less `removed`, with `added`.

    A transaction that gains items is in both, as it was and as it is. Each of the two has its own labels.
    """

    reading: ReadOptions
    removed: Transactions
    added: Transactions


def append(parent: Dataset, addition: Path, out: Path) -> Revision:
    """Write the parent's rows and then those of `addition`. A key that the parent has gains the new items."""
    old, new = _pair(parent, addition)
    if not new.transactions.n:
        raise UnreadableFile("the file to append holds no transaction")
    removed, added = _growth(old, new)
    old.container.accept(new.container, new.frame.rows)
    speller = old.speller()
    codes = speller.lexicon.add(new.body.lexicon.spellings, new.body.lexicon.values)
    codes[NO_CELL] = NO_CELL
    below = Grid(new.body.indptr, codes[new.body.codes], np.zeros_like(new.body.lines), speller.lexicon)
    sides = {
        column: np.concatenate([old.frame.rows.column(column), codes[_side_of(new, old, column)]])
        for column in old.sides
    }
    reading = old.save(old.sheet(Grid.stack([old.body, below], speller.lexicon), sides, speller), out)
    return Revision(reading, removed, added)


def delete(parent: Dataset, deletion: Path, out: Path) -> Revision:
    """Write the parent without the transactions of `deletion`, found by key or else by their items."""
    old, doomed = _pair(parent, deletion)
    groups = _find_by_key(old, doomed) if old.has_keys else _find_by_items(old, doomed)
    numbers = np.sort(old.contents.numbers[groups])
    removed = old.transactions.take(numbers[numbers >= 0])
    if len(removed) == len(old.transactions):
        raise InvalidSpec("this would delete every transaction; delete the dataset instead")
    kept = ~np.isin(old.contents.groups, groups)
    sides = {column: old.frame.rows.column(column)[kept] for column in old.sides}
    reading = old.save(old.sheet(old.body.where(kept), sides, old.speller()), out)
    return Revision(reading, Transactions.from_baskets(removed), Transactions.from_baskets([]))


def _pair(parent: Dataset, path: Path) -> tuple[GridDataset, GridDataset]:
    """The parent, and a second file read in the same way."""
    if not isinstance(parent, GridDataset):
        raise TypeError("the parent must come from `read`")
    other = dataset_of(open_container(path, parent.reading), find_margins=bool(parent.reading.header))
    ours, theirs = _shape(parent), _shape(other)
    if ours != theirs:
        raise UnreadableFile(f"the file has the columns {listed(theirs)}, but the dataset has {listed(ours)}")
    if (
        parent.layout == "basket"
        and len(parent.frame.header)
        and parent.frame.titles[0] != other.frame.titles[0]
    ):
        raise UnreadableFile(f"the file must start with the dataset's header, {listed(parent.frame.titles)}")
    return parent, other


def _shape(data: GridDataset) -> list[str]:
    """Baskets may be of any width."""
    return [data.frame.names[c] for c in data.columns if data.layout != "basket" or c in data.sides]


def _side_of(new: GridDataset, old: GridDataset, column: int) -> Ints:
    if column in old.spare:
        return np.full(len(new.body), NO_CELL)
    return new.frame.rows.column(new.frame.names.index(old.frame.names[column]))


def _growth(old: GridDataset, new: GridDataset) -> tuple[Transactions, Transactions]:
    """The parent's transactions that gain items, and all that are new or have grown."""
    earlier = np.full(len(new.transactions), -1)
    if old.key:
        groups = new.group_keys().index_in(old.group_keys())
        if (groups >= 0).any() and (old.layout == "table" or not old.has_keys):
            line = new.body.lines[new.contents.firsts[(groups >= 0).argmax()]]
            raise InvalidSpec(
                f"line {line} has the id of a row that the dataset holds; give new rows new ids"
            )
        earlier = np.where(groups >= 0, old.contents.numbers[groups], -1)[new.contents.mined_groups]
    if (earlier < 0).all():
        return Transactions.from_baskets([]), new.transactions
    removed, added = [], []
    for number, items in zip(earlier.tolist(), new.transactions, strict=True):
        before = set(old.transactions.names(old.transactions.row(number)) if number >= 0 else ())
        if not before.issuperset(items):
            removed.append(before)
            added.append(before.union(items))
    return Transactions.from_baskets(removed), Transactions.from_baskets(added)


def _find_by_key(old: GridDataset, doomed: GridDataset) -> Ints:
    groups = doomed.group_keys().index_in(old.group_keys())
    if (groups < 0).any():
        raise _absent(doomed, int(groups.argmin()), "key")
    return groups


def _find_by_items(old: GridDataset, doomed: GridDataset) -> Ints:
    """Among rows with the same items, one that also agrees in its other cells goes first."""
    if not doomed.transactions.n:
        raise UnreadableFile("the file of deletions holds no transaction")
    wanted, data = list(doomed.transactions), old.transactions
    known = np.array([label in doomed.transactions.ids for label in data.labels])
    suspects = np.flatnonzero(np.logical_and.reduceat(known[data.items], data.indptr[:-1]))
    held = list(data.take(suspects))
    found: dict[int, int] = {}
    rows = zip(_rows(doomed, np.arange(len(wanted))), wanted, strict=True)
    _match(list(rows), list(zip(_rows(old, suspects), held, strict=True)), found)
    _match(wanted, held, found)
    if missing := [number for number in range(len(wanted)) if number not in found]:
        raise _absent(doomed, doomed.contents.mined_groups[missing[0]], "items")
    return old.contents.mined_groups[suspects[list(found.values())]]


def _rows(data: GridDataset, transactions: Ints) -> list[str]:
    rows = data.frame.rows.take(data.contents.firsts[data.contents.mined_groups[transactions]])
    rows = rows.without_trailing(~rows.filled())
    return list(rows.lexicon.values.take(rows.codes).joined(rows.indptr, "\0"))


def _match(wanted: Sequence[Hashable], held: Sequence[Hashable], found: dict[int, int]) -> None:
    """Pair each of `wanted` that `found` lacks with an equal one of `held` that is still free."""
    taken, free = set(found.values()), defaultdict(list)
    for number in reversed(range(len(held))):
        if number not in taken:
            free[held[number]].append(number)
    for number, entry in enumerate(wanted):
        if number not in found and free[entry]:
            found[number] = free[entry].pop()


def _absent(doomed: GridDataset, group: int, what: str) -> InvalidSpec:
    line = doomed.body.lines[doomed.contents.firsts[group]]
    return InvalidSpec(
        f"the dataset has no transaction left with the {what} of line {line}; nothing was deleted"
    )
