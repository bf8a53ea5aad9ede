"""What shops and analysts' tools write is read with no option, and written back in the same way."""

import json
import re

import numpy as np
import pytest

from ruleveil.errors import AmbiguousFile, UnreadableFile
from ruleveil.formats import read
from tests.library.formats.files import baskets, edited, moved, saved, write_csv
from tests.support import random_baskets

NAMES = ["oat milk", "rye loaf", "plum jam", "figs, dried", "soap", "leeks", "Brightsmile Total"]
ORDERS = [basket[::-1] for basket in random_baskets(1, 30, NAMES, 4)]
EXPORTS = {
    "Shopify": (
        "Name|Email|Financial Status|Paid at|Currency|Subtotal|Shipping|Taxes|Total|Discount Code|Created at"
        "|Lineitem quantity|Lineitem name|Lineitem price|Lineitem compare at price|Lineitem sku|Billing Name"
        "|Notes|Payment Reference|Vendor|Id|Location|Tax 1 Name|Tax 1 Value|Receipt Number",
        "#1{o:03}|c{c}@example.com|<paid>|<{day} 09:10:00 +0000>|<GBP>|<9.50>|<0.00>|<1.90>|<11.40>|"
        "|{day} 09:10:00 +0000|{q}|{item}|{p}.50||S{p}|<Buyer {c}>||<r{o}.1>|Mill|<66{o:03}>||<VAT>|<1.90>|",
    ),
    "Square": (
        "Date|Time|Time Zone|Category|Item|Qty|Price Point Name|SKU|Modifiers Applied|Gross Sales|Discounts"
        "|Net Sales|Tax|Transaction ID|Payment ID|Device Name|Notes|Event Type|Location|Customer ID|Count",
        "{day}|09:{o:02}:00|London|Food|{item}|{q}.0|Regular|||${p}.50|$0.00"
        "|${p}.50|$0.10|Qx{o}z|P{o}|Till||Payment|Quay||{q}",
    ),
    "Toast": (
        "Location|Order Id|Order #|Sent Date|Order Date|Check Id|Server|Table|Item Selection Id|Item Id"
        "|Master Id|SKU|PLU|Menu Item|Menu Group|Menu|Gross Price|Discount|Net Price|Qty|Tax|Void?",
        "Quay|9000{o}|{c}|{day} 09:10|{day} 09:10|8000{o}|Sam|4|7000{row}|600{p}"
        "|500{p}|||{item}|Food|Lunch|{p}.50|0.00|{p}.50|{q}.0|0.10|false",
    ),
    "Superstore": (
        "Row ID|Order ID|Order Date|Ship Date|Ship Mode|Customer ID|Customer Name|Segment|Postal Code"
        "|Product ID|Category|Sub-Category|Product Name|Sales|Quantity|Discount|Profit",
        "{row}|CA-2031-1{o:05}|{day}|{day}|First Class|B-{c}|Buyer {c}|Consumer|4242{c}"
        "|FOO-DR-100{p}|Food|Dry|{item}|{p}.96|{q}|0.2|1.91",
    ),
    "unfamiliar titles": ("Prodotto|Ordine|Quantita", "{item}|{o}|{q}"),
    "a line number titled as an item": ("Order ID|Item|Dish|Qty", "{o}|{line}|{item}|{q}"),
    "an empty column titled as an item": ("Receipt|Item|Description", "{o}||{item}"),
}


def export(titles, template, arrange=list):
    """A cell in angle brackets stands on an order's first line only."""
    rows = []
    for order, items in enumerate(ORDERS):
        for line, item in enumerate(items, 1):
            cells = re.sub("<(.*?)>", r"\1" if line == 1 else "", template).format(
                o=order + 1,
                c=order % 10,
                day=f"2031-03-0{order // 10 + 1}",
                row=len(rows) + 1,
                line=line,
                item=item,
                p=NAMES.index(item),
                q=len(rows) % 5 // 3 + 1,
            )
            rows.append(cells.split("|"))
    return write_csv(titles.split("|"), arrange(rows))


