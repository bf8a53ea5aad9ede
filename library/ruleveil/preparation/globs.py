"""Finds items by a glob on their names, or on the text that they have in a column."""

import re
from fnmatch import translate

from ruleveil._utils.arrays import distinct_pairs
from ruleveil.core.names import check_columns, folded, nearest
from ruleveil.errors import UnknownItem
from ruleveil.formats import Dataset


def matching_items(glob: str, dataset: Dataset, column: str | None = None) -> set[str]:
    """A glob that matches nothing is an error, since a typo must never end in "hidden"."""
    texts = _texts(dataset, column)
    # Brackets are common in product names, so they stand for themselves.
    expression = re.compile(translate(folded(glob).replace("[", "[[]")))
    if found := {label for label, text in texts if expression.match(folded(text))}:
        return found
    hint = nearest(glob.strip("*"), (text for _, text in texts))
    if hint and not {"*", "?"} & set(glob):
        hint += f"; a glob covers the whole name, so try '*{glob}*'"
    elif not hint and (columns := dataset.summary.other_columns):
        hint = f"; `column` can name another column to match: {', '.join(columns)}"
    raise UnknownItem(f"the pattern {glob!r} matches no item{hint}")


def _texts(dataset: Dataset, column: str | None) -> list[tuple[str, str]]:
    """Each item's label, with every text by which a glob may find it."""
    labels = dataset.transactions.labels
    if column is None:
        return [(label, label) for label in labels]
    check_columns([column], dataset.summary.columns)
    rows = dataset.rows([column])
    items, codes = distinct_pairs(rows.entry_items, rows.columns[column].codes)
    values = rows.columns[column].values
    return [(labels[item], values[code]) for item, code in zip(items.tolist(), codes.tolist(), strict=True)]
