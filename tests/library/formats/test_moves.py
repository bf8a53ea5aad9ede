"""A moved line keeps what is its own, takes on its new order, and looks at home there."""

import random
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby

import pytest

from ruleveil.errors import InvalidSpec
from ruleveil.formats import read
from tests.library.formats.files import (
    CONTAINERS,
    LAYOUTS,
    edits_of,
    from_table,
    moved,
    moves_of,
    random_file,
    random_moves,
    read_csv,
    saved,
    write_csv,
    written,
)

LONG = {"layout": "long", "transaction": ["order"], "item": "item"}
HEADER = ["id", "order", "line", "date", "buyer", "item", "name", "qty", "price", "lines", "total"]


def random_orders(rng, count):
    """The lines of each order: item, name, quantity and price. Some orders list an item twice."""
    return [
        [
            [f"P{item:02}", f"thing {item * 7 % 41}", rng.randint(1, 9), rng.randint(1, 99) / 4]
            for item in rng.choices(range(40), k=rng.randint(1, 7))
        ]
        for _ in range(count)
    ]


def export(orders, first=0):
    """The rows that a shop would export for these orders, as `HEADER` names them."""
    rows = []
    for number, lines in enumerate(orders, first):
        date, total = datetime(2020, 1, 1, 9) + timedelta(hours=number), sum(q * p for *_, q, p in lines)
        for place, line in enumerate(lines, 1):
            heading = [len(rows) + 1, f"R{500 + 3 * number}", place, str(date), f"b{number % 11}"]
            rows.append([*heading, *line, len(lines), float(total)])
    return rows


def items_of(orders):
    return [[line[0] for line in lines] for lines in orders]


def after_moves(orders, moves):
    gone = {(source, item) for source, _, item, _ in moves}
    after = [[line for line in lines if (at, line[0]) not in gone] for at, lines in enumerate(orders)]
    for source, destination, item, _ in moves:
        after[destination] += [line for line in orders[source] if line[0] == item]
    return after


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_moves_are_written_in_every_layout_and_container(tmp_path, layout, container):
    path, contents, options, rng = random_file(tmp_path, layout, container, 0)
    data, moves = read(path, **options), random_moves(rng, contents, 20, swaps=layout == "table")
    output = written(data, moves_of(data, moves))
    header, *rows = CONTAINERS[container][1](output)
    expected = after_moves([[[item] for item in items] for items in contents], moves)
    assert from_table(layout, header, rows) == list(map(set, items_of(expected)))
    assert all(row[1] == f"at {row[0]}" for row in rows)
    assert output == written(data, moves_of(data, moves[::-1]))


@pytest.mark.parametrize("container", CONTAINERS)
def test_the_release_is_what_the_shop_would_have_exported(tmp_path, container):
    rng, (write, parse) = random.Random(container), CONTAINERS[container]
    orders = random_orders(rng, 60)
    data, moves = (
        read(saved(tmp_path, write(HEADER, export(orders))), **LONG),
        random_moves(rng, items_of(orders), 50),
    )
    output = parse(written(data, moves_of(data, moves)))
    found = [
        [[row[5], row[6], int(row[7]), float(row[8])] for row in rows]
        for _, rows in groupby(output[1:], lambda row: row[1])
    ]
    assert list(map(sorted, found)) == list(map(sorted, after_moves(orders, moves)))
    assert output == parse(write(HEADER, export(found)))


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("by_name", [False, True])
@pytest.mark.sampled
def test_a_replay_gives_the_same_rows_in_a_longer_file_or_a_shorter(tmp_path, container, by_name):
    rng, (write, parse) = random.Random(container), CONTAINERS[container]
    orders = random_orders(rng, 90)
    if by_name:
        orders = [sorted(lines, key=lambda line: line[1]) for lines in orders]
    moves = random_moves(rng, items_of(orders[:60]), 40)

    def release(first, last, moves, earlier_lines=None):
        data = read(saved(tmp_path, write(HEADER, export(orders[first:last], first))), **LONG)
        leaving = [(source, item) for source, destination, item, _ in moves if destination < 0 <= source]
        edits = moves_of(data, [move for move in moves if move[1] >= 0], leaving, earlier_lines)
        return parse(written(data, edits, HEADER[2:]))[1:]

    before = release(0, 60, moves)
    later = [(a + 60, b + 60, *rest) for a, b, *rest in random_moves(rng, items_of(orders[60:]), 10)]
    assert release(0, 90, moves + later)[: len(before)] == before

    moves.sort(key=lambda move: move[1] < 10)
    texts = {
        at: [
            dict(zip(HEADER[5:], map(str, line), strict=False)) for line in orders[source] if line[0] == item
        ]
        for at, (source, _, item, _) in enumerate(moves)
        if source < 10
    }
    window = release(10, 90, [(max(a - 10, -1), b - 10, *rest) for a, b, *rest in moves], texts)
    shared = [row for row in before if row[0] >= "R530"]
    assert window[: len(shared)] == shared


