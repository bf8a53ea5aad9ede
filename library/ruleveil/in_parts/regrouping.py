"""Makes new parts in which no group of a view is split, for a view whose groups cross the file's parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ruleveil._utils.arrays import distinct, members, numbered, pack, spans, unpack
from ruleveil.core.column_values import underlying
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.core.parts import StoredPart, StoredParts, store_part
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.steps import PartFiles
from ruleveil.core.transactions import Transactions
from ruleveil.errors import LimitExceeded
from ruleveil.formats.cutting.engine import engine

_MOST_GROWTH = 4
"""How many times the size of the largest old part a new one may be."""


@dataclass(frozen=True)
class _Regrouping:
    name: str
    group_by: tuple[str, ...]
    columns: tuple[str, ...]
    count: int


def regrouped(file: StoredParts, group_by: Sequence[str], columns: Sequence[str]) -> StoredParts:
    """With only these columns of the file, which must be enough to tell the groups."""
    import pyarrow.dataset  # It imports pandas if that is there, which no small job should wait for.

    runner, files = file.runner, file.runner.files
    plan = _Regrouping(f"regrouped{runner.new_name()}", tuple(group_by), tuple(columns), file.part_count)
    tasks = list(enumerate(part.name for part in file.parts))
    sizes = np.array(list(runner.map(partial(_export, plan), tasks)))
    if sizes.sum(axis=0).max() > _MOST_GROWTH * max(part.item_counts.sum() for part in file.parts):
        raise LimitExceeded(
            f"one value of {' and '.join(group_by)} has too many rows to check them as one transaction: "
            "leave the column out of keep_columns, or leave it blank where it stands for nobody"
        )
    exported = [f"{plan.name}.from{number}" for number, _ in tasks]
    filled = np.flatnonzero(sizes.sum(axis=0)).tolist() or [0]
    with engine(files.folder) as duck:
        sources = pyarrow.dataset.dataset([files.fetch(name) for name in exported])
        for number in filled:  # Each file is sorted by `home`, so each of these reads only its own rows.
            name = f"{plan.name}.to{number}"
            table = duck.run(f"FROM lines WHERE home = {number} ORDER BY row, entry", lines=sources)
            pq.write_table(table, files.draft(name))
            files.keep(name)
    for name in exported:
        files.discard(name)
    blank = file.blank.rows
    blank = replace(blank, columns={name: blank.columns[name] for name in columns})
    return StoredParts(runner, list(runner.map(partial(_import, plan), filled)), blank)


def _export(plan: _Regrouping, files: PartFiles, task: tuple[int, str]) -> list[int]:
    """A row goes whole to the home of each of its groups, and there shows only the groups of that home."""
    number, name = task
    rows: FileRows = files.load(name)
    keys = [rows.column(name) for name in plan.group_by]
    hashes = sum(np.array([crc32(text.encode()) for text in key.values], np.int64)[key.codes] for key in keys)
    grouped, entry_rows = np.all([key.filled for key in keys], axis=0), rows.entry_rows
    entry_homes = np.where(grouped, hashes % plan.count, -1)
    homes, owners = unpack(distinct(pack(entry_homes[grouped], entry_rows[grouped])))
    order, starts = members(entry_rows, len(rows.transactions))
    lengths = np.diff(starts)[owners]
    entries, homes = order[spans(starts[owners], lengths)], np.repeat(homes, lengths)
    owners = entry_rows[entries]
    table = {
        "home": homes,
        "row": pack(np.full(len(entries), number), owners),
        "entry": entries,
        "item": rows.entry_items[entries],
        "is_home": entry_homes[entries] == homes,
        **{name: values[owners] for name, values in rows.classes.arrays.items()},
    }
    for place, name in enumerate(plan.columns):
        column = rows.columns[name]
        texts = pa.array(column.values, pa.string())
        table[f"column{place}"] = pa.DictionaryArray.from_arrays(column.codes[entries], texts)
    name = f"{plan.name}.from{number}"
    pq.write_table(pa.table(table), files.draft(name), row_group_size=max(len(entries) // plan.count, 10_000))
    files.keep(name)
    return np.bincount(homes, minlength=plan.count).tolist()


def _import(plan: _Regrouping, files: PartFiles, number: int) -> StoredPart:
    table = pq.read_table(files.fetch(f"{plan.name}.to{number}"))
    owners, items = numbered(table["row"].to_numpy()), table["item"].to_numpy()
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    data = Transactions.from_pairs(owners, items, files.load("labels"), len(firsts))
    columns, is_home = {}, table["is_home"].to_numpy()
    for place, name in enumerate(plan.columns):
        coded = table[f"column{place}"].combine_chunks().dictionary_encode()
        codes, values = coded.indices.to_numpy(), [*coded.dictionary.to_pylist(), ""]
        if name in underlying(plan.group_by, plan.columns):
            codes = np.where(is_home, codes, len(values) - 1)
        columns[name] = Column(codes.astype(np.int32), values)
    classes = RowClasses(**{name: table[name].to_numpy()[firsts] for name in RowClasses.uniform(0).arrays})
    return store_part(
        files, f"{plan.name}.{number}", FileRows(data, data.find(owners, items), columns, classes)
    )
