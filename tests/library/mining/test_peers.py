"""Agreement with other miners on public data."""

from typing import get_args

import pandas as pd
import pytest
from mlxtend.frequent_patterns import association_rules, fpgrowth

from ruleveil.core.transactions import Transactions
from ruleveil.mining import frequent_itemsets, mine
from ruleveil.schemas.spec import Miner
from tests.support import shared

pytestmark = pytest.mark.slow


def baskets_of(name, limit=None):
    return [line.split() for line in shared(f"data/{name}.dat").read_text().splitlines()[:limit]]


@pytest.mark.parametrize(
    ("name", "limit", "min_count"),
    [
        ("retail", 2000, 4),
        ("t10i4d100k", 4000, 12),
        ("bms1", None, 60),
        ("mushroom", None, 2200),
        ("chess", None, 2500),
    ],
)
def test_itemsets_match_pyfim(name, limit, min_count):
    fim = pytest.importorskip("fim", reason="pyfim is missing: make setup GROUPS=--all-groups")
    baskets = baskets_of(name, limit)
    data = Transactions.from_baskets(baskets)
    # pyfim leaves out the items that every transaction holds; one more transaction leaves none such.
    expected = {frozenset(items): count for items, count in fim.eclat([*baskets, ["other"]], supp=-min_count)}
    assert len(expected) > 1000
    for miner in get_args(Miner):
        assert dict(frequent_itemsets(data, min_count=min_count, miner=miner)) == expected


def test_rules_and_measures_match_mlxtend():
    baskets = baskets_of("groceries")
    frame = pd.DataFrame([dict.fromkeys(basket, True) for basket in baskets]).notna()
    # No ratio of counts is near this confidence, where mlxtend's floats could fall on the wrong side.
    theirs = association_rules(fpgrowth(frame, 0.005, use_colnames=True), min_threshold=0.200001)
    expected = {(rule.antecedents, rule.consequents): rule for rule in theirs.itertuples()}
    rules = mine(Transactions.from_baskets(baskets), min_support=0.005, min_confidence=0.200001)
    assert len(rules) == len(expected) > 800
    for rule in rules:
        peer = expected[frozenset(rule.antecedent), frozenset(rule.consequent)]
        for measure in ("support", "confidence", "lift", "leverage", "conviction"):
            assert getattr(rule, measure) == pytest.approx(getattr(peer, measure))
