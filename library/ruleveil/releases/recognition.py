"""Decides which transactions of a file were sent before."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec
from ruleveil.releases.alignment import LONGEST_RUN, anchors, extended, with_gaps_filled
from ruleveil.releases.late_lines import are_earlier_orders
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.matching import by_content, by_key, contents, mixed, singles, unusual_rows
from ruleveil.releases.recurrence import Recurrence, recurs

_SOME, _NEARLY_ALL = 0.2, 0.9
_TELLING_BASKETS = 10
_TELLING_SIZES, _LIKE_SIZES = 30, 0.7
"""The sizes of so many unrelated transactions do not correlate so well by chance."""


class ItemsRenamed(InvalidSpec):
    def __init__(self, transactions: int) -> None:
        self.transactions = transactions
        super().__init__(
            f"{transactions:,} of these transactions were sent before with other names for their items, so "
            "their edits cannot be repeated. Read this file with the item column of the earlier release, or "
            "leave those transactions out. If the copy is for somebody else, name them in `recipient`"
        )


@dataclass(frozen=True, eq=False)
class Recognition:
    match: Ints
    """For each row, the ledger's row that it may be, or -1."""
    is_same: Bools
    """Whether it is that one, and not a new sale that has its number or looks like it."""


def recognise(ledger: Ledger, data: Transactions, keys: Ints | None) -> Recognition:
    """Where the edits have been erased, only the items that were never edited can be compared."""
    unedited, old = (_without(each, ledger.erased_items) for each in (data, ledger.original))
    if keys is not None and ledger.keys is not None:
        _check_item_names(ledger.original, data, by_key(keys, ledger.keys))
        found = _by_keys(unedited, old, keys, ledger.keys)
        found = _confirmed(found, ledger, data, unedited) if ledger.erased_items else found
        return _despite_renumbering(found, ledger, data, unedited, old)
    return _without_keys(ledger, data, unedited, old)


def with_late_lines(
    found: Recognition, ledger: Ledger, file: FileRows, keys: Ints
) -> tuple[Recognition, Bools]:
    """Also knows the rows that bring more lines for an earlier order. Returns which hold only a part."""
    assert ledger.keys is not None
    keyed = by_key(keys, ledger.keys)
    is_part = np.zeros(len(keys), np.bool_)
    rows = np.flatnonzero((keyed >= 0) & ~found.is_same)
    rows = rows[~np.isin(keyed[rows], found.match[found.is_same])]
    if not len(rows):
        return found, is_part
    rows = rows[are_earlier_orders(ledger, file, rows, keyed[rows])]
    earlier = _without(ledger.original.take(keyed[rows]), ledger.erased_items)
    is_part[rows] = ~_hold_half(file.transactions, rows, earlier)
    is_found = np.isin(np.arange(len(keys)), rows)
    return Recognition(np.where(is_found, keyed, found.match), found.is_same | is_found), is_part


def repeats_erased_choice(ledger: Ledger, data: Transactions) -> bool:
    """Whether the baskets that were chosen from some erased upload recur beyond chance."""
    chosen = ledger.is_of_erased_choice & ~ledger.is_unsent
    if not chosen.any():
        return False
    baskets = contents(_without(data, ledger.erased_items))
    earlier = contents(_without(ledger.original, ledger.erased_items))
    releases = _by_release(ledger.sent.classes.release)
    return any(Recurrence.of(earlier[chosen & own], baskets).some_recur for own in releases)


def _without_keys(
    ledger: Ledger, data: Transactions, unedited: Transactions, old: Transactions
) -> Recognition:
    """Knows rows by their neighbours, and then the rest by their items."""
    lined_up = _by_order(ledger, data, unedited, old)
    match = _by_items(lined_up, unedited, old, ledger.sent.classes.release)
    if ledger.erased_items:
        # If few items were never edited, any basket is alike in those. Most must then recur whole.
        is_whole = _are_equal(data, ledger.original, match)
        is_sure = is_whole | ledger.erased[match]
        if 2 * np.count_nonzero(is_whole) < np.count_nonzero(match >= 0):
            is_sure &= unusual_rows(unedited, len(old))
        match = np.where(is_sure, match, lined_up)
    return Recognition(match, match >= 0)


