"""Chooses the orders that `orders_with` sends. That comes after hiding, so it tells nothing of the truth."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.file_rows import FileRows
from ruleveil.core.transactions import Transactions
from ruleveil.formats import Dataset
from ruleveil.preparation.globs import ItemFinder
from ruleveil.preparation.secrets import Secrets
from ruleveil.releases import Background, History
from ruleveil.schemas.spec import HidingSpec


def chosen_items(dataset: Dataset, spec: HidingSpec, background: Background) -> Bools:
    """By item, whether `orders_with` selects it."""
    data = dataset.transactions
    is_chosen = np.zeros(len(data.labels), np.bool_)
    if spec.orders_with is not None:
        finder = ItemFinder(dataset, background)
        is_chosen[[data.ids[name] for name in finder.matching(spec.orders_with)]] = True
    return is_chosen


def orders_to_send(spec: HidingSpec, items: Bools, edited: Transactions, history: History | None) -> Bools:
    """By row of the edited data. Late lines follow an order that was sent, whatever they are of."""
    if spec.orders_with is None:
        return np.ones(len(edited), np.bool_)
    is_sent = _holding(edited, items)
    if history:
        is_sent |= history.is_part & history.was_sent
    return is_sent


def by_reason_for_choice(rows: FileRows, chosen: Collection[str], secrets: Secrets) -> FileRows:
    """With the orders that only a secret's item has got chosen as a kind of their own.

    Those are a random sample of all orders, and the others are not. Compared across the two kinds, a secret
    would seem linked to whatever the buyers of the chosen products do not buy.
    """
    public = set(chosen).difference(secrets.products, *(rule.items for rule in secrets.rules))
    data = rows.transactions
    has_public = _holding(data, np.array([label in public for label in data.labels], np.bool_))
    return rows.with_classes(replace(rows.classes, kind=2 * rows.classes.kind + has_public))


def _holding(data: Transactions, items: Bools) -> Bools:
    holds = np.zeros(len(data), np.bool_)
    holds[data.cell_rows[items[data.items]]] = True
    return holds
