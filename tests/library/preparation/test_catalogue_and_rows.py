"""Selectors that use a product catalogue, products with no sales, and sending only some rows."""

import pytest

import ruleveil
from ruleveil.errors import AmbiguousFile, InvalidSpec, NothingToHide, UnknownItem
from ruleveil.releases import Background
from tests.library.analyst import FILLERS, PARTNERS, best_partners, link, shop_lines, totals
from tests.library.helpers import read_rows, regroup, write_rows

LINES = list(shop_lines(2, months=[1, 2]))
PRODUCTS = [
    *({"sku": name, "maker": 7, "brand": "National", "group": f"G{name[-1]}"} for name in FILLERS),
    *({"sku": name, "maker": 8, "brand": "National", "group": "BABY"} for name in sorted(PARTNERS)),
    {"sku": "roast", "maker": 9, "brand": "Private", "group": "COFFEE"},
    {"sku": "mocha", "maker": 9, "brand": "Private", "group": "WINTER"},
]
COFFEE = {"products": {"brand": "Private", "group": "coffee"}}


@pytest.fixture
def hide(tmp_path):
    def run(products=PRODUCTS, **spec):
        data = ruleveil.read(write_rows(tmp_path / "in.csv", LINES), transaction=["order"], item="item")
        table = products and write_rows(
            tmp_path / "products.csv", [p | {"title": p["sku"] + "!"} for p in products]
        )
        spec = {"sensitive": [COFFEE], "keep_columns": "all", "options": {"effort": "fast"}, **spec}
        report = ruleveil.sanitize(data, output=tmp_path / "out.csv", catalogue=table, **spec).report
        return read_rows(tmp_path / "out.csv"), report

    return run


def cells(rows, items):
    return {(row["order"], row["item"]) for row in rows if row["item"] in items}


@pytest.mark.slow
def test_a_mark_uses_the_catalogue_and_the_report_its_names(hide):
    rows, report = hide()
    assert best_partners(regroup(LINES, "order", "item"), "roast") == PARTNERS
    assert len(best_partners(regroup(rows, "order", "item"), "roast") & PARTNERS) <= 1
    assert report.descriptions["roast"] == "roast!"
    assert list(rows[0]) == list(LINES[0])


@pytest.mark.slow
@pytest.mark.parametrize(("maker", "kept"), [(8, "crib"), ("9", "roast")])
def test_protect_uses_the_catalogue(hide, maker, kept):
    rows, _ = hide(sensitive=[{"antecedent": ["crib"], "consequent": ["roast"]}], protect=[{"maker": maker}])
    assert cells(rows, {kept}) == cells(LINES, {kept})
    assert link(regroup(rows, "order", "item")) < 3


@pytest.mark.slow
def test_an_item_view_uses_the_catalogue(hide):
    groups = {product["sku"]: product["group"] for product in PRODUCTS}

    def by_group(**spec):
        rows, _ = hide(sensitive=[{"antecedent": ["crib"], "consequent": ["roast"]}], **spec)
        baskets = [{groups[item] for item in basket} for basket in regroup(rows, "order", "item")]
        return link(baskets, {"antecedent": ["BABY"], "consequent": ["COFFEE"]})

    assert by_group(views=[{"item": "group"}]) < 3 < by_group()


@pytest.mark.parametrize(
    ("spec", "error", "message"),
    [
        ({"sensitive": [{"products": {"group": "cofee"}}]}, UnknownItem, "in the catalogue.*'COFFEE'"),
        (
            {"sensitive": [{"products": {"group": "BABY", "brand": "Private"}}]},
            UnknownItem,
            "no row matches all",
        ),
        ({"sensitive": [{"products": {"aisle": "x"}}]}, InvalidSpec, "no column 'aisle'.*'brand'"),
        ({"products": [p | {"sku": f"9{p['sku']}"} for p in PRODUCTS]}, InvalidSpec, "lacks most.*'9item00'"),
        ({"rows": {"store": "nowhere"}}, InvalidSpec, "no row is left where store is nowhere.*'north'"),
        ({"rows": {"shop": "north"}}, InvalidSpec, "no column 'shop'"),
    ],
)
def test_a_selector_that_finds_nothing_is_refused(hide, spec, error, message):
    with pytest.raises(error, match=message):
        hide(**spec)


