"""A basket that is nested in one cell: `[{"title": "tea", "quantity": 2}]` or `{"tea": 2}`.

An item is spelled as its whole record, or as its name and quantity, so these move and vanish with it.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice
from typing import Any

import numpy as np

from ruleveil._utils.arrays import Floats, Ints
from ruleveil.errors import AmbiguousFile, UnreadableFile
from ruleveil.formats import limits, words
from ruleveil.formats.containers import json_text
from ruleveil.formats.frame import listed
from ruleveil.formats.grid import Grid, Lexicon
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ReadOptions

QUANTITIES = "{"  # the `item_separator` of `{"tea": 2}`
_SAMPLE_ROWS = 1000
_MOSTLY = 0.9
_MOST_MEASURES = 4
_LINES = "(order|line|cart|basket|sale|invoice|receipt)*(items|lines|products|positions)|cart|basket"
_NAMES = ("(item|product|article)?(name|title)", words.ITEM, words.ITEM_TEXT)
_LINE_ID = f"(order)?(line|lineitem|detail)?(id|uid|uuid|guid)|.*apiid|index|{words.LINE_NUMBER}"


def are_nested(options: ReadOptions) -> bool:
    return bool(options.item_field) or options.item_separator == QUANTITIES


class LineItems:
    """`field` names the item in a record. Without it, the cells are objects of quantities."""

    def __init__(self, cells: Texts, lines: Ints, field: str | None) -> None:
        self._field = field
        self._spacing = json_text.Spacing.of("".join(cells[row] for row in range(min(len(cells), 100))))
        self.grid = self.unpack(cells, lines)
        self.withheld: list[str] = []
        self.notes = list(self._withhold_ties()) if field else []

    def unpack(self, cells: Texts, lines: Ints) -> Grid:
        rows = ((line, self._entries(line, cell)) for line, cell in zip(lines.tolist(), cells, strict=True))
        return Grid.of(
            rows, lambda entries: Texts.of(entry and self._name(entry) for entry in entries), limits.ALL_CELLS
        )

    def amounts(self, entries: Texts) -> list[Floats]:
        """What an order's total may add up: each entry's quantity or price, or the product of two such."""
        records = list(map(self._record, entries))
        written = (Texts.of(str(record.get(field)) for record in records) for field in self._measures)
        columns = [np.nan_to_num(words.numbers(texts, decimal_comma=False)) for texts in written]
        return [*columns, *(first * second for first, second in combinations(columns, 2))]

    @cached_property
    def _measures(self) -> list[str]:
        entries = islice(self.grid.lexicon.spellings, _SAMPLE_ROWS)
        numeric = dict.fromkeys(
            field
            for record in map(self._record, entries)
            for field, held in record.items()
            if re.fullmatch(words.NUMBER, str(held)) and field != self._field and not words.is_an_id(field)
        )
        return sorted(numeric, key=lambda field: not words.is_called(field, words.LINE_ONLY, words.TOTAL))[
            :_MOST_MEASURES
        ]

    def _record(self, entry: str) -> dict[str, Any]:
        if self._field:
            return _fields(json.loads(entry or "{}"))
        return {"quantity": next(iter(json.loads(f"{{{entry}}}").values()), None)}

    def pack(self, items: Grid) -> Texts:
        entries = (
            items.lexicon.spellings.take(items.codes).unindented().joined(items.indptr, self._spacing.comma)
        )
        return entries.wrapped(*("[]" if self._field else "{}"))

    def _entries(self, line: int, cell: str) -> Iterable[str]:
        nested = _parsed(cell)
        if not cell:
            return []
        if not self._field:
            if not isinstance(nested, dict):
                raise UnreadableFile(f"line {line} has no object of items and their quantities")
            return (key + self._spacing.colon + amount for key, amount in json_text.members(cell))
        if not _are_records(nested):
            raise UnreadableFile(f"line {line} has no list of records; check `item` and `item_field`")
        return json_text.parts(cell)

    def _name(self, entry: str) -> str:
        if self._field:
            return json_text.value(json.dumps(_fields(json.loads(entry)).get(self._field)))
        ((key, amount),) = json_text.members(f"{{{entry}}}")
        return json_text.value(key) if json.loads(amount) not in (0, "0", "", None) else ""

    def _withhold_ties(self) -> Iterator[str]:
        """A line's own id, its position and its order's id would show where a moved line came from."""
        lexicon = self.grid.lexicon
        records = [json_text.members(entry) if entry else [] for entry in lexicon.spellings]
        pairs = defaultdict(set)
        for record, name in zip(records, lexicon.values, strict=True):
            for key, text in record:
                pairs[key].add((name, text))
        ties = [key for key in pairs if self._is_tie(json_text.value(key), pairs[key])]
        if kept := [json_text.value(key) for key in pairs if key not in ties]:
            yield f"Each line item is released whole, with its {listed(kept)}."
        if ties:
            self.withheld = list(map(json_text.value, ties))
            yield f"Line items are released without their {listed(self.withheld)}, which would show edits."
            entries = (
                self._spacing.object([pair for pair in each if pair[0] not in ties]) for each in records
            )
            self.grid = replace(self.grid, lexicon=Lexicon(Texts.of(entries), lexicon.values))

    def _is_tie(self, field: str, names_and_texts: set[tuple[str, str]]) -> bool:
        """An `id` that is always the same for an item is the product's, and not the line's."""
        follows_item = len(dict(names_and_texts)) == len(names_and_texts)
        names_item = field == (self._field or "").partition(".")[0]
        return words.is_called(field, _LINE_ID, words.ORDER_ONLY) and not (follows_item or names_item)


def recognise(grid: Grid, options: ReadOptions) -> dict[str, str]:
    """The options for a grid, with a header, whose baskets are nested; none for any other."""
    if not options.recognise or options.layout not in (None, "basket"):
        return {}
    header, *rows = grid.part(0, _SAMPLE_ROWS).values()
    titles = [*options.column_names, *header[len(options.column_names) :]]
    taken = {*options.transaction, *options.other_columns}
    columns = {
        title: [nested for row in rows if at < len(row) and (nested := _parsed(row[at]))]
        for at, title in enumerate(titles)
        if title not in taken and options.item in (None, title)
    }
    item = _item_column(columns)
    if item is None:
        return {}
    if _are_records(columns[item][0]):
        field = options.item_field or _item_field([_fields(each) for cell in columns[item] for each in cell])
        return {"layout": "basket", "item": item, "item_separator": "[", "item_field": field}
    if len(rows) > 1 and not _keys_vary(columns[item]):
        raise UnreadableFile(
            f"the items are an object, {item!r}, that has the same fields in every row; "
            "export a column for each field"
        )
    return {"layout": "basket", "item": item, "item_separator": QUANTITIES}


def _item_column(columns: dict[str, list[Any]]) -> str | None:
    """A nested column may also hold a customer's details or taxes, beside a plain column of items."""
    filled = {title: cells for title, cells in columns.items() if cells}
    objects = [title for title, cells in filled.items() if all(isinstance(cell, dict) for cell in cells)]
    baskets = [title for title in objects if _keys_vary(filled[title])]
    baskets += [title for title, cells in filled.items() if all(map(_are_records, cells))]
    if titled := [title for title in columns if words.is_called(title, _LINES, words.ITEM)]:
        found = [title for title in titled if title in baskets]
        found = found or (titled if {*titled} <= {*objects} else [])
    else:
        has_plain_list = bool({*filled} - {*baskets, *objects})
        found = [] if has_plain_list else baskets
    if len(found) > 1:
        raise AmbiguousFile(f"{listed(found)} are all nested; set `item` to the one that holds the items")
    return found[0] if found else None


