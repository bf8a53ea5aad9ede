from itertools import combinations

import numpy as np

from ruleveil._utils.tallies import Tally
from ruleveil.core.parts import settled
from ruleveil.core.transactions import Transactions
from tests.parts import in_parts

BASKETS = [set(row) for row in np.random.default_rng(0).choice(list("abcdef"), (200, 4)).tolist()]


def test_questions_share_a_pass_and_may_depend_on_earlier_answers(tmp_path, monkeypatch):
    parts, passes = in_parts(Transactions.from_baskets(BASKETS), 3, tmp_path), []
    each = parts.each
    monkeypatch.setattr(parts, "each", lambda ask: passes.append(ask) or each(ask))

    def triples_of_common_pairs(count):
        pairs = [pair for pair in combinations("abcde", 2) if count(pair) > 45]
        return {pair: count([*pair, "f"]) for pair in pairs}

    expected = triples_of_common_pairs(lambda names: sum(set(names) <= basket for basket in BASKETS))
    assert 0 < len(expected) < 10
    assert settled(lambda: triples_of_common_pairs(parts.count_named), parts) == expected
    assert len(passes) == 2


def test_tallies_add_up_by_key():
    first = Tally.of([np.array([2, 0, 2]), np.array([1, 5, 1])], [None, np.array([1.0, 2.0, 3.0])])
    total = first + Tally.of([np.array([0, 1]), np.array([5, 0])], [None, np.array([10.0, 20.0])])
    assert total.keys.T.tolist() == [[0, 5], [1, 0], [2, 1]]
    assert total.sums.T.tolist() == [[2, 12], [1, 20], [2, 4]]
