"""Bloom-filter outsourcing (Qiu, Li and Wu, 2007). A filter is sent as a basket of its set bits."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.client import Client
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.mining import Rules
from ruleveil.schemas.sharing_reports import ItemsetCounts
from ruleveil.schemas.spec import MineSpec
from ruleveil.sharing.counting import Counter
from ruleveil.sharing.levels import mine_by_levels, rules_of
from ruleveil.sharing.private.disguise import Disguise, WrongAnswer, uploaded

HASHES = 4
MIN_BITS, MAX_BITS = 16, 2**20
_BATCH = 10_000


class BloomFigures(NamedTuple):
    passed: int
    """Itemsets of two or more items that were frequent by the service's counts."""
    false_positives: int
    """Those of them that a recount of the owner's file found infrequent."""

    @property
    def false_positive_rate(self) -> float:
        return self.false_positives / self.passed if self.passed else 0.0


def mine_with_bloom(
    dataset: Dataset, spec: MineSpec, client: Client, bits: int, progress: Progress = silent
) -> tuple[Rules, BloomFigures]:
    """The service's counts are never too low, so recounting those that pass gives the exact rules."""
    if not MIN_BITS <= bits <= MAX_BITS:
        raise InvalidSpec(f"a filter has from {MIN_BITS} to {MAX_BITS:,} bits, not {bits}")
    data, disguise = dataset.transactions, Disguise(dataset)
    item_bits = [
        [f"b{disguise.number('bit', turn, label) % bits}" for turn in range(HASHES)] for label in data.labels
    ]
    counter, min_count = Counter(data), spec.thresholds.min_count(data.n)
    recounts: list[int] = []

    def filter_of(items: Iterable[int]) -> list[str]:
        return sorted({bit for item in items for bit in item_bits[item]})

    def count(itemsets: Ints) -> Ints:
        if itemsets.shape[1] == 1:
            return data.item_counts[itemsets[:, 0]]
        filters = [filter_of(itemset) for itemset in itemsets.tolist()]
        counts = _covering(client, remote.id, filters, progress)
        passed = counts >= min_count
        counts[passed] = counter.counts(itemsets[passed])
        recounts.extend(counts[passed].tolist())
        return counts

    rows = (" ".join(filter_of(data.row(t).tolist())) for t in range(len(data)))
    with uploaded(client, rows, progress) as remote:
        rules = rules_of(mine_by_levels(count, data.labels, data.n, spec, _BATCH), spec)
    return rules, BloomFigures(len(recounts), sum(recount < min_count for recount in recounts))


def _covering(client: Client, dataset: str, filters: list[list[str]], progress: Progress) -> Ints:
    """How many rows cover each filter. Asked in sorted order, as the items' own order is alphabetical."""
    order = sorted(range(len(filters)), key=filters.__getitem__)
    job = client.run("count", dataset, itemsets=sorted(filters), progress=progress)
    answers = client.report(job, ItemsetCounts).counts
    if len(answers) != len(filters):
        raise WrongAnswer("the service did not count every filter")
    return np.array(answers)[np.argsort(order)]
