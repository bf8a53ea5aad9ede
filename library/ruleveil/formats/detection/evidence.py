"""What a detector returns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ruleveil.formats import words
from ruleveil.formats.detection.sample import Columns, Sample
from ruleveil.formats.frame import listed
from ruleveil.schemas.read_options import Layout, ReadOptions


@dataclass(frozen=True)
class Evidence:
    """A reading that the file speaks for."""

    choices: dict[str, Any]
    """Fields of `ReadOptions`."""
    sign: str
    """What speaks for it."""
    is_clear: bool
    """Whether it may be used without asking."""

    def applied(self, options: ReadOptions) -> ReadOptions:
        """Lists of columns or items grow, and any other option that was given stands."""
        given = options.model_dump(exclude_defaults=True, exclude={"other_columns", "ignore_items"})
        return options.model_copy(update=self.choices | given)

    @property
    def answer(self) -> dict[str, Any]:
        """The options that choose this reading. Its other choices then follow."""
        names = ["layout", "transaction", "item" if self.choices["item"] else "other_columns", "blank_keys"]
        return {name: self.choices[name] for name in filter(self.choices.get, names)}

    @property
    def offer(self) -> str:
        layout, *more = (f"`{name}` {_shown(name, value)}" for name, value in self.answer.items())
        return f"{layout} with {' and '.join(more)}".removesuffix(" with ") + f" ({self.sign})"


Detector = Callable[[Sample], Iterable[Evidence]]


def reading(
    sample: Sample,
    layout: Layout,
    key: Sequence[int],
    sides: Columns,
    sign: str,
    *,
    is_clear: bool,
    **more: Any,
) -> Evidence:
    choices = {
        "layout": layout,
        "transaction": sample.names(key),
        "other_columns": sample.names([*sample.others, *sorted(sides - {*key})]),
        "item": sample.options.item,
    }
    return Evidence(choices | more, sign, is_clear)


def row_readings(
    sample: Sample, layout: Layout, sides: Columns, sign: str, *, is_clear: bool, **more: Any
) -> list[Evidence]:
    """For layouts with a row a transaction. Its key is an id among the sides that differs in every row."""
    named = sorted(sides & sample.called(words.KEY))
    ids = sorted(sides & (sample.ids | {0} - sample.called(words.DETAIL) - sample.moments))
    key = sample.key or list(islice(filter(sample.is_unique, named + ids), 1))
    if named and not (key or sample.is_told):
        return [
            reading(sample, layout, named[:1], sides, sharing(sample, named[:1]), is_clear=False, **more),
            reading(sample, layout, [], sides, sign, is_clear=False, **more),
        ]
    return [reading(sample, layout, key, sides, sign, is_clear=is_clear or sample.is_told, **more)]


def sharing(sample: Sample, key: Sequence[int]) -> str:
    return f"several rows share each {listed(sample.names(key))}"


def _shown(option: str, value: str | list[str]) -> str:
    if isinstance(value, list):
        return listed(value)
    return repr(value) if option == "item" else value
