from itertools import combinations

import pytest

import ruleveil
from tests.library.helpers import is_visible, read_baskets, rule, sides, write_baskets
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC, brute_rules, random_baskets


@pytest.mark.parametrize("spec", [{}, {"min_support": 0.15, "min_confidence": 0.3}, {"min_count": 7}])
def test_the_grid_counts_rules_as_brute_force_does(tmp_path, spec):
    source = write_baskets(tmp_path / "in.dat", random_baskets(4))
    found = ruleveil.preview(source, **spec)
    assert len(found.grid) >= 25
    for cell in found.grid:
        expected = brute_rules(
            read_baskets(source), min_count=cell.min_count, min_confidence=cell.min_confidence
        )
        assert cell.rules == len(expected)
    assert (found.rules is None) == (not spec)


def test_a_grid_too_large_to_count_says_so(tmp_path):
    source = write_baskets(tmp_path / "in.dat", [[f"i{number}" for number in range(40)]] * 2 + [["x"]] * 2)
    counts = {cell.min_support: cell.rules for cell in ruleveil.preview(source).grid}
    assert (counts[0.6], counts[0.4]) == (0, None)


def test_unavoidable_losses_are_told_in_advance(tmp_path):
    source = write_baskets(tmp_path / "in.dat", EXAMPLE_A)
    found = ruleveil.preview(source, **EXAMPLE_A_SPEC | {"sensitive": [rule("a d=>b")]})
    assert (found.rules, found.unavoidable) == (33, 1)
    assert [*map(sides, found.unavoidable_rules)] == [sides(rule("a=>b d"))]


@pytest.mark.parametrize("seed", range(5))
def test_least_edits_is_exact_for_one_rule_and_a_bound_for_two(tmp_path, seed):
    baskets = [[*basket, "z"] for basket in random_baskets(seed, n=8, items="abcd", longest=4)]
    source = write_baskets(tmp_path / "in.dat", baskets)
    cells = [(row, item) for row, basket in enumerate(baskets) for item in basket[:-1]]

    def fewest(marks):
        for size in range(len(cells)):
            for gone in combinations(cells, size):
                left = [
                    [item for item in basket if (row, item) not in gone] for row, basket in enumerate(baskets)
                ]
                if not any(is_visible(left, mark, 0.375, 0.5) for mark in marks):
                    return size
        return None

    marks = [rule("a=>b"), rule("c=>b")]
    found = ruleveil.preview(source, sensitive=marks, min_support=0.375, min_confidence=0.5, margin=0)
    alone = [fewest([mark]) for mark in marks]
    assert [selected.least_edits for selected in found.selected] == alone
    assert max(alone) <= found.least_edits <= fewest(marks)
