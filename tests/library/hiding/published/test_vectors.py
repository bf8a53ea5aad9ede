"""Worked examples. Only MDSRRC's edits are published; the others follow from each method's description."""

import numpy as np
import pytest

from ruleveil import mine
from ruleveil.hiding.published.borders import Border
from ruleveil.hiding.published.gparh import crossover, swap
from ruleveil.hiding.published.workspace import Workspace
from ruleveil.mining.cohesion import cohesive_rules
from tests.library.hiding.published.cases import EXAMPLE_B, A, Case
from tests.support import EXAMPLE_A, brute_itemsets

HARMLESS = set(brute_itemsets(EXAMPLE_A, 3)) - A.sensitive_itemsets


@pytest.mark.parametrize(
    ("hiders", "edits", "lost"),
    [
        ("mdsrrc", "-d1 -c2", 8),
        ("dsrrc", "-d1 -d2", 8),
        ("adsrrc", "-d1 -d8", 16),
        ("rrlr", "-a1 -a8", 8),
        ("dsr dcds", "-b5 -c2 -c8", 10),
        ("verykios-1b dasseni-2", "-d5 -c2 -d8", 8),
        ("verykios-2a dasseni-3", "-b5 -a2 -a8", 9),
        ("verykios-2b", "-d2 -a8 -d5", 8),
        ("verykios-2c", "-a1 -c2", 8),
        ("atallah", "-d2 -a8 -a5", 8),
        ("naive", "-a3 -b3 -d3 -a2 -c2 -a8 -c8 -d8", 8),
        ("minfia", "-b3 -a2 -a8", 9),
        ("maxfia", "-d3 -d2 -d8", 8),
        ("iga round-robin", "-a1 -a2", 8),
        ("swa", "-a5 -a2 -a8", 9),
        ("harrfi", "-a3 -a2 -a9", 9),
        ("relevance-sorting", "-d3 -c2 -d9", 8),
        ("fhsar", "-a2 -a5 -a8", 9),
        ("bba", "-a3 -c2 -d9", 8),
        ("max-min-1 max-min-2", "-a1 -d2", 8),
    ],
)
def test_removals(hiders, edits, lost):
    for hider in hiders.split():
        made = A.run(hider).edits
        assert A.spell(made) == set(edits.split())
        assert A.harm(made) == (0, lost, 0)


@pytest.mark.parametrize("hider", ["isl", "dcis", "verykios-1a", "dasseni-1"])
def test_additions_run_out_of_transactions(hider):
    edits = A.run(hider).edits
    assert (A.spell(edits), A.harm(edits)) == ({"+a6"}, (2, 0, 22))


@pytest.mark.parametrize(
    ("hider", "chance", "baskets", "lost"),
    [("hf", 1, "de d dfg de d defh bcg de dh", 28), ("nhf", 0, "bcde d dfg bcde d cdefh bcg cde dh", 16)],
)
def test_matrices(hider, chance, baskets, lost):
    edits = A.run(hider).edits
    assert (A.after(edits), A.harm(edits)) == (baskets.split(), (0, lost, 0))
    assert A.after(A.run("hpcme", p_remove=chance).edits) == baskets.split()


def test_border():
    border = Border.of(Workspace(A.problem))
    assert sorted(map("".join, border.members.sets)) == ["ab", "ac", "ad", "bc", "bd", "cde"]


def test_menon_touches_two_transactions():
    outcome = A.run("menon-ip")
    assert (outcome.edits.rows + 1).tolist() in ([1, 2], [1, 8], [1, 9])
    assert outcome.details == {"optimal": True}


def test_inline_keeps_every_harmless_itemset_with_two_removals():
    edits = A.run("inline").edits
    assert (len(edits), len(HARMLESS)) == (2, 14)
    assert set(brute_itemsets(A.after(edits), 3)) == HARMLESS


def test_reconstruction_has_exactly_the_harmless_itemsets():
    outcome = A.run("fp-tree-reconstruction")
    baskets = list(filter(None, A.after(outcome.edits)))
    assert (len(baskets), outcome.details) == (18, {"min_count": 3})
    assert set(brute_itemsets(baskets, 3)) == HARMLESS
    assert A.harm(outcome.edits)[:2] == (0, 13)


def test_cohesion_picks_the_rules_of_common_items():
    rules = mine(A.data, **A.limits)
    chosen = list(cohesive_rules(rules))
    assert len(chosen) == 12
    assert {item for rule in chosen for item in (*rule.antecedent, *rule.consequent)} == set("acd")
    assert [(rule.count, rule.confidence) for rule in cohesive_rules(rules, top_k=2)] == [(6, 6 / 7)] * 2
    assert len(cohesive_rules(rules, item_threshold=8)) == 0
    assert len(cohesive_rules(rules, item_threshold=8, min_cohesion=0.5)) == 8


@pytest.mark.parametrize("cut", range(3, 7))
def test_gparh_operators(cut):
    child = crossover(np.array(list("ABCDEFGHI")), np.array(list("DECFHIGBA")), cut)
    assert "".join(child) == "ABCDEFHIG"
    assert "".join(swap(child, 1, 6)) == "AHCDEFBIG"


@pytest.mark.parametrize(
    ("hider", "rule", "edits", "harm"),
    [
        ("mdsrrc", "Y>Z", {"-Z1"}, (0, 6, 0)),
        ("isl", "Y>Z", {"+Y5"}, (0, 2, 1)),
        ("isl", "Y>X", set(), (1, 0, 0)),
    ],
)
def test_example_b(hider, rule, edits, harm):
    case = Case(EXAMPLE_B, 3, 0.75, rule)
    made = case.run(hider).edits
    assert (case.spell(made), case.harm(made)) == (edits, harm)
