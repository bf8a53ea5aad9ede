"""The detectors of order lines, and the search for the columns of the key and of the items."""

from collections.abc import Iterator
from itertools import product

from ruleveil.formats import words
from ruleveil.formats.detection.cells import ENOUGH_ROWS, FEW, MOST, NEARLY_ALL, SOME
from ruleveil.formats.detection.evidence import Evidence, reading, sharing
from ruleveil.formats.detection.reused_keys import completed_key
from ruleveil.formats.detection.sample import Columns, Sample
from ruleveil.formats.frame import listed

Key = list[int]

_WITH_TIME = r".*\d:\d\d.*"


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
    varied = sample.where(sample.distinct > FEW)
    many = (sample.labels | order_codes(sample)) & varied
    codes = order_codes(sample) & (many | sample.titled if sample.width == 2 else many)
    groups = many & (sample.codelike | sample.where(sample.distinct > ENOUGH_ROWS))
    groups |= (many | sample.moments) & sample.in_runs
    groups |= set(filter(sample.repeats, sample.moments & sample.holding(_WITH_TIME) & varied))
    if not (sample.is_titled or sample.are_apart(sample.free)):  # any column of baskets groups the rows
        groups = set()
    visits = list(map(list, product(sample.called(words.CUSTOMER), sorted(sample.moments)[:1])))
    plain = codes & sample.titled - sample.called(words.CUSTOMER, words.PLACE)
    yield from _readings(sample, [*_finest_first(sample, codes or groups), *visits], plain=plain)
    if codes:  # They may be the tills, whose receipts are not in runs because their numbers restart.
        yield from _readings(sample, _finest_first(sample, groups - codes), plain=set())


def _finest_first(sample: Sample, columns: Columns) -> list[Key]:
    """An order's total or its day groups the rows too, but into fewer groups than its key does."""
    usable = sorted(columns - titled_items(sample))
    return [[column] for column in sorted(usable, key=sample.kinds, reverse=True)]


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
        is_name = item in titled or sample.width == 2 or item in sample.labels - sample.numeric
        is_clear = len(pairs) == 1 and is_name and ({*key} <= plain or sample.is_told)
        yield from _with_and_without_tills(sample, key, item, is_clear=is_clear)
    if titled and not sample.item and not any(map(sample.repeats, titled)):  # `item_id` may number the lines
        for key in keys:
            for item in sorted(_varying(sample, key) - titled):
                yield from _with_and_without_tills(sample, key, item, is_clear=False)


def _with_and_without_tills(sample: Sample, key: Key, item: int, *, is_clear: bool) -> Iterator[Evidence]:
    name = sample.frame.names[item]
    if (completed := completed_key(sample, key, item)) != key:
        others = listed(sample.names(completed[len(key) :]))
        sign = f"the same {sample.frame.names[key[0]]!r} comes with different values of {others}"
        yield reading(sample, "long", completed, set(), sign, is_clear=False, item=name)
    yield reading(sample, "long", key, set(), sharing(sample, key), is_clear=is_clear, item=name)


def _varying(sample: Sample, key: Key) -> Columns:
    """The columns that name something else on each line of an order."""
    if not key:
        return set()
    # Few orders list an item twice, but in a table many rows agree in any two attributes.
    is_order = {*key} <= {*sample.in_runs, *sample.key}
    share = MOST if is_order else 1 - SOME
    kinds = 1 if is_order else FEW
    lines = sample.by_key(key[0])

    def varies(columns: Key, name: int) -> bool:
        orders = lines.kinds(*columns)
        least = orders / NEARLY_ALL
        if is_order:  # Most orders may have one line.
            least = min(least, orders + max(FEW, MOST * (len(lines) - orders)))
        return lines.kinds(*columns, name) > max(share * len(lines), least)

    names = (sample.labels | sample.nominal - sample.codelike) - {*key}
    names = {name for name in names if lines.kinds(name) > kinds}
    found = {name for name in names if varies(key, name)}
    # A receipt number that joins the orders of many tills has many items twice.
    if names - found and completed_key(sample, key) != key:
        found |= {name for name in names - found if varies(completed_key(sample, key, name), name)}
    return _words_first(sample, found)


def _words_first(sample: Sample, columns: Columns) -> Columns:
    items = columns - _line_numbers(sample) - sample.called(words.DETAIL, words.KEY)
    return items - sample.numeric or items


def _line_numbers(sample: Sample) -> Columns:
    """Beside a key alone, such numbers can only be the items."""
    return sample.counters if sample.width > 2 else set()
