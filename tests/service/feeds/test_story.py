"""The story of benchmarks/feed.py, on three weeks of invented sales, and the query in docs/feeds.md."""

import json
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest

from benchmarks import feed

CATEGORIES = ["COFFEE"] * 3 + ["CHEESE"] * 3 + ["OTHER"] * 24
PRODUCTS = pd.DataFrame(
    {
        "product_id": range(100, 130),
        "product_category": CATEGORIES,
        "brand": ["Private", "National", "National"] * 2 + ["National"] * 24,
        "manufacturer_id": [9, 1, 3, 9, 2, 3] + [4] * 24,
    }
)
PARTNERS = {100: 110, 103: 111}
"""What goes with each own brand."""


def week(number, orders=900):
    rng, lines = np.random.default_rng(number), []
    for order in range(orders):
        items = set(rng.choice(PRODUCTS.product_id, rng.integers(3, 7), replace=False))
        items |= {partner for item, partner in PARTNERS.items() if item in items and rng.random() < 0.8}
        moment = pd.Timestamp("2024-01-01") + pd.Timedelta(
            seconds=604_800 * (number * orders + order) // orders
        )
        shared = 70_000 + number * orders + order, rng.integers(5000, 5400), rng.integers(300, 302), moment
        for item in sorted(items):
            quantity = rng.integers(1, 4)
            lines.append((*shared, item, quantity, quantity * (item - 95) / 4))
    return pd.DataFrame(lines, columns=[*feed.IDS, feed.TIME, "product_id", "quantity", "sales_value"])


@pytest.mark.exhaustive
def test_two_suppliers_hold_the_right_rows_after_a_killed_worker_and_an_outage(tmp_path):
    story = feed.write_story([week(number) for number in range(3)], PRODUCTS, "COFFEE")
    suppliers = [feed.Supplier("Roaster", "COFFEE", 1, False), feed.Supplier("Dairy", "CHEESE", 2, True)]
    with ExitStack() as cleanup:
        grocer = feed.Grocer(cleanup, tmp_path, suppliers, lease_seconds=4)
        feed.tell(grocer, story, suppliers)
        assert [feed.failed_checks(feed.judge(grocer, story, each)) for each in suppliers] == [[], []]


def test_the_suppliers_query_applies_the_replacements_of_finished_releases_only(tmp_path):
    def deliver(name, lines, replaces="", *, is_finished=True):
        (data := tmp_path / name / "data").mkdir(parents=True)
        pd.DataFrame(lines, columns=["basket_id", "product_id", "quantity"]).to_parquet(
            data / "release.parquet"
        )
        (data.parent / "replaces.csv").write_text(f"basket_id,product_id\n{replaces}")
        if is_finished:
            (data.parent / "manifest.json").write_text(json.dumps({"release": name}))
        return sorted(feed.load(tmp_path).itertuples(index=False, name=None))

    first = [(1, "tea", 1), (2, "tea", 1), (3, "jam, red", 1), (3, "tea", 1)]
    assert deliver("000001-job_c", first) == first
    assert deliver("000002-job_b", [(3, "tea", 9)], "3,\n", is_finished=False) == first
    corrected = [(1, "tea", 2), (3, "jam, red", 2)]
    assert deliver("000003-job_a", corrected, '1,\n2,\n3,"jam, red"\n') == [*corrected, (3, "tea", 1)]
