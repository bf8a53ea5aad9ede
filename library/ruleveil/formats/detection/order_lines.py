"""The detector of order lines, and the search for the columns of the key and of the items."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ruleveil.formats import words
from ruleveil.formats.detection.evidence import Evidence, reading, sharing
from ruleveil.formats.detection.sample import (
    ENOUGH_ROWS,
    FEW,
    MOST,
    NEARLY_ALL,
    SOME,
    Columns,
    Sample,
    come_in_runs,
    share,
)

Key = list[int]

_CODE = r".*\d.*"
_MOST_CANDIDATES = 40


def titled_keys(sample: Sample) -> list[Key]:
    """The keys that the options or the titles name, but only one of those that group the rows alike."""
    is_shopify = any(words.is_called(title, "lineitemname") for title in sample.frame.titles)
    patterns = ["name"] * is_shopify + [words.PLAIN_KEY, words.KEY, words.ROW_KEY]
    named = [sample.called(pattern) & sample.where(any) - sample.fractional for pattern in patterns]
    full = [columns & sample.where(all) for columns in named]
    found = sorted(next(filter(None, full[:-1] + named), set[int]()))
    alike = {c for c in found[1:] if sample.kinds(c) == sample.kinds(found[0]) == sample.kinds(c, found[0])}
    return [sample.key] if sample.key else [[column] for column in sorted({*found} - alike)]


def titled_items(sample: Sample) -> Columns:
    """The columns that the options or the titles say hold items. A product's name goes before its code."""
    patterns = [words.ITEM_NAME, words.ITEM_COLUMN] + [words.ITEM_TEXT] * bool(
        sample.key or sample.called(words.KEY)
    )
    named = [sample.called(pattern) & sample.where(any) for pattern in patterns]
    counters = _line_numbers(sample)
    return next(filter(None, [sample.item, *(columns - counters for columns in named)]), set())


def _line_numbers(sample: Sample) -> Columns:
    return sample.where(_count_lines) if len(sample.cells) > 2 else set()


def _count_lines(cells: Sequence[str]) -> bool:
    """Whether the numbers go up by one step and start again, as 1, 2, 3 or 10, 20, 30 do."""
    first = cells[0]
    if first not in ("0", "1", "10") or len(set(cells)) == 1:
        return False
    following = {
        str(line * max(1, int(first))): str((line + 1) * max(1, int(first))) for line in range(len(cells))
    }
    return share(cell in (first, following.get(above)) for above, cell in pairwise(cells)) > NEARLY_ALL


def order_lines(sample: Sample) -> Iterator[Evidence]:
    """A column that groups the rows, and one that differs within the groups."""
    if not (sample.is_titled or sample.is_even or sample.options.layout):
        return
    named, items = titled_keys(sample), titled_items(sample)
    pairs = _pairs(sample, named, items) or _pairs(sample, _grouping_columns(sample, items), items)
    for key, item in pairs:
        doubt = "it is not plain which column holds the items" * (len(items) > 1)
        if len(pairs) > 1 or not (
            key in named or sample.options.layout or _plainly_groups(sample, key, item)
        ):
            doubt = doubt or sharing(sample, key)
        for other, cause in [] if sample.key else _better_keys(sample, key[0], item):
            doubt = cause
            yield reading(sample, "long", other, doubt=doubt, item=sample.frame.names[item])
        yield reading(sample, "long", key, doubt=doubt, item=sample.frame.names[item])


def _pairs(sample: Sample, keys: list[Key], items: Columns) -> list[tuple[Key, int]]:
    return [(key, item) for key in keys for item in sorted((items or _varying_columns(sample, key)) - {*key})]


def _better_keys(sample: Sample, key: int, item: int) -> Iterator[tuple[Key, str]]:
    """A key that is too coarse or too fine gives plausible nonsense."""
    name, days = sample.frame.names[key], sorted(sample.holding(words.DATE))[:1]
    for column in sorted((sample.called(words.PLACE) | {*days}) & sample.where(all)):
        if NEARLY_ALL * sample.kinds(key, column) > sample.kinds(key):
            yield (
                [key, column],
                f"the same {name!r} comes with different values of {sample.frame.names[column]!r}",
            )
    if sample.is_unique(key) and len(sample.free) > 2 and len(sample.rows) >= ENOUGH_ROWS:
        for other in _grouping_columns(sample, {item}):
            yield other, f"{name!r} differs in every row, so no two items would meet"


def _plainly_groups(sample: Sample, key: Key, item: int) -> bool:
    """Whether numbers or codes stand in runs, beside the only column of names."""
    is_pair = len(sample.free | sample.item) == 2
    if not sample.is_titled:
        return is_pair and sample.leading_ids == {*key}
    codes = (
        sample.holding(_CODE) & sample.where(come_in_runs) - sample.called(words.CUSTOMER) - sample.moments
    )
    return {*key} <= codes and (is_pair or (sample.kinds(*key) > FEW and item not in sample.numbers))


def _labels(sample: Sample) -> Columns:
    """The columns that are filled with names or codes that come again, and not with dates or measures."""
    measures = sample.called(words.MEASURE) | sample.moments | sample.fractional | _line_numbers(sample)
    filled = sample.where(lambda cells: share(cells) > NEARLY_ALL) - measures
    return set(filter(sample.repeats, sorted(filled)[:_MOST_CANDIDATES]))


def _grouping_columns(sample: Sample, items: Columns) -> list[Key]:
    """Keys that no title names. Codes that stand in runs go before all others."""
    rest, runs = sample.free - items, sample.where(come_in_runs)
    if len(rest | items) == 2 and (sample.options.layout or sample.leading_ids):
        return [[min(rest)]]
    labels, codes = _labels(sample) - items, sample.holding(_CODE)
    many = {column for column in labels & codes if sample.kinds(column) > FEW}
    if sample.is_titled:
        names = {column for column in labels - codes if sample.kinds(column) > ENOUGH_ROWS}
        found = labels & codes & runs or many | names | (labels | sample.moments) & runs
    elif codes < rest:
        found = many & runs or many
    else:  # sorted baskets of codes have runs too
        found = many & runs if len(rest) < FEW else set()
    visits = [[who, when] for who in sample.called(words.CUSTOMER) for when in sorted(sample.moments)[:1]]
    return [[column] for column in sorted(found)] + visits


def _varying_columns(sample: Sample, key: Key) -> Columns:
    """Columns that name something else on each line of an order. Words go before numbers."""
    rest = sample.where(any) - {*key}
    if len(rest) == 1 and (sample.options.layout or sample.key or {*key} <= sample.ids):
        return rest
    # Few orders list an item twice, but in a table many rows agree in any two attributes.
    in_runs = come_in_runs(sample.cells[key[0]])
    least = (MOST if in_runs else 1 - SOME) * len(sample.frame.rows)
    rest &= sample.where(lambda cells: in_runs or len(set(cells)) > FEW)
    labels = _labels(sample) & rest - sample.called(words.DETAIL) if sample.repeats(*key) else set()
    varying = {column for column in labels if sample.kinds(*key, column) > max(least, sample.kinds(*key))}
    return varying - sample.numbers or varying
