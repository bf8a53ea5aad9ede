import random
from collections import Counter
from typing import get_args

import numpy as np
import pytest

from ruleveil import read
from ruleveil._utils.arrays import offsets
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded, InvalidSpec
from ruleveil.mining import Matrix, apriori, frequent_itemsets
from ruleveil.schemas.spec import Miner
from tests.support import EXAMPLE_A, EXAMPLE_A_TEXT, brute_itemsets, random_baskets

every_miner = pytest.mark.parametrize("miner", get_args(Miner))


def mined(baskets, **keywords):
    return frequent_itemsets(Transactions.from_baskets(baskets), **keywords)


def spelled(itemsets):
    return {"".join(sorted(itemset)): count for itemset, count in itemsets}


def find(itemsets, *wanted):
    items = [itemsets.labels.index(label) for itemset in wanted for label in itemset]
    return itemsets.find(offsets([len(itemset) for itemset in wanted]), np.array(items, int))


def shaped_baskets(seed):
    """Few or many baskets, some repeated often, with items that always come together or are everywhere."""
    rng = random.Random(seed)
    baskets = random_baskets(
        seed, rng.choice([1, 8, 150]), "abcdefghijkl"[: rng.randint(6, 12)], rng.randint(1, 6)
    )
    baskets += rng.choices(baskets[:3], k=rng.choice([0, 5, 300]))
    everywhere = ["y"] * rng.randint(0, 1)
    return [basket + everywhere + ["x"] * ("a" in basket) for basket in baskets]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_all_miners_match_brute_force_in_one_order(seed):
    baskets, min_count = shaped_baskets(seed), (1, 2, 3, 7, 40)[seed % 5]
    first, *others = (list(mined(baskets, min_count=min_count, miner=miner)) for miner in get_args(Miner))
    assert dict(first) == brute_itemsets(baskets, min_count)
    assert len(first) == len(dict(first))
    assert others == [first, first]


@every_miner
def test_wide_sparse_data_matches_brute_force(miner):
    """A rare hub among hundreds of commoner items has a matrix too sparse for bitsets."""
    items = [f"p{k}" for k in range(600)]
    with_hub = [[*basket, "hub"] for basket in random_baskets(1, 400, items, 3)]
    rows = Transactions.from_baskets(with_hub + [[item] for item in items])
    matrix = Matrix(rows, np.repeat([1, 500], [400, 600]))
    expected = Counter(brute_itemsets(with_hub, 1)) + Counter({frozenset([item]): 500 for item in items})
    assert dict(frequent_itemsets(matrix, min_count=1, miner=miner)) == expected


def test_apriori_gives_the_same_in_small_batches(monkeypatch):
    monkeypatch.setattr(apriori, "CANDIDATES_AT_ONCE", 3)
    baskets = random_baskets(0)
    assert list(mined(baskets, min_count=2, miner="apriori")) == list(mined(baskets, min_count=2))


@every_miner
def test_published_examples(miner):
    counts = "a7 b5 c7 d8 e4 ab4 ac5 ad6 bc3 bd4 cd6 ce4 de4 abd3 acd4 cde4"
    assert spelled(mined(EXAMPLE_A, min_count=3, miner=miner)) == {e[:-1]: int(e[-1]) for e in counts.split()}
    example_b = mined(["XYZ", "XYZ", "XYZ", "XY", "X", "XZ"], min_count=3, miner=miner)
    assert spelled(example_b) == {"X": 6, "Y": 4, "Z": 4, "XY": 4, "XZ": 4, "YZ": 3, "XYZ": 3}


@every_miner
@pytest.mark.parametrize(
    ("baskets", "min_support", "count"),
    [
        pytest.param(["ab"] * 7 + ["c"] * 93, 0.07, 7, id="0.07 x 100 is 7"),
        pytest.param(["ab"] * 6 + ["c"] * 94, 0.07, None, id="one short"),
        pytest.param(["ab", "ab", "c", "d"], 0.5, 2, id="the threshold is inclusive"),
        pytest.param(["aq", "ab", "b", "b"], 0.25, 1, id="a shared prefix does not inflate a count"),
        pytest.param(["ba", "ab"], 1, 2, id="order in a basket is immaterial"),
    ],
)
def test_count_of_a_pair(baskets, min_support, count, miner):
    assert spelled(mined(baskets, min_support=min_support, miner=miner)).get("ab") == count


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"min_support": 0}, "above 0 and at most 1"),
        ({"min_support": 5}, "use min_count"),
        ({"min_count": 0}, "min_count"),
        ({}, "exactly one"),
        ({"min_count": 1, "miner": "eclat"}, "fp-growth"),
        ({"min_count": 1, "longest": 3}, "longest: unknown field"),
    ],
)
def test_bad_keywords_are_named(keywords, cause):
    with pytest.raises(InvalidSpec, match=cause):
        mined(["ab"], **keywords)


