"""Chooses the rows of a file that are to be sent at all."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ruleveil.core.column_values import split_period
from ruleveil.core.dates import periods
from ruleveil.core.names import check_columns
from ruleveil.errors import NoRowsLeft
from ruleveil.formats.dataset import Dataset
from ruleveil.formats.frame import listed
from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.path_columns import of_rows
from ruleveil.schemas.columns import ColumnSpec
from ruleveil.schemas.views import ValueTest


def only_rows(dataset: Dataset, tests: Mapping[str, ValueTest], given: Mapping[str, ColumnSpec]) -> Dataset:
    """As if the file had only the rows that pass every test."""
    if not tests:
        return dataset
    assert isinstance(dataset, GridDataset)
    columns, chosen = dataset.summary.all_columns, np.ones(len(dataset.frame.rows), np.bool_)
    for name, test in tests.items():
        title, period = split_period(name, columns)
        check_columns([title], columns)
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