def _item_field(records: list[dict[str, Any]]) -> str:
    counts = Counter(field for record in records for field, held in record.items() if held not in (None, ""))
    filled = [field for field, count in counts.items() if count >= _MOSTLY * len(records)]
    for pattern in _NAMES:
        if called := [field for field in filled if words.is_called(field, pattern)]:
            return called[0]
    texts = [field for field in filled if any(isinstance(record.get(field), str) for record in records)]
    if len(texts) == 1 and not words.is_called(texts[0], _LINE_ID, words.DETAIL):
        return texts[0]
    raise AmbiguousFile(
        f"the line items have the fields {listed(list(counts))}; "
        "set `item_field` to the one that names the item"
    )


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    """The plain values. Those of an inner record go by names such as `product.sku`."""
    fields: dict[str, Any] = {}
    for key, held in record.items():
        inner = (
            {f"{key}.{name}": each for name, each in held.items()} if isinstance(held, dict) else {key: held}
        )
        fields |= {name: each for name, each in inner.items() if not isinstance(each, list | dict)}
    return fields


def _parsed(cell: str) -> Any:
    try:
        return json.loads(cell) if cell.startswith(("[", "{")) else None
    except (ValueError, RecursionError):
        return None


def _are_records(nested: Any) -> bool:
    return isinstance(nested, list) and all(isinstance(each, dict) for each in nested)


def _keys_vary(objects: list[dict[str, Any]]) -> bool:
    return len(set(map(frozenset, objects))) > 1
