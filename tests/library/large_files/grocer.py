"""Invented order lines, and a recipient's checks in plain pandas."""

import numpy as np
import pandas as pd

import ruleveil

RULE = {"antecedent": ["nappies"], "consequent": ["coffee"]}
PRODUCT = {"products": "teacup"}
READING = {"transaction": ["order"], "item": "item"}
HABITS = [["nappies", "coffee"], ["teacup", "saucer", "scones"], ["bread", "butter"]]
OTHERS = [f"item{number:02}" for number in range(30)]


def month(number, orders=2400, customers=500, stores=4):
    """Some customers buy nappies and coffee in different orders, too."""
    rng, lines = np.random.default_rng(number), []
    for order in range(orders):
        customer = int(rng.integers(customers))
        items = set(rng.choice(OTHERS, rng.integers(2, 6), replace=False).tolist())
        for habit in HABITS:
            chance = 0.85 if rng.random() < 0.06 else 0.02
            items.update(item for item in habit if rng.random() < chance)
        if customer % 8 == 0 and rng.random() < 0.4:
            items.add(HABITS[0][rng.integers(2)])
        shared = f"A{number}-{order:04}", f"2024-{number:02}-{1 + order * 8 // orders:02}", f"c{customer}"
        store = f"s{rng.integers(stores)}"
        lines += [(*shared, store, item, rng.integers(1, 5)) for item in rng.permutation(sorted(items))]
    return pd.DataFrame(lines, columns=["order", "date", "customer", "store", "item", "quantity"])


def release(lines, folder, name="copy", **spec):
    """The result, and the copy as a recipient reads it."""
    lines.to_csv(folder / f"{name}.in.csv", index=False)
    source = ruleveil.scan(folder / f"{name}.in.csv", **READING)
    result = ruleveil.sanitize(source, output=folder / f"{name}.csv", **spec)
    result.save_report(folder / f"{name}.json")
    return result, pd.read_csv(result.output)


def link(lines, first, second, unit="order", groups=None):
    """The weaker of the two Cochran-Mantel-Haenszel z scores, among units of like size and one month.

    `groups` has, by unit, other groups than the months.
    """
    held = pd.crosstab(lines[unit].to_numpy(), lines.item.to_numpy()).clip(upper=1)
    months = (
        lines.groupby(unit).date.agg(lambda d: d.min()[:7] if d.min()[:7] == d.max()[:7] else "")
        if "date" in lines
        else ""
    )
    months = months if groups is None else groups
    scores = []
    for a, b in ((first, second), (second, first)):
        table = pd.DataFrame({"n": 1, "a": held[a], "b": held[b], "both": held[a] * held[b], "month": months})
        table["size"] = (2 * np.log2(held.sum(axis=1) - held[a] + 1)).astype(int)
        t = table[table["size"] > 0].groupby(["month", "size"]).sum().query("n > 1").astype(float)
        variance = t.a * t.b * (t.n - t.a) * (t.n - t.b) / (t.n**2 * (t.n - 1))
        scores.append((t.both - t.a * t.b / t.n).sum() / np.sqrt(variance.sum()))
    return min(scores)


def units_sold(lines):
    return lines.groupby(["item", lines.date.str[:7]]).quantity.sum().to_dict()


def cells(lines):
    return set(zip(lines.order, lines.item, strict=True))
