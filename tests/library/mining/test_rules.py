import csv
import hashlib
import json
import math
from fractions import Fraction
from typing import get_args

import numpy as np
import pytest

from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded, InvalidSpec
from ruleveil.mining import derive_rules, frequent_itemsets, mine
from ruleveil.schemas.rule import Rule
from ruleveil.schemas.spec import Miner, MineSpec
from tests.support import EXAMPLE_A, brute_itemsets, brute_rules, random_baskets


def mined(baskets, **keywords):
    return mine(Transactions.from_baskets(baskets), **keywords)


def spelled(rules):
    return sorted(f"{''.join(rule.antecedent)}>{''.join(rule.consequent)}" for rule in rules)


@pytest.mark.parametrize("seed", range(18))
def test_all_miners_match_brute_force_in_one_order(seed):
    baskets = random_baskets(seed, n=20)
    thresholds = {"min_count": 1 + seed % 3, "min_confidence": (0, 0.3, 1 / 3, 0.5, 0.75, 1)[seed // 3]}
    first, *others = (list(mined(baskets, miner=miner, **thresholds)) for miner in get_args(Miner))
    sides = {(frozenset(rule.antecedent), frozenset(rule.consequent)) for rule in first}
    assert sides == brute_rules(baskets, **thresholds)
    assert len(first) == len(sides) == len({rule.id for rule in first})
    assert first == sorted(first, key=lambda rule: (-rule.confidence, -rule.count))
    assert others == [first, first]


def test_measures_follow_their_definitions():
    baskets = random_baskets(1)
    share = {itemset: Fraction(count, 40) for itemset, count in brute_itemsets(baskets, 1).items()}
    rules = mined(baskets, min_count=3, min_confidence=0.2)
    assert len(rules) > 100
    for rule in rules:
        left, right = frozenset(rule.antecedent), frozenset(rule.consequent)
        support, confidence = share[left | right], share[left | right] / share[left]
        assert (rule.count, rule.support, rule.confidence) == (
            support * 40,
            float(support),
            float(confidence),
        )
        assert rule.lift == float(confidence / share[right])
        assert rule.leverage == float(support - share[left] * share[right])
        assert rule.conviction == (None if confidence == 1 else float((1 - share[right]) / (1 - confidence)))


def test_example_a():
    frequent_pairs = "ab ac ad bc bd cd ce de"
    pairs = [f"{x}>{y}" for pair in frequent_pairs.split() for x, y in (pair, pair[::-1])]
    triples = "a>bd b>ad ab>d ad>b bd>a a>cd c>ad d>ac ac>d ad>c cd>a c>de d>ce e>cd cd>e ce>d de>c"
    rules = mined(EXAMPLE_A, min_count=3, min_confidence=0.4)
    assert len(rules) == 33
    assert spelled(rules) == sorted(pairs + triples.split())


@pytest.mark.parametrize(
    ("baskets", "min_support", "min_confidence", "expected"),
    [
        pytest.param(
            "XYZ XYZ XYZ XY X XZ", 0.5, 0.75, "Y>X Z>X YZ>X Y>Z Z>Y Y>XZ Z>XY XY>Z XZ>Y", id="example B"
        ),
        pytest.param("ab ab ab ab a c", 0.5, 1, "b>a", id="confidence 1 is inclusive"),
        pytest.param("ab ab ab ab a c", 0.5, 0.8, "a>b b>a", id="4/5 reaches 0.8"),
        pytest.param("ab a a", 0.1, 0.3333333333333333, "a>b b>a", id="1/3 is above 0.3333333333333333"),
        pytest.param("ab a a", 0.1, 0.3333333333333334, "b>a", id="1/3 is below 0.3333333333333334"),
        pytest.param(
            "abc abc", 1, 1, "a>b a>c b>a b>c c>a c>b ab>c ac>b bc>a a>bc b>ac c>ab", id="every split"
        ),
        pytest.param("abc abc a a a", 0.4, 0.9, "b>a b>c c>a c>b ab>c ac>b bc>a b>ac c>ab", id="pruning"),
        pytest.param("ab ab ac ac", 0.5, 0.5, "a>b a>c b>a c>a", id="a shared antecedent"),
        pytest.param("a b c", 0.3, 0, "", id="no rules"),
        pytest.param("", 0.3, 0, "", id="no transactions"),
    ],
)
def test_exactly_these_rules(baskets, min_support, min_confidence, expected):
    rules = mined(baskets.split(), min_support=min_support, min_confidence=min_confidence)
    assert spelled(rules) == sorted(expected.split())


@pytest.mark.parametrize("baskets", [["ab", "c"], ["ab"]])
def test_a_rule_that_never_fails_has_no_conviction_in_json(baskets):
    rules = mined(baskets, min_support=0.5, min_confidence=1)
    assert rules.conviction.tolist() == [math.inf] * 2
    assert [json.loads(rule.model_dump_json())["conviction"] for rule in rules] == [None] * 2


def test_the_budget_is_exact():
    assert len(mined(["abc"] * 2, min_support=1, min_confidence=1, max_rules=12)) == 12
    with pytest.raises(BudgetExceeded, match=r"more than 11 rules.*min_confidence.*max_rules"):
        mined(["abc"] * 2, min_support=1, min_confidence=1, max_rules=11)


def test_billions_of_rules_are_refused():
    with pytest.raises(BudgetExceeded, match="5,000,000 rules"):
        mined([[str(k) for k in range(20)]] * 2, min_support=1, min_confidence=1)


def test_splits_are_pruned_by_confidence():
    """Half a million itemsets have a billion splits, none of which always holds."""
    items = {str(k) for k in range(19)}
    rules = mined([items, *(items - {item} for item in items)], min_count=1, min_confidence=1)
    assert (len(rules.itemsets), len(rules)) == (2**19 - 1, 0)


def test_an_id_depends_on_the_sides_alone():
    def ids(baskets, min_count):
        rules = mined(baskets, min_count=min_count, min_confidence=0)
        return {(rule.antecedent, rule.consequent): rule.id for rule in rules}

    def key(label, half):
        return int.from_bytes(hashlib.blake2b(label, digest_size=16).digest()[half * 8 : half * 8 + 8])

    few = ids(EXAMPLE_A, 3)
    assert few.items() < ids([*EXAMPLE_A, *["0e"] * 9], 1).items()
    assert few[("a",), ("b", "d")] == f"rule_{(key(b'a', 0) + key(b'b', 1) + key(b'd', 1)) % 2**64:016x}"


def test_take():
    rules = mined(EXAMPLE_A, min_count=3, min_confidence=0.4)
    records = list(rules)
    assert list(rules.take(np.array([7, 2]))) == [records[7], records[2]]
    assert list(rules.take(rules.lift > 1)) == [rule for rule in records if rule.lift > 1]


def test_rules_from_itemsets_mined_at_a_lower_support():
    itemsets = frequent_itemsets(Transactions.from_baskets(EXAMPLE_A), min_count=2)
    rules = derive_rules(itemsets, Thresholds(Fraction(1, 3), Fraction(2, 5)), 100)
    assert list(rules) == list(mined(EXAMPLE_A, min_count=3, min_confidence=0.4, links=False))
    with pytest.raises(InvalidSpec, match="mined at a count of 2"):
        derive_rules(itemsets, Thresholds(Fraction(1), absolute=True), 100)


def test_keywords_override_a_spec():
    data, spec = Transactions.from_baskets(EXAMPLE_A), MineSpec(min_count=3, min_confidence=0.4)
    assert (len(mine(data, spec)), len(mine(data, spec, min_confidence=0))) == (33, 34)
    with pytest.raises(InvalidSpec, match="min_confidence"):
        mine(data, min_count=3)


def test_csv_reads_back_whatever_the_labels(tmp_path):
    labels = ["salt, coarse", "a=>b", '=HYPERLINK("x")', "two\r\nlines", "żurek\\"]
    rules = mined([labels, labels[:2], ["oil"]], min_count=1, min_confidence=0.5)
    rules.write_csv(tmp_path / "rules.csv")
    with (tmp_path / "rules.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert not any(row[side].startswith("=") for row in rows for side in ("antecedent", "consequent"))
    for row in rows:
        row.update({side: json.loads(row[side]) for side in ("antecedent", "consequent")})
    assert [Rule(**row | {"conviction": row["conviction"] or None}) for row in rows] == list(rules) != []
