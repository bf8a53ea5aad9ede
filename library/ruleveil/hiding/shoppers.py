"""Finds the customers, and who has bought and been sent each dealt product, across a chain."""

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.market import NOBODY, Shoppers
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.secrets import ids_of
from ruleveil.preparation.totals_groups import value_by_row


def find_shoppers(job: PreparedJob, fixed: Bools | None) -> Shoppers | None:
    """None if no customer is released. `fixed` says of each row whether somebody has been sent it."""
    name = job.columns.customer
    if not (name and job.secrets.dealt):
        return None
    customers = value_by_row(job.rows, name) - 1
    bought = rows_by_product(job.data, list(job.secrets.dealt))
    bought = {product: rows[:0] if fixed is None else rows[fixed[rows]] for product, rows in bought.items()}
    sent = dict.fromkeys(bought, np.empty(0, np.int64))
    if job.history and job.earlier:
        for product, rows in rows_by_product(job.earlier.transactions, list(bought)).items():
            sent[product] = len(job.data) + rows
        absent = job.history.absent_rows
        for product, rows in rows_by_product(job.history.ledger.original, list(bought)).items():
            places = np.searchsorted(absent, rows[np.isin(rows, absent, kind="table")])
            bought[product] = np.append(bought[product], len(job.data) + places)
        earlier = as_numbered_here(job.earlier, job.rows, name, int(customers.max()) + 1)
        customers = np.append(customers, earlier)
    return Shoppers(customers, job.secrets.ranges, bought, sent)


def rows_by_product(data: Transactions, products: list[str]) -> dict[str, Ints]:
    """The rows that hold each, ascending. There are none for a product that the data lacks."""
    cells = data.cells_with(ids_of(products, data))
    cells = cells[np.argsort(data.items[cells], kind="stable")]
    items = data.items[cells]
    rows = data.rows_of(cells).astype(np.int64)
    wanted = np.array([data.ids.get(name, -1) for name in products], np.int64)
    spans = zip(
        products, np.searchsorted(items, wanted), np.searchsorted(items, wanted, "right"), strict=True
    )
    return {name: rows[start:end] for name, start, end in spans}


def as_numbered_here(earlier: FileRows, rows: FileRows, name: str | None, taken: int) -> Ints:
    """By row of `earlier`, the code that its customer or store has in `rows`, or -1 for none.

    One that `rows` lack gets a number after all of theirs, and after the `taken` ones.
    """
    if name is None or name not in earlier.columns:
        return np.full(len(earlier.transactions), NOBODY)
    known = {text: code for code, text in enumerate(rows.columns[name].values)}
    first_free = max(len(known), taken)
    texts = earlier.columns[name].values
    numbers = [NOBODY, *(known.get(text, first_free + code) for code, text in enumerate(texts)), NOBODY]
    return np.array(numbers).take(value_by_row(earlier, name), mode="clip")
