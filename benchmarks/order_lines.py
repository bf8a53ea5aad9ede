"""Generated order lines of a grocery chain, as Parquet, with rules and a product family to keep secret."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

PRODUCTS, BUNDLES, STORES = 50_000, 1_000, 40
ORDERS_A_CUSTOMER = 8
BATCH = 100_000
FAMILY = "p0040?"
"""Ten products from the middle of the range."""

_POPULARITY = 1 / (np.arange(PRODUCTS) + 10)
_POPULARITY /= _POPULARITY.sum()
_APPEAL = 1 / (np.arange(BUNDLES) + 20)
_BUNDLED = np.random.default_rng(0).choice(PRODUCTS, (BUNDLES, 5), p=_POPULARITY)
_NAMES = pa.array([f"p{item:05}" for item in range(PRODUCTS)])


def secret_rules(count: int = 20) -> list[dict[str, list[str]]]:
    """Each is a pair from a bundle, which sells together."""
    pairs = (
        (left, right) for left, right, *_ in _BUNDLED[::7].tolist() if min(left, right) > 20 and left != right
    )
    return [{"antecedent": [f"p{a:05}"], "consequent": [f"p{b:05}"]} for a, b in list(pairs)[:count]]


def write_order_lines(path: Path, lines: int) -> Path:
    batches = _batches(lines)
    first = next(batches)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for batch in batches:
            writer.write_table(batch)
    return path


def _batches(lines: int) -> Iterator[pa.Table]:
    """Orders of about 10 lines: parts of two bundles, and some picks from a long tail."""
    rng, written, first_order = np.random.default_rng(1), 0, 0
    while written < lines:
        bundled = _BUNDLED[rng.choice(BUNDLES, (BATCH, 2), p=_APPEAL / _APPEAL.sum())].reshape(BATCH, 10)
        offered = np.hstack([bundled, rng.choice(PRODUCTS, (BATCH, 10), p=_POPULARITY)])
        bought = rng.random(offered.shape) < np.repeat([0.6, 0.35], 10)
        bought[:, -1] = True
        orders, items = np.nonzero(bought)[0][: lines - written], offered[bought][: lines - written]
        customers = rng.integers(max(lines // (10 * ORDERS_A_CUSTOMER), 1), size=BATCH)[orders]
        days = (28 * (written + np.searchsorted(orders, orders)) // lines).astype(np.int32)
        yield pa.table(
            {
                "order_id": 10**9 + 3 * (first_order + orders),
                "product_id": _NAMES.take(items),
                "customer_id": customers,
                "store_id": customers % STORES,
                "date": pa.array(20_089 + days, pa.date32()),
                "quantity": rng.integers(1, 4, len(items)),
                "price": (50 + items * 37 % 900) / 100,
            }
        )
        written, first_order = written + len(items), first_order + BATCH
