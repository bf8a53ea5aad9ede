"""Refuses a file that was cut down to the orders that hold some category, if secrets are in that category.

Every order in it that holds the category only by a secret line is then a true buyer, wherever the line goes.
"""

import json

import numpy as np

from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec
from ruleveil.formats import ProductCatalogue
from ruleveil.preparation.job import PreparedJob

_FIRST_LOOK = 300
_FEWEST_ORDERS = 15
_LEAST_SHARE = 0.05
"""Chance must leave so many of the orders without the category, before it is odd that none is."""
_STRAGGLERS = 0.03
"""Of those. The owner may have filtered by another version of the catalogue."""


def check_not_filtered(job: PreparedJob) -> None:
    """Raise `InvalidSpec` if the catalogue shows that only the buyers of a secret's category are left."""
    catalogue = job.dataset.catalogue
    if catalogue is None or catalogue.rivals or not job.spec.unlinks:
        return
    data = job.data
    secrets = sorted({*job.secrets.products, *job.secrets.rule_items})
    sold = [name for name in secrets if name in data.ids and name not in job.protected]
    sample = data.take(np.unique(np.linspace(0, len(data) - 1, _FIRST_LOOK).astype(np.int64)))
    found = []
    for column in catalogue.columns:
        for value in _in_most_orders(sample, catalogue, column) & set(
            catalogue.values(column, sold).values()
        ):
            if lacking := _orders_missing(data, catalogue, column, value):
                found.append((lacking, column, value))
    if found:
        _, column, value = max(found)
        raise InvalidSpec(
            f"nearly every order holds a product whose {column} is {value!r}, so the file seems to have been "
            "cut down to such orders. Moving secret lines would then show who bought them. Give the file "
            f'with all its orders, and choose these with "orders_with": {json.dumps({column: value})}'
        )


def _in_most_orders(data: Transactions, catalogue: ProductCatalogue, column: str) -> set[str]:
    values = catalogue.values(column, data.names(np.unique(data.items).tolist()))
    held = [value for basket in data for value in {values.get(item, "") for item in basket}]
    found, counts = np.unique(held, return_counts=True)
    return set(found[counts >= 0.9 * len(data)].tolist())


def _orders_missing(data: Transactions, catalogue: ProductCatalogue, column: str, value: str) -> float:
    """How many orders without this value chance would give, if the file has next to none. Otherwise 0."""
    values = catalogue.values(column, data.labels)
    has_value = np.array([values.get(label) == value for label in data.labels])[data.items]
    without = len(data) - len(np.unique(data.cell_rows[has_value]))
    by_chance = float(((1 - has_value.mean()) ** data.lengths).sum())
    is_telling = by_chance >= max(_FEWEST_ORDERS, _LEAST_SHARE * len(data))
    return by_chance if is_telling and without <= _STRAGGLERS * by_chance else 0