@pytest.mark.parametrize("name", EXPORTS)
def test_order_lines_need_no_option(tmp_path, name):
    content = export(*EXPORTS[name])
    assert baskets(read(saved(tmp_path, content))) == list(map(set, ORDERS))
    first = next(row for row, items in enumerate(ORDERS) if len(items) > 1)
    output = edited(tmp_path, content, [(first, ORDERS[first][0])])
    assert output.count("paid") == content.count(b"paid")


def test_scattered_lines_under_unfamiliar_titles_are_a_question(tmp_path):
    path = saved(tmp_path, export(*EXPORTS["unfamiliar titles"], arrange=sorted))
    with pytest.raises(AmbiguousFile, match="`transaction` 'Ordine' and `item` 'Prodotto'"):
        read(path)
    assert read(path, transaction=["Ordine"], item="Prodotto").transactions.n == len(ORDERS)


def test_baskets_in_a_column_with_an_unfamiliar_title_are_no_table(tmp_path):
    rows = [[70 + 2 * k, "Quay", "; ".join(items), 2.5] for k, items in enumerate(ORDERS)]
    data = read(saved(tmp_path, write_csv(["Kvitto", "Butik", "Varor", "Pris"], rows)))
    assert baskets(data) == list(map(set, ORDERS))


THREE = [{"tea", "rye loaf", "jam"}, {"tea", "jam"}, {"rye loaf"}]
# Each file, and the same without the first row's tea.
SPELLINGS = {
    "one quoted column": ('items\n"tea,rye loaf,jam"\n"tea,jam"\nrye loaf\n', '"tea,rye', '"rye'),
    "2 x": ('id,items\n1,"2 x tea, rye loaf, 3 x jam"\n2,"tea, jam"\n3,rye loaf\n', "2 x tea, ", ""),
    "x2": ("tea x2,rye loaf,jam x3\ntea,jam\nrye loaf\n", "tea x2,", ""),
    "a bare number": ("2 tea,1 rye loaf,3 jam\n1 tea,1 jam\n1 rye loaf\n", "2 tea,", ""),
    "plus signs": ("id,items\n1,rye loaf + jam + tea\n2,tea + jam\n3,rye loaf\n", " + tea", ""),
    "=2": ("tea=2, rye loaf, jam=3\ntea, jam\nrye loaf\n", "tea=2, ", ""),
    "(2)": ("tea (2);rye loaf (1);jam (3)\ntea (1);jam (1)\nrye loaf (1)\n", "tea (2);", ""),
    "[2]": ("tea [2];rye loaf;jam [3]\ntea;jam\nrye loaf\n", "tea [2];", ""),
    "(Qty: 2)": ("tea (Qty: 2);rye loaf;jam (Qty: 3)\ntea;jam\nrye loaf\n", "tea (Qty: 2);", ""),
    "2*": ("2*tea,1*rye loaf,3*jam\n1*tea,1*jam\n1*rye loaf\n", "2*tea,", ""),
    "braces": ("{tea,rye loaf,jam}\n{tea,jam}\n{rye loaf}\n", "tea,rye", "rye"),
    "lines of a cell": ('id,items\n1,"tea\nrye loaf\njam"\n2,"tea\njam"\n3,rye loaf\n', "tea\nrye", "rye"),
    "Windows lines": ('id,items\n1,"rye loaf\r\njam\r\ntea"\n2,"tea\r\njam"\n3,rye loaf\n', "\r\ntea", ""),
    "spaced bars": ("id,items\n1,rye loaf | jam | tea\n2,tea | jam\n3,rye loaf\n", " | tea", ""),
    "R": (
        'id,items\n1,"c(""tea"", ""rye loaf"", ""jam"")"\n2,"c(""tea"", ""jam"")"\n3,rye loaf\n',
        '""tea"", ""rye',
        '""rye',
    ),
    "NumPy": (
        "id,items\n1,['tea' 'rye loaf' 'jam']\n2,['tea' 'jam']\n3,['rye loaf']\n",
        "'tea' 'rye",
        "'rye",
    ),
    "tuples": (
        "id,items\n1,\"('tea', 'rye loaf', 'jam')\"\n2,\"('tea', 'jam')\"\n3,\"('rye loaf',)\"\n",
        "'tea', 'rye",
        "'rye",
    ),
    "lines of Python": ("['tea', 'rye loaf', 'jam']\n['tea', 'jam']\n['rye loaf']\n", "'tea', 'rye", "'rye"),
    "ids with colons": ("T1: tea, rye loaf, jam\nT2: tea, jam\nT3: rye loaf\n", "tea, rye", "rye"),
    "leading counts": ("3,tea,rye loaf,jam\n2,tea,jam\n1,rye loaf\n", "3,tea,", "2,"),
    "NA": (
        "V1,V2,V3,V4\ntea,rye loaf,jam,NA\ntea,jam,NA,NA\nrye loaf,NA,NA,NA\n",
        "tea,rye loaf,jam",
        "rye loaf,jam,NA",
    ),
    "a quantity in the next cell": ("tea,2,rye loaf,1,jam,3\ntea,1,jam,1\nrye loaf,4\n", "tea,2,", ""),
    "a pivot table": (
        "Row Labels,tea,rye loaf,jam,Grand Total\nR7,2,1,1,4\nR9,1,,1,2\nR12,,1,,1\n",
        "2,1,1,4",
        ",1,1,2",
    ),
}


