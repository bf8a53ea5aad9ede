import json
import math
import random
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import ruleveil
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded, InvalidSpec
from ruleveil.schemas.sharing_specs import MineRandomizedSpec, RandomizeSpec
from ruleveil.schemas.spec import MineSpec
from ruleveil.sharing import mask
from ruleveil.sharing.counting import Counter
from ruleveil.sharing.levels import mine_by_levels, rules_of
from ruleveil.sharing.mask.estimators import Estimates
from tests.library.sharing.helpers import by_id, rows_of, sides_in, sides_of
from tests.support import EXAMPLE_A, brute_itemsets, random_baskets


@pytest.fixture
def seeded_noise(monkeypatch):
    """Statistical bounds must not fail by chance."""
    monkeypatch.setattr(mask, "urandom", random.Random(1).randbytes)


@pytest.mark.parametrize("seed", range(5))
def test_mining_by_levels_is_plain_mining(seed):
    data = Transactions.from_baskets(baskets := random_baskets(seed))
    spec = MineSpec(min_count=seed + 1, min_confidence=0.4)
    itemsets = mine_by_levels(Counter(data).counts, data.labels, data.n, spec, batch=7)
    assert dict(itemsets) == brute_itemsets(baskets, seed + 1)
    assert by_id(rules_of(itemsets, spec)) == by_id(ruleveil.mine(data, spec, links=False))
    with pytest.raises(BudgetExceeded):
        mine_by_levels(
            Counter(data).counts, data.labels, data.n, spec.model_copy(update={"max_itemsets": 20}), 7
        )


@pytest.mark.parametrize("estimator", ["unbiased", "em"])
def test_estimators_undo_noise_that_falls_exactly_as_expected(estimator):
    # At p = 3/4, each row becomes 64 copies, of which 3^kept show each pattern. acd is in 4 rows.
    rows = [
        {"row"} | {item for item, keep in zip("acd", kept, strict=True) if (item in basket) == keep}
        for basket in EXAMPLE_A
        for kept in product((True, False), repeat=3)
        for _ in range(3 ** sum(kept))
    ]
    estimates = Estimates(Transactions.from_baskets(rows), 0.75, estimator)
    assert estimates(np.array([[0, 1, 2]])) / 64 == pytest.approx([4], abs=0.1 * (estimator == "em"))
    assert estimates(np.array([[0], [1], [2]])) / 64 == pytest.approx([7, 7, 8], abs=0.02)


@pytest.mark.slow
def test_groceries_can_be_mined_through_the_noise(command, groceries, seeded_noise):
    ran = command(
        "randomize", groceries.paths[0], "--min-support", 0.02, "-o", "out.csv", "--report", "r.json"
    )
    report, truth = (
        json.loads(Path("r.json").read_text()),
        dict(ruleveil.frequent_itemsets(groceries, min_support=0.02)),
    )
    assert ran.code == 0
    noisy = ruleveil.read("out.csv", mask.READING).transactions
    cells, true_ones = 9835 * 169, len(groceries.transactions.items)
    expected = 0.9 * true_ones + 0.1 * (cells - true_ones)
    assert len(noisy.items) - 9835 == pytest.approx(expected, abs=4 * math.sqrt(cells * 0.09))
    assert report["true_share"] == pytest.approx(0.9 * true_ones / expected, abs=0.005)

    plain = sides_of(ruleveil.mine(groceries, min_support=0.02, min_confidence=0.2))
    for accuracy in report["accuracy"]:
        found = dict(mask.estimate_itemsets(noisy, RandomizeSpec(min_support=0.02), accuracy["estimator"]))
        errors = [abs(found[items] / truth[items] - 1) for items in truth.keys() & found.keys()]
        assert accuracy["support_error"] == pytest.approx(np.mean(errors))
        assert accuracy["support_error"] < 0.1
        assert accuracy["missed"] == len(truth.keys() - found.keys()) < 0.15 * len(truth)
        assert accuracy["spurious"] == len(found.keys() - truth.keys())
        flags = ["--min-support", 0.02, "--min-confidence", 0.2, "--estimator", accuracy["estimator"]]
        assert command("mine-randomized", "out.csv", *flags, "-o", "rules.csv").code == 0
        assert len(sides_in("rules.csv") & plain) > 0.7 * len(sides_in("rules.csv") | plain)


def test_rows_that_come_out_empty_still_count(dataset_of, tmp_path, seeded_noise):
    spec = RandomizeSpec(min_support=0.1, p=0.7)
    report = mask.randomize(dataset_of(["a"] * 3000 + ["b"] * 1000), spec, tmp_path / "out.csv")
    assert ["1", "0", "0"] in rows_of(tmp_path / "out.csv")
    assert all(accuracy.support_error < 0.1 and not accuracy.missed for accuracy in report.accuracy)


def test_noise_and_order_are_new_each_time(dataset_of, tmp_path):
    dataset, spec = dataset_of(["a"] * 200 + ["b"] * 200), RandomizeSpec(min_count=50, p=0.999999999)
    first, second = (mask.randomize(dataset, spec, tmp_path / name) for name in ("1.csv", "2.csv"))
    assert first.output_sha256 != second.output_sha256
    rows = rows_of(tmp_path / "1.csv")[1:]
    assert rows != sorted(rows, reverse=True) == [["1", "1", "0"]] * 200 + [["1", "0", "1"]] * 200


@pytest.mark.parametrize("fields", [{"p": 0.5}, {"p": 1}, {"seed": 1}])
def test_noise_cannot_be_useless_absent_or_seeded(fields):
    with pytest.raises(InvalidSpec):
        RandomizeSpec.checked({"min_count": 1, **fields})


def test_a_plain_file_is_not_taken_for_a_randomized_one(dataset_of):
    with pytest.raises(InvalidSpec, match="column of 1s"):
        mask.mine_randomized(dataset_of(EXAMPLE_A), MineRandomizedSpec(min_count=2, min_confidence=0.5))
