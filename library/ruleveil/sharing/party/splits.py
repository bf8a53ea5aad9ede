"""The two ways in which data can be split among owners, and how each is counted."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.names import nearest
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded, InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.mining import Itemsets
from ruleveil.sharing.counting import Counter
from ruleveil.sharing.levels import Itemset, mine_by_levels
from ruleveil.sharing.party.network import Network
from ruleveil.sharing.party.secure import Secure, Shared
from ruleveil.sharing.party.session import PartyFailed, Session

MAX_SHARES = 50_000_000
_BATCH = 2000


class ByRows:
    """Each party counts every candidate in its own rows, and the counts are summed in secret."""

    def __init__(self, dataset: Dataset | None, session: Session) -> None:
        own = dataset.transactions if dataset else Transactions.from_baskets([])
        _check_listed(own.labels, session, "item")
        self._own, self._session = own.relabelled(session.names), session

    def mine(self, network: Network) -> Itemsets:
        secure, counter = Secure(network), Counter(self._own)
        n = secure.total(secure.sums(np.array([self._own.n])))
        min_count = _min_count(self._session, n)

        def count(itemsets: Ints) -> Ints:
            return secure.if_frequent(secure.sums(counter.counts(itemsets)), min_count, n)

        return mine_by_levels(count, self._own.labels, n, self._session, _BATCH)


class ByColumns:
    """Each party marks the rows that hold its part of a candidate, and the marks are multiplied in secret."""

    def __init__(self, dataset: Dataset | None, session: Session) -> None:
        self._session = session
        self._own = _by_key(dataset, session) if dataset else _no_items(session)

    def mine(self, network: Network) -> Itemsets:
        own, secure = self._own, Secure(network)
        absences = [secure.vector(place, own.lengths == 0) for place in range(len(network.parties))]
        n = len(own) - secure.total(secure.overlaps([absences]))
        min_count = _min_count(self._session, n)
        # A frequent item is part of the result, so its owner may name it.
        owners = _owners(network.exchange(own.names(np.flatnonzero(own.item_counts >= min_count))))
        labels = sorted(owners)
        joint = _JointCounter(own.relabelled(labels), [owners[label] for label in labels], secure)

        def count(itemsets: Ints) -> Ints:
            return secure.if_frequent(joint.counts(itemsets), min_count, n)

        return mine_by_levels(count, labels, n, self._session, _BATCH)


class _JointCounter:
    def __init__(self, own: Transactions, owners: list[int], secure: Secure) -> None:
        self._own, self._owners, self._secure = own, owners, secure
        self._vectors: dict[Itemset, Shared] = {}

    def counts(self, itemsets: Ints) -> Shared:
        """An itemset that lies with one party needs no product. The others lack its items and count 0."""
        counts = self._secure.sums(Counter(self._own).counts(itemsets))
        split = {at: parts for at, row in enumerate(itemsets.tolist()) if len(parts := self._parts(row)) > 1}
        if not split:
            return counts
        if len(self._vectors.keys() | chain(*split.values())) * len(self._own) > MAX_SHARES:
            raise BudgetExceeded(
                f"over {MAX_SHARES:,} secret values would be needed: raise the minimum support"
            )
        products = self._secure.overlaps([[self._vector(part) for part in parts] for parts in split.values()])
        return self._secure.replaced(counts, np.array(list(split)), products)

    def _parts(self, itemset: list[int]) -> list[Itemset]:
        by_owner = defaultdict(list)
        for item in itemset:
            by_owner[self._owners[item]].append(item)
        return [tuple(items) for items in by_owner.values()]

    def _vector(self, part: Itemset) -> Shared:
        if part not in self._vectors:
            held: Bools = np.zeros(len(self._own), np.bool_)
            held[self._own.supporters(part)] = True
            self._vectors[part] = self._secure.vector(self._owners[part[0]], held)
        return self._vectors[part]


def _by_key(dataset: Dataset, session: Session) -> Transactions:
    """A row for each key of the catalogue, empty where this party has nothing."""
    data, key = dataset.transactions, dataset.summary.reading.transaction
    if not key:
        raise InvalidSpec("a split by columns matches rows by key: name the key's column with `transaction`")
    frame = dataset.rows(key)
    parts = ([column.values[code] for code in column.codes.tolist()] for column in frame.columns.values())
    keys = [",".join(values) for values in zip(*parts, strict=True)]
    _check_listed(keys, session, "key")
    rows = {name: row for row, name in enumerate(session.names)}
    return Transactions.from_pairs(
        np.array([rows[name] for name in keys]), frame.entry_items, data.labels, len(rows)
    )


def _no_items(session: Session) -> Transactions:
    return Transactions(np.zeros(len(session.names) + 1, np.int64), np.empty(0, np.int32), ())


def _check_listed(names: Iterable[str], session: Session, kind: str) -> None:
    """Another spelling would silently count as another thing."""
    if unlisted := sorted(set(names).difference(session.names)):
        more = f", nor {len(unlisted) - 1:,} more" if unlisted[1:] else ""
        hint = nearest(unlisted[0], session.names)
        raise InvalidSpec(f"the catalogue does not list the {kind} {unlisted[0]!r}{hint}{more}")


def _min_count(session: Session, n: int) -> int:
    if not n:
        raise PartyFailed("no party holds any data")
    return session.thresholds.min_count(n)


def _owners(items_by_party: dict[str, list[str]]) -> dict[str, int]:
    owners: dict[str, int] = {}
    for place, (party, items) in enumerate(items_by_party.items()):
        for item in items:
            if owners.setdefault(item, place) != place:
                first = list(items_by_party)[owners[item]]
                raise PartyFailed(f"both {first} and {party} hold {item!r}, but a column has one owner")
    return owners
