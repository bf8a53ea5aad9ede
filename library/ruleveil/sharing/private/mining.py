"""Mining on tokens, alone or among RobFrugal's fake transactions."""

from typing import NamedTuple

import numpy as np

from ruleveil.client import Client
from ruleveil.core.progress import Progress, silent
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.formats import Dataset
from ruleveil.mining import Rules
from ruleveil.schemas.spec import MineSpec
from ruleveil.sharing.counting import Counter
from ruleveil.sharing.levels import Itemset, as_itemsets, rules_of, subsets_one_smaller
from ruleveil.sharing.private import frugal
from ruleveil.sharing.private.disguise import Disguise, WrongAnswer, uploaded


class FrugalFigures(NamedTuple):
    fake_transactions: int
    fake_items: int
    groups: int
    weak_groups: int
    """Those that some real transaction holds whole, which helps to tell it from the fakes."""


def mine_privately(dataset: Dataset, spec: MineSpec, client: Client, progress: Progress = silent) -> Rules:
    """The same rules as `ruleveil.mine`, from a service that sees only tokens."""
    no_fakes = dataset.transactions.take(np.empty(0, np.int64))
    return _mine(dataset.transactions, no_fakes, Disguise(dataset), spec, client, progress)


def mine_with_fakes(
    dataset: Dataset, spec: MineSpec, client: Client, k: int, progress: Progress = silent
) -> tuple[Rules, FrugalFigures]:
    """As `mine_privately`, but every token shares its count with at least `k` - 1 others."""
    data, disguise = dataset.transactions, Disguise(dataset)
    groups = frugal.robust_groups(data, k)
    fakes = frugal.fakes(data, groups, np.random.default_rng(disguise.number("fakes")))
    weak = sum(data.count(group) > 0 for group in groups)
    rules = _mine(data, fakes, disguise, spec, client, progress)
    return rules, FrugalFigures(fakes.n, len(fakes.items), len(groups), weak)


def _mine(
    data: Transactions,
    fakes: Transactions,
    disguise: Disguise,
    spec: MineSpec,
    client: Client,
    progress: Progress,
) -> Rules:
    """Asks for the rules of any confidence, since fakes change confidences, and they give every count."""
    min_count = spec.thresholds.min_count(data.n)
    request = spec.model_dump(include={"miner", "max_itemsets", "max_rules"})
    with uploaded(client, [*disguise.baskets(data), *disguise.baskets(fakes)], progress) as remote:
        try:
            job = client.run(
                "mine", remote, request, min_count=min_count, min_confidence=0, progress=progress
            )
        except BudgetExceeded as error:
            error.add_note(
                "A private job asks for the rules of every confidence, so raising that does not help."
            )
            raise
        progress("fetching", 0)
        mixed = {frozenset(rule.antecedent + rule.consequent): rule.count for rule in client.rules(job)}
    if not disguise.names.keys() >= frozenset().union(*mixed):
        raise WrongAnswer("the service's rules hold an item that it was not sent")
    counts: dict[Itemset, int] = {(item,): count for item, count in enumerate(data.item_counts.tolist())}
    among_fakes = Counter(fakes)
    for tokens, count in mixed.items():
        itemset = tuple(sorted(data.ids[disguise.names[token]] for token in tokens))
        counts[itemset] = count - among_fakes.count(itemset)
    frequent = {itemset: count for itemset, count in counts.items() if count >= min_count}
    for itemset, count in frequent.items():
        if any(less and frequent.get(less, 0) < count for less in subsets_one_smaller(itemset)):
            raise WrongAnswer("the service's counts contradict each other")
    return rules_of(as_itemsets(frequent, data.labels, data.n, min_count), spec)