TEA = [(0, 1, "tea", 0.5)]
CASES = {
    "two timestamps": (
        "order,date,item\nA,09:00,tea\nA,09:00,fig\nB,09:05,jam\nB,09:06,oil\nB,09:06,fig\nB,09:06,rye\n",
        [(0, 1, "tea", 0.0)],
        "order,date,item\nA,09:00,fig\nB,09:05,tea\nB,09:06,jam\nB,09:06,oil\nB,09:06,fig\nB,09:07,rye\n",
    ),
    "details on the first line": (
        "order,who,total,qty,item\nA,ann,5,2,fig\nA,,,3,tea\nB,bo,4,4,jam\n",
        [(0, 1, "fig", 0.0)],
        "order,who,total,qty,item\nA,ann,3,3,tea\nB,bo,6,2,fig\nB,,,4,jam\n",
    ),
    "details on the last line": (
        "order,total,qty,item\nA,,2,fig\nA,5,3,tea\nB,4,4,jam\n",
        TEA,
        "order,total,qty,item\nA,2,2,fig\nB,,4,jam\nB,7,3,tea\n",
    ),
    "orders of one line": (
        "order,shop,x,item\nA,n,2.5,tea\nB,s,7,jam\nC,n,1,oil\n",
        [*TEA, (1, 0, "jam", 0.5)],
        "order,shop,x,item\nA,n,7,jam\nB,s,2.5,tea\nC,n,1,oil\n",
    ),
    "quantities that agree by chance": (
        "order,qty,item\nA,2,fig\nA,2,tea\nB,5,jam\nB,5,oil\n",
        TEA,
        "order,qty,item\nA,2,fig\nB,5,jam\nB,5,oil\nB,2,tea\n",
    ),
    "line ids with gaps": (
        "line_id,order,item\n11,A,fig\n12,A,tea\n17,B,jam\n19,B,oil\n",
        TEA,
        "line_id,order,item\n11,A,fig\n12,B,jam\n13,B,oil\n14,B,tea\n",
    ),
    "line ids that name the order": (
        "ref,order,item\nA7-1,A7,fig\nA7-2,A7,tea\nB9-1,B9,jam\nB9-2,B9,oil\n",
        [(0, 1, "fig", 0.5)],
        "ref,order,item\nA7-1,A7,tea\nB9-1,B9,fig\nB9-2,B9,jam\nB9-3,B9,oil\n",
    ),
    "falling row numbers": (
        "row,order,item\n4,A,fig\n3,A,tea\n2,B,jam\n1,B,oil\n",
        TEA,
        "row,order,item\n4,A,fig\n3,B,jam\n2,B,oil\n1,B,tea\n",
    ),
    "line numbers with gaps": (
        "order,line,item\nA,1,fig\nA,2,oil\nA,5,tea\nB,1,jam\nB,2,oil\nB,4,rye\n",
        TEA,
        "order,line,item\nA,1,fig\nA,2,oil\nB,1,jam\nB,2,oil\nB,3,rye\nB,4,tea\n",
    ),
}


@pytest.mark.parametrize(("text", "moves", "expected"), CASES.values(), ids=CASES)
def test_untidy_order_lines(tmp_path, text, moves, expected):
    assert moved(tmp_path, text, moves, **LONG) == expected


def test_columns_are_told_apart_without_their_titles(tmp_path):
    rng, rows = random.Random(0), []
    for number, lines in enumerate(random_orders(rng, 300)):
        for item, name, _, price in lines:
            untidy, mostly_one = number + (rng.random() < 0.01), 1 + (rng.random() < 0.03)
            rows.append([number, item, name, price, mostly_one, untidy, "UK" if number % 10 else "FR"])
    data = read(saved(tmp_path, write_csv(["order", "item", *"abcde"], rows)), **LONG)
    columns = data.rows(data.summary.columns).columns
    assert [name for name, column in columns.items() if column.per_line] == ["item", "a", "b", "c"]


def test_the_very_cell_moves_in_columns(tmp_path):
    onehot = "id,tea,jam,total\n4,3,1,4\n9,0,2.5,2.5\n12,1,1,2\n"
    options = {"layout": "onehot", "transaction": ["id"], "other_columns": ["total"]}
    assert moved(tmp_path, onehot, TEA, **options) == "id,tea,jam,total\n4,0,1,1\n9,3,2.5,5.5\n12,1,1,2\n"
    replayed = moved(tmp_path, onehot, [(-1, 1, "tea", 0.5)], earlier_lines={0: [{"tea": "7"}]}, **options)
    assert replayed == onehot.replace("9,0,2.5,2.5", "9,7,2.5,9.5")
    table, swap = "sex,age\nf,11\nm,12\nf,71\nm,72\n", [(1, 3, "age=..40", 0.5), (3, 1, "age=40..", 0.5)]
    assert moved(tmp_path, table, swap, bin_edges=["age=40"]) == "sex,age\nf,11\nm,72\nf,71\nm,12\n"
    assert not read(saved(tmp_path, table)).rows(["age"]).columns["age"].per_line


