from fnmatch import fnmatchcase
from typing import get_args

import numpy as np
import pytest

from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded, InvalidSpec, UnknownItem
from ruleveil.mining import Matrix, frequent_itemsets, mine
from ruleveil.schemas.spec import Miner, SanitizeSpec
from tests.support import brute_itemsets, brute_rules, random_baskets

every_miner = pytest.mark.parametrize("miner", get_args(Miner))
WHOLESALE = [[f"i{number}" for number in range(40)]] * 2


def allows(limits, left, right):
    def are_among(items, globs):
        return all(any(fnmatchcase(item, glob) for glob in globs) for item in items)

    return (
        len(left | right) <= limits.get("max_length", 99)
        and len(left) <= limits.get("max_antecedent", 99)
        and len(right) <= limits.get("max_consequent", 99)
        and are_among(left, limits.get("antecedent_items", "*"))
        and are_among(right, limits.get("consequent_items", "*"))
    )


@pytest.mark.parametrize("seed", range(40))
def test_limited_rules_are_those_of_brute_force_that_keep_the_limits(seed):
    rng = np.random.default_rng(seed)
    # In some, `z` is in every basket, which miners treat specially.
    baskets = [[*basket, *"z" * (seed % 2)] for basket in random_baskets(seed, n=20)] * 2
    data = Transactions.from_baskets(baskets)
    offered = {
        "max_length": int(rng.integers(2, 5)),
        "max_antecedent": int(rng.integers(1, 4)),
        "max_consequent": int(rng.integers(1, 3)),
        "antecedent_items": rng.choice(data.labels, rng.integers(2, 7)).tolist(),
        "consequent_items": rng.choice(data.labels, rng.integers(1, 4)).tolist(),
    }
    limits = {name: value for name, value in offered.items() if rng.random() < 0.5}
    at = {"min_count": 2 + seed % 3, "min_confidence": (0, 0.5)[seed % 4 // 2]}
    expected = {rule for rule in brute_rules(baskets, **at) if allows(limits, *rule)}
    unlimited = {rule.id: rule for rule in mine(data, **at)}
    first, *others = (
        list(mine(source, miner=miner, **at, **limits))
        for miner in get_args(Miner)
        for source in (data, Matrix.of(data))
    )
    assert {(frozenset(rule.antecedent), frozenset(rule.consequent)) for rule in first} == expected
    assert first == [unlimited[rule.id] for rule in first]
    assert len(first) == len(expected)
    assert others == [first] * 5


@every_miner
@pytest.mark.parametrize("max_length", [1, 2, 3, 1000])
def test_limited_itemsets_match_brute_force(miner, max_length):
    baskets = random_baskets(3)
    found = frequent_itemsets(
        Transactions.from_baskets(baskets), min_count=2, miner=miner, max_length=max_length, items=[*"abcde"]
    )
    assert dict(found) == {
        itemset: count
        for itemset, count in brute_itemsets(baskets, 2).items()
        if len(itemset) <= max_length and itemset <= {*"abcde"}
    }


@every_miner
@pytest.mark.parametrize(
    ("limits", "itemsets", "rules"),
    [
        ({"max_length": 2}, 40 + 780, 2 * 780),
        ({"max_antecedent": 1, "max_consequent": 1}, 40 + 780, 2 * 780),
        ({"antecedent_items": ["i0"], "max_consequent": 1}, 40 + 780 + 741, 39),
        ({"antecedent_items": ["i0", "i1"], "consequent_items": ["i2"]}, 7, 3),
        ({"consequent_items": ["jam"]}, 3, 1),
    ],
)
def test_the_miner_never_visits_what_the_limits_rule_out(miner, limits, itemsets, rules):
    data = Transactions.from_baskets([*WHOLESALE, ["tea", "jam"], ["tea", "jam"]])
    found = mine(data, min_count=2, min_confidence=1, miner=miner, max_itemsets=itemsets + 3, **limits)
    assert sum("tea" not in rule.antecedent + rule.consequent for rule in found) == (
        rules if rules > 1 else 0
    )
    assert len(found) >= rules


def test_long_rows_are_mined_as_bitsets_with_the_same_result():
    held = np.random.default_rng(0).random((500, 600)) < 0.55
    data = Transactions.from_baskets([[f"{item:03}" for item in np.flatnonzero(row)] for row in held])
    together = held.T.astype(float) @ held
    found = frequent_itemsets(data, min_count=180, max_length=2)
    assert dict(found) == {
        frozenset((f"{a:03}", f"{b:03}")): together[a, b] for a, b in np.argwhere(np.triu(together) >= 180)
    }


def test_an_exact_name_is_no_glob_and_a_typo_is_refused():
    data, at = Transactions.from_baskets([["tea", "a*", "ab"]]), {"min_count": 1, "min_confidence": 1}
    for glob, expected in (("a*", {"a*"}), ("A?", {"a*", "ab"})):
        rules = mine(data, consequent_items=[glob], **at)
        assert {item for rule in rules for item in rule.consequent} == expected
    with pytest.raises(UnknownItem, match=r"'teaa' matches no item.*'tea'"):
        mine(data, antecedent_items=["teaa"], **at)


@pytest.mark.parametrize("budget", [{"max_itemsets": 1000}, {"max_rules": 10, "max_length": 3}])
def test_a_refusal_advises_the_limits(budget):
    with pytest.raises(BudgetExceeded, match=r"max_length.*consequent_items"):
        mine(Transactions.from_baskets(WHOLESALE), min_count=2, min_confidence=1, **budget)


def test_a_spec_for_hiding_takes_no_limit():
    with pytest.raises(InvalidSpec, match="max_length: unknown field"):
        SanitizeSpec.checked({"sensitive": [{"products": "tea"}], "max_length": 2})
