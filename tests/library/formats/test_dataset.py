"""What a dataset tells the rest of the library, and the ranges of a table."""

import pytest

from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.formats import read
from tests.library.formats.files import baskets, edited, saved

AGES = "sex,age\n" + "".join(
    f"{'fm'[at % 2]},{age}\n" for at, age in enumerate([10, 11, 12, 13, 14, 15, 50, 90, "?"])
)


def test_each_mention_links_a_cell_to_the_values_of_its_row(tmp_path):
    text = "order,item,shop\nB,tea,x\nA,jam, y\nB,POST,z\nB,jam,\nB,tea,y\n"
    data = read(saved(tmp_path, text), transaction=["order"], ignore_items=["POST"])
    found = data.rows(["shop"])
    shops = [found.columns["shop"].values[code] for code in found.columns["shop"].codes]
    mentions = [(row, data.transactions.labels[item]) for row, item in data.transactions.pairs(found.cells)]
    assert mentions == [(0, "tea"), (1, "jam"), (0, "jam"), (0, "tea")]
    assert shops == ["x", "y", "", "y"]
    assert list(data.keys()) == ["B", "A"]
    assert data.item_columns() is None


def test_a_cell_has_the_place_of_its_first_mention(tmp_path):
    text = "order,item\nB,tea\nA,jam\nB,POST\nB,oil\nB,tea\nB,jam\n"
    starts, ends = read(saved(tmp_path, text), ignore_items=["POST"]).places(slice(None))
    assert (starts.tolist(), ends.tolist()) == ([0.75, 0.25, 0, 0], [1, 0.5, 0.25, 1])


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("tea\njam\n", None),
        ("1,tea,oil\n2,jam\n", None),
        ("4,tea,oil\n9,jam\n", ["4", "9"]),
        ("order,item\n1,tea\n2,jam\n", ["1", "2"]),
    ],
)
def test_row_numbers_are_no_keys(tmp_path, text, keys):
    found = read(saved(tmp_path, text)).keys()
    assert (found and list(found)) == keys


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ({"bins": 2}, {"..14": 4, "14..": 4}),
        ({}, {"..12": 2, "12..14": 2, "14..50": 2, "50..": 2}),
        ({"bins": 2, "binning": "width"}, {"..50": 6, "50..": 2}),
        ({"bin_edges": ["age=10.5,60"]}, {"..10.5": 1, "10.5..60": 6, "60..": 1}),
    ],
)
def test_numbers_fall_into_ranges(tmp_path, options, counts):
    data = read(saved(tmp_path, AGES), **options)
    found = dict(zip(data.transactions.labels, data.transactions.item_counts.tolist(), strict=True))
    assert found == {f"age={name}": count for name, count in counts.items()} | {
        "age=?": 1,
        "sex=f": 5,
        "sex=m": 4,
    }
    assert data.item_columns().tolist() == [1] * (len(counts) + 1) + [0, 0]


def test_decimal_commas_give_the_same_ranges(tmp_path):
    text = "kind,weight\n" + "".join(f"a,{weight}\n" for weight in ("0.5", "1.250", "2", "10.75", "30.1"))
    european = saved(tmp_path, text.replace(",", ";").replace(".", ","), "other")
    assert baskets(read(european)) == baskets(read(saved(tmp_path, text)))


def test_the_edges_stay_fixed_and_rows_keep_their_values(tmp_path):
    data = read(saved(tmp_path, AGES))
    reading = data.write(Edits(data.transactions.pairs(list(range(12)))), tmp_path / "out").reading
    assert (tmp_path / "out").read_text() == "sex,age\nf,50\nm,90\nf,?\n"
    assert baskets(read(tmp_path / "out", reading)) == baskets(data)[6:]


def test_a_replacement_is_a_value_that_another_row_has(tmp_path):
    output = edited(tmp_path, AGES, [(0, "age=..12")], [(0, "age=50..")])
    assert output in (AGES.replace("10", "50"), AGES.replace("10", "90"))
    with pytest.raises(InvalidSpec, match="two values in one column"):
        edited(tmp_path, AGES, added=[(0, "sex=m")])


@pytest.mark.parametrize("edges", ["age=40,18", "age=x", "18,40"])
def test_bad_edges_are_refused(tmp_path, edges):
    with pytest.raises(InvalidSpec, match="rising numbers"):
        read(saved(tmp_path, AGES), bin_edges=[edges])
