"""The safety nets that hold whatever the format: a misread file gives an error, and never a release."""

import pytest

import ruleveil
from ruleveil.errors import AmbiguousFile, EditsWouldShow, NothingToHide
from tests.support import random_baskets

LITERAL = {"layout": "basket", "delimiter": ",", "header": False, "recognise": False}
LIMITS = {"min_count": 3, "min_confidence": 0.3}
NAMES = dict(zip("abcdefgh", ["oat milk", "jam", "tea", "rye", "figs", "salt", "soap", "rice"], strict=True))
RULE = {"antecedent": ["oat milk"], "consequent": ["jam"]}


def shop(seed=1):
    baskets = [[NAMES[item] for item in basket] for basket in random_baskets(seed, 120, "cdefgh", 4)]
    return [["oat milk", "jam", *basket] if row % 4 == 0 else basket for row, basket in enumerate(baskets)]


def sanitize(folder, baskets, marks, name="a", reading=LITERAL, **spec):
    path = folder / f"{name}.csv"
    path.write_text("".join(",".join(basket) + "\n" for basket in baskets))
    dataset = ruleveil.read(path, **reading)
    return ruleveil.sanitize(
        dataset, output=folder / f"{name}-release.csv", sensitive=marks, **LIMITS, **spec
    )


@pytest.mark.parametrize("secrecy", ["unlinked", "thresholds"])
@pytest.mark.parametrize(
    "mark",
    [
        {"antecedent": ["caviar"], "consequent": ["jam"]},
        {"itemset": ["caviar", "jam"]},
        {"match": {"antecedent": "cav*", "consequent": "jam"}},
    ],
)
def test_one_secret_that_is_not_there_stops_the_job(tmp_path, secrecy, mark):
    with pytest.raises(NothingToHide, match="read as 121 transactions of 9 items") as raised:
        sanitize(tmp_path, [*shop(), ["caviar"]], [RULE, mark], secrecy=secrecy)
    assert raised.value.code == "nothing_to_hide"
    assert not (tmp_path / "a-release.csv").exists()


@pytest.mark.parametrize("spelling", ["2 x oat milk", "T1: oat milk", "oat milk=2", "['oat milk'"])
def test_a_marked_name_inside_another_item_is_a_question(tmp_path, spelling):
    baskets = [*shop(), *[[spelling, "jam"]] * 5]
    with pytest.raises(AmbiguousFile, match="also stands inside") as raised:
        sanitize(tmp_path, baskets, [RULE])
    assert repr(spelling) in str(raised.value)
    assert sanitize(tmp_path, baskets, [RULE], protect=[spelling]).output.exists()


@pytest.mark.parametrize("style", ["{} - 2", "{} 2 pcs", "{} <2>", "{} (n=2)", "2 St. {}", "(2) {}"])
def test_any_habit_of_writing_numbers_with_names_is_a_question(tmp_path, style):
    baskets = [
        [style.format(item) if row % 3 == 0 else item for item in items] for row, items in enumerate(shop())
    ]
    with pytest.raises(AmbiguousFile, match="also stands inside"):
        sanitize(tmp_path, baskets, [RULE])


@pytest.mark.parametrize("name", ["oat milk 2 litres", "barista oat milk", "6 oat milk"])
def test_a_product_with_a_longer_name_is_another_product(tmp_path, name):
    assert sanitize(tmp_path, [*shop(), *[[name, "tea"]] * 5], [RULE]).output.exists()


def test_a_leading_count_that_edits_would_make_wrong_stops_the_release(tmp_path):
    with pytest.raises(EditsWouldShow, match="number of its items"):
        sanitize(tmp_path, [[str(len(basket)), *basket] for basket in shop()], [RULE], secrecy="thresholds")
    assert not (tmp_path / "a-release.csv").exists()


def test_a_quantity_that_would_lose_its_item_stops_the_release(tmp_path):
    baskets = [[cell for n, item in enumerate(basket) for cell in (item, str(n + 1))] for basket in shop()]
    with pytest.raises(EditsWouldShow, match="alternate"):
        sanitize(tmp_path, baskets, [RULE], secrecy="thresholds", protect=list("123456"))


class TestLaterInAChain:
    def next_month(self, folder, first, second, marks):
        def numbered(baskets, month):
            return [[f"{month}{row}", *basket] for row, basket in enumerate(baskets)]

        reading = LITERAL | {"transaction": ["1"]}
        sanitize(folder, numbered(first, "jan"), marks, reading=reading).save_report(folder / "a.json")
        return sanitize(folder, numbered(second, "feb"), marks, "b", reading, based_on=folder / "a.json")

    def test_an_absent_product_is_normal(self, tmp_path):
        without = [[item for item in basket if item != "oat milk"] for basket in shop(2)]
        assert self.next_month(tmp_path, shop(), without, [RULE]).report.counts.moved == 0

    def test_a_file_of_unfamiliar_items_is_not(self, tmp_path):
        joined = [[" and ".join([*basket, "more"])] for basket in shop(2)]
        with pytest.raises(NothingToHide, match="most items are new"):
            self.next_month(tmp_path, shop(), joined, [RULE])

    def test_a_code_that_gained_its_zeros_is_not_absent(self, tmp_path):
        first, second = (
            [[code if item == "oat milk" else item for item in basket] for basket in shop()]
            for code in ("7", "00007")
        )
        with pytest.raises(AmbiguousFile, match="'00007' but not the marked '7'"):
            self.next_month(tmp_path, first, second, [{"antecedent": ["7"], "consequent": ["jam"]}])