@pytest.mark.parametrize(("text", "old", "new"), SPELLINGS.values(), ids=SPELLINGS)
def test_an_edited_row_is_spelled_like_the_others(tmp_path, text, old, new):
    assert baskets(read(saved(tmp_path, text))) == THREE
    assert edited(tmp_path, text, [(0, "tea")]) == text.replace(old, new, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("('jam', 'tea')\n('oil',)\n", "('jam',)\n('oil', 'tea')\n"),
        ("jam,2 x tea\njam\ntea\n", "jam\njam,2 x tea\ntea\n"),
        (
            "id,Item 1,Qty 1,Item 2,Qty 2\n1,jam,1,tea,2\n2,jam,3,oil,4\n",
            "id,Item 1,Qty 1,Item 2,Qty 2,Item 3,Qty 3\n1,jam,1,,,,\n2,jam,3,oil,4,tea,2\n",
        ),
        ('id,items\n1,"c(""jam"", ""tea"")"\n2,oil\n', 'id,items\n1,jam\n2,"c(""oil"", ""tea"")"\n'),
    ],
)
def test_a_moved_item_takes_its_quantity_and_the_spelling_of_its_place(tmp_path, text, expected):
    assert moved(tmp_path, text, [(0, 1, "tea", 0.9)]) == expected


@pytest.mark.parametrize("items", [[f"product number {k}" for k in range(9)], [5, 70, 300, 4000]])
def test_numpy_arrays_are_wrapped_and_aligned_as_numpy_does(tmp_path, items):
    def text(rows):
        return write_csv(["id", "items"], [[k, np.array(row)] for k, row in enumerate(rows)]).decode()

    assert edited(tmp_path, text([items, items]), [(0, str(items[3]))]) == text(
        [items[:3] + items[4:], items]
    )


def test_a_code_with_and_without_a_point_is_one_item(tmp_path):
    text = "0,1,2\n107,101.0,\n101,107.0,104.0\n104,,\n"
    assert baskets(read(saved(tmp_path, text))) == [{"107", "101"}, {"101", "107", "104"}, {"104"}]
    assert edited(tmp_path, text, [(0, "107")]) == text.replace("107,101.0,", "101,,")


def test_padding_is_known_by_its_repeats_even_out_of_place(tmp_path):
    text = "V1,V2,V3,V4\ntea,NA,jam,NA\njam,NA,NA,NA\ntea,jam,oil,\n"
    assert baskets(read(saved(tmp_path, text), layout="basket")) == [
        {"tea", "jam"},
        {"jam"},
        {"tea", "jam", "oil"},
    ]


def test_a_grand_total_may_stand_first(tmp_path):
    text = "id,tea,jam\nGrand\xa0Total,2,1\nA,1,1\nB,1,0\n"
    assert baskets(read(saved(tmp_path, text))) == [{"tea", "jam"}, {"tea"}]


