"""Generated order lines with further columns, which follow from the order in random ways."""

import hashlib
import string
from collections.abc import Callable

import numpy as np
import pandas as pd

SECRET = "p03"
PLAIN = ["Order", "Date", "Customer", "Product", "Quantity", "Price"]

Maker = Callable[[pd.DataFrame, np.random.Generator], pd.Series]
DERIVED: dict[str, Maker] = {}
HARMLESS: dict[str, Maker] = {}


def order_lines(rng: np.random.Generator, orders: int = 0) -> pd.DataFrame:
    """Two months of a shop, where the secret product sells with two others."""
    orders = orders or int(rng.choice([150, 300, 800]))
    products = int(rng.choice([14, 30, 80]))
    prices = rng.integers(80, 4000, products) / 100
    first_key, rows = int(rng.integers(2000, 900_000)), []
    for order in range(orders):
        items = set(rng.choice(products, rng.integers(1, 6), replace=False).tolist())
        items |= {1, 2, 3} if rng.random() < 0.12 else set()
        day = pd.Timestamp("2025-03-01") + pd.Timedelta(days=61 * order // orders)
        customer = f"C{rng.integers(orders // 3):04}"
        for item in rng.permutation(sorted(items)).tolist():
            rows.append(
                [
                    first_key + order,
                    f"{day:%Y-%m-%d}",
                    customer,
                    f"p{item:02}",
                    rng.integers(1, 5),
                    prices[item],
                ]
            )
    return pd.DataFrame(rows, columns=PLAIN)


def with_columns(seed: int) -> tuple[pd.DataFrame, dict[str, str]]:
    """A file with three derived columns and two harmless ones, and the kind of each meaningless title."""
    rng = np.random.default_rng(seed)
    plain = order_lines(rng)
    lines, kinds = plain.copy(), {}
    turn = [list(DERIVED)[seed % len(DERIVED)], *rng.choice(list(DERIVED), 2)]
    for kind in dict.fromkeys([*turn, *rng.choice(list(HARMLESS), 2)]):
        title = "X" + "".join(rng.choice(list(string.ascii_lowercase), 4))
        lines[title] = (DERIVED | HARMLESS)[kind](plain, rng)
        kinds[title] = str(kind)
    return lines, kinds


def _kind(kinds: dict[str, Maker]) -> Callable[[Maker], Maker]:
    return lambda maker: kinds.setdefault(maker.__name__, maker)


derived, harmless = _kind(DERIVED), _kind(HARMLESS)


def _amounts(lines):
    return (lines.Quantity * lines.Price).round(2)


def _in_order(lines, values, how="sum"):
    return pd.Series(values, lines.index).groupby(lines.Order).transform(how)


def _totals(lines):
    return _in_order(lines, _amounts(lines)).round(2)


def _by(column, draw):
    """One draw for each value of the column."""
    codes, values = pd.factorize(column)
    return pd.Series(np.asarray(draw(len(values)))[codes], column.index)


def _hex(rng, count, length):
    return ["".join(rng.choice(list("0123456789abcdef"), length)) for _ in range(count)]


def _position(lines):
    return lines.groupby("Order").cumcount()


@derived
def weight(lines, rng):
    return _in_order(lines, _by(lines.Product, lambda n: rng.integers(50, 3000, n)) * lines.Quantity)


@derived
def weight_with_packing(lines, rng):
    return (weight(lines, rng) + _by(lines.Order, lambda n: rng.integers(0, 900, n))).astype(str) + " g"


@derived
def signed_score(lines, rng):
    return _in_order(lines, _by(lines.Product, lambda n: rng.normal(size=n))).round(2)


@derived
def points(lines, rng):
    return (_totals(lines) // rng.choice([1, 2, 10, 25])).astype(int)


@derived
def points_so_far(lines, rng):
    earned = (_totals(lines) // 1).where(_position(lines) == 0, 0)
    return _in_order(lines, earned.groupby(lines.Customer).cumsum(), "first").astype(int) + 1000


@derived
def shipping(lines, rng):
    return np.where(_totals(lines) > _totals(lines).quantile(rng.uniform(0.3, 0.8)), 0, 4.95)


@derived
def size_class(lines, rng):
    return pd.qcut(_totals(lines), 3, ["S", "M", "L"]).astype(str)


@derived
def parcels(lines, rng):
    return -(-_in_order(lines, lines.Quantity) // rng.integers(3, 7))


@derived
def tax_by_product(lines, rng):
    return _in_order(
        lines, _amounts(lines) * _by(lines.Product, lambda n: rng.choice([0.07, 0.19], n))
    ).round(2)


@derived
def tax_by_order(lines, rng):
    return (_totals(lines) * _by(lines.Order, lambda n: rng.choice([0, 0.055, 0.2], n))).round(2)


@derived
def total_with_shipping(lines, rng):
    return (_totals(lines) + shipping(lines, rng)).round(2)


@derived
def tiered_discount(lines, rng):
    return (_totals(lines) * 0.1 * (_totals(lines) > _totals(lines).median())).round(2)


@derived
def cash_tendered(lines, rng):
    return (_totals(lines) // 20 + 1) * 20


@derived
def change(lines, rng):
    return (-_totals(lines) % rng.choice([10, 20, 50])).round(2)


@derived
def dearest_price(lines, rng):
    return _in_order(lines, lines.Price, rng.choice(["max", "mean", "min"])).round(2)


@derived
def flag_for_the_secret(lines, rng):
    holds = _in_order(lines, lines.Product == SECRET, "max")
    return np.where(holds & _by(lines.Order, lambda n: rng.random(n) < rng.choice([0.4, 1])), "Y", "N")


@derived
def first_product(lines, rng):
    return _in_order(lines, _by(lines.Product, lambda n: _hex(rng, n, 4)), "first")


@derived
def summary(lines, rng):
    return _in_order(lines, lines.Product, " ".join)


@derived
def key_inside(lines, rng):
    joint = rng.choice(["", "-", "/"])
    before, after = (_hex(rng, len(lines), rng.integers(2, 6)) for _ in range(2))
    return pd.Series(before) + joint + lines.Order.astype(str) + joint + pd.Series(after)


@derived
def key_as_number(lines, rng):
    return lines.Order * 1000 + rng.integers(1000, size=len(lines))


@derived
def tracking_number(lines, rng):
    stems = lines.Order.map(lambda key: hashlib.sha256(str(key).encode()).hexdigest()[:6])
    own = pd.Series(_hex(rng, len(lines), 5))
    return stems + own if rng.random() < 0.5 else own + stems


@derived
def voucher(lines, rng):
    codes = _by(lines.Order, lambda n: np.where(rng.random(n) < 0.5, _hex(rng, n, 6), ""))
    return codes.where(rng.random(len(lines)) < 0.6, "")


@derived
def spread_discount(lines, rng):
    return (_amounts(lines) * _by(lines.Order, lambda n: rng.uniform(0, 0.3, n))).round(2)


@derived
def line_tax(lines, rng):
    return (_amounts(lines) * _by(lines.Order, lambda n: rng.choice([0.05, 0.08, 0.2], n))).round(2)


@derived
def share_of_order(lines, rng):
    return (_amounts(lines) / _totals(lines)).round(4)


@derived
def rest_of_order(lines, rng):
    return (_totals(lines) - _amounts(lines)).round(2)


@derived
def sum_so_far(lines, rng):
    return _amounts(lines).groupby(lines.Order).cumsum().round(2)


@derived
def expiry(lines, rng):
    life = pd.to_timedelta(_by(lines.Product, lambda n: rng.integers(5, 700, n)), "D")
    return (pd.to_datetime(lines.Date) + life).dt.strftime("%Y-%m-%d")


@derived
def rising_id(lines, rng):
    return 70_000 + rng.integers(1, 9, len(lines)).cumsum()


@derived
def scan_time(lines, rng):
    seconds = _by(lines.Order, lambda n: rng.integers(30_000, 70_000, n))
    seconds += pd.Series(rng.integers(3, 60, len(lines))).groupby(lines.Order).cumsum()
    return pd.to_datetime(seconds, unit="s").dt.strftime("%H:%M:%S")


@derived
def rank_by_price(lines, rng):
    return lines.groupby("Order").Price.rank(method="first").astype(int)


@derived
def product_before(lines, rng):
    return lines.groupby("Order").Product.shift().fillna("")


@derived
def warehouse(lines, rng):
    usual = _by(lines.Order, lambda n: rng.integers(10, 60, n))
    return "W" + usual.where(rng.random(len(lines)) < 0.85, rng.integers(10, 60, len(lines))).astype(str)


@derived
def reading(lines, rng):
    return (_by(lines.Order, lambda n: rng.uniform(0, 100, n)) + rng.normal(size=len(lines))).round(1)


@derived
def stock_left(lines, rng):
    return 5000 - lines.groupby("Product").Quantity.cumsum()


@harmless
def channel(lines, rng):
    return _by(lines.Order, lambda n: rng.choice(["web", "shop", "phone"], n))


@harmless
def age(lines, rng):
    return _by(lines.Customer, lambda n: rng.integers(18, 90, n))


@harmless
def temperature(lines, rng):
    return _by(lines.Order, lambda n: rng.normal(12, 5, n)).round().astype(int)


@harmless
def payment_id(lines, rng):
    return _by(lines.Order, lambda n: _hex(rng, n, 12))


@harmless
def category(lines, rng):
    return _by(lines.Product, lambda n: rng.choice(["dairy", "home", "bakery", "drinks", "toys", "pets"], n))


@harmless
def cost(lines, rng):
    return (_amounts(lines) * _by(lines.Product, lambda n: rng.uniform(0.4, 0.8, n))).round(2)


@harmless
def serial_number(lines, rng):
    return _hex(rng, len(lines), 10)


@harmless
def gift_wrap(lines, rng):
    return rng.choice(["yes", "no", "no", "no"], len(lines))
