"""Write, then read: for every layout in every container."""

import random
from collections import Counter

import pytest

from ruleveil.edits import Edits
from ruleveil.formats import append, delete, read
from tests.library.formats.files import (
    CONTAINERS,
    LAYOUTS,
    as_table,
    baskets,
    edits_of,
    from_table,
    random_baskets,
    random_file,
    saved,
)

every_kind = pytest.mark.parametrize(("layout", "container"), [(a, b) for a in LAYOUTS for b in CONTAINERS])


def random_outcome(rng, before, labels, *, one_per_column, new):
    """Some baskets untouched, some emptied, some changed, and some new."""
    after = []
    for basket in before:
        fate = rng.random()
        items = (
            set()
            if fate < 0.15
            else basket
            if fate < 0.5
            else {i for i in sorted(basket) if rng.random() < 0.6}
        )
        if fate > 0.7:
            for item in rng.sample(labels, 3):
                clashing = {old for old in items if one_per_column and old[:4] == item[:4]}
                items = items - clashing | {item}
        after.append(items)
    return after + [rng.choice(before) for _ in range(new)]


@every_kind
@pytest.mark.parametrize("seed", range(3))
def test_the_output_holds_exactly_the_edited_transactions(tmp_path, layout, container, seed):
    path, contents, options, rng = random_file(tmp_path, layout, container, seed)
    data, before = read(path, **options), list(map(set, contents))
    assert baskets(data) == before
    assert baskets(read(path, data.summary.reading)) == before

    keep = ["shop"] if seed == 0 else []
    after = random_outcome(rng, before, data.transactions.labels, one_per_column=layout == "table", new=seed)
    pairs = [{(row, item) for row, items in enumerate(side) for item in items} for side in (before, after)]
    edits = edits_of(data, sorted(pairs[0] - pairs[1]), sorted(pairs[1] - pairs[0]))
    reading = data.write(edits, tmp_path / "out", keep).reading
    data.write(edits, tmp_path / "again", keep)

    output, expected = (tmp_path / "out").read_bytes(), list(filter(None, after))
    assert baskets(read(tmp_path / "out", reading)) == expected
    header, *rows = CONTAINERS[container][1](output)
    assert from_table(layout, header, rows) == expected
    assert ("shop" in header) == bool(keep)
    assert output == (tmp_path / "again").read_bytes()


@every_kind
def test_the_layout_is_recognised_and_unedited_rows_come_back(tmp_path, layout, container):
    path, contents, _, _ = random_file(tmp_path, layout, container, 0)
    data = read(path, other_columns=["shop"] if layout == "table" else [])
    assert baskets(data) == list(map(set, contents))
    data.write(Edits(), tmp_path / "out", ["shop"])
    parse = CONTAINERS[container][1] if container in ("gzip", "xlsx", "parquet") else bytes
    assert parse((tmp_path / "out").read_bytes()) == parse(path.read_bytes())


@every_kind
def test_appending_and_then_deleting_gives_the_parent_back(tmp_path, layout, container):
    contents = random_baskets(random.Random(container), layout)
    header, rows, options = as_table(layout, contents)
    write, parse = CONTAINERS[container]
    first = saved(tmp_path, write(header, [row for row in rows if row[0] < "R560"]), "first")
    second = saved(tmp_path, write(header, [row for row in rows if row[0] >= "R560"]), "second")

    grown = append(read(first, **options), second, tmp_path / "grown")
    whole = read(tmp_path / "grown", grown.reading)
    assert baskets(whole) == list(map(set, contents))
    assert (list(map(set, grown.added)), len(grown.removed)) == (baskets(whole)[20:], 0)

    shrunk = delete(whole, second, tmp_path / "shrunk")
    assert Counter(shrunk.removed) == Counter(grown.added)
    titles, *cells = parse((tmp_path / "shrunk").read_bytes())
    assert from_table(layout, titles, cells) == list(map(set, contents[:20]))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(
    ("head", "line"),
    [("", "{} \n"), ("", "[{}]\n"), ("@CONVERTED_FROM_TEXT\n@ITEM=1=tea\n@ITEM=2=rye bread\n", "{}\r\n")],
    ids=["fimi", "json-arrays", "spmf"],
)
def test_ragged_baskets(tmp_path, head, line, seed):
    rng, comma = random.Random(seed), ", " if "[" in line else " "
    rows = [comma.join(map(str, rng.sample(range(1, 12), rng.randint(1, 6)))) for _ in range(30)]
    data = read(saved(tmp_path, head + "".join(map(line.format, rows))))
    names = {"1": "tea", "2": "rye bread"} if head else {}
    before = [{names.get(item, item) for item in row.split(comma)} for row in rows]
    assert baskets(data) == before
    after = random_outcome(rng, before, data.transactions.labels, one_per_column=False, new=2)
    pairs = [{(row, item) for row, items in enumerate(side) for item in items} for side in (before, after)]
    reading = data.write(edits_of(data, pairs[0] - pairs[1], pairs[1] - pairs[0]), tmp_path / "out").reading
    assert baskets(read(tmp_path / "out", reading)) == list(filter(None, after))
