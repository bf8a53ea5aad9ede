"""Invents the sales of a small grocery chain. Brands and customers are made up.

python examples/shop.py FOLDER    writes shop.csv (baskets), january.csv and february.csv (order lines)
"""

import csv
import random
import sys
from collections.abc import Iterator
from pathlib import Path

# What a shopper came for, and the chance that each product is then bought.
ERRANDS = {
    "breakfast": {
        "milk": 0.7,
        "cereal": 0.5,
        "bananas": 0.4,
        "orange juice": 0.3,
        "yogurt": 0.35,
        "honey": 0.15,
    },
    "fry-up": {"eggs": 0.75, "bacon": 0.55, "bread": 0.6, "butter": 0.35, "mushrooms": 0.25, "beans": 0.3},
    "pasta": {
        "spaghetti": 0.8,
        "tomatoes": 0.6,
        "parmesan": 0.4,
        "garlic": 0.35,
        "basil": 0.25,
        "red wine": 0.2,
    },
    "curry": {"rice": 0.7, "chicken": 0.55, "onions": 0.5, "coconut milk": 0.4, "garlic": 0.3, "yogurt": 0.2},
    "baking": {"flour": 0.8, "sugar": 0.6, "butter": 0.6, "eggs": 0.55, "dark chocolate": 0.3, "milk": 0.25},
    "salad": {
        "lettuce": 0.7,
        "tomatoes": 0.6,
        "cucumber": 0.55,
        "feta": 0.3,
        "olive oil": 0.2,
        "lemons": 0.2,
    },
    "film night": {"crisps": 0.7, "cola": 0.45, "lager": 0.4, "frozen pizza": 0.45, "ice cream": 0.3},
    "baby": {"nappies": 0.8, "baby wipes": 0.65, "baby food": 0.45, "bananas": 0.3, "Larkfield coffee": 0.45},
    "coffee": {
        "Larkfield coffee": 0.45,
        "Tolliver coffee": 0.45,
        "biscuits": 0.45,
        "milk": 0.45,
        "sugar": 0.15,
    },
    "vegan": {"oat drink": 0.75, "tofu": 0.5, "hummus": 0.4, "avocados": 0.35, "Larkfield green tea": 0.45},
    "tea": {"Tolliver black tea": 0.65, "milk": 0.5, "biscuits": 0.4, "jam": 0.25, "scones": 0.3},
    "cleaning": {"washing-up liquid": 0.55, "sponges": 0.4, "bin bags": 0.45, "kitchen roll": 0.55},
}
IMPULSES = ["bread", "milk", "bananas", "apples", "chewing gum", "newspaper", "flowers", "water", "batteries"]
PRODUCTS = sorted({product for errand in ERRANDS.values() for product in errand} | set(IMPULSES))
STORES = ["Harbour", "Old Town", "Station"]
CUSTOMERS = 1500
ORDERS_A_MONTH = 2000


def orders(months: int) -> Iterator[tuple[str, str, list[str]]]:
    """Each order's customer, store and products. A customer has a home store and a few usual errands."""
    rng = random.Random(2024)
    habits = [(rng.choice(STORES), rng.sample(list(ERRANDS), 3)) for _ in range(CUSTOMERS)]
    for _ in range(months * ORDERS_A_MONTH):
        customer = rng.randrange(CUSTOMERS)
        store, usual = habits[customer]
        wanted = (
            pair for errand in rng.sample(usual, rng.choice([1, 1, 2])) for pair in ERRANDS[errand].items()
        )
        basket = {product for product, chance in wanted if rng.random() < chance}
        basket.update(rng.sample(IMPULSES, rng.choice([0, 1, 1, 2]) if basket else 1))
        yield f"C{customer:04}", store, rng.sample(sorted(basket), len(basket))


def write_baskets(path: Path) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(basket for _, _, basket in orders(months=2))


def write_order_lines(path: Path, months: int) -> None:
    """The year so far, as a till system exports it."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(
            ["Order", "Line", "Sku", "Description", "Customer", "Store", "Date", "Quantity", "Price"]
        )
        rng = random.Random(2025)
        prices = {product: f"{rng.randrange(60, 700, 5) / 100:.2f}" for product in PRODUCTS}
        for number, (customer, store, basket) in enumerate(orders(months)):
            month, place = divmod(number, ORDERS_A_MONTH)
            date = f"2025-{month + 1:02}-{1 + place * 28 // ORDERS_A_MONTH:02}"
            for line, product in enumerate(basket, start=1):
                sku, quantity = f"P{PRODUCTS.index(product):03}", rng.choice([1, 1, 1, 2, 2, 3])
                writer.writerow(
                    [
                        f"A{50001 + number}",
                        line,
                        sku,
                        product,
                        customer,
                        store,
                        date,
                        quantity,
                        prices[product],
                    ]
                )


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    folder.mkdir(parents=True, exist_ok=True)
    write_baskets(folder / "shop.csv")
    write_order_lines(folder / "january.csv", months=1)
    write_order_lines(folder / "february.csv", months=2)
