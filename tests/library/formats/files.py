"""Files of every layout and container, written and read by other libraries than the product's."""

import csv
import gzip
import io
import json
import random
from dataclasses import replace

import arff
import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from ruleveil.core.moves import Moves
from ruleveil.edits import Edits
from ruleveil.formats import read

ITEMS = ["007", "7", "NA", "Tea", "tea", "salt, coarse", '12" pizza', "żurek", "=1+1", "it's", "rye; 5%"]


def saved(folder, content, name="upload"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def baskets(dataset):
    return [set(basket) for basket in dataset.transactions]


def edits_of(dataset, removed=(), added=(), unknown=()):
    """From pairs of a transaction and a label."""
    ids = dataset.transactions.ids
    return Edits.of(*([(row, ids[label]) for row, label in pairs] for pairs in (removed, added, unknown)))


def edited(folder, content, removed=(), added=(), unknown=(), keep=None, **options):
    """The output's text. All columns are kept, unless `keep` names some."""
    dataset = read(saved(folder, content), **options)
    return written(dataset, edits_of(dataset, removed, added, unknown), keep).decode()


def moved(folder, content, moves, keep=None, earlier_lines=None, **options):
    dataset = read(saved(folder, content), **options)
    return written(dataset, moves_of(dataset, moves, earlier_lines=earlier_lines), keep).decode()


def random_baskets(rng, layout):
    if layout == "table":
        return [[f"{name}={rng.choice(ITEMS)}" for name in ("colour", "kind", "zone")] for _ in range(30)]
    return [rng.sample(ITEMS, rng.randint(1, 5)) for _ in range(30)]


def as_table(layout, contents):
    """A header, rows, and the options that name the columns."""
    orders = [f"R{500 + 3 * number}" for number in range(len(contents))]
    keyed = list(zip(orders, contents, strict=True))
    options = {"layout": layout, "transaction": ["order"], "other_columns": ["shop"]}
    if layout == "long":
        rows = [[order, f"at {order}", item] for order, items in keyed for item in items]
        return ["order", "shop", "item"], rows, options | {"item": "item"}
    if layout == "packed":
        rows = [[order, f"at {order}", "|".join(items)] for order, items in keyed]
        return ["order", "shop", "items"], rows, options | {"layout": "basket", "item": "items"}
    if layout == "basket":
        titles = [f"item{place}" for place in range(1, max(map(len, contents)) + 1)]
        cells = [[*items, *[None] * (len(titles) - len(items))] for items in contents]
    elif layout == "onehot":
        titles, cells = ITEMS, [[int(item in items) for item in ITEMS] for items in contents]
    else:
        titles = [item.partition("=")[0] for item in contents[0]]
        cells = [[item.partition("=")[2] for item in items] for items in contents]
    rows = [[order, f"at {order}", *row] for order, row in zip(orders, cells, strict=True)]
    return ["order", "shop", *titles], rows, options


def from_table(layout, header, rows):
    """The inverse of `as_table`, in plain Python."""
    start, found = 1 + ("shop" in header), {}
    for row in rows:
        cells = [(title, cell) for title, cell in zip(header[start:], row[start:], strict=True) if cell]
        if layout == "packed":
            items = cells[0][1].split("|")
        elif layout == "onehot":
            items = [title for title, cell in cells if int(cell)]
        else:
            items = [f"{title}={cell}" if layout == "table" else cell for title, cell in cells]
        found.setdefault(row[0], set()).update(items)
    return list(found.values())


def write_csv(header, rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue().encode(encoding)


def read_csv(data, encoding="utf-8", **dialect):
    return list(csv.reader(io.StringIO(data.decode(encoding), newline=""), strict=True, **dialect))


def write_xlsx(header, rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [header, *rows]:
        book.active.append(row)
    for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
    book.save(data)
    return data.getvalue()


def read_xlsx(data):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(data), data_only=True).active.values]


def write_parquet(header, rows):
    data = io.BytesIO()
    pq.write_table(pa.table(list(map(list, zip(*rows, strict=True))), header), data)
    return data.getvalue()


def read_parquet(data):
    table = pq.read_table(io.BytesIO(data))
    return [table.column_names, *(list(row.values()) for row in table.to_pylist())]


def write_jsonl(header, rows):
    return "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows).encode()


def read_jsonl(data):
    rows = list(map(json.loads, data.splitlines()))
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def write_arff(header, rows, sparse=False):
    lines = ["@relation shop"]
    for title, cell in zip(header, rows[0], strict=True):
        lines.append(
            f"@attribute {arff.encode_string(title)} {'numeric' if isinstance(cell, int) else 'string'}"
        )
    lines.append("@data")
    for row in rows:
        cells = ["?" if cell is None else arff.encode_string(str(cell)) for cell in row]
        entries = (f"{at} {cell}" for at, cell in enumerate(cells) if cell != "0")
        lines.append("{" + ",".join(entries) + "}" if sparse else ",".join(cells))
    return "".join(f"{line}\n" for line in lines).encode()


def read_arff(data):
    content = arff.loads(data.decode())
    return [[title.replace("\\", "") for title, _ in content["attributes"]], *content["data"]]


_EXCEL = {"encoding": "utf-16", "delimiter": "\t", "quoting": csv.QUOTE_ALL}
CONTAINERS = {
    "csv": (write_csv, read_csv),
    "tsv": (lambda *table: write_csv(*table, **_EXCEL), lambda data: read_csv(data, **_EXCEL)),
    "gzip": (lambda *table: gzip.compress(write_csv(*table)), lambda data: read_csv(gzip.decompress(data))),
    "xlsx": (write_xlsx, read_xlsx),
    "parquet": (write_parquet, read_parquet),
    "jsonl": (write_jsonl, read_jsonl),
    "arff": (write_arff, read_arff),
    "sparse-arff": (lambda *table: write_arff(*table, sparse=True), read_arff),
}
LAYOUTS = ["basket", "packed", "long", "onehot", "table"]


def random_file(folder, layout, container, seed):
    rng = random.Random(f"{layout} {container} {seed}")
    contents = random_baskets(rng, layout)
    header, rows, options = as_table(layout, contents)
    return saved(folder, CONTAINERS[container][0](header, rows)), contents, options, rng


def moves_of(dataset, moves, removed=(), earlier_lines=None):
    """From tuples of a source, a destination, a label and a place."""
    sources, destinations, labels, places = zip(*moves, strict=True)
    leaving = [(source, label) for source, label in zip(sources, labels, strict=True) if source >= 0]
    edits = edits_of(dataset, [*leaving, *removed], zip(destinations, labels, strict=True))
    numbers = map(np.array, (sources, destinations, edits.added[:, 1], places))
    return replace(edits, moves=Moves(*numbers, earlier_lines or {}))


def written(dataset, edits, keep=None):
    """The output's bytes, which must read back as the edited data. All columns are kept by default."""
    out = dataset.paths[0].with_name("out")
    every = [*dataset.summary.other_columns, *dataset.summary.nested_columns]
    result = dataset.write(edits, out, every if keep is None else keep)
    after = edits.apply(dataset.transactions)
    assert sorted(result.order) == [row for row, basket in enumerate(after) if basket]
    assert list(read(out, result.reading).transactions) == list(after.take(result.order))
    return out.read_bytes()


def random_moves(rng, contents, count, *, swaps=False):
    """Moves that empty no basket, and touch no cell twice. With `swaps`, the items are `column=value`."""
    moves, touched, left = [], set(), [len(set(items)) for items in contents]
    while len(moves) < count:
        source, destination = rng.sample(range(len(contents)), 2)
        item = rng.choice(contents[source])
        new = [(source, destination, item)]
        if swaps:
            new.append((destination, source, contents[destination][contents[source].index(item)]))
        cells = {(row, label) for *rows, label in new for row in rows}
        if item not in contents[destination] and not cells & touched and (swaps or left[source] > 1):
            moves += [(*move, rng.random()) for move in new]
            touched |= cells
            left[source] -= 1
    return moves
