"""Invented order lines with known links, and a recount of a release that uses none of ruleveil's code."""

import csv
import random
from collections import Counter, defaultdict

from tests.library import analyst

READING = {"transaction": "Order", "item": "Item"}
HEADER = "Order,Date,Store,Item,Description,Quantity,Price\n"
RULE = {"antecedent": ["nappies"], "consequent": ["coffee"]}
RANGE = {"Description": "REGENCY*"}
"""It matches `teacup` and `saucer`, which also go with `scones`."""

_HABITS = [["nappies", "coffee"], ["teacup", "saucer", "scones"], ["bread", "butter"]]
_OTHERS = [f"item{number:02}" for number in range(20)]


def month_lines(month, orders=600):
    rng, lines = random.Random(month), []
    for order in range(orders):
        items = set(rng.sample(_OTHERS, rng.randint(2, 5)))
        for habit in _HABITS:
            chance = 0.85 if rng.random() < 0.15 else 0.04
            items.update(item for item in habit if rng.random() < chance)
        store = rng.choice(["North", "South"])
        shared = f"A{month}-{order:03},2024-{month:02}-{1 + order * 28 // orders:02},{store}"
        for item in rng.sample(sorted(items), len(items)):
            description = f"{'REGENCY' if item in ('teacup', 'saucer') else 'PLAIN'} {item.upper()}"
            lines.append(f"{shared},{item},{description},{rng.randint(1, 4)},{len(item)}.25\n")
    return "".join(lines)


def lines_of(text):
    return list(csv.DictReader(text.splitlines()))


def baskets_of(lines, key="Order"):
    baskets = defaultdict(set)
    for line in lines:
        baskets[line[key]].add(line["Item"])
    return list(baskets.values())


def takings(lines, *columns):
    """Each item's revenue by month, and by these columns."""
    totals = Counter()
    for line in lines:
        group = line["Item"], line["Date"][:7], *(line[column] for column in columns)
        totals[group] += int(line["Quantity"]) * float(line["Price"])
    return totals


def link(baskets, first, second):
    return analyst.link(baskets, {"antecedent": [first], "consequent": [second]})
