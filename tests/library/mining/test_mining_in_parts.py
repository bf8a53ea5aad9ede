from typing import get_args

import numpy as np
import pytest

from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import OnePart
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.mining import Database, MinedData, apriori, frequent_itemsets, mine, partition, rule_links
from ruleveil.mining.limits import Effort
from ruleveil.mining.mined_data import affordable_itemsets
from ruleveil.mining.recount import count_in
from ruleveil.preparation.cost_thresholds import pick_support
from ruleveil.schemas.sharing_specs import CountSpec
from ruleveil.schemas.spec import Miner, MineSpec
from ruleveil.sharing.counting import count_itemsets
from tests.library.mining.splits import cut
from tests.support import brute_itemsets

SPEC = MineSpec(min_count=30, min_confidence=0.3)


def shop(seed, n=400):
    """Sorted, so that the parts are far from random samples."""
    rng = np.random.default_rng(seed)
    shares = rng.random(n)[:, None] * np.linspace(1, 0.2, 9)
    baskets = [[*np.array([*"abcdefghi"])[row], "z"] for row in rng.random(shares.shape) < shares]
    return sorted([str(item) for item in basket[: 20 if seed % 2 else -1]] or ["y"] for basket in baskets)


@pytest.mark.parametrize("seed", range(24))
def test_any_split_gives_the_rules_of_the_whole(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(rule_links, "_TABLE_CELLS", 20_000)
    rng, baskets = np.random.default_rng(seed), shop(seed)
    data = Transactions.from_baskets(baskets)
    parts = cut(data, np.sort(rng.choice([0, 1, 3, 100, 250, 398], seed % 5)), tmp_path)
    offered = {
        "max_length": 3,
        "max_consequent": 1,
        "antecedent_items": [*"abcd"],
        "consequent_items": [*"dg"],
    }
    asked = {name: value for name, value in offered.items() if rng.random() < 0.4}
    asked |= {"min_count": (3, 20, 30)[seed % 3], "min_confidence": 0.4, "miner": get_args(Miner)[seed // 8]}
    whole, summed = mine(data, **asked), mine(parts, **asked)
    assert len(whole)
    assert list(summed.itemsets) == list(whole.itemsets)
    assert summed.ids() == whole.ids()
    assert summed.link.tolist() == whole.link.tolist()
    least = asked["min_count"]
    assert dict(frequent_itemsets(parts, min_count=least)) == brute_itemsets(baskets, least)


def test_min_link_and_tables(tmp_path):
    data = Transactions.from_baskets(shop(0))
    for is_table in (False, True):
        whole, *others = (
            list(mine(Database(source, is_table), SPEC, min_link=0.5))
            for source in (data, cut(data, [90, 300], tmp_path), OnePart(FileRows(data)))
        )
        assert whole
        assert others == [whole] * 2


def test_a_mining_takes_two_passes_even_beside_a_tiny_part_of_long_baskets(tmp_path):
    data = Transactions.from_baskets(
        [[f"i{k}" for k in range(40)]] * 2 + [[f"i{k % 40}"] for k in range(2000)]
    )
    parts = cut(data, [2, 1000], tmp_path)
    assert len(affordable_itemsets(parts, 30, 1000)) == 40
    assert parts.runner.passes == 2


@pytest.mark.parametrize("at_once", [50, 1 << 20])
def test_a_part_that_explodes_is_counted_level_by_level(tmp_path, monkeypatch, at_once):
    for module in (apriori, partition):
        monkeypatch.setattr(module, "CANDIDATES_AT_ONCE", at_once)
    wholesale = [[f"i{k}" for k in range(40)]] * 20
    data = Transactions.from_baskets(wholesale + [[f"i{k % 40}"] for k in range(800)] + shop(0))
    found = frequent_itemsets(cut(data, [20, 500], tmp_path), min_count=30, max_itemsets=1000)
    assert list(found) == list(frequent_itemsets(data, min_count=30))


@pytest.mark.parametrize("min_count", [3, 30])
def test_budgets_and_efforts_bind(tmp_path, min_count):
    data = Transactions.from_baskets(shop(0))
    parts, size = cut(data, [100, 250], tmp_path), len(frequent_itemsets(data, min_count=min_count))
    assert len(frequent_itemsets(parts, min_count=min_count, max_itemsets=size)) == size
    with pytest.raises(BudgetExceeded, match="more than"):
        frequent_itemsets(parts, min_count=min_count, max_itemsets=size - 1)
    with pytest.raises(BudgetExceeded, match="too long"):
        MinedData(parts, SPEC).itemsets(min_count, effort=Effort(1000))


def test_far_too_many_itemsets_are_refused_in_two_passes(tmp_path):
    parts = cut(Transactions.from_baskets([[f"i{k}" for k in range(40)]] * 60), [20, 40], tmp_path)
    with pytest.raises(BudgetExceeded, match="more than 1,000"):
        frequent_itemsets(parts, min_count=30, max_itemsets=1000)
    assert parts.runner.passes == 2


def test_a_support_is_picked_from_one_mining(tmp_path):
    baskets = shop(0, n=3000)
    np.random.default_rng(0).shuffle(baskets)
    data = Transactions.from_baskets(baskets)
    parts = cut(data, [1000, 2000], tmp_path)
    assert pick_support(MinedData(parts, SPEC)) == pick_support(MinedData(data, SPEC)) < 0.2
    assert parts.runner.passes == 2


def test_given_itemsets_are_counted(tmp_path):
    baskets = shop(0)
    parts = cut(Transactions.from_baskets(baskets), [0, 100], tmp_path)
    asked = [["a"], ["a", "nothing"], [*"bcd"]]
    expected = [sum({*names} <= {*basket} for basket in baskets) for names in asked]
    assert count_itemsets(parts, CountSpec(itemsets=asked)).counts == expected


@pytest.mark.parametrize("width", [12, 1500])
def test_mined_itemsets_are_recounted_in_dense_and_in_sparse_rows(tmp_path, width):
    rng = np.random.default_rng(0)
    baskets = [{*map(str, rng.integers(width, size=4))} for _ in range(1500)] * 2
    data = Transactions.from_baskets(baskets)
    itemsets = frequent_itemsets(data, min_count=2)
    assert count_in(cut(data, [700], tmp_path), itemsets).tolist() == itemsets.counts.tolist()
    assert (2 * count_in(data.take(np.arange(1500)), itemsets)).tolist() == itemsets.counts.tolist()
