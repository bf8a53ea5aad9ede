import random
from collections import Counter

import numpy as np
import pytest

from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.mining import Matrix, frequent_itemsets, mine
from tests.support import EXAMPLE_A, brute_itemsets, random_baskets

of = Transactions.from_baskets


def contents(matrix):
    return dict(zip(matrix.rows, matrix.weights.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(12))
def test_mining_a_changed_matrix_equals_mining_from_scratch(seed, tmp_path):
    rng = random.Random(seed)
    baskets = random_baskets(seed, 30, "cdefg", 4)
    matrix = Matrix.of(of(baskets))
    for _ in range(6):
        if rng.random() < 0.5:
            batch = random_baskets(rng.random(), rng.randint(0, 30), rng.sample("abcdefghij", 4), 4)
            matrix, baskets = matrix.appended(of(batch)), baskets + batch
        else:
            rng.shuffle(baskets)
            cut = rng.randint(0, len(baskets))
            matrix, baskets = matrix.deleted(of(baskets[:cut])), baskets[cut:]
        matrix.save(tmp_path / "matrix")
        matrix = Matrix.load(tmp_path / "matrix")
        assert contents(matrix) == Counter(map(tuple, baskets))
        assert (matrix.labels, matrix.n) == (of(baskets).labels, len(baskets))
        assert dict(frequent_itemsets(matrix, min_count=2)) == brute_itemsets(baskets, 2)
        thresholds = {"min_support": rng.choice([0.05, 0.2]), "min_confidence": 0.5}
        assert list(mine(matrix, **thresholds)) == list(mine(of(baskets), **thresholds))


def test_large_multiplicities_are_counted_exactly():
    weights = np.array([2**30 + 5, 2**20 - 1, 77])
    itemsets = frequent_itemsets(Matrix(of(["abcd", "abc", "bcd"]), weights), min_count=1)
    counts = dict(itemsets)
    assert counts[frozenset("abc")] == weights[0] + weights[1]
    assert counts[frozenset("bcd")] == weights[0] + weights[2]
    assert counts[frozenset("abd")] == weights[0]


@pytest.mark.parametrize("batch", [["acd", "ab"], ["acd", "acd"], ["acd", "az"]])
def test_deleting_an_absent_transaction_rejects_the_batch(batch):
    matrix = Matrix.of(of(EXAMPLE_A))
    with pytest.raises(InvalidSpec, match=rf"nothing was deleted.*\['a', '{batch[1][1]}'"):
        matrix.deleted(of(batch))
    assert contents(matrix) == Counter(map(tuple, EXAMPLE_A))


def test_empty_rows_are_not_transactions():
    data = Transactions(np.array([0, 0, 1, 1]), np.array([1], np.int32), ("a", "b"))
    matrix = Matrix.of(data).appended(data)
    assert (matrix.n, matrix.deleted(data).n) == (2, 1)


def test_labels_survive_saving(tmp_path):
    labels = ["007", "7", "nul\0", "two\nlines", "żurek"]
    Matrix.of(of([labels])).save(tmp_path / "matrix")
    assert Matrix.load(tmp_path / "matrix").labels == tuple(labels)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda saved: saved[:-40], lambda saved: saved.replace(b'"a"', b'"z"')]
)
def test_a_damaged_file_is_refused(damage, tmp_path):
    path = tmp_path / "matrix"
    Matrix.of(of(EXAMPLE_A)).save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(UnreadableFile, match="damaged"):
        Matrix.load(path)


def test_another_format_is_refused(tmp_path):
    np.savez(tmp_path / "matrix.npz", format=2)
    with pytest.raises(UnreadableFile, match="format 2"):
        Matrix.load(tmp_path / "matrix.npz")
