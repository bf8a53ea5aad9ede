import json
import random
from itertools import combinations
from pathlib import Path

import pytest

import ruleveil
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.errors import UnknownItem
from ruleveil.schemas.sharing_specs import ShareRulesSpec
from ruleveil.sharing import rules as sharing
from ruleveil.sharing.rules.inference import recovery_factor
from tests.library.sharing.helpers import rows_of, sides_in, sides_of
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC, brute_rules, random_baskets

A_TO_D = {"sensitive": [{"antecedent": ["a"], "consequent": ["d"]}]}


@pytest.fixture
def share(tmp_path):
    def run(dataset, **spec):
        report = sharing.share_rules(dataset, ShareRulesSpec.checked(spec), tmp_path / "rules.csv")
        return report, sides_in(tmp_path / "rules.csv")

    return run


def test_the_worked_example(share, dataset_of):
    report, released = share(dataset_of(EXAMPLE_A), **EXAMPLE_A_SPEC)
    assert (report.withheld, report.rules, report.released, len(released)) == ([["a", "d"]], 33, 20, 20)
    assert (report.side_effect_factor, report.recovery_factor) == (pytest.approx(10 / 30), 0)


@pytest.mark.parametrize("seed", range(10))
def test_neither_inference_finds_a_secret(share, dataset_of, seed):
    baskets, rng = random_baskets(seed), random.Random(seed)
    secrets = [rng.sample("abcdefgh", size) for size in (1, 2, 3, 3, 4)[seed % 3 :]]
    marks = [{"itemset": items} for items in secrets]
    _, released = share(dataset_of(baskets), min_count=3, min_confidence=0.3, sensitive=marks)
    assert set() < released < brute_rules(baskets, min_count=3, min_confidence=0.3)
    shown = {frozenset(s) for x, y in released for size in range(1, 5) for s in combinations(x | y, size)}
    for items in secrets:
        assert frozenset(items) not in shown
        assert len(items) < 3 or not shown.issuperset(map(frozenset, combinations(items, len(items) - 1)))


def test_the_check_sees_both_inferences(tmp_path, dataset_of):
    rules = ruleveil.mine(dataset_of(EXAMPLE_A), min_count=3, min_confidence=0.4)
    rules.take(rules.itemsets.lengths[rules.itemset] == 2).write_csv(tmp_path / "pairs.csv")
    found = {
        items: recovery_factor(tmp_path / "pairs.csv", [SensitiveRule.of((), items)])
        for items in ("ab", "abd", "ade")
    }
    assert found == {"ab": 1, "abd": 1, "ade": 0}


def test_a_fault_in_the_pruning_releases_nothing(share, dataset_of, tmp_path, monkeypatch):
    monkeypatch.setattr(sharing._Pruner, "block", lambda *_, **__: None)
    with pytest.raises(RuntimeError, match="inferred"):
        share(dataset_of(EXAMPLE_A), **EXAMPLE_A_SPEC)
    assert not (tmp_path / "rules.csv").exists()


def test_counts_that_would_prove_a_secret_are_withheld(share, dataset_of):
    # Of 20 rows with b, 19 hold a and 19 hold d, so at least 18 hold both.
    dataset = dataset_of(["abd"] * 18 + ["ab", "bd"] + ["xy"] * 80)
    spec = {"min_count": 10, "min_confidence": 0.8, **A_TO_D}
    assert share(dataset, **spec)[0].withheld == [["a", "d"]]
    report, released = share(dataset, measures=True, **spec)
    assert report.withheld == [["a", "d"], ["a"]]
    assert {"".join(sorted(x | y)) for x, y in released} == {"bd", "xy"}


def test_a_chain_of_certain_rules_is_broken_even_without_measures(share, dataset_of):
    dataset = dataset_of(["abcd"] * 5 + ["bcd"] * 5 + ["cd"] * 5 + ["d"] * 5 + ["x"] * 30)
    _, released = share(dataset, min_count=5, min_confidence=1, **A_TO_D)
    assert released
    assert not any("a" in x | y for x, y in released)


def test_groceries_lose_only_the_rules_with_the_marked_pair(command, groceries):
    flags = ["--min-support", 0.005, "--min-confidence", 0.2, "--hide", "butter => whole milk"]
    ran = command("share-rules", groceries.paths[0], *flags, "-o", "out.csv", "--report", "report.json")
    mined = sides_of(ruleveil.mine(groceries, min_support=0.005, min_confidence=0.2))
    assert ran.code == 0
    assert sides_in("out.csv") == {(x, y) for x, y in mined if not {"butter", "whole milk"} <= x | y}
    header, *rows = rows_of("out.csv")
    assert (header, rows) == (["id", "antecedent", "consequent"], sorted(rows))
    assert json.loads(Path("report.json").read_text())["rules"] == len(mined)
    assert Path("report.json").stat().st_mode & 0o077 == 0
    command("share-rules", groceries.paths[0], *flags, "-o", "measured.csv", "--measures")
    assert "lift" in rows_of("measured.csv")[0]
    assert sides_in("measured.csv") == sides_in("out.csv")


def test_patterns_select_and_typos_are_refused(share, groceries):
    spec = {"min_support": 0.01, "min_confidence": 0.2}
    _, released = share(groceries, sensitive=[{"match": {"any": "*MILK"}}], **spec)
    assert released
    assert not any(item.endswith("milk") for x, y in released for item in x | y)
    with pytest.raises(UnknownItem, match="butter"):
        share(groceries, sensitive=[{"itemset": ["buter", "yogurt"]}], **spec)