def _by_order(ledger: Ledger, data: Transactions, unedited: Transactions, old: Transactions) -> Ints:
    """For each row, the earlier row that stood among the same baskets, or -1."""
    new = contents(unedited)
    earlier = contents(old)
    whole = contents(data)
    earlier_whole = contents(ledger.original)
    releases = ledger.sent.classes.release

    def fits(match: Ints) -> Bools:
        return (whole == earlier_whole[match]) | (ledger.erased[match] & (new == earlier[match]))

    match = anchors(whole, earlier_whole)
    if ledger.erased_items:
        match = np.where(match >= 0, match, anchors(new, earlier))
    return with_gaps_filled(extended(match, releases, fits), new, earlier, releases)


def _by_items(lined_up: Ints, data: Transactions, old: Transactions, releases: Ints) -> Ints:
    """Adds to a match the rows that come in another order.

    Small baskets recur in any month, so a release counts only if its baskets recur beyond chance.
    """
    new = contents(data)
    earlier = contents(old)
    match = lined_up.copy()
    free = ~np.isin(np.arange(len(old)), match)

    def pair(wanting: Bools, offered: Bools) -> None:
        match[:] = _paired(match, data, wanting, old, offered)
        free[match[match >= 0]] = False

    every = np.ones(len(data), np.bool_)
    pair(every, _repeated(new[match < 0], earlier, free, releases))
    if Recurrence.of(new[match < 0], earlier[free]).nearly_all_recur:
        pair(every, free)
    unusual = unusual_rows(data, len(old)) & np.isin(new, singles(new))
    in_part = np.zeros_like(free)
    for own in _by_release(releases):
        is_restated = np.mean(~free[own]) >= _NEARLY_ALL
        if is_restated or Recurrence.of(earlier[own & free], new[match < 0]).some_recur:
            in_part |= own
    pair(unusual, in_part)
    return match


def _repeated(baskets: Ints, earlier: Ints, free: Bools, releases: Ints) -> Bools:
    """The `free` rows of each release that comes again among the `baskets`."""
    unplaced = ~np.isin(releases, releases[~free])
    # With no order to go by, a file that has every earlier basket is taken to be cumulative.
    if (free.all() or unplaced.sum() <= LONGEST_RUN) and recurs(earlier[unplaced], baskets).all():
        repeated = unplaced
        baskets = baskets[~recurs(baskets, earlier[unplaced])]
    else:
        repeated = np.zeros_like(free)
    for own in chain(_by_release(releases), [free]):
        rows = own & free & ~repeated
        if Recurrence.of(earlier[rows], baskets).nearly_all_recur:
            repeated |= rows
            baskets = baskets[~recurs(baskets, earlier[rows])]
    return repeated


def _by_release(releases: Ints) -> Iterator[Bools]:
    """The rows that each release sent first, from the newest."""
    return (releases == release for release in np.unique(releases)[::-1])


def _paired(match: Ints, data: Transactions, wanting: Bools, old: Transactions, offered: Bools) -> Ints:
    """The match, with the `wanting` rows that it lacks paired by their items with `offered` ones."""
    rows = np.flatnonzero(wanting & (match < 0))
    old_rows = np.setdiff1d(np.flatnonzero(offered), match)
    match = match.copy()
    if len(rows) and len(old_rows):
        match[rows] = np.append(old_rows, -1)[by_content(data.take(rows), old.take(old_rows))]
    return match


def _without(data: Transactions, names: dict[str, bool]) -> Transactions:
    return data.relabelled([label for label in data.labels if label not in names]) if names else data


def _check_item_names(old: Transactions, data: Transactions, match: Ints) -> None:
    """Orders that were read by code, and now by description, still have their keys and their sizes."""
    rows = np.flatnonzero(match >= 0)
    is_known = np.array([label in old.ids for label in data.labels], np.bool_)
    known = is_known[data.items[data.cells_of(rows)]]
    if 2 * known.sum() < len(known) and have_like_sizes(data.lengths[rows], old.lengths[match[rows]]):
        raise ItemsRenamed(len(rows))