@pytest.mark.slow
def test_a_listed_product_with_no_sales_is_no_error_and_an_unlisted_one_is_named(hide):
    rows, report = hide(PRODUCTS[1:], sensitive=[{"products": {"group": "WINTER"}}], protect=["mocha"])
    assert [row for row in rows if row["item"] != "item00"] == [
        row for row in LINES if row["item"] != "item00"
    ]
    assert rows != LINES
    assert any("secret until it is listed: 'item00'" in note for note in report.notes)


@pytest.mark.slow
def test_a_policy_may_name_what_has_no_sales_but_not_what_looks_like_a_typo(hide):
    def under_policy(*marks, **spec):
        return hide(None, sensitive=marks, background=Background(under_policy=True), **spec)

    absent = {"products": "mince pie*"}, {"antecedent": ["item99"], "consequent": ["crib"]}
    rows, report = under_policy({"products": "roast"}, *absent, protect=["holly"])
    assert link(regroup(rows, "order", "item")) < 3
    assert any("'mince pie*'" in note and "'holly'" in note for note in report.notes)
    for typo in ({"products": "raost*"}, {"antecedent": ["Crib"], "consequent": ["roast"]}):
        with pytest.raises(UnknownItem):
            under_policy({"products": "bib"}, typo)
    with pytest.raises(NothingToHide):
        under_policy(*absent)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "is_chosen"),
    [
        ({"store": ["north", "EAST"]}, lambda row: row["store"] != "south"),
        ({"date:month": "2025-02"}, lambda row: row["date"] >= "2025-02"),
        (
            {"date": {"since": "2025-01-10", "until": "2025-02-10"}, "store": {"other_than": ["north"]}},
            lambda row: "2025-01-10" <= row["date"] <= "2025-02-10" and row["store"] != "north",
        ),
    ],
    ids=["stores", "month", "dates and store"],
)
def test_only_the_chosen_rows_are_sent_and_their_totals_are_exact(hide, rows, is_chosen):
    sent, _ = hide(rows=rows)
    assert totals(sent, "month") == totals(filter(is_chosen, LINES), "month")
    assert all(map(is_chosen, sent))
    assert link(regroup(sent, "order", "item")) < 3


def test_an_ignored_line_of_an_order_that_is_not_chosen_is_not_sent(tmp_path):
    lines = "order,store,item\n1,a,x\n1,,y\n1,,post\n2,b,x\n2,,y\n2,,post\n3,a,z\n4,b,post\n"
    (tmp_path / "in.csv").write_text(lines)
    data = ruleveil.read(tmp_path / "in.csv", transaction=["order"], item="item", ignore_items=["post"])
    ruleveil.sanitize(data, output=tmp_path / "out.csv", sensitive=[{"products": "z"}], rows={"store": "a"})
    assert [row["order"] for row in read_rows(tmp_path / "out.csv")] == ["1", "1", "1", "3"]


@pytest.mark.parametrize(
    ("text", "item", "names"),
    [
        ("Brand;Name;Product ID\nA;Tea;007\nA;Jam;8\n", "Product ID", {"7.0": "Tea", "8": "Jam"}),
        ("n,maker,kind,size\n7,1,TEA,1 LB\n8,1,JAM,\n", "n", {"7.0": "TEA 1 LB", "8": "JAM"}),
    ],
)
def test_the_codes_and_names_are_recognised(tmp_path, text, item, names):
    (tmp_path / "products.csv").write_text(text)
    catalogue = ruleveil.read_catalogue(tmp_path / "products.csv")
    assert (catalogue.reading.item, catalogue.names(["7.0", "8", "9"])) == (item, names)


def test_a_catalogue_with_no_clear_codes_is_a_question(tmp_path):
    (tmp_path / "products.csv").write_text("a,b\n1,x\n1,x\n2,y\n")
    with pytest.raises(AmbiguousFile, match="Give it as `item`"):
        ruleveil.read_catalogue(tmp_path / "products.csv")
