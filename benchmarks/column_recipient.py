"""A recipient who looks for the true orders of a product through one column. It uses no code of ruleveil's.

Each search scores the orders, and the referee sees how high the true ones stand: 0.5 is chance.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

_LEAST_ORDERS = 5


def best_search(
    release: pd.DataFrame, column: str, product: str, true_orders: Mapping[int, int]
) -> tuple[float, float]:
    """The standing of the true orders in the best search, and by how many deviations that beats chance.

    `true_orders` has the true order for each order that a line of the product was moved to.
    """
    is_of_orders = release.groupby("Order")[column].nunique(dropna=False).max() == 1
    searches = _residue_searches if is_of_orders else _pointer_searches
    found = [(0.5, 0.0)]
    for standings in searches(release, column, product, true_orders):
        if len(standings) >= _LEAST_ORDERS:
            found.append((standings.mean(), (standings.mean() - 0.5) * np.sqrt(12 * len(standings))))
    return max(found, key=lambda each: each[1])


def _numbers(values: pd.Series) -> pd.Series:
    texts = values.astype(str)
    if texts.str.fullmatch(r"\d{4}-\d\d-\d\d").all():
        return (pd.to_datetime(texts) - pd.Timestamp("2000")).dt.days.astype(float)
    return pd.to_numeric(texts.str.replace(":", "").str.extract(r"(-?\d+\.?\d*)")[0])


def _residue_searches(release, column, product, true_orders) -> Iterator[np.ndarray]:
    """Orders without the product, by how far the column is from what their lines predict."""
    orders = release.groupby("Order")
    units = pd.crosstab(release.Order, release.Product, release.Quantity, aggfunc="sum").fillna(0)
    totals = (release.Quantity * release.Price).groupby(release.Order).sum()
    values, is_free = orders[column].first(), units[product] == 0
    is_true = values.index.isin(list(true_orders.values()))[is_free]
    targets = [_numbers(values), *((values == value) * 1.0 for value in values.value_counts().index[:20])]
    plain = np.column_stack(
        [totals**0, totals, orders.size(), orders.Price.max(), orders.Price.mean(), orders.Price.min()]
    )
    bands = pd.get_dummies(pd.qcut(totals, 12, duplicates="drop")).to_numpy(float)
    scores = [values.astype(str).str.contains(product) * 1.0]
    for target in (target.fillna(0) for target in targets):
        for features in (plain, bands, np.column_stack([plain, units]), np.column_stack([plain, units > 0])):
            weights = np.linalg.lstsq(features[is_free], target[is_free], rcond=None)[0]
            residuals = (target - features @ weights).round(2)
            scores += [residuals, -residuals, residuals.abs()]
    for step in (10, 20, 50):
        scores.append(((_numbers(values) + totals + 0.005) % step > 0.01) * 1.0)
    # True orders are of some size and hold the product's partners. The column must add to that.
    partners = (units[is_free][is_true] > 0).mean().nlargest(2).index
    peers = (orders.size().clip(upper=4) + (units[partners] > 0) @ [10, 20])[is_free]
    for score in scores:
        ranks = score[is_free].groupby(peers).rank()
        yield ((ranks - 0.5) / peers.map(peers.value_counts())).to_numpy()[is_true]


def _pointer_searches(release, column, product, true_orders) -> Iterator[np.ndarray]:
    """For each line of the product, the orders of its month by how like it their lines are."""
    texts, numbers = release[column].astype(str), _numbers(release[column])
    amounts = release.Quantity * release.Price
    totals = amounts.groupby(release.Order).transform("sum")
    by_product = numbers.groupby(release.Product)
    facets = [
        numbers,
        numbers / amounts,
        amounts / numbers,
        numbers + amounts,
        numbers - by_product.transform("median"),
        by_product.rank(pct=True),
    ]
    grams = [{text[at : at + 4] for at in range(len(text) - 3)} | {text} for text in texts]
    rows = [
        {str(key)[at : at + 4] for at in range(4)} | {item} | own
        for key, item, own in zip(release.Order, release.Product, grams, strict=True)
    ]
    standings = [[] for _ in range(len(facets) + 2)]
    months = release.Date.str[:7]
    lines = release.index[(release.Product == product) & release.Order.isin(list(true_orders))]
    # True orders have much in common, so each is measured against that of the month's next line.
    own = release.Order[lines].map(true_orders)
    controls = own.groupby(months[lines]).transform(lambda orders: np.roll(orders, 1))
    for line in lines:
        others = (
            (months == months[line]) & (release.Order != release.Order[line]) & (release.Product != product)
        )
        owners = release.Order[others]
        distances = [(facet[others] - facet[line]).abs() for facet in facets]
        distances.append((totals[others] - numbers[line]).abs())
        distances.append(pd.Series([-len(grams[line] & rows[other]) for other in owners.index], owners.index))
        for found, distance in zip(standings, distances, strict=True):
            ranks = distance.groupby(owners).mean().dropna().rank(pct=True)
            if own[line] in ranks and controls[line] in ranks:
                found.append(0.5 + (ranks[controls[line]] - ranks[own[line]]) / np.sqrt(2))
    return map(np.array, standings)