def test_a_stray_word_among_numbers_leaves_a_table_a_table(tmp_path):
    rows = [[1000 + 7 * k, "fm"[k % 2]] for k in range(40)] + [["about 9", "f"]]
    assert read(saved(tmp_path, write_csv(["income", "sex"], rows))).summary.layout == "table"


def test_sizes_in_a_catalogue_are_not_quantities(tmp_path):
    text = "Eggs (6),tea\nEggs (12),jam\ntea,jam,6 x Cola\n"
    assert {"Eggs (6)", "Eggs (12)", "6 x Cola"} < set(read(saved(tmp_path, text)).transactions.labels)


@pytest.mark.parametrize("total", ["A1 Total,,3", "Total A1,,3", "A1,Subtotal,3", ",Total,3", "Subtotal,,3"])
def test_subtotal_rows_are_neither_items_nor_released(tmp_path, total):
    text = f"order,item,qty\nA1,tea,1\nA1,jam,2\n{total}\nA2,tea,5\nGrand Total,,8\n"
    assert edited(tmp_path, text, [(0, "tea")]) == "order,item,qty\nA1,jam,2\nA2,tea,5\n"


def test_subtotals_in_an_unknown_language_are_not_released(tmp_path):
    lines = "order,item,qty\nA1,tea,1\nA1,jam,2\nA1 Ergebnis,,3\nA2,tea,5\nA2 Ergebnis,,5\nAlles,,8\n"
    assert edited(tmp_path, lines, [(0, "tea")]) == "order,item,qty\nA1,jam,2\nA2,tea,5\n"


def test_line_items_in_a_cell_of_text_are_read_once_their_field_is_given(tmp_path):
    rows = [[k, json.dumps([{"name": item, "qty": 2} for item in items])] for k, items in enumerate(ORDERS)]
    path = saved(tmp_path, write_csv(["order_id", "line_items"], rows))
    with pytest.raises(UnreadableFile, match="`item_field`"):
        read(path)
    assert baskets(read(path, item_field="name")) == list(map(set, ORDERS))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("2 x tea,tea\n", {}, {"2 x tea", "tea"}),
        ("101,101.0,NA\n", {}, {"101", "101.0", "NA"}),
        ("1,Total,3\n", {"layout": "long", "transaction": ["1"], "item": "2"}, {"Total"}),
    ],
)
def test_a_stored_reading_without_the_newer_options_takes_names_as_written(tmp_path, text, options, expected):
    assert baskets(read(saved(tmp_path, text), recognise=False, **{"layout": "basket"} | options)) == [
        expected
    ]


@pytest.mark.parametrize(
    ("line", "sign"),
    [
        ("tea{a}/jam{b}", "every transaction has one item"),
        ("tea,a{k},b{k}", "most items occur only once"),
        ("(tea{a},jam{b})", "unmatched bracket"),
        ("T{k} tea,jam", "an id that is joined"),
    ],
)
def test_a_reading_that_looks_wrong_is_a_question_until_the_layout_is_given(tmp_path, line, sign):
    lines = [line.format(k=k, a=k % 2, b=k % 3) for k in range(30)]
    path = saved(tmp_path, "\n".join(lines + lines[:2] + ["tea"] * 8))
    with pytest.raises(AmbiguousFile, match=sign):
        read(path)
    assert read(path, layout="basket").transactions.n == 40


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('"order,item"\n"1,tea"\n"1,jam"\n', "in quotes as a whole"),
        ("tea\tjam\nd\td\n\t\n1\t0\n1\t1\n", "Orange"),
        ("{" + ", ".join(f'"R{k}": ["tea", "jam"]' for k in range(9)) + "}", "a list for each order"),
        ("T1 - tea, jam\nT2 - tea\n", "an id and a dash"),
        ("Qty 1,Item 1,Qty 2,Item 2\n1,tea,2,jam\n", "own columns after it"),
    ],
)
def test_a_shape_that_is_not_read_is_named(tmp_path, text, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(saved(tmp_path, text))