@every_miner
def test_two_long_baskets_are_refused(miner):
    budget = {"max_itemsets": 100_000} if miner == "apriori" else {}
    with pytest.raises(BudgetExceeded, match=r"raise min_support.*max_itemsets"):
        mined([[str(k) for k in range(40)]] * 2, min_support=1, miner=miner, **budget)


@every_miner
@pytest.mark.parametrize("baskets", [["abcdefghijkl"] * 2, ["a", "b"] * 2, random_baskets(3)])
def test_the_budget_is_exact_and_length_has_no_cap(baskets, miner):
    size = len(brute_itemsets(baskets, 2))
    assert len(mined(baskets, min_count=2, max_itemsets=size, miner=miner)) == size
    with pytest.raises(BudgetExceeded, match="raise min_count"):
        mined(baskets, min_count=2, max_itemsets=size - 1, miner=miner)


@every_miner
def test_many_rare_items(miner):
    baskets = [["hub", f"p{k % 50_000}"] for k in range(100_000)]
    assert list(mined(baskets, min_support=0.01, miner=miner)) == [({"hub"}, 100_000)]


@every_miner
@pytest.mark.parametrize("baskets", [[], ["a", "b", "c"]])
def test_nothing_frequent(baskets, miner):
    itemsets = mined(baskets, min_support=0.9, miner=miner)
    assert (list(itemsets), itemsets.indptr.tolist(), itemsets.items.tolist()) == ([], [0], [])
    assert find(itemsets, *baskets).tolist() == [-1] * len(baskets)


def test_empty_rows_and_unused_labels_do_not_count():
    data = Transactions(np.array([0, 0, 2, 2, 3]), np.array([1, 3, 1], np.int32), ("a", "b", "c", "d"))
    itemsets = frequent_itemsets(data, min_support=0.5)
    assert (itemsets.n, itemsets.min_count, itemsets.labels) == (2, 1, data.labels)
    assert spelled(itemsets) == {"b": 2, "d": 1, "bd": 1}


@every_miner
def test_the_data_is_left_as_it_was(miner):
    data = Transactions.from_baskets(EXAMPLE_A)
    frequent_itemsets(data, min_count=1, miner=miner)
    assert ["".join(row) for row in data] == EXAMPLE_A


def test_a_file_as_read_can_be_mined(tmp_path):
    (tmp_path / "a.dat").write_text(EXAMPLE_A_TEXT)
    assert list(frequent_itemsets(read(tmp_path / "a.dat"), min_count=3)) == list(
        mined(EXAMPLE_A, min_count=3)
    )


def test_arrays_hold_ascending_ids_with_subsets_first():
    data = Transactions.from_baskets(random_baskets(5))
    itemsets = frequent_itemsets(data, min_count=2)
    rows = [row.tolist() for row in np.split(itemsets.items, itemsets.indptr[1:-1])]
    assert all(row == sorted(set(row)) for row in rows)
    assert [data.count(row) for row in rows] == itemsets.counts.tolist()
    assert not any(set(later) < set(row) for place, row in enumerate(rows) for later in rows[place:])


def test_find():
    itemsets = mined(EXAMPLE_A, min_count=3)
    assert itemsets.find(itemsets.indptr, itemsets.items).tolist() == list(range(16))
    assert itemsets.names(find(itemsets, "dca", "e")) == [("a", "c", "d"), ("e",)]
    assert find(itemsets, "", "f", "af", "be", "abc", "abcde").tolist() == [-1] * 6


@pytest.mark.parametrize("min_count", [2, 3, 9, 18, 100])
def test_at_least_equals_mining_again(min_count):
    baskets = random_baskets(7)
    raised, again = mined(baskets, min_count=2).at_least(min_count), mined(baskets, min_count=min_count)
    assert (list(raised), raised.min_count) == (list(again), min_count)
    assert raised.find(again.indptr, again.items).tolist() == list(range(len(again)))


def test_at_least_cannot_lower_the_threshold():
    with pytest.raises(InvalidSpec, match="mined at a count of 3"):
        mined(EXAMPLE_A, min_count=3).at_least(2)


@every_miner
def test_progress_rises_to_the_end_and_changes_nothing(miner):
    shares = []
    itemsets = mined(EXAMPLE_A, min_count=1, miner=miner, progress=lambda stage, done: shares.append(done))
    assert dict(itemsets) == brute_itemsets(EXAMPLE_A, 1)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[1] < shares[-1] == 1
