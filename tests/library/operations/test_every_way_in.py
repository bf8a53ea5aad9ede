"""The same promises for each layout, whether it comes as a file, a folder, a large file or a chain.

These tests use nothing but `scan` and `sanitize`, so they hold whatever engine is behind those.
"""

import random
import zipfile
from collections import Counter

import pytest

import ruleveil
from tests.library.analyst import z_score
from tests.library.formats.files import CONTAINERS, LAYOUTS, from_table
from tests.support import brute_rules

HABITS = {"baby": ["crib", "wipes", "roast"], "tea": ["cup", "scones"]}
OTHERS = [f"item{number}" for number in range(12)]
ITEMS = [*HABITS["baby"], *HABITS["tea"], *OTHERS]
ORDERS = 900
LONGEST = 9


def month(number, layout):
    """Each transaction's key and items. In a table, an item is a column that says yes or no."""
    rng = random.Random(number)
    for order in range(ORDERS):
        items = rng.sample(OTHERS, rng.randint(2, 4))
        for habit in HABITS.values():
            chance = 0.8 if rng.random() < 0.15 else 0.03
            items += [item for item in habit if rng.random() < chance]
        if layout == "table":
            items = [f"{item}={'yes' if item in items else 'no'}" for item in ITEMS[:7]]
        yield f"M{number}-{500 + 3 * order}", items if layout == "table" else rng.sample(items, len(items))


def rows_of(layout, orders):
    """A header, rows, and the options that name the columns."""
    options = {"layout": layout, "transaction": ["order"]}
    if layout == "long":
        return (
            ["order", "item"],
            [[key, item] for key, items in orders for item in items],
            options | {"item": "item"},
        )
    if layout == "packed":
        rows = [[key, "|".join(items)] for key, items in orders]
        return ["order", "items"], rows, options | {"layout": "basket", "item": "items"}
    if layout == "basket":
        titles = [f"place{place}" for place in range(LONGEST)]
        return (
            ["order", *titles],
            [[key, *items, *[""] * (LONGEST - len(items))] for key, items in orders],
            options,
        )
    if layout == "onehot":
        return (
            ["order", *ITEMS],
            [[key, *(int(item in items) for item in ITEMS)] for key, items in orders],
            options,
        )
    return (
        ["order", *ITEMS[:7]],
        [[key, *(item.partition("=")[2] for item in items)] for key, items in orders],
        options,
    )


class Shop:
    """Writes months of sales in one layout, releases them, and reads the release without our code."""

    def __init__(self, folder, layout, container):
        self.folder = folder
        self.layout = layout
        self.container = container
        self.crib, self.wipes, self.roast, self.cup, self.scones = (
            f"{item}=yes" if layout == "table" else item for item in ITEMS[:5]
        )
        self.marks = [{"antecedent": [self.crib], "consequent": [self.roast]}, {"products": self.cup}]

    def orders(self, *months):
        return [order for number in months for order in month(number, self.layout)]

    def scan(self, name, *files):
        """One file, or a folder of several. Each is given as its months."""
        path = self.folder / name
        if len(files) > 1:
            path.mkdir()
        for months in files:
            header, rows, options = rows_of(self.layout, self.orders(*months))
            target = path / f"{months[0]}.{self.container}" if len(files) > 1 else path
            target.write_bytes(CONTAINERS[self.container][0](header, rows))
        return ruleveil.scan(path, **options)

    def release(self, name, *files, **spec):
        output = self.folder / f"{name}.out"
        result = ruleveil.sanitize(self.scan(name, *files), output=output, sensitive=self.marks, **spec)
        result.save_report(self.folder / f"{name}.json")
        if len(files) == 1:
            return self._baskets(output.read_bytes()), result.report
        with zipfile.ZipFile(output) as archive:
            contents = map(archive.read, sorted(archive.namelist()))
            return [basket for content in contents for basket in self._baskets(content)], result.report

    def _baskets(self, content):
        header, *rows = CONTAINERS[self.container][1](content)
        return from_table(self.layout, header, rows)

    def link(self, baskets, first, second):
        if self.layout == "table":  # Rows have one length, so all are put in one class of size.
            baskets = [basket & {first} | {second if second in basket else "neither"} for basket in baskets]
        return z_score(baskets, first, [second])

    def assert_promises(self, months, released, report):
        original = [set(items) for _, items in self.orders(*months)]
        assert (report.verified, report.reservations, report.counts.removed) == (True, [], 0)
        assert len(released) == len(original)
        for start in range(0, len(original), ORDERS):
            before, after = (
                Counter(i for each in file[start : start + ORDERS] for i in each)
                for file in (original, released)
            )
            assert after == before

        [cut] = report.cuts
        for pair in [(self.crib, self.roast), (cut.item, self.wipes), (self.cup, self.scones)]:
            assert self.link(released, *pair) < 3.5 < 8 < self.link(original, *pair)
        edited = {
            item.partition("=")[0] for was, now in zip(original, released, strict=True) for item in was ^ now
        }
        assert edited == {cut.item.partition("=")[0], "cup"}

        thresholds = report.cost_thresholds.model_dump(include={"min_support", "min_confidence"})
        was, now = (brute_rules(file, **thresholds) for file in (original, released))
        assert (report.counts.rules, report.counts.ghost) == (len(was), len(now - was))


@pytest.fixture(
    params=[(layout, "parquet" if number % 2 else "csv") for number, layout in enumerate([*LAYOUTS, "long"])],
    ids="-".join,
)
def shop(request, tmp_path):
    return Shop(tmp_path, *request.param)


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setenv("RULEVEIL_PART_CELLS", "5000")


pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("any_size")]


def test_a_file(shop):
    shop.assert_promises([1], *shop.release("file", [1]))


@pytest.mark.sampled
def test_a_folder(shop):
    shop.assert_promises([1, 2], *shop.release("folder", [1], [2]))


@pytest.mark.sampled
def test_a_chain(shop):
    first, _ = shop.release("first", [1])
    both, report = shop.release("both", [1, 2], based_on=shop.folder / "first.json")
    assert both[:ORDERS] == first
    shop.assert_promises([1, 2], both, report)
