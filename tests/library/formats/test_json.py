"""JSON documents, and baskets that are nested in a cell."""

import json

import pandas as pd
import pytest

from ruleveil.errors import AmbiguousFile, UnreadableFile
from ruleveil.formats import append, delete, read
from tests.library.formats.files import baskets, edited, moved, saved

BASKETS = [["tea", "jam", "żurek"], ["jam", "oil"], ["tea", "oil"]]
STYLES = {
    "one line": json.dumps,
    "compact": lambda value: json.dumps(value, separators=(",", ":"), ensure_ascii=False),
    "indented": lambda value: json.dumps(value, indent=2) + "\n",
    "tabs and CRLF": lambda value: json.dumps(value, indent="\t").replace("\n", "\r\n"),
    "wrapped": lambda value: json.dumps({"orders": value}, indent=4),
    "wrapped on one line": lambda value: json.dumps({"orders": value}),
    "a record a line": lambda value: "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n]\n",
}


def as_jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def orders(cells, title="items"):
    return [{"order_id": 10 + 3 * at, title: cell} for at, cell in enumerate(cells)]


def line(name, **more):
    return {"title": name, "quantity": len(name), "note": {"text": f"[of {name}, }}"}, **more}


SHAPES = {
    "lists": lambda contents: contents,
    "records": orders,
    "order lines": lambda contents: [
        {"order_id": order["order_id"], "item": item} for order in orders(contents) for item in order["items"]
    ],
    "line items": lambda contents: orders([list(map(line, items)) for items in contents], "line_items"),
    "quantities": lambda contents: orders([{item: len(item) for item in items} for items in contents]),
}


@pytest.mark.parametrize("style", [*STYLES.values(), as_jsonl], ids=[*STYLES, "jsonl"])
@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_the_output_is_what_the_same_program_would_have_written(tmp_path, style, shape):
    output = edited(tmp_path, style(shape(BASKETS)), [(0, "tea"), (1, "oil")])
    assert output == style(shape([["jam", "żurek"], ["jam"], ["tea", "oil"]]))


def test_a_line_item_travels_whole(tmp_path):
    gift = line("jam", price=1.5, tags=["gift"])
    cells = [[line("tea"), gift], [line("tea")], [line("jam")]]
    output = json.loads(moved(tmp_path, json.dumps(orders(cells)), [(0, 1, "jam", 0.9)]))
    assert [sorted(order["items"], key=str) for order in output] == [cells[1], [gift, line("tea")], cells[2]]


def test_fields_that_tie_a_line_to_its_order_are_withheld(tmp_path):
    cells = [
        [
            line(name, id=10 * order + at, order_id=order, product_id=ord(name[0]))
            for at, name in enumerate(items)
        ]
        for order, items in enumerate(BASKETS)
    ]
    roles = read(saved(tmp_path, json.dumps(orders(cells)))).summary.roles
    assert [column.name for column in roles if column.doubt] == ["items.id", "items.order_id"]
    kept = [column.name for column in roles if not column.doubt]
    output = json.loads(edited(tmp_path, json.dumps(orders(cells)), [(0, "tea")], keep=kept))
    assert output[2]["items"] == [line(name, product_id=ord(name[0])) for name in BASKETS[2]]


def test_other_nested_columns_are_not_the_items(tmp_path):
    beside = {"tax_lines": [{"title": "VAT"}], "customer": {"id": 4, "age": 40}}
    for shape in ("records", "line items", "order lines"):
        path = saved(tmp_path, as_jsonl(beside | record for record in SHAPES[shape](BASKETS)))
        assert baskets(read(path)) == list(map(set, BASKETS))


def test_an_unclear_field_is_asked_for(tmp_path):
    path = saved(
        tmp_path, as_jsonl(orders([[{"a": "tea", "b": {"c": "hot"}}], [{"a": "jam", "b": {"c": "red"}}]]))
    )
    with pytest.raises(AmbiguousFile, match=r"'a', 'b.c'; set `item_field`"):
        read(path)
    assert baskets(read(path, item_field="b.c")) == [{"hot"}, {"red"}]


def test_a_quantity_of_zero_is_no_purchase(tmp_path):
    assert baskets(read(saved(tmp_path, as_jsonl(orders([{"tea": 0, "jam": 1}, {"tea": 2}]))))) == [
        {"jam"},
        {"tea"},
    ]


def test_quantities_may_be_text_and_a_line_may_have_no_name(tmp_path):
    text = as_jsonl(orders([{"tea": "2", "jam": "N/A"}, {"oil": {"boxes": 1}}]))
    assert baskets(read(saved(tmp_path, text))) == [{"tea", "jam"}, {"oil"}]
    cells = [[{"quantity": 1}, line("jam"), line("tea")], *[[line("tea")]] * 10]
    output = json.loads(edited(tmp_path, json.dumps(orders(cells)), [(0, "jam")]))
    assert output[0]["items"] == [{"quantity": 1}, line("tea")]


def test_json_lines_may_end_in_a_carriage_return(tmp_path):
    before, after = (as_jsonl(orders(cells)).replace("\n", "\r") for cells in (BASKETS, BASKETS[:2]))
    assert edited(tmp_path, before, [(2, "tea"), (2, "oil")]) == after


@pytest.mark.parametrize("indent", [0, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_the_other_shapes_of_pandas_are_refused_by_name(tmp_path, orient, indent):
    text = pd.DataFrame(SHAPES["order lines"](BASKETS)).to_json(orient=orient, indent=indent)
    with pytest.raises(UnreadableFile, match=r'a JSON document, not JSON Lines.*orient="records"'):
        read(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n{"item": "tea"},\n{"item": }\n]', "line 3 is not valid JSON"),
        ('[{"item": "tea"}, 4]', "record 2 of the JSON array is not an object"),
        ('[{"product": {"sku": 4}}, {"product": {"sku": 5}}]', "the items are an object"),
        ('{"items": [{"title": "tea"}]}\n{"items": [{"name": "jam"}]}\n', "set `item_field`"),
    ],
)
def test_broken_json_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises((UnreadableFile, AmbiguousFile), match=cause):
        read(saved(tmp_path, text))


@pytest.mark.parametrize("shape", ["records", "line items", "quantities"])
def test_versions_keep_the_layout_of_the_parent(tmp_path, shape):
    records, style = SHAPES[shape](BASKETS), STYLES["indented"]
    parent, last = read(saved(tmp_path, style(records[:2]))), saved(tmp_path, json.dumps(records[2:]), "last")
    both = read(tmp_path / "both", append(parent, last, tmp_path / "both").reading)
    assert both.paths[0].read_text() == style(records)
    delete(both, last, tmp_path / "rest")
    assert (tmp_path / "rest").read_text() == style(records[:2])
