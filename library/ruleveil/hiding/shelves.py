"""Finds where and when each secret item was on sale, as far as its true sales show that."""

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.hiding.market import Shelves
from ruleveil.hiding.shoppers import as_numbered_here, rows_by_product
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.secrets import Secrets
from ruleveil.preparation.totals_groups import value_by_row

_TELLING_ABSENCE = 5
"""A store does not list a product if it has sold none, where its share of the orders would give this many."""


def find_shelves(job: PreparedJob) -> Shelves | None:
    """None if neither a date nor a store is released."""
    date, store = job.columns.date, job.columns.store
    if not (date or store):
        return None
    products = sorted({*job.secrets.dealt, *job.secrets.rule_items})
    nowhere = np.zeros(len(job.data), np.int64)
    days = value_by_row(job.rows, f"{date}:day") if date else nowhere
    stores = value_by_row(job.rows, store) if store else nowhere
    holders = rows_by_product(job.data, products)
    launches = {name: int(days[rows].min()) if len(rows) else 0 for name, rows in holders.items()}
    orders = np.bincount(stores)
    sales = {name: np.bincount(stores[rows], minlength=len(orders)) for name, rows in holders.items()}
    if job.history:
        ledger = job.history.ledger
        old_stores = as_numbered_here(ledger.sent, job.rows, store, len(orders)) + 1
        old_stores[old_stores >= len(orders)] = 0
        is_absent = job.history.rows_now[:-1] < 0
        orders = orders + np.bincount(old_stores[is_absent], minlength=len(orders))
        for name, rows in rows_by_product(ledger.original, products).items():
            sales[name] = sales[name] + np.bincount(old_stores[rows[is_absent[rows]]], minlength=len(orders))
            launches[name] *= not is_absent[rows].any()
    return Shelves(days, stores, launches, _stocked(job.secrets, sales, orders / orders.sum()))


def _stocked(secrets: Secrets, sales: dict[str, Ints], shares: Floats) -> dict[str, Bools]:
    """A store that has sold none of a slow product may still list it, if it sells the product's range."""
    stocked = {name: sold > 0 for name, sold in sales.items()}
    others = frozenset(secrets.products).difference(secrets.uncatalogued, *secrets.ranges)
    for names in (*secrets.ranges, others):
        sells_range = np.any([stocked[name] for name in names], axis=0)
        for name in names:
            stocked[name] |= sells_range & (sales[name].sum() * shares < _TELLING_ABSENCE)
    return stocked
