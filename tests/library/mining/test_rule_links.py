import csv
import math
from collections import defaultdict

import numpy as np
import pytest

import ruleveil
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec
from ruleveil.mining import Matrix, mine, rule_links
from ruleveil.mining.links import LinkCounter
from tests.support import random_baskets

AT = {"min_count": 2, "min_confidence": 0.3}


def z_score(baskets, item, other, given, by_size):
    classes = defaultdict(list)
    for basket in (basket for basket in baskets if basket and given <= basket):
        size = len(basket - given - other - {item}) + (other <= basket) if by_size else 1
        classes[int(2 * math.log2(size + 1))].append((item in basket, other <= basket))
    excess = variance = 0
    for pairs in (pairs for size, pairs in classes.items() if size and len(pairs) > 1):
        n, (a, b) = len(pairs), map(sum, zip(*pairs, strict=True))
        excess += sum(map(all, pairs)) - a * b / n
        variance += a * b * (n - a) * (n - b) / (n * n * (n - 1))
    return excess / math.sqrt(variance) if variance else 0


def assert_links_are_right(rules, baskets, by_size=True):
    baskets, sample = [set(basket) for basket in baskets], list(rules)[:: len(rules) // 25 + 1]
    assert len(sample) > 10
    for rule in sample:
        left, right = set(rule.antecedent), set(rule.consequent)
        tests = [(item, b, a - {item}) for a, b in ((left, right), (right, left)) for item in a]
        assert rule.link == pytest.approx(min(z_score(baskets, *test, by_size) for test in tests), abs=1e-9)


@pytest.mark.parametrize("n", [40, 64, 129, 640])
def test_links_follow_their_definition(n):
    rng = np.random.default_rng(n)
    baskets = [[item for item in "abcdefg" if rng.random() < share] for share in rng.random(n)]
    baskets = [[*basket, *(f"{k}.{j}" for j in range(k % 5 * (k % 7)))] for k, basket in enumerate(baskets)]
    data = Transactions.from_baskets(baskets)
    rules = mine(data, **AT)
    assert_links_are_right(rules, baskets)
    assert mine(Matrix.of(data), **AT).link.tolist() == rules.link.tolist()


def test_a_link_is_the_one_that_hiding_measures(monkeypatch):
    monkeypatch.setattr(rule_links, "_BATCH", 7)
    data = Transactions.from_baskets(random_baskets(2) * 5)
    counter = LinkCounter(data, np.zeros(len(data), np.int64))
    rules = list(mine(Matrix.of(data), min_count=20, min_confidence=0.3))[:60]
    expected = [counter.weakest_link(SensitiveRule(rule.antecedent, rule.consequent)).z for rule in rules]
    assert [rule.link for rule in rules] == pytest.approx(expected)
    assert any(expected)


@pytest.mark.parametrize("blank_share", [0, 0.2])
def test_sizes_do_not_count_in_a_table(tmp_path, blank_share):
    rng = np.random.default_rng(0)
    cells = np.where(rng.random((80, 4)) < blank_share, "", rng.choice(["x", "y"], (80, 4)))
    (tmp_path / "in.csv").write_text("".join(",".join(row) + "\n" for row in ["abcd", *cells]))
    table = ruleveil.read(tmp_path / "in.csv", layout="table")
    data = table.transactions
    rules = mine(table, **AT)
    assert_links_are_right(rules, [data.names(data.row(row)) for row in range(len(data))], by_size=False)
    Matrix.of(data, is_table=bool(blank_share)).appended(data).deleted(data).save(tmp_path / "matrix")
    assert list(mine(Matrix.load(tmp_path / "matrix"), **AT)) == list(rules)


def test_min_link_keeps_the_planted_rule_and_none_that_only_extend_it():
    rng = np.random.default_rng(1)
    baskets = [[item for item in "abcdefgh" if rng.random() < 0.4] for _ in range(600)]
    baskets = [
        [*basket, "z"] if rng.random() < (0.8 if "a" in basket else 0.1) else basket for basket in baskets
    ]
    data, at = Transactions.from_baskets(baskets), {"min_count": 20, "min_confidence": 0.6}
    assert len(mine(data, **at)) > 50
    assert {rule.antecedent + rule.consequent for rule in mine(data, min_link=3, **at)} == {
        (*"az",),
        (*"za",),
    }


@pytest.mark.parametrize("measure", ["link", "lift", "conviction"])
def test_sorting(measure):
    data = Transactions.from_baskets(random_baskets(1))
    usual = list(mine(data, **AT))
    expected = sorted(usual, key=lambda rule: -(math.inf if (v := getattr(rule, measure)) is None else v))
    assert list(mine(data, sort=measure, **AT)) == expected != usual


def test_dear_links_are_measured_only_if_asked_for(monkeypatch):
    data = Transactions.from_baskets(random_baskets(1))
    links = mine(data, **AT).link.tolist()
    assert {rule.link for rule in mine(data, links=False, **AT)} == {None}
    monkeypatch.setattr(rule_links, "_LEAST_STEPS", 0)
    monkeypatch.setattr(rule_links, "_STEPS_PER_RULE", 0)
    assert {rule.link for rule in mine(data, **AT)} == {None}
    assert mine(data, links=True, **AT).link.tolist() == links
    assert mine(data, sort="link", **AT).link.tolist() == sorted(links, reverse=True)
    with pytest.raises(InvalidSpec, match="need links"):
        mine(data, links=False, min_link=3, **AT)


def test_the_link_is_the_last_column_of_the_csv(tmp_path):
    rules = mine(Transactions.from_baskets(random_baskets(1)), **AT)
    rules.write_csv(tmp_path / "rules.csv")
    header, *rows = csv.reader((tmp_path / "rules.csv").read_text().splitlines())
    assert (
        ",".join(header) == "id,antecedent,consequent,count,support,confidence,lift,leverage,conviction,link"
    )
    assert [float(row[9]) for row in rows] == rules.link.tolist()
