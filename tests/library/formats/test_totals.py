"""Totals are right again after moves and removals, as if the shop had added them up."""

import json
import random
from collections import Counter
from itertools import groupby

import pytest

from ruleveil.formats import read
from tests.library.formats.files import (
    edited,
    moved,
    moves_of,
    random_moves,
    read_csv,
    saved,
    write_csv,
    written,
)

LONG = {"layout": "long", "transaction": ["order"], "item": "item"}
SPELLINGS = {
    "cents": lambda cents: f"{cents / 100:.2f}",
    "shortest": lambda cents: f"{cents / 100:.2f}".rstrip("0").rstrip("."),
    "pandas": lambda cents: str(cents / 100),
    "comma": lambda cents: f"{cents / 100:.2f}".replace(".", ","),
    "pounds": lambda cents: f"{'-' * (cents < 0)}£{abs(cents) / 100:,.2f}",
    "euros": lambda cents: f"{cents / 100:,.2f} €".translate(str.maketrans(",.", ".,")),
    "brackets": lambda cents: f"(${-cents / 100:.2f})" if cents < 0 else f"${cents / 100:.2f}",
}


def shipping(number):
    return number * 37 % 7 * 150


# From an order's number, the sums so far, and its own sum.
TOTALS = {
    "plain": ("total", lambda number, so_far, own: own),
    "untitled": ("x", lambda number, so_far, own: own),
    "flat shipping": ("total", lambda number, so_far, own: own + (495, 995)[number % 2]),
    "shipping column": ("total", lambda number, so_far, own: own + shipping(number)),
    "with tax": ("total", lambda number, so_far, own: round(own * 1.2)),
    "tax": ("vat", lambda number, so_far, own: round(own * 0.2)),
    "running in the order": ("x", lambda number, so_far, own: so_far["order", number]),
    "running in the file": ("x", lambda number, so_far, own: 5000 + so_far["file"]),
    "running each day": ("x", lambda number, so_far, own: so_far["day", number // 9]),
    "running by orders": ("x", lambda number, so_far, own: so_far["file"] - so_far["order", number] + own),
    "balance": (
        "x",
        lambda number, so_far, own: so_far["customer", number % 7] - so_far["order", number] + own,
    ),
}


def export(orders, title, total, spell):
    rows, so_far = [], Counter()
    for number, lines in orders.items():
        own = sum(quantity * cents for _, quantity, cents in lines)
        for item, quantity, cents in lines:
            for scope in ("file", ("order", number), ("day", number // 9), ("customer", number % 7)):
                so_far[scope] += quantity * cents
            details = [f"c{number % 7}", spell(shipping(number)), spell(total(number, so_far, own))]
            rows.append([f"R{3 * number}", item, quantity, spell(cents), *details])
    return write_csv(["order", "item", "qty", "price", "customer", "shipping", title], rows)


@pytest.mark.parametrize(
    ("kind", "spelling"), [*((kind, "cents") for kind in TOTALS), *(("plain", one) for one in SPELLINGS)][1:]
)
def test_a_total_is_added_up_again(tmp_path, kind, spelling):
    rng, spell = random.Random(kind), SPELLINGS[spelling]
    prices = {f"P{item}": rng.randint(1, 9000) for item in range(30)}
    orders = {
        number: [
            (item, rng.randint(-3, 9) or 1, prices[item])
            for item in rng.sample(list(prices), rng.randint(1, 6))
        ]
        for number in range(60)
    }
    data = read(saved(tmp_path, export(orders, *TOTALS[kind], spell)), **LONG)
    contents = list(data.transactions)
    removed = [*((50, item) for item in contents[50]), *((row, contents[row][0]) for row in range(52, 60))]
    output = written(data, moves_of(data, random_moves(rng, contents[:50], 40), removed))
    after = {
        int(key[1:]) // 3: [(row[1], int(row[2]), prices[row[1]]) for row in rows]
        for key, rows in groupby(read_csv(output)[1:], lambda row: row[0])
    }
    assert output.decode() == export(after, *TOTALS[kind], spell).decode()
    assert data.roles[TOTALS[kind][0]].role == "derived"


def test_a_total_is_right_though_its_terms_are_not_released(tmp_path):
    text = "order,total,amount,item\nA,5.50,2.25,tea\nA,5.50,3.25,jam\nB,1.00,1.00,oil\n"
    output = edited(tmp_path, text, [(0, "tea")], keep=["total"], **LONG)
    assert output == "order,total,item\nA,3.25,jam\nB,1.00,oil\n"


def test_a_total_may_leave_out_ignored_items(tmp_path):
    text = "order,total,price,item\nA,5,2,tea\nA,5,3,jam\nA,5,9,POST\nB,4,4,oil\nB,4,8,POST\n"
    output = edited(tmp_path, text, [(0, "tea")], ignore_items=["POST"], **LONG)
    assert output == "order,total,price,item\nA,3,3,jam\nA,3,9,POST\nB,4,4,oil\nB,4,8,POST\n"


def test_a_total_that_adds_up_nothing_here_is_named(tmp_path):
    text = "order,Order Total,age,Line Total,item\nA,9.10,31,2,tea\nA,9.10,31,3,jam\nB,1.70,50,4,oil\n"
    data = read(saved(tmp_path, text), **LONG)
    assert [column.name for column in data.summary.roles if column.doubt] == ["Order Total"]
    data = read(saved(tmp_path, "id,amount,items\n4,9.10,tea|jam\n9,1.70,oil\n"))
    assert [column.name for column in data.summary.roles if column.doubt] == ["amount"]


@pytest.mark.parametrize("style", ["{n} x {item}", "{item} x{n}", "{item} ({n})", "cells"])
def test_a_sum_of_the_quantities_in_a_basket_follows_a_move(tmp_path, style):
    def text(baskets):
        def cells(basket):
            if style == "cells":
                return [*(cell for pair in basket.items() for cell in pair), *[""] * (6 - 2 * len(basket))]
            return ["|".join(style.format(n=n, item=item) if n > 1 else item for item, n in basket.items())]

        titles = [f"{title} {k}" for k in (1, 2, 3) for title in ("Item", "Qty")]
        rows = [[f"A{k}", sum(basket.values()), *cells(basket)] for k, basket in enumerate(baskets)]
        return write_csv(["order", "pieces", *(titles if style == "cells" else ["items"])], rows).decode()

    rng = random.Random(1)
    rest = [
        {item: rng.randint(1, 4) for item in rng.sample(["7up", "jam", "rye", "tea"], 3)} for _ in range(30)
    ]
    original = text([{"jam": 2, "tea": 3}, {"7up": 2, "rye": 1}, *rest])
    expected = text([{"jam": 2}, {"7up": 2, "rye": 1, "tea": 3}, *rest])
    assert moved(tmp_path, original, [(0, 1, "tea", 0.99)]) == expected


@pytest.mark.parametrize("as_records", [True, False])
def test_the_sums_of_nested_line_items_are_recomputed(tmp_path, as_records):
    prices = {"7up": 0.75, "jam": 2.5, "rye": 1.25, "tea": 4.0}

    def text(baskets):
        orders = []
        for number, basket in enumerate(baskets):
            order = {"order_id": f"A{number}", "pieces": sum(basket.values()), "items": basket}
            if as_records:
                order["items"] = [
                    {"name": k, "qty": n, "price": f"{prices[k]:.2f}"} for k, n in basket.items()
                ]
                order["total"] = f"{sum(n * prices[item] for item, n in basket.items()):.2f}"
            orders.append(json.dumps(order) + "\n")
        return "".join(orders)

    rng = random.Random(1)
    rest = [{item: rng.randint(1, 4) for item in rng.sample(list(prices), 3)} for _ in range(30)]
    original = text([{"jam": 2, "tea": 3}, {"7up": 2, "rye": 1}, *rest])
    expected = text([{"jam": 2}, {"7up": 2, "rye": 1, "tea": 3}, *rest])
    assert moved(tmp_path, original, [(0, 1, "tea", 0.99)]) == expected
