import pytest

import ruleveil
from ruleveil.errors import InvalidSpec, UnknownItem, UnknownRule
from tests.library.helpers import is_visible, read_baskets, rule, sides, write_baskets, write_rows
from tests.support import EXAMPLE_A, brute_itemsets, brute_rules, random_baskets

THRESHOLDS = {"min_support": 0.15, "min_confidence": 0.5}


@pytest.fixture
def source(tmp_path):
    return write_baskets(tmp_path / "in.dat", random_baskets(3))


def selected(source, *marks, **spec):
    return {*map(sides, ruleveil.preview(source, sensitive=marks, **THRESHOLDS | spec).selected)}


@pytest.mark.parametrize(
    ("globs", "wanted"),
    [
        ({"consequent": "A"}, lambda x, y: "a" in y),
        ({"antecedent": "b*"}, lambda x, y: "b" in x),
        ({"any": "c"}, lambda x, y: "c" in x | y),
        ({"antecedent": "?", "consequent": "d", "any": "e"}, lambda x, y: "d" in y and "e" in x | y),
    ],
)
def test_a_pattern_takes_every_match_at_the_lowered_thresholds(source, globs, wanted):
    lowered = brute_rules(read_baskets(source), min_support=0.12, min_confidence=0.4)
    expected = {found for found in lowered if wanted(*found)}
    assert expected - brute_rules(read_baskets(source), **THRESHOLDS)
    assert selected(source, {"match": globs}, margin=0.2) == expected
    both_ways = selected(source, {"match": globs, "both_ways": True}, margin=0.2)
    assert both_ways == expected | {(y, x) for x, y in expected}


def test_a_pattern_can_match_a_label_column(tmp_path):
    names = {"1": "Rival tea [large]", "2": "jam", "3": "oil"}
    rows = [
        {"order": f"o{order}", "code": code, "name": names[code]}
        for order, codes in enumerate(["12", "12", "12", "23", "3"])
        for code in codes
    ]
    dataset = ruleveil.read(
        write_rows(tmp_path / "in.csv", rows), layout="long", transaction=["order"], item="code"
    )
    assert selected(dataset, {"match": {"consequent": "*[LARGE]", "column": "name"}}) == {sides(rule("2=>1"))}
    marks = [{"match": {"any": "oil", "column": "name"}}]
    assert ruleveil.preview(dataset, sensitive=marks, **THRESHOLDS).descriptions == {"2": "jam", "3": "oil"}
    with pytest.raises(UnknownItem, match="a mark can name another column to match: name"):
        selected(dataset, {"match": {"consequent": "*rival*"}})
    with pytest.raises(UnknownItem, match=r"try '\*rival\*'"):
        selected(dataset, {"match": {"consequent": "rival", "column": "name"}})
    with pytest.raises(InvalidSpec, match="no column 'Name'"):
        selected(dataset, {"match": {"consequent": "*", "column": "Name"}})


def test_a_match_that_hiding_creates_is_hidden_too(tmp_path):
    baskets = [["own-ale", "own-pie"]] * 2 + [["own-ale", "rival-ale"]] * 2
    source = write_baskets(tmp_path / "in.dat", baskets)
    marks = [{"match": {"antecedent": "own*", "consequent": "*ale"}}]
    spec = {"min_support": 0.5, "min_confidence": 0.6, "margin": 0, "hider": "mdsrrc"}
    result = ruleveil.sanitize(source, output=tmp_path / "out.dat", sensitive=marks, **spec)
    assert [*map(str, result.report.sensitive)] == ["own-pie => own-ale", "own-ale => rival-ale"]
    created = {"antecedent": ["own-ale"], "consequent": ["rival-ale"]}
    assert not is_visible(read_baskets(result.output), created, 0.5, 0.6)


def test_a_sensitive_itemset_becomes_infrequent(source, tmp_path):
    assert frozenset("ab") in brute_itemsets(read_baskets(source), 6)
    marks = [{"itemset": ["b", "a"]}]
    result = ruleveil.sanitize(source, output=tmp_path / "out.dat", sensitive=marks, **THRESHOLDS)
    assert frozenset("ab") not in brute_itemsets(read_baskets(result.output), 6)
    over_it = [x for x, y in brute_rules(read_baskets(source), **THRESHOLDS) if x | y >= {"a", "b"}]
    assert result.report.counts.unavoidable == len(over_it)


def test_a_mined_rule_is_marked_by_its_id(source):
    mined = list(ruleveil.mine(ruleveil.read(source), **THRESHOLDS))[5]
    assert selected(source, {"id": mined.id}) == {sides(mined)}
    with pytest.raises(UnknownRule):
        selected(source, {"id": "rule_0000000000000000"})


def test_cohesion_selects_the_rules_of_common_items(tmp_path):
    source = write_baskets(tmp_path / "in.dat", EXAMPLE_A)
    found = selected(source, {"cohesion": {}}, min_support=0.3, min_confidence=0.4)
    assert len(found) == 12
    assert set().union(*(x | y for x, y in found)) == set("acd")


STARRED = [["2*3 PLY", "glue"], ["2*3 ply", "glue"], ["2 by 3 ply", "tea"], ["?", "tea"], ["M", "glue"]] * 8


def products(tmp_path, selector):
    rows = [{"order": f"o{n}", "item": item} for n, basket in enumerate(STARRED) for item in basket]
    dataset = ruleveil.read(write_rows(tmp_path / "in.csv", rows), transaction=["order"], item="item")
    return ruleveil.preview(dataset, sensitive=[{"products": selector}]).products


@pytest.mark.parametrize(
    ("selector", "marked"),
    [
        ("2*3 ply", ["2 by 3 ply", "2*3 PLY", "2*3 ply"]),
        (["2*3 ply"], ["2*3 PLY", "2*3 ply"]),
        ("?", ["?", "M"]),
        (["?", "Tea"], ["?", "tea"]),
    ],
)
def test_a_list_of_products_has_no_wildcards_and_takes_every_spelling(tmp_path, selector, marked):
    assert products(tmp_path, selector) == marked


def test_each_name_in_a_list_of_products_must_exist(tmp_path):
    with pytest.raises(UnknownItem, match=r"no item is named 'gleu' \(nearest: 'glue'\)"):
        products(tmp_path, ["tea", "gleu"])
    with pytest.raises(InvalidSpec):
        products(tmp_path, [])
