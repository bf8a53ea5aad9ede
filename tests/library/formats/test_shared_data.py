"""Public datasets, as their publishers saved them."""

import csv
from collections import Counter
from itertools import chain

import pytest

import ruleveil
from ruleveil.edits import Edits
from ruleveil.formats import read
from tests.support import shared

pytestmark = pytest.mark.slow
# The layout, transactions and items; for a table with ranges, the columns instead of the items.
FILES = {
    "retail.dat": ("basket", 88_162, 16_470),
    "bms1.dat": ("basket", 59_602, 497),
    "t10i4d100k.dat": ("basket", 100_000, 870),
    "mushroom.dat": ("basket", 8_124, 119),
    "chess.dat": ("basket", 3_196, 75),
    "groceries.csv": ("basket", 9_835, 169),
    "groceries.dat": ("basket", 9_835, 169),
    "groceries_onehot.csv": ("onehot", 9_835, 169),
    "GoodsOrder_gbk.csv": ("long", 9_835, 169),
    "Market_Basket_Optimisation.csv": ("basket", 7_501, 119),
    "BreadBasket_DMS.csv": ("long", 9_531, 95),
    "online_retail_2010-12-01.csv": ("long", 143, 1_351),
    "online_retail_slice.xlsx": ("long", 2_406, 2_807),
    "epub_semicolon_long.dat": ("long", 15_732, 936),
    "supermarket.arff": ("onehot", 4_627, 217),
    "spmf_contextPasquierWithNames.txt": ("basket", 5, 5),
    "mushrooms.csv": ("table", 8_124, 119),
    "abalone.data": ("table", 4_177, 9),
    "porto_taxi_train_1k.csv": ("table", 999, 9),
}


def commonest_rule(data):
    """From the commonest item that is not nearly everywhere, to its commonest such companion."""
    first = max((count, item) for item, count in enumerate(data.item_counts) if count < 0.6 * data.n + 1)[1]
    beside = data.take(data.supporters([first])).item_counts
    others = [
        item for item in range(len(beside)) if item != first and data.item_counts[item] < 0.6 * data.n + 2
    ]
    second = max(others, key=beside.__getitem__)
    return data.names([first, second]), int(beside[second])


@pytest.mark.parametrize("name", FILES)
@pytest.mark.sampled
def test_counts_and_a_release(name, tmp_path):
    data = read(shared(f"data/{name}"))
    summary = data.summary
    by_columns = summary.reading.bin_edges or summary.container == "arff"
    size = len(summary.columns) if by_columns else summary.items
    assert (summary.layout, summary.transactions, size) == FILES[name]

    if summary.container in ("text", "spmf"):
        data.write(Edits(), tmp_path / "copy", summary.other_columns)
        assert (tmp_path / "copy").read_bytes() == data.paths[0].read_bytes()

    (first, second), count = commonest_rule(data.transactions)
    thresholds = {"min_count": count, "min_confidence": 0}
    sensitive = [{"antecedent": [first], "consequent": [second]}]
    if name == "chess.dat":  # at this support it has millions of rules
        data = read(data.paths[0], ignore_items=sorted(set(data.transactions.labels) - {first, second})[4:])
    ruleveil.sanitize(
        data, output=tmp_path / "out", sensitive=sensitive, hider="fhsar", margin=0, **thresholds
    )
    released = read(tmp_path / "out")
    assert (released.summary.layout, released.summary.container) == (summary.layout, summary.container)
    released = read(tmp_path / "out", bin_edges=summary.reading.bin_edges).transactions
    assert count // 2 <= released.count([released.ids[first], released.ids[second]]) < count


def test_three_layouts_of_the_groceries_agree_with_the_csv_module():
    with shared("data/groceries.csv").open(newline="") as file:
        expected = [tuple(sorted(map(str.strip, row))) for row in csv.reader(file)]
    assert list(read(shared("data/groceries.csv")).transactions) == expected
    for name in ("groceries_onehot.csv", "GoodsOrder_gbk.csv"):  # these name some items otherwise
        other = read(shared(f"data/{name}")).transactions
        assert other.lengths.tolist() == list(map(len, expected))
        assert sorted(other.item_counts) == sorted(Counter(chain(*expected)).values())
