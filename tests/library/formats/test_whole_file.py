"""Order lines that only their values, all through the file, tell from something else."""

import csv
import io
import random
import re
import zipfile
from datetime import datetime, timedelta

import pytest

import ruleveil
from ruleveil.errors import AmbiguousFile
from ruleveil.formats import read
from tests.library.formats.files import baskets, moved, saved
from tests.library.formats.in_parts import random_edits, rewritten
from tests.support import shared

GOODS = [
    start + end
    for start in ("tea", "jam", "oil", "rye", "fig")
    for end in ("pot", "jar", "box", "tin", "bag")
]
SIZES = pytest.mark.parametrize(("count", "delimiter"), [(120, ","), (400, ";"), (15_000, "\t")])


@pytest.fixture(autouse=True)
def _large_files_in_parts(monkeypatch):
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "60000")


def orders(count, singles=0, longest=5):
    rng = random.Random(count)
    return [rng.sample(GOODS, 1 if k < singles else rng.randint(1, longest)) for k in range(singles + count)]


def table(folder, titles, rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([titles.split(), *rows])
    return saved(folder, text.getvalue())


def readings(path):
    """The layout, the key and the item that are chosen, or those of each offer in the question."""
    try:
        reading = read(path).summary.reading
    except AmbiguousFile as question:
        offers = re.findall(r"(?:Give|; or) `layout` (\w+)(.*?) \(", str(question))
        named = [(layout, options.split("'")[1::2] or [None]) for layout, options in offers]
        return [(layout, set(names[:-1]), names[-1]) for layout, names in named]
    return [(reading.layout, set(reading.transaction), reading.item)]


def outcome(path):
    return readings(path)[0]


@pytest.mark.parametrize(
    ("name", "key", "item"),
    [
        ("listing_titles.csv", ["Order ID"], "Item Name"),
        ("receipts_by_terminal.csv", ["Receipt No", "Terminal"], "Item"),
        ("sorted_by_item_timestamp_key.csv", ["Till[datetime]"], "Till[Name]"),
        ("parent_item_id.csv", ["order_id"], "name"),
    ],
)
def test_the_shared_cases(name, key, item):
    path = shared(f"columns/{name}")
    assert outcome(path) == ("long", set(key), item)
    summary = read(path, transaction=key, item=item).summary
    assert (summary.transactions, summary.items) == (160, 14)


@SIZES
@pytest.mark.parametrize("singles", [0, 3000])
@pytest.mark.parametrize("name", ["Fine {} | gift | oak", "{}, large", "Home / {}"])
@pytest.mark.parametrize(
    "titles", ["Rad Product Kop Antal", "TransactionID ItemName OrderID Qty", "za zb zc zd"]
)
@pytest.mark.sampled
def test_names_with_separators_stay_whole(tmp_path, count, delimiter, singles, name, titles):
    lines = [(k, item) for k, order in enumerate(orders(count, singles)) for item in order]
    rows = [(900 + 7 * at, name.format(item), 5000 + 3 * k, 1 + at % 3) for at, (k, item) in enumerate(lines)]
    _, item, key, _ = titles.split()
    assert outcome(table(tmp_path, titles, rows, delimiter)) == ("long", {key}, item)


@SIZES
def test_packed_baskets_beside_a_customer_are_still_split(tmp_path, count, delimiter):
    contents = orders(count)
    rows = [(k, f"C{k // 3}", "|".join(sorted(order))) for k, order in enumerate(contents)]
    assert baskets(read(table(tmp_path, "order customer items", rows, delimiter))) == list(map(set, contents))


ARRANGEMENTS = {
    "by receipt": lambda rng, row: (row[1], row[0]),
    "by till": lambda rng, row: row[0],
    "by time": lambda rng, row: row[1] * (1 + int(row[0][-1]) / 7),
    "by item": lambda rng, row: row[2],
    "shuffled": lambda rng, row: rng.random(),
}


@SIZES
@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
@pytest.mark.parametrize("tills", [2, 7])
@pytest.mark.parametrize("titles", ["Kassa Receipt Item Qty", "za zb zc zd"])
@pytest.mark.sampled
def test_receipts_that_restart_are_keyed_with_their_till(
    tmp_path, count, delimiter, arrangement, tills, titles
):
    rng = random.Random(1)
    rows = [
        (f"K{k % tills}", 1 + k // tills, item, rng.randint(1, 3))
        for k, order in enumerate(orders(count))
        for item in order
    ]
    rows.sort(key=lambda row: ARRANGEMENTS[arrangement](rng, row))
    till, receipt, item, _ = titles.split()
    assert ("long", {till, receipt}, item) in readings(table(tmp_path, titles, rows, delimiter))


def test_receipts_that_restart_by_branch_and_till(tmp_path):
    rows = [
        ("NSW"[k // 200], 1 + k // 100 % 2, 1 + k % 100, item)
        for k, order in enumerate(orders(600))
        for item in order
    ]
    assert outcome(table(tmp_path, "Filial Kassa Receipt Item", rows))[1] == {"Filial", "Kassa", "Receipt"}


def test_a_blank_cell_does_not_hide_the_till(tmp_path):
    rows = [["AB"[k % 2], k // 2, item] for k, order in enumerate(orders(100)) for item in order]
    rows[9][0] = ""
    assert outcome(table(tmp_path, "Kassa Receipt Item", rows))[1] == {"Kassa", "Receipt"}


def test_receipts_that_restart_each_day_beside_a_timestamp(tmp_path):
    rows = [
        (f"2024-03-{1 + k // 50:02} 10:{k % 50:02}", 1 + k % 50, item)
        for k, order in enumerate(orders(300))
        for item in order
    ]
    assert outcome(table(tmp_path, "Tid Receipt Item", rows))[1] >= {"Tid"}


@SIZES
@pytest.mark.parametrize("longest", [4, 20])
@pytest.mark.parametrize("arrangement", ["by order", "by item", "shuffled"])
@pytest.mark.sampled
def test_details_of_a_line_are_not_taken_for_a_till(tmp_path, count, delimiter, longest, arrangement):
    rng = random.Random(2)
    rows = [
        (k, item, item[:3], at, rng.choice("1112"), rng.choice("AB"), 0 if at else 5)
        for k, order in enumerate(orders(count, longest=longest))
        for at, item in enumerate(sorted(order))
    ]
    if arrangement != "by order":
        rows.sort(key=lambda row: ARRANGEMENTS[arrangement](rng, row))
    assert read(table(tmp_path, "Receipt Item za zb zc zd ze", rows, delimiter)).transactions.n == count


@SIZES
@pytest.mark.parametrize(
    "stamp", ["%d/%m/%Y %H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%d %b %Y %H:%M", "%Y%m%d%H%M%S"]
)
@pytest.mark.sampled
def test_a_timestamp_is_offered_as_the_key_of_lines_sorted_by_item(tmp_path, count, delimiter, stamp):
    rng = random.Random(3)
    rows = []
    for k, order in enumerate(orders(count)):
        time = datetime.fromisoformat("2024-03-01") + timedelta(minutes=37 * k)
        total = rng.randint(100, 400)
        for item in order:
            rows.append((total, f"{time:{stamp}}", f"{time:%a}", item, rng.randint(1, 4), "EUR", k % 2))
    rows.sort(key=lambda row: row[3])
    assert outcome(table(tmp_path, "za zb zc zd ze zf zg", rows, delimiter)) == ("long", {"zb"}, "zd")


def as_r_writes(titles, rows, delimiter, quote, names=None):
    def line(cells):
        return delimiter.join(f"{quote}{c}{quote}" if isinstance(c, str) else str(c) for c in cells) + "\n"

    names = names or range(1, len(rows) + 1)
    return line(titles.split()) + "".join(line([str(n), *row]) for n, row in zip(names, rows, strict=True))


R_STYLES = pytest.mark.parametrize(
    ("delimiter", "quote"), [(" ", '"'), (" ", ""), ("\t", '"'), ("\t", ""), (",", '"'), (";", "")]
)
R_TABLES = {
    "lines": ("order item qty", lambda k, order: [(700 + 2 * k, item, 1 + k % 3) for item in order]),
    "pairs": ("Kauf Ware", lambda k, order: [(700 + 2 * k, item) for item in order]),
    "flags": (" ".join(GOODS), lambda k, order: [[int(item in order) for item in GOODS]]),
    "attributes": ("hue fit", lambda k, order: [(order[0][:3], order[0][3:])]),
}


@R_STYLES
@pytest.mark.parametrize(("shape", "count"), [*((shape, 60) for shape in R_TABLES), ("lines", 9000)])
@pytest.mark.sampled
def test_a_table_from_r_is_read_and_written_like_a_clean_one(tmp_path, delimiter, quote, shape, count):
    titles, rows_of = R_TABLES[shape]
    rows = [row for k, order in enumerate(orders(count)) for row in rows_of(k, order)]
    clean = read(table(tmp_path, titles, rows))
    data = read(saved(tmp_path, as_r_writes(titles, rows, delimiter, quote), "r"))
    assert (baskets(data), data.summary.columns) == (baskets(clean), titles.split())
    assert baskets(read(data.paths[0], data.summary.reading)) == baskets(clean)
    release = rewritten(data, tmp_path, random_edits(data, moves=6), keep=[])
    header, *lines = (line.split(delimiter) for line in release.read_text().splitlines())
    assert {len(line) for line in lines} == {len(header) + 1}
    assert [line[0] for line in lines] == [f"{quote}{k + 1}{quote}" for k in range(len(lines))]


@R_STYLES
def test_row_names_are_kept_only_if_they_are_the_key(tmp_path, delimiter, quote):
    for shape, is_key in (("flags", True), ("lines", False)):
        titles, rows_of = R_TABLES[shape]
        rows = [row for k, order in enumerate(orders(40)) for row in rows_of(k, order)]
        text = as_r_writes(titles, rows, delimiter, quote, range(500, 500 + 3 * len(rows), 3))
        release = rewritten(read(saved(tmp_path, text)), tmp_path).read_text()
        assert release == (text if is_key else as_r_writes(titles, rows, delimiter, quote))


def test_tables_from_r_in_a_folder_or_with_trailing_delimiters(tmp_path):
    contents = orders(60)
    (tmp_path / "days").mkdir()
    for day in range(2):
        rows = [(k, item) for k in range(30 * day, 30 * day + 30) for item in contents[k]]
        text = as_r_writes("order item", rows, ",", '"').replace("\n", ",\n")
        saved(tmp_path / "days", text, f"{day}.csv")
    data = read(tmp_path / "days")
    assert baskets(data) == list(map(set, contents))
    with zipfile.ZipFile(rewritten(data, tmp_path)) as release:
        assert release.read("1.csv").decode() == text


@pytest.mark.parametrize("items", [GOODS, range(100, 120)], ids=["names", "codes"])
def test_a_short_header_above_pairs_is_not_from_r(tmp_path, items):
    rng = random.Random(4)
    pairs = [rng.sample(list(map(str, items)), 2) for _ in range(40)]
    rows = [(k + 1, *pair) for k, pair in enumerate(pairs)]
    assert baskets(read(table(tmp_path, "id items", rows))) == list(map(set, pairs))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A7,tea\n,jam\nB9,oil\n,rye\n", "A7,jam\nB9,oil\n,rye\n,tea\n"),
        ("A7,tea\nA7,jam\nB9,oil\nB9,rye\n", "A7,jam\nB9,oil\nB9,rye\nB9,tea\n"),
    ],
    ids=["first line", "every line"],
)
def test_the_key_is_written_where_the_input_has_it(tmp_path, text, expected):
    options = {"transaction": ["order"], "item": "item", "blank_keys": "previous"}
    assert (
        moved(tmp_path, "order,item\n" + text, [(0, 1, "tea", 0.99)], **options) == "order,item\n" + expected
    )


@pytest.mark.slow
@pytest.mark.parametrize("rows", [{}, {"Order Reference": "S050*"}], ids=["all rows", "some rows"])
def test_the_shared_file_keeps_its_key_on_first_lines(tmp_path, rows):
    options = {"transaction": ["Order Reference"], "item": "Order Lines/Product", "blank_keys": "previous"}
    data = read(shared("columns/key_first_line.csv"), **options)
    spec = {"sensitive": [{"products": "kettle"}], "keep_columns": ["Customer"], "rows": rows}
    release = ruleveil.sanitize(data, output=tmp_path / "out.csv", **spec).output
    lines = [line.split(";") for line in release.read_text().splitlines()[1:]]
    assert all(bool(key) == bool(customer) for key, customer, _ in lines)
    assert (
        sum(bool(line[0]) for line in lines)
        == read(release, **options).transactions.n
        == (99 if rows else 160)
    )
