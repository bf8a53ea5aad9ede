"""An invented grocer with an own-brand range, and a supplier's figures. No code of the product."""

import numpy as np
import pandas as pd

RANGE = [f"own{number:02}" for number in range(14)]
SPEC = {"sensitive": [{"products": "own*"}], "keep_columns": "all", "options": {"effort": "fast"}}
PARTNER = "filters"


def grocer_lines(orders_a_day, days, stores=1, customers=1500, first_day="2025-01-27", seed=0):
    """One customer in six buys the range, often a favourite and several at a time, and with its partner."""
    rng = np.random.default_rng(seed)
    lines = []
    for number in range(orders_a_day * days):
        customer = int(rng.integers(customers))
        items = {f"item{item:02}" for item in rng.integers(80, size=rng.integers(2, 7))}
        if customer // stores % 6 == 0 and rng.random() < 0.5:
            items.add(RANGE[customer // stores // 6 % len(RANGE)])
            items.update(rng.choice(RANGE, rng.integers(3)).tolist())
            items.update([PARTNER] * (rng.random() < 0.4))
        items.update([PARTNER] * (rng.random() < 0.03))
        order = (f"o{number:05}", number // orders_a_day, f"c{customer}", f"s{customer % stores}")
        lines += [(*order, item, rng.integers(1, 4)) for item in sorted(items)]
    table = pd.DataFrame(lines, columns=["order", "date", "customer", "store", "item", "quantity"])
    return table.assign(date=pd.Timestamp(first_day) + pd.to_timedelta(table.date, "D"))


def units(lines, *by):
    """Of each item. `isoweek` and `month` are those of the date."""
    dated = lines.assign(isoweek=lines.date.dt.strftime("%G-%V"), month=lines.date.dt.strftime("%Y-%m"))
    return dated.groupby(["item", *by]).quantity.sum().to_dict()


def shopper_figures(lines, products=RANGE):
    """The buyers of some products, the orders for each buyer, and the share of repeat buyers of a product."""
    own = lines[lines.item.isin(products)]
    buyers = own.customer.nunique()
    repeats = own.groupby(["item", "customer"]).order.nunique() > 1
    return buyers, own.order.nunique() / buyers, repeats.mean()


def lift(lines, products, partner, by="order"):
    holds = lines.item.isin(products).groupby(lines[by]).any()
    has_partner = (lines.item == partner).groupby(lines[by]).any()
    return has_partner[holds].mean() / has_partner.mean()
