"""The names of a folder's files are released, and tell of each row what a column would."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from urllib.parse import unquote

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.column_values import FILE
from ruleveil.core.file_rows import Column
from ruleveil.formats.layouts.draft import RowPlan
from ruleveil.formats.layouts.planning import Contents
from ruleveil.formats.layouts.scattering import keeps_to_orders

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def path_columns(
    names: Sequence[str], files: Ints, contents: Contents, taken: Collection[str], *, are_lines: bool
) -> dict[str, Column]:
    """By row, given the number of each row's file: one for each partition such as `store=7`, and `FILE`."""
    partitions = [dict(step.split("=", 1) for step in name.split("/")[:-1] if "=" in step) for name in names]
    by_file = {
        f"{title} (folder)" if title in taken else title: [_value(own.get(title, "")) for own in partitions]
        for title in dict.fromkeys(title for own in partitions for title in own)
    }
    found = {}
    for title, texts in {**by_file, **({FILE: names} if len(names) > 1 else {})}.items():
        values, by_number = np.unique(texts, return_inverse=True)
        codes = by_number.astype(np.int32)[files]
        per_line = are_lines and not keeps_to_orders(codes, contents)
        # An order that runs over the end of a file counts as that file's.
        codes = codes if per_line else codes[contents.firsts][contents.groups]
        found[title] = Column(codes, values.tolist(), per_line)
    return found


def _value(step: str) -> str:
    return "" if step == _HIVE_NULL else unquote(step).strip()


def of_rows(columns: Mapping[str, Column], rows: Ints) -> dict[str, Column]:
    return {title: replace(column, codes=column.codes[rows]) for title, column in columns.items()}


def of_output(columns: Mapping[str, Column], plan: RowPlan, contents: Contents) -> dict[str, Column]:
    found = of_rows(columns, plan.origins)
    for title, column in columns.items():
        if column.per_line:
            found[title].codes[plan.hosts] = column.codes[contents.donor_rows(plan.added)]
    return found
