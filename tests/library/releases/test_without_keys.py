"""Orders whose ids only count the rows are known by their items, and new ones must not be taken for them."""

import random
from collections import Counter
from itertools import chain

import pandas as pd
import pytest

import ruleveil
from tests.library.releases.random_chains import faults_of_chain, totals


@pytest.mark.parametrize("seed", [222, 243, 248, 253, 281, 300, 314, 398, *range(400, 404)])
@pytest.mark.sampled
def test_a_chain_has_exact_totals_and_repeats_what_it_sent(tmp_path, seed):
    assert [faults for _, faults in faults_of_chain(seed, tmp_path)] == [set()] * 3


def release(baskets, folder, name, **base):
    orders = pd.DataFrame({"order": range(1, len(baskets) + 1), "items": map(";".join, baskets)})
    orders.to_csv(folder / "in.csv", index=False)
    spec = {"sensitive": [{"products": "secret"}], "options": {"effort": "fast"}}
    result = ruleveil.sanitize(folder / "in.csv", output=folder / f"{name}.csv", **spec, **base)
    result.save_report(folder / f"{name}.json")
    return pd.read_csv(result.output)


def test_items_that_sell_as_a_set_do_not_make_a_new_month_in_parts_a_sent_one(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "3000")
    rng = random.Random(0)
    products = [f"p{number}" for number in range(300)]
    for name, base in (("first", {}), ("second", {"based_on": tmp_path / "first.json"})):
        baskets = [rng.sample(products, 4) + ["secret", "ham"] * (order % 9 == 0) for order in range(1500)]
        baskets[1::50] = [products[:6]] * 30
        assert totals(release(baskets, tmp_path, name, **base)) == Counter(chain(*baskets))
        assert ruleveil.scan(tmp_path / "in.csv").part_count > 1


def test_short_baskets_that_come_again_in_a_file_in_parts_are_sent_as_they_were(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "4000")
    rng = random.Random(0)
    products = [f"p{number}" for number in range(20)]
    baskets = [rng.sample(products, 2) + ["secret", "ham"] * (rng.random() < 0.1) for _ in range(1200)]
    first = release(baskets[:400], tmp_path, "first")
    both = release(baskets, tmp_path, "both", based_on=tmp_path / "first.json")
    assert list(first["items"]) != list(map(";".join, baskets[:400]))
    assert both[:400].equals(first)
