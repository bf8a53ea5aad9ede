"""Finds items by globs on their names, or on the text that they have in other columns."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from ruleveil._utils.arrays import distinct
from ruleveil.core.names import check_columns, glob_matches, nearest
from ruleveil.errors import UnknownItem
from ruleveil.formats import Dataset

Selector = str | Mapping[str, str]
"""A glob on the item's name, or globs by column that one row must match together."""


def matching_items(selector: Selector, dataset: Dataset, *, may_be_absent: bool = False) -> set[str]:
    """A selector that matches nothing is an error, since a typo must never end in "hidden"."""
    labels = dataset.transactions.labels
    if isinstance(selector, str):
        items = np.flatnonzero(glob_matches([selector], labels))
        if not (len(items) or may_be_absent):
            raise _no_match(selector, labels, dataset)
        return {labels[item] for item in items.tolist()}
    check_columns(selector, dataset.summary.columns)
    rows = dataset.rows(list(selector))
    matches = {
        name: rows.columns[name].passes(partial(glob_matches, [glob])) for name, glob in selector.items()
    }
    items = distinct(rows.entry_items[np.all(list(matches.values()), axis=0)])
    if not (len(items) or may_be_absent):
        if failing := [name for name, found in matches.items() if not found.any()]:
            raise _no_match(selector[failing[0]], rows.columns[failing[0]].values, dataset)
        raise UnknownItem(f"no row matches all of {dict(selector)}, though each glob matches some")
    return {labels[item] for item in items.tolist()}


def _no_match(glob: str, texts: Sequence[str], dataset: Dataset) -> UnknownItem:
    hint = nearest(glob.strip("*"), texts)
    if hint and not {"*", "?"} & set(glob):
        hint += f"; a glob covers the whole name, so try '*{glob}*'"
    elif not hint and (columns := dataset.summary.other_columns):
        hint = f"; a mark can name another column to match: {', '.join(columns)}"
    return UnknownItem(f"the pattern {glob!r} matches no item{hint}. {dataset.how_it_was_read()}")
