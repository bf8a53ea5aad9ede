"""Counting the cost never fails or stalls a job."""

import numpy as np
import pytest

import ruleveil
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.mining import MinedData, limits, matrix_apriori
from ruleveil.mining.limits import Effort
from ruleveil.schemas.spec import MineSpec
from tests.library.helpers import read_baskets, rule, write_baskets
from tests.support import brute_rules, random_baskets

AT = {"min_count": 4, "min_confidence": 0.4}
BASKETS = random_baskets(5)


@pytest.mark.parametrize("max_length", [3, 2])
def test_short_rules_are_counted_where_all_are_too_many(tmp_path, max_length):
    def rules(baskets, length=max_length):
        return {(left, right) for left, right in brute_rules(baskets, **AT) if len(left | right) <= length}

    before = rules(BASKETS)
    assert len(rules(BASKETS, max_length + 1)) > len(before)
    left, right = min((*left, *right) for left, right in rules(BASKETS, 2))
    report = ruleveil.sanitize(
        write_baskets(tmp_path / "in.dat", BASKETS),
        output=tmp_path / "out.dat",
        sensitive=[rule(f"{left}=>{right}")],
        hider="mdsrrc",
        max_rules=len(rules(BASKETS, max_length + 1)) - 1,
        **AT,
    ).report
    after, secret = rules(read_baskets(tmp_path / "out.dat")), (frozenset(left), frozenset(right))
    counts = report.counts
    assert (counts.rules, counts.lost, counts.ghost) == (
        len(before),
        len(before - after - {secret}),
        len(after - before),
    )
    assert report.cost_thresholds.max_length == max_length
    assert any(f"up to {max_length} items" in note for note in report.notes)
    assert report.audit.rules[0].more_specific_rules is None


@pytest.mark.slow
@pytest.mark.parametrize("secrecy", ["unlinked", "thresholds"])
def test_with_no_effort_to_spare_a_pattern_still_selects_and_hides_all_its_rules(
    tmp_path, monkeypatch, secrecy
):
    monkeypatch.setattr(limits, "_LEAST_STEPS", 60_000)
    monkeypatch.setattr(limits, "_STEPS_PER_CELL", 0)
    monkeypatch.setattr(matrix_apriori, "STEPS_PER_CELL", 60_000)
    source = write_baskets(tmp_path / "in.dat", BASKETS)
    marks = [{"match": {"antecedent": "a", "consequent": "b"}}]
    ruleveil.sanitize(source, output=tmp_path / "out.dat", sensitive=marks, secrecy=secrecy, **AT)
    matched = [
        any("a" in left and "b" in right for left, right in brute_rules(baskets, **AT))
        for baskets in (BASKETS, read_baskets(tmp_path / "out.dat"))
    ]
    assert matched == [True, False]


def test_an_effort_is_spent_exactly_and_binds_only_those_who_give_one():
    def fresh():
        return MinedData(Transactions.from_baskets(BASKETS), MineSpec(**AT))

    plenty = Effort(10**9)
    expected = dict(fresh().itemsets(2, effort=plenty))
    needed = 10**9 - plenty.steps
    assert dict(fresh().itemsets(2, effort=Effort(needed))) == expected
    mined = fresh()
    with pytest.raises(BudgetExceeded, match="too long"):
        mined.itemsets(2, effort=Effort(needed - 1))
    assert dict(mined.itemsets(2)) == expected


def test_too_many_pairs_are_refused_before_any_is_counted(monkeypatch):
    for miner in ("_mine_linked", "mine_bitsets"):
        monkeypatch.setattr(matrix_apriori, miner, lambda *_: pytest.fail("it began to mine"))
    rng = np.random.default_rng(0)
    data = Transactions.from_baskets([map(str, rng.choice(400, 200, replace=False)) for _ in range(50)])
    with pytest.raises(BudgetExceeded, match="too long"):
        MinedData(data, MineSpec(**AT)).itemsets(4, effort=Effort(100_000))
