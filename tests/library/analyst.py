"""An analyst's own arithmetic, and an invented shop with links planted in it. No code of the product."""

import math
import random
from collections import Counter, defaultdict

SECRET = {"antecedent": ["crib"], "consequent": ["roast"]}
PARTNERS = {"crib", "wipes", "bib", "rattle"}
"""What truly goes with `roast`."""
FILLERS = [f"item{number:02}" for number in range(60)]


def z_score(baskets, item, others, given=()):
    """Cochran-Mantel-Haenszel over classes of size, where the size leaves out `item` and `given`."""
    tables = defaultdict(Counter)
    for basket in map(set, baskets):
        if basket >= set(given):
            has_others = basket >= set(others)
            size = len(basket - {item, *others, *given}) + has_others
            if size:
                tables[math.floor(2 * math.log2(size + 1))][item in basket, has_others] += 1
    excess = variance = 0
    for table in tables.values():
        n, a, b = (
            table.total(),
            table[True, True] + table[True, False],
            table[True, True] + table[False, True],
        )
        if n > 1:
            excess += table[True, True] - a * b / n
            variance += a * b * (n - a) * (n - b) / (n * n * (n - 1))
    return excess / math.sqrt(variance) if variance else 0


def link(baskets, rule=SECRET):
    left, right = rule["antecedent"], rule["consequent"]
    return min(
        z_score(baskets, item, other, set(side) - {item})
        for side, other in ((left, right), (right, left))
        for item in side
    )


def best_partners(baskets, product, count=4):
    others = {item for basket in baskets for item in basket} - {product}
    return set(sorted(others, key=lambda item: (-z_score(baskets, product, [item]), item))[:count])


def shop_baskets(seed, n=1500):
    rng = random.Random(seed)
    return [_basket(rng, is_parent=rng.random() < 0.15) for _ in range(n)]


def _basket(rng, is_parent):
    basket = set(rng.choices(FILLERS, [1 / (rank + 5) for rank in range(len(FILLERS))], k=rng.randint(1, 7)))
    for item in sorted({"roast", *PARTNERS}):
        if rng.random() < (0.55 if is_parent else 0.02):
            basket.add(item)
    return rng.sample(sorted(basket), len(basket))


def baking_baskets(seed, strength=0.5):
    """Flour and tins are unrelated, and only the two together lead to yeast."""
    rng, baskets = random.Random(seed), shop_baskets(seed)
    for basket in baskets:
        basket += [item for item in ("flour", "tins") if rng.random() < 0.3]
        basket += ["yeast"] * (rng.random() < 0.1 + strength * ({"flour", "tins"} <= {*basket}))
    return baskets


def shop_lines(seed, months=(1, 2, 3), orders_a_month=500):
    """Parents buy the linked items in most of their orders. One order in twenty is a return."""
    items = [*FILLERS, "roast", *sorted(PARTNERS)]
    for month in months:
        rng = random.Random(f"{seed} {month}")
        for number in range(orders_a_month):
            customer, is_return = rng.randrange(400), rng.random() < 0.05
            order = {
                "order": f"o{month:02}{number:04}",
                "date": f"2025-{month:02}-{1 + number * 28 // orders_a_month:02}",
                "customer": f"c{customer}" if rng.random() < 0.9 else "",
                "store": ("north", "south", "east")[customer % 3],
            }
            for item in _basket(rng, is_parent=customer < 80 and rng.random() < 0.8):
                quantity = rng.randint(1, 4) * (-1 if is_return else 1)
                price = f"{1 + items.index(item) / 4:.2f}"
                yield order | {"item": item, "name": item.upper(), "quantity": str(quantity), "price": price}


def totals(rows, *by):
    """Units and money for each item and combination of these columns. `month` is a part of the date."""
    sums = defaultdict(lambda: [0, 0])
    for row in rows:
        entry = sums[row["item"], *(row["date"][:7] if name == "month" else row[name] for name in by)]
        entry[0] += int(row["quantity"])
        entry[1] += int(row["quantity"]) * round(100 * float(row["price"]))
    return dict(sums)
