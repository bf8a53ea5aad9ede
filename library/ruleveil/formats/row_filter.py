"""Chooses the rows of a file that are to be sent at all."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.column_values import split_period
from ruleveil.core.dates import periods
from ruleveil.core.names import check_columns
from ruleveil.errors import InvalidSpec, NoRowsLeft
from ruleveil.formats.dataset import Dataset
from ruleveil.formats.frame import listed
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.path_columns import of_rows
from ruleveil.schemas.columns import ColumnSpec
from ruleveil.schemas.views import ValueTest


def only_rows(dataset: Dataset, tests: Mapping[str, ValueTest], given: Mapping[str, ColumnSpec]) -> Dataset:
    """As if the file had only the rows that pass every test. A column that it lacks is the catalogue's."""
    if not tests:
        return dataset
    assert isinstance(dataset, GridDataset)
    columns = dataset.summary.all_columns
    catalogued = (
        [name for name in dataset.catalogue.columns if name not in columns] if dataset.catalogue else []
    )
    of_products = {name: test for name, test in tests.items() if name in catalogued}
    chosen = _of_products(dataset, of_products) if of_products else np.ones(len(dataset.frame.rows), np.bool_)
    for name, test in tests.items():
        if name in of_products:
            continue
        title, period = split_period(name, columns)
        check_columns([title], [*columns, *(catalogued if title not in catalogued else ())])
        codes, texts = dataset.column(title)
        order = given.get(title, ColumnSpec()).date_order
        values = periods(list(texts), period, order) if period else list(texts)
        chosen &= test.passes(values, order)[codes]
        if not chosen.any():
            raise NoRowsLeft(
                f"rows: no row is left where {name} is {test}; it has {listed(sorted(set(values)), 10)}"
            )
    frame = replace(dataset.frame, rows=dataset.frame.rows.where(chosen))
    part = type(dataset)(dataset.container, frame, dataset.options)
    if not part.transactions.n:
        raise NoRowsLeft("rows: the chosen rows hold no item")
    part.catalogue = dataset.catalogue
    part.path_columns = of_rows(dataset.path_columns, np.flatnonzero(chosen))
    return part


def _of_products(dataset: GridDataset, tests: Mapping[str, ValueTest]) -> Bools:
    """By row, whether the catalogue has a row for its item that passes every test."""
    if dataset.layout != "long":
        raise InvalidSpec(
            f"rows: {next(iter(tests))!r} describes a product, and a row of this file holds several. "
            "Use `orders_with` to choose orders by their products"
        )
    catalogue = dataset.catalogue
    assert catalogue
    passing = np.all([test.passed_by(catalogue.columns[name]) for name, test in tests.items()], axis=0)
    labels = dataset.transactions.labels
    selected = catalogue.select(passing, labels)
    if not selected:
        wanted = " and ".join(f"{name} is {test}" for name, test in tests.items())
        raise NoRowsLeft(f"rows: the catalogue has none of the file's items where {wanted}")
    mentions = np.array([label in selected for label in labels])[dataset.contents.mentions.items]
    chosen = np.zeros(len(dataset.frame.rows), np.bool_)
    chosen[dataset.contents.mention_rows[mentions]] = True
    return chosen
