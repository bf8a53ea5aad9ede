"""Invents the sales of a small grocery chain. Brands and customers are made up.

python examples/shop.py FOLDER    writes these files:

shop.csv                     baskets
january.csv, february.csv    order lines with descriptions; each holds the year so far
products.csv                 the catalogue, with the shop's own brand
2025-01.csv, 2025-02.csv     each month's order lines, with item codes alone
weeks/                       eight weekly exports, with late lines, a correction and a new product
"""

import csv
import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

Errands = dict[str, dict[str, float]]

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
# The monthly files also have the shop's own brand, which these shoppers buy.
OWN_BRAND = {
    "baking": {"own-brand coffee": 0.45},
    "cleaning": {"own-brand decaf": 0.4},
    "film night": {"own-brand cheddar": 0.45},
    "fry-up": {"own-brand cheese slices": 0.35},
}
OWN_PRODUCTS = sorted(product for errand in OWN_BRAND.values() for product in errand)
SKUS = {product: f"P{number:03}" for number, product in enumerate([*PRODUCTS, *OWN_PRODUCTS])}
CATEGORIES = {
    "coffee": ("coffee", "decaf"),
    "tea": (" tea",),
    "cheese": ("cheddar", "cheese", "feta", "parmesan"),
}
BRANDS = {"Larkfield": ("Larkfield",), "Tolliver": ("Tolliver",), "Dunmore": ("feta", "parmesan", "butter")}
STORES = ["Harbour", "Old Town", "Station"]
CUSTOMERS = 1500
ORDERS_A_MONTH = 2000
COLUMNS = ["Order", "Sku", "Customer", "Store", "Time", "Quantity", "Price"]
WEEKS, ORDERS_A_WEEK, FIRST_MONDAY = 8, 1000, datetime(2025, 1, 6)
NEW_PRODUCT = {"own-brand espresso coffee": f"P{len(SKUS):03}"}


def orders(months: int, errands: Errands = ERRANDS) -> Iterator[tuple[str, str, list[str]]]:
    """Each order's customer, store and products. A customer has a home store and a few usual errands."""
    rng = random.Random(2024)
    habits = [(rng.choice(STORES), rng.sample(list(errands), 3)) for _ in range(CUSTOMERS)]
    for _ in range(months * ORDERS_A_MONTH):
        customer = rng.randrange(CUSTOMERS)
        store, usual = habits[customer]
        wanted = (
            pair for errand in rng.sample(usual, rng.choice([1, 1, 2])) for pair in errands[errand].items()
        )
        basket = {product for product, chance in wanted if rng.random() < chance}
        basket.update(rng.sample(IMPULSES, rng.choice([0, 1, 1, 2]) if basket else 1))
        yield f"C{customer:04}", store, rng.sample(sorted(basket), len(basket))


def date_of(order: int) -> str:
    month, place = divmod(order, ORDERS_A_MONTH)
    return f"2025-{month + 1:02}-{1 + place * 28 // ORDERS_A_MONTH:02}"


def write_rows(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def write_baskets(path: Path) -> None:
    write_rows(path, (basket for _, _, basket in orders(months=2)))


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
            date = date_of(number)
            for line, product in enumerate(basket, start=1):
                sku, quantity = SKUS[product], rng.choice([1, 1, 1, 2, 2, 3])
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


def write_catalogue(path: Path, skus: dict[str, str] = SKUS) -> None:
    def kind(product: str, kinds: dict[str, tuple[str, ...]], otherwise: str) -> str:
        return next((name for name, words in kinds.items() if any(w in product for w in words)), otherwise)

    rows = [["Sku", "Description", "brand", "supplier", "category"]]
    for product, sku in skus.items():
        brand = "Private" if product.startswith("own-brand") else kind(product, BRANDS, "Other")
        supplier = brand if brand in BRANDS else "Wholesale"
        rows.append([sku, product, brand, supplier, kind(product, CATEGORIES, "grocery")])
    write_rows(path, rows)


def coded_lines(months: int) -> Iterator[tuple[int, list[Any]]]:
    """Each line's order by its number, and its sku, customer, store, quantity and price."""
    rng = random.Random(2026)
    prices = {product: f"{rng.randrange(60, 700, 5) / 100:.2f}" for product in SKUS}
    errands = {name: products | OWN_BRAND.get(name, {}) for name, products in ERRANDS.items()}
    for number, (customer, store, basket) in enumerate(orders(months, errands)):
        for product in basket:
            yield number, [SKUS[product], customer, store, rng.choice([1, 1, 2, 3]), prices[product]]


def write_months(folder: Path, months: int) -> None:
    files: dict[str, list[Sequence[object]]] = {}
    for number, line in coded_lines(months):
        date = date_of(number)
        files.setdefault(date[:7], []).append([f"B{10001 + number}", *line[:3], date, *line[3:]])
    for name, rows in files.items():
        write_rows(folder / f"{name}.csv", [[*COLUMNS[:4], "Date", *COLUMNS[5:]], *rows])


def write_weeks(folder: Path) -> None:
    """Each file is named by the day of its export."""
    weeks: list[list[list[Any]]] = [[] for _ in range(WEEKS)]
    for number, (sku, customer, store, *amounts) in coded_lines(WEEKS * ORDERS_A_WEEK // ORDERS_A_MONTH):
        week, place = divmod(number, ORDERS_A_WEEK)
        day, turn = divmod(7 * place, ORDERS_A_WEEK)
        time = FIRST_MONDAY + timedelta(days=7 * week + day, hours=8, seconds=43_200 * turn // ORDERS_A_WEEK)
        if week >= 6 and sku == SKUS["own-brand coffee"] and number % 2:
            sku = NEW_PRODUCT["own-brand espresso coffee"]
        weeks[week].append([f"B{10001 + number}", sku, customer, store, time, *amounts])
    late = [line for line in weeks[2] if line[1] == SKUS["biscuits"] and line[2] < "C0300"]
    weeks[2] = [line for line in weeks[2] if line not in late]
    weeks[3] += late
    cancelled = next(line[0] for line in weeks[4][500:] if line[1] == SKUS["Tolliver coffee"])
    corrected = [line for line in weeks[4] if line[0] != cancelled]

    def path(days: int, what: str) -> Path:
        return folder / f"{FIRST_MONDAY + timedelta(days):%Y-%m-%d}-{what}.csv"

    folder.mkdir(exist_ok=True)
    write_catalogue(path(0, "products"))
    for week, lines in enumerate(weeks, start=1):
        write_rows(path(7 * week, "sales"), [COLUMNS, *lines])
    write_rows(path(37, "correction"), [COLUMNS, *corrected])
    write_catalogue(path(43, "products"), SKUS | NEW_PRODUCT)


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    folder.mkdir(parents=True, exist_ok=True)
    write_baskets(folder / "shop.csv")
    write_order_lines(folder / "january.csv", months=1)
    write_order_lines(folder / "february.csv", months=2)
    write_catalogue(folder / "products.csv")
    write_months(folder, months=2)
    write_weeks(folder / "weeks")
