"""One-hot files in which an order has several rows."""

import random

import pandas as pd
import pytest

import ruleveil

ITEMS = ["ale", "bun", "cod", "dill", "egg", "fig"]


def orders(most):
    rng = random.Random(1)
    for number in range(600):
        items = {*rng.sample(ITEMS[2:], rng.randint(1, 3)), *(ITEMS[:2] if rng.random() < 0.2 else [])}
        for row in range(rng.choice([1, 1, 2, 3])):
            held = items if not row else rng.sample(sorted(items), min(2, len(items)))
            yield {"order": f"A{number}", **{item: rng.randint(1, most) * (item in held) for item in ITEMS}}


@pytest.mark.parametrize("most", [1, 4], ids=["flags", "quantities"])
@pytest.mark.parametrize("mark", [{"products": "ale"}, {"antecedent": ["ale"], "consequent": ["bun"]}])
def test_every_cell_of_a_moved_item_arrives_and_totals_follow(tmp_path, most, mark):
    original = pd.DataFrame(orders(most))
    original["row total"] = original[ITEMS].sum(axis=1)
    original["order total"] = original.groupby("order")["row total"].transform("sum")
    original.to_csv(tmp_path / "in.csv", index=False)
    dataset = ruleveil.read(
        tmp_path / "in.csv",
        layout="onehot",
        transaction=["order"],
        other_columns=["row total", "order total"],
    )
    result = ruleveil.sanitize(dataset, output=tmp_path / "out.csv", sensitive=[mark], keep_columns="all")

    release = pd.read_csv(result.output)
    assert result.report.counts.moved
    assert release[ITEMS].sum().equals(original[ITEMS].sum())
    assert result.report.columns_left_out == ["row total"]
    assert release["order total"].equals(
        release[ITEMS].sum(axis=1).groupby(release["order"]).transform("sum")
    )
    assert release["order"].ne(release["order"].shift()).sum() == 600
