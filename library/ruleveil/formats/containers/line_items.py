"""A basket that is nested in one cell: `[{"title": "tea", "quantity": 2}]` or `{"tea": 2}`.

An item is spelled as its whole record, or as its name and quantity, so these move and vanish with it.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from copy import copy
from functools import cached_property
from typing import Any, Self

from ruleveil._utils.arrays import Ints
from ruleveil.errors import AmbiguousFile, UnreadableFile
from ruleveil.formats import limits, words
from ruleveil.formats.containers import json_text
from ruleveil.formats.frame import listed
from ruleveil.formats.grid import Grid
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ReadOptions

QUANTITIES = "{"  # the `item_separator` of `{"tea": 2}`
_SAMPLE_ROWS = 1000
_MOSTLY = 0.9
_LINES = "(order|line|cart|basket|sale|invoice|receipt)*(items|lines|products|positions)|cart|basket"
_NAMES = ("(item|product|article)?(name|title)", words.ITEM, words.ITEM_TEXT)
_LINE_ID = f"(order)?(line|lineitem|detail)?(id|uid|uuid|guid)|.*apiid|index|{words.LINE_NUMBER}"


def are_nested(options: ReadOptions) -> bool:
    return bool(options.item_field) or options.item_separator == QUANTITIES


class LineItems:
    """`field` names the item in a record. Without it, the cells are objects of quantities."""

    has_blanks = False

    def __init__(self, cells: Texts, lines: Ints, field: str | None) -> None:
        self._field = field
        self._spacing = json_text.Spacing.of("".join(cells[row] for row in range(min(len(cells), 100))))
        rows = ((line, self._entries(line, cell)) for line, cell in zip(lines.tolist(), cells, strict=True))
        self.grid = Grid.of(
            rows, lambda entries: Texts.of(entry and self._name(entry) for entry in entries), limits.ALL_CELLS
        )

    @cached_property
    def fields(self) -> dict[str, str]:
        """By name, the key of each field as it is written, but for the one that is the item."""
        keys = dict.fromkeys(key for record in self._records for key in record) if self._field else {}
        return {name: key for key in keys if (name := json_text.value(key)) != self._field}

    @cached_property
    def _records(self) -> list[dict[str, str]]:
        """For each code of the grid, the text of each key and value."""
        entries = (
            entry if self._field else entry and f"{{{entry}}}" for entry in self.grid.lexicon.spellings
        )
        return [dict(json_text.members(entry)) if entry else {} for entry in entries]

    def values(self, key: str, codes: Ints) -> Texts:
        """What the records with these codes hold in a field."""
        return Texts.of(json_text.value(self._records[code].get(key, "null")) for code in codes.tolist())

    def quantities(self, codes: Ints) -> Texts:
        """Those of some entries of an object of quantities."""
        return Texts.of(json_text.value("".join(self._records[code].values())) for code in codes.tolist())

    def with_blanks(self, key: str, codes: Ints) -> Self:
        """With null in a field of the records that have these codes."""
        other = copy(self)
        other.has_blanks = True
        other._records = records = self._records.copy()
        for code in codes.tolist():
            if key in records[code]:
                records[code] = records[code] | {key: "null"}
        return other

    def pack(self, items: Grid, withheld: Collection[str]) -> Texts:
        """A cell for each row of items, without the fields that have these keys."""
        entries = items.lexicon.spellings
        if withheld or self.has_blanks:
            members = (
                [pair for pair in record.items() if pair[0] not in withheld] for record in self._records
            )
            entries = Texts.of(map(self._spacing.object, members))
        joined = entries.take(items.codes).unindented().joined(items.indptr, self._spacing.comma)
        return joined.wrapped(*("[]" if self._field else "{}"))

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
