"""What each method claims beyond hiding, against brute force."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from ruleveil.edits import Edits
from ruleveil.errors import BudgetExceeded, InvalidSpec
from ruleveil.hiding.published import family
from ruleveil.hiding.published.effects import Judge
from ruleveil.hiding.published.pareto import fronts, survivors
from tests.library.hiding.published.cases import A, Case, random_case
from tests.support import brute_itemsets

SEEDS = range(6)


def count(baskets, items):
    return sum(set(items) <= set(basket) for basket in baskets)


def test_a_rule_exposed_by_a_later_edit_is_hidden_again():
    case = Case(["ab"] * 4 + ["ac"] * 4 + ["c"] * 2, 2, 0.5, "a>b", "c>a")
    edits = case.run("dsr").edits
    assert (case.spell(edits), case.harm(edits)[0]) == ({"-b1", "-a5", "-a6", "-b2"}, 0)


def test_rrlr_moves_the_antecedent_to_the_next_transaction_that_lacks_the_consequent():
    case = Case(["c", "ab", "ab", "ab", "b", "cd"], 3, 0.5, "a>b")
    assert case.spell(case.run("rrlr").edits) == {"-a2", "+a6"}


@pytest.mark.parametrize(("psi", "left"), [(0, (0, 0)), (0.5, (1, 2)), (1, (3, 4)), ([0, 1, 0.75], (0, 3))])
def test_psi_is_the_share_of_supporters_left(psi, left):
    baskets = A.after(A.run("minfia", psi=psi).edits)
    assert (count(baskets, "abd"), count(baskets, "acd")) == left


def test_psi_needs_a_value_for_each_rule():
    with pytest.raises(InvalidSpec, match="2 values, for 3"):
        A.run("iga", psi=[0, 1])


def test_swa_sanitizes_each_window_alone():
    case = Case(["abc"] * 4 + ["ab"] * 4, 5, 0.5, "a>b")
    assert case.run("swa").edits.rows.tolist() == [4, 5, 6, 7]
    assert case.run("swa", window=4).edits.rows.tolist() == [0, 1, 4, 5]


def test_harrfi_spares_transactions_above_the_conflict_cap():
    case = Case(["abcd"] * 3 + ["ab"], 2, 0.5, "a>b", "c>d")
    assert case.run("harrfi", max_conflict=1).edits.rows.tolist() == [3]


@pytest.mark.parametrize(
    ("hider", "edits", "confidence"),
    [
        ("gih", "?d2 ?a8 ?d5", [2 / 7, 3 / 6]),
        ("cr", "?d5 ?c2 ?d8", [2 / 7, 3 / 7]),
        ("cr2", "?a6", [3 / 8, 3 / 7]),
    ],
)
def test_blocking_reports_intervals(hider, edits, confidence):
    outcome = A.run(hider)
    assert A.spell(outcome.edits) == set(edits.split())
    assert outcome.details["intervals"][0]["confidence"] == confidence
    sure, possible = A.after(Edits(outcome.edits.removed)), A.after(Edits(added=outcome.edits.unknown))
    assert outcome.details["intervals"][0]["support"] == [count(sure, "abd") / 9, count(possible, "abd") / 9]

    def passes(itemset, antecedent, above, below):
        return count(above, itemset) >= max(3, Fraction(2, 5) * count(below, antecedent))

    rules = [
        (z, x) for z in brute_itemsets(possible, 3) for k in range(1, len(z)) for x in combinations(z, k)
    ]
    uncertain = [r for r in rules if passes(*r, possible, sure) and not passes(*r, sure, possible)]
    assert outcome.details["uncertain_rules"] == len(uncertain)


@pytest.mark.parametrize("seed", SEEDS)
def test_families_count_as_brute_force_does(seed, monkeypatch):
    monkeypatch.setattr(family, "_BLOCK_BITS", 1)
    case = random_case(seed, n=150, min_count=15)
    itemsets = case.problem.itemsets
    frequent = family.Family.of(itemsets)
    members = list(map(set, frequent.sets))
    assert frequent.count(case.data).tolist() == [count(case.baskets, member) for member in members]
    inside = frequent.inside(case.data)
    for t, basket in enumerate(case.baskets):
        assert inside.of(t).tolist() == [w for w, member in enumerate(members) if member <= set(basket)]
    top = family.maximal(itemsets, np.ones(len(members), bool))
    assert top.tolist() == [not any(member < other for other in members) for member in members]


def test_too_many_occurrences_to_track_is_a_budget_error(monkeypatch):
    monkeypatch.setattr(family, "_MAX_INCIDENCES", 5)
    with pytest.raises(BudgetExceeded, match="raise the minimum support"):
        A.run("relevance-sorting")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("hider", ["naive", "rrlr", "hmau"])
def test_the_judge_scores_as_mining_again_does(hider, seed):
    case = random_case(seed)
    edits = case.run(hider).edits
    assert Judge(case.problem, case.problem.mine(1)).score(edits) == (*case.harm(edits), len(edits))


@pytest.mark.parametrize("seed", SEEDS)
def test_menon_touches_as_few_transactions_as_possible(seed):
    case = random_case(seed, n=12, min_count=3)

    def enough(spared):
        return any(
            all(count(rows, z) < 3 for z in case.sensitive_itemsets)
            for rows in combinations(case.baskets, spared)
        )

    assert len(case.run("menon-ip").edits.rows) == 12 - max(filter(enough, range(12)))


@pytest.mark.parametrize("seed", range(3, 9))
def test_inline_loses_fewest_border_itemsets_then_removes_least(seed):
    case = random_case(seed, n=8, min_count=3, rules=2)
    harmless = [
        w for w in brute_itemsets(case.baskets, 3) if not any(z <= w for z in case.sensitive_itemsets)
    ]
    border = [w for w in harmless if not any(w < other for other in harmless)]

    def variants(basket):
        items = {item for z in case.sensitive_itemsets if z <= set(basket) for item in z}
        return [set(basket).difference(gone) for k in range(3) for gone in combinations(items, k)]

    def cost(rows):
        if any(count(rows, z) >= 3 for z in case.sensitive_itemsets):
            return math.inf, 0
        return sum(count(rows, w) < 3 for w in border), -sum(map(len, rows))

    assert cost(case.after(case.run("inline").edits)) == min(map(cost, product(*map(variants, case.baskets))))


@pytest.mark.parametrize("seed", range(20))
def test_limited_side_effects_has_none(seed):
    case = random_case(seed, n=100, min_count=16, min_confidence=0.45)
    edits = case.run("limited-side-effects").edits
    assert len(edits)
    assert case.harm(edits)[1:] == (0, 0)


def test_limited_side_effects_adds_where_no_removal_is_harmless_and_keeps_to_its_budget():
    case = Case(["ab"] * 3 + ["a"] * 3 + ["c"], 3, 0.5, "a>b")
    assert case.spell(case.run("limited-side-effects").edits) == {"+a7"}
    assert "max_trials" in case.run("limited-side-effects", max_trials=1).notes[0]


def test_hmau_drops_the_transactions_that_hold_least_else():
    case = Case(["abcd", "ab", "abcd", "ab", "cd"], 3, 0.5, "a>b")
    assert case.run("hmau").edits.rows.tolist() == [1, 3]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hider", "options"),
    [
        ("gparh", {}),
        ("cpga2dt", {}),
        ("emo-add", {"population": 10}),
        ("emo-drop", {"population": 10}),
        ("emo-drop", {"population": 10, "survival": "hype"}),
    ],
)
def test_evolution_improves_on_its_start(hider, options):
    def harm(generations):
        cases = (random_case(seed, n=80, min_count=10) for seed in range(3))
        return np.sum([c.harm(c.run(hider, generations=generations, **options).edits) for c in cases], axis=0)

    assert harm(20).sum() < harm(1).sum()


@pytest.mark.parametrize("survival", ["nsga2", "hype"])
def test_survival_is_by_front_and_then_spares_the_distinct(survival):
    scores = np.array([[0, 90], [40, 40], [40, 40], [90, 0], [95, 50], [99, 99]])
    assert fronts(scores).tolist() == [0, 0, 0, 0, 1, 2]
    rng = np.random.default_rng(0)
    assert sorted(survivors(scores, 5, survival, rng)) == [0, 1, 2, 3, 4]
    assert sorted(scores[survivors(scores, 3, survival, rng)].tolist()) == [[0, 90], [40, 40], [90, 0]]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("max_steps", [0, 100, 10**6])
def test_reconstruction_keeps_the_harmless_itemsets_in_no_fewer_rows(seed, max_steps):
    case = random_case(seed)
    baskets = list(filter(None, case.after(case.run("fp-tree-reconstruction", max_steps=max_steps).edits)))
    harmless = {
        w for w in brute_itemsets(case.baskets, 6) if not any(z <= w for z in case.sensitive_itemsets)
    }
    assert set(brute_itemsets(baskets, 6)) == harmless
    assert len(baskets) >= len(case.baskets)