@pytest.mark.parametrize("ignored", [[], ["FEE", "POST"]])
@pytest.mark.parametrize("order", ["none", "name", "number", "falling", "catalogue"])
def test_an_item_takes_its_place_between_those_that_open_and_close_a_basket(tmp_path, order, ignored):
    rng = random.Random(order)
    names = [str(number) for number in rng.sample(range(200), 12 if order == "catalogue" else 150)]
    key = {"name": str, "number": int, "falling": lambda name: -int(name), "catalogue": names.index}.get(
        order
    )
    contents = [sorted(rng.sample(names, rng.randint(2, 5)), key=key or (lambda _: 0)) for _ in range(200)]
    text = "".join(f"FEE,{','.join(items)},POST\n" for items in contents)
    options = {"layout": "basket", "recognise": False, "ignore_items": ignored}
    rows = read_csv(moved(tmp_path, text, random_moves(rng, contents, 100), **options).encode())
    assert {(row[0], row[-1]) for row in rows} == {("FEE", "POST")}
    assert all(row[1:-1] == sorted(row[1:-1], key=key) for row in rows) == bool(key)


@pytest.mark.parametrize(("place", "index"), [(0, 0), (0.3, 1), (0.6, 2), (0.8, 3), (1, 3)])
def test_without_an_order_an_item_goes_to_its_place(tmp_path, place, index):
    output = moved(tmp_path, "a,b,c\nc,m,a\nb,a,c\nm,b\n", [(1, 0, "m", place)], layout="basket")
    assert output.splitlines()[0].split(",").index("m") == index


def test_a_sorted_basket_stays_so_among_unsorted_ones(tmp_path):
    text = "a,b,c,d,f,g,h\nh,e,a,g\nb,a,h,c\ng,c,e,b\n"
    assert moved(tmp_path, text, [(1, 0, "e", 0.0)], layout="basket").startswith("a,b,c,d,e,f,g,h\n")


SORTINGS = {
    "item and order": lambda row: (row[2], row[0]),
    "name and time": lambda row: (row[3], row[1]),
    "time and item": lambda row: (row[1], row[2]),
    "time": lambda row: row[1],
    "item, in two exports": lambda row: (row[0] >= 140, row[2], row[0]),
}


@pytest.mark.parametrize("key", SORTINGS.values(), ids=SORTINGS)
def test_a_sorted_file_stays_sorted(tmp_path, key):
    rng = random.Random(1)
    orders = random_orders(rng, 80)
    rows = [[100 + at, f"2020-01-{10 + at // 4}", *line] for at, lines in enumerate(orders) for line in lines]
    rows = sorted(rng.sample(rows, len(rows)), key=key)
    data = read(saved(tmp_path, write_csv(["order", "date", "item", "name", "qty", "price"], rows)), **LONG)
    at = [data.keys().index(str(100 + number)) for number in range(80)]
    moves = [(at[a], at[b], *rest) for a, b, *rest in random_moves(rng, items_of(orders[:40]), 40)]
    output = [[int(row[0]), *row[1:]] for row in read_csv(written(data, moves_of(data, moves)))[1:]]
    assert output == sorted(output, key=key)
    assert sorted(row[2:] for row in output) == sorted(list(map(str, row[2:])) for row in rows)


def test_in_a_shuffled_file_a_line_stays_where_it_is(tmp_path):
    rng = random.Random(2)
    rows = [[f"R{at}", *line] for at, lines in enumerate(random_orders(rng, 80)) for line in lines]
    rng.shuffle(rows)
    data = read(saved(tmp_path, write_csv(["order", "item", "name", "qty", "price"], rows)), **LONG)
    output = read_csv(written(data, moves_of(data, random_moves(rng, list(data.transactions), 60))))
    assert [row[1:] for row in output[1:]] == [list(map(str, row[1:])) for row in rows]


def test_an_invented_line_beside_a_move_is_still_refused(tmp_path):
    data = read(saved(tmp_path, "order,qty,item\nA,1,fig\nA,2,tea\nB,5,jam\n"))
    edits = moves_of(data, TEA)
    with pytest.raises(InvalidSpec, match="invent their 'qty'"):
        written(data, replace(edits, added=edits_of(data, added=[(1, "tea"), (1, "fig")]).added))
    with pytest.raises(ValueError, match="removed cell"):
        written(data, replace(edits, removed=edits.removed[:0]))
