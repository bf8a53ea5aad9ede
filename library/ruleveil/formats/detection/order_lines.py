"""The detectors of order lines, and the search for the columns of the key and of the items."""

from collections.abc import Iterator
from itertools import product

from ruleveil.formats import words
from ruleveil.formats.detection.cells import ENOUGH_ROWS, FEW, MOST, NEARLY_ALL, SOME
from ruleveil.formats.detection.evidence import Evidence, reading, sharing
from ruleveil.formats.detection.sample import Columns, Sample

Key = list[int]


def titled_lines(sample: Sample) -> Iterator[Evidence]:
    """A title or an option names the key. Of two, one that differs in every row is the line's own."""
    named = titled_keys(sample)
    keys = [key for key in named if not sample.is_unique(key[0])] or named
    return _readings(sample, keys, plain=set().union(*keys))


def opening_lines(sample: Sample) -> Iterator[Evidence]:
    """A code is written once, on what may be the first line of its order."""
    written = sample.filled.sum(axis=0)
    once = (
        sample.filled[0]
        & (sample.distinct == written + 1)
        & (written > 1)
        & (written < NEARLY_ALL * sample.n)
    )
    keys = sample.where(once) & sample.codelike & (sample.titled | sample.first)
    items = titled_items(sample) or _words_first(sample, sample.labels)
    for key, item in product(sorted(keys), sample.names(sorted(items - keys))):
        sign = "the key stands on the first line of each order"
        yield reading(sample, "long", [key], set(), sign, is_clear=False, item=item, blank_keys="previous")


def two_columns(sample: Sample) -> list[Evidence]:
    """Nothing but a key and an item."""
    key = sample.key or sorted(order_codes(sample) & sample.titled or sample.free - titled_items(sample))[:1]
    items = sample.names((sample.free | sample.item) - {*key})
    if len(items) != 1:
        return []
    return [reading(sample, "long", key, set(), sharing(sample, key), is_clear=True, item=items[0])]


def id_pairs(sample: Sample) -> list[Evidence]:
    """Two untitled columns, of which the first holds ids in runs."""
    return two_columns(sample) if order_codes(sample) & sample.ids else []


def grouped_lines(sample: Sample) -> Iterator[Evidence]:
    """A column groups the rows, and another differs within the groups. Codes in runs go before all others."""
    if not (sample.is_titled or sample.is_even):
        return
    many = sample.labels & sample.where(sample.distinct > FEW)
    codes = order_codes(sample) & (many | sample.titled if sample.width == 2 else many)
    groups = many & (sample.codelike | sample.where(sample.distinct > ENOUGH_ROWS))
    groups |= (many | sample.moments) & sample.in_runs
    if not (sample.is_titled or sample.are_apart(sample.free)):  # any column of baskets groups the rows
        groups = set()
    visits = product(sample.called(words.CUSTOMER), sorted(sample.moments)[:1])
    keys = [[column] for column in sorted((codes or groups) - titled_items(sample))]
    plain = codes & sample.titled - sample.called(words.CUSTOMER, words.PLACE)
    yield from _readings(sample, [*keys, *map(list, visits)], plain=plain)


def titled_keys(sample: Sample) -> list[Key]:
    """The keys that the options or the titles name, but only one of those that make as many groups."""
    shopify = ["name"] * len(sample.called("lineitemname"))
    named = list(map(sample.called, [*shopify, words.PLAIN_KEY, words.KEY, words.ROW_KEY]))
    full, usable = sample.full - sample.fractional, sample.used - sample.fractional
    choices = [*map(full.intersection, named[:-1]), *map(usable.intersection, named)]
    found = next(filter(None, choices), set[int]())
    distinct = {sample.kinds(column): [column] for column in sorted(found, reverse=True)}
    return [sample.key] if sample.key else sorted(distinct.values())


def titled_items(sample: Sample) -> Columns:
    """The columns that the options or the titles say hold items. A product's name goes before its code."""
    has_key = bool(sample.key or sample.called(words.KEY))
    named = map(sample.called, [words.ITEM_NAME, words.ITEM_COLUMN, *[words.ITEM_TEXT] * has_key])
    usable = sample.used - _line_numbers(sample)
    return next(filter(None, [sample.item, *map(usable.intersection, named)]), set())


def order_codes(sample: Sample) -> Columns:
    """The columns of codes that stand in runs, as an order's number does whatever its title."""
    return sample.codelike & sample.nominal & sample.in_runs


def _readings(sample: Sample, keys: list[Key], *, plain: Columns) -> Iterator[Evidence]:
    """A reading is clear if it is the only one, its key is `plain` and its items are names that recur."""
    titled = titled_items(sample)
    pairs = [(key, item) for key in keys for item in sorted((titled or _varying(sample, key)) - {*key})]
    for key, item in pairs:
        name = sample.frame.names[item]
        for column in reused_among(sample, key):
            sign = "the same {!r} comes with different values of {!r}".format(*sample.names([key[0], column]))
            yield reading(sample, "long", [*key, column], set(), sign, is_clear=False, item=name)
        is_name = item in titled or sample.width == 2 or item in sample.labels - sample.numeric
        is_clear = len(pairs) == 1 and is_name and ({*key} <= plain or sample.is_told)
        yield reading(sample, "long", key, set(), sharing(sample, key), is_clear=is_clear, item=name)


def _varying(sample: Sample, key: Key) -> Columns:
    """The columns that name something else on each line of an order."""
    # Few orders list an item twice, but in a table many rows agree in any two attributes.
    share, kinds = (MOST, 1) if {*key} <= {*sample.in_runs, *sample.key} else (1 - SOME, FEW)
    least = max(share * len(sample.frame.rows), sample.kinds(*key) / NEARLY_ALL)
    varied = (sample.labels | sample.nominal - sample.codelike) & sample.where(sample.distinct > kinds)
    return _words_first(sample, {column for column in varied if sample.kinds(*key, column) > least})


def _words_first(sample: Sample, columns: Columns) -> Columns:
    items = columns - _line_numbers(sample) - sample.called(words.DETAIL, words.KEY)
    return items - sample.numeric or items


def reused_among(sample: Sample, key: Key) -> list[int]:
    """The stores or days in which a detected key is used again. Alone it would join strangers' orders."""
    columns = (sample.called(words.PLACE) | set(sorted(sample.holding(words.DATE))[:1])) & sample.full
    return [
        c
        for c in sorted(columns)
        if not sample.key and NEARLY_ALL * sample.kinds(*key, c) > sample.kinds(*key)
    ]


def _line_numbers(sample: Sample) -> Columns:
    """Beside a key alone, such numbers can only be the items."""
    return sample.counters if sample.width > 2 else set()