def have_like_sizes(first: Ints, second: Ints) -> bool:
    """Whether the transactions of these sizes, pair by pair, must be the same ones."""
    sizes = np.array([first, second])
    varies = len(first) >= _TELLING_SIZES and np.ptp(sizes, axis=1).all()
    return bool(varies and np.corrcoef(sizes)[0, 1] > _LIKE_SIZES)


def _by_keys(data: Transactions, old: Transactions, keys: Ints, old_keys: Ints) -> Recognition:
    """A corrected order keeps most of its items. An order number that has come round again does not."""
    exact = by_key(mixed(keys, contents(data)), mixed(old_keys, contents(old)))
    match = np.where(exact >= 0, exact, by_key(keys, old_keys))
    rows = np.flatnonzero(match >= 0)
    earlier = old.take(match[rows])
    agrees = _hold_half(data, rows, earlier)
    telling = earlier.lengths > 0
    if 2 * np.count_nonzero(agrees & telling) < np.count_nonzero(telling):
        # The numbering has begun again, so a small basket that agrees does so by chance.
        agrees = ((exact >= 0) & unusual_rows(data, len(rows)))[rows]
    is_same = np.zeros(len(data), np.bool_)
    is_same[rows] = agrees
    return Recognition(match, is_same)


def _hold_half(data: Transactions, rows: Ints, earlier: Transactions) -> Bools:
    """Whether each of these rows has at least half the items of its row in `earlier`."""
    known = earlier.relabelled(data.labels)
    still_held = known.cell_rows[data.find(rows[known.cell_rows], known.items) >= 0]
    return 2 * np.bincount(still_held, minlength=len(rows)) >= earlier.lengths


def _despite_renumbering(
    keyed: Recognition, ledger: Ledger, data: Transactions, unedited: Transactions, old: Transactions
) -> Recognition:
    """An export may give the same orders other keys each time. They are then known by their items."""
    unclaimed = ~np.isin(np.arange(len(old)), keyed.match[keyed.is_same])
    offered = _renumbered(unedited, ~keyed.is_same, old, unclaimed, ledger.sent.classes.release)
    if not offered.any():
        return keyed
    lined_up = _by_order(ledger, data, unedited, old)
    match = np.where(keyed.is_same, keyed.match, np.where(offered[lined_up], lined_up, -1))
    match = _paired(match, unedited, ~keyed.is_same, old, offered)
    return Recognition(match, match >= 0)


def _renumbered(data: Transactions, rows: Bools, old: Transactions, old_rows: Bools, releases: Ints) -> Bools:
    """The `old_rows` of each release that has nearly all the unusual baskets of `rows`, or the reverse.

    Less will not do, as some customers order the same things every month.
    """
    if not (rows.any() and old_rows.any()):
        return np.zeros_like(old_rows)
    telling = old_rows & unusual_rows(old, len(old))
    baskets, count = contents(data)[rows & unusual_rows(data, len(old))], int(releases.max()) + 1
    recurring = np.bincount(releases[telling], np.isin(contents(old)[telling], baskets), count)
    possible = np.minimum(np.bincount(releases[telling], minlength=count), len(baskets))
    return old_rows & (recurring >= np.maximum(_NEARLY_ALL * possible, _TELLING_BASKETS))[releases]


def _confirmed(alike: Recognition, ledger: Ledger, data: Transactions, unedited: Transactions) -> Recognition:
    """If few items were never edited, any basket is alike in those. Some must then recur whole."""
    recurring = alike.is_same & _are_equal(data, ledger.original, alike.match)
    telling = alike.is_same & unusual_rows(unedited, 1)
    if max(recurring.sum(), telling.sum()) >= _SOME * (alike.is_same & ~ledger.is_unsent[alike.match]).sum():
        return alike
    return Recognition(alike.match, telling)


def _are_equal(data: Transactions, old: Transactions, match: Ints) -> Bools:
    return (match >= 0) & (contents(data) == contents(old)[match])
