"""What a detector returns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ruleveil.formats import words
from ruleveil.formats.detection.sample import Columns, Sample
from ruleveil.formats.frame import listed
from ruleveil.schemas.read_options import Layout

_MEANINGS = {
    "basket": "each row is a list of items",
    "long": "each row is one item of a transaction",
    "onehot": "each column is an item, present where above zero",
    "table": "each column is an attribute",
}


@dataclass(frozen=True)
class Evidence:
    """A reading that fits the file."""

    choices: dict[str, Any]
    """Fields of `ReadOptions`."""
    doubt: str
    """Why the owner must confirm it, or nothing if the file makes it plain."""

    @property
    def is_clear(self) -> bool:
        return not self.doubt

    @property
    def offer(self) -> str:
        """The options that choose this reading."""
        layout, item = self.choices["layout"], self.choices["item"]
        columns = {"transaction": self.choices["transaction"]}
        columns |= {"item": [item]} if item else {"other_columns": self.choices["other_columns"]}
        named = " and ".join(f"`{option}` {listed(names)}" for option, names in columns.items() if names)
        return f"`layout` {layout}{named and ' with '}{named} ({_MEANINGS[layout]})"


Detector = Callable[[Sample], Iterable[Evidence]]


def reading(
    sample: Sample,
    layout: Layout,
    key: Sequence[int] = (),
    others: Iterable[int] = (),
    doubt: str = "",
    **more: Any,
) -> Evidence:
    choices = {
        "layout": layout,
        "transaction": sample.names(sample.key or key),
        "other_columns": sample.names([*sample.others, *sorted({*others} - {*key})]),
        "item": sample.options.item,
    }
    return Evidence(choices | more, doubt)


def row_readings(
    sample: Sample, layout: Layout, sides: Columns, doubt: str = "", **more: Any
) -> Iterator[Evidence]:
    """For layouts with a row a transaction. Its key is an id among the sides that differs in every row."""
    named = sorted(sides & sample.called(words.KEY))
    ids = sorted(sides & (sample.ids | {0} - sample.called(words.DETAIL) - sample.moments))
    keys = [[] if sample.key else list(filter(sample.is_unique, named + ids))[:1]]
    if sample.options.layout:
        doubt = ""
    elif named and not (keys[0] or sample.key):
        doubt, keys = sharing(sample, named[:1]), [named[:1], []]
    return (reading(sample, layout, key, sides, doubt, **more) for key in keys)


def sharing(sample: Sample, key: Sequence[int]) -> str:
    return f"several rows share each {listed(sample.names(key))}"
