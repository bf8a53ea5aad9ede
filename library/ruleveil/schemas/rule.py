"""A mined rule as a record and as a line of CSV. Free of heavy imports, for the API's sake."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, Self

from ruleveil.core.model import Model

Measure = Literal["support", "confidence", "lift", "leverage", "conviction", "link"]


class Rule(Model):
    """Transactions that hold the antecedent tend to hold the consequent."""

    id: str
    """Depends only on the items of the two sides, so it is the same in every file and at any threshold."""
    antecedent: tuple[str, ...]
    """The items on the left, sorted."""
    consequent: tuple[str, ...]
    """The items on the right, sorted."""
    count: int
    """Transactions that hold both sides."""
    support: float
    """`count` as a share of the non-empty transactions."""
    confidence: float
    """The share of the transactions with the antecedent that also hold the consequent."""
    lift: float
    """Confidence over the consequent's support. 1 means that the sides are independent."""
    leverage: float
    """Support less the support that independent sides would have."""
    conviction: float | None
    """How many times as often the rule would fail if the sides were independent. Null if it never fails."""
    link: float | None = None
    """How far the least needed item meets the other side beyond chance, as a z score. At 3 or less, the rule
    says no more than a simpler one. Null if it was not measured."""


class NamedRule(Rule):
    """With its items' names, from the product catalogue or a column of descriptions."""

    antecedent_names: tuple[str, ...]
    """In the order of `antecedent`. An item that has no name stands for itself."""
    consequent_names: tuple[str, ...]

    @classmethod
    def of(cls, rule: Rule, names: Mapping[str, str]) -> Self:
        return cls(
            **dict(rule),
            antecedent_names=tuple(names.get(item, item) for item in rule.antecedent),
            consequent_names=tuple(names.get(item, item) for item in rule.consequent),
        )


_json_array = json.JSONEncoder(ensure_ascii=False).encode


def csv_lines(rules: Iterable[Rule], *, names: bool = False) -> Iterator[str]:
    """A header, then a line for each rule, with line ends. For `names`, each must be a `NamedRule`.

    Sides are JSON arrays, so any label reads back as it was, and no cell of text starts like a formula.
    """
    fields = tuple((NamedRule if names else Rule).model_fields)
    yield ",".join(fields) + "\n"
    line = io.StringIO()
    writer = csv.writer(line, lineterminator="\n")
    for rule in rules:
        values = (getattr(rule, field) for field in fields)
        writer.writerow(_json_array(value) if isinstance(value, tuple) else value for value in values)
        yield line.getvalue()
        line.seek(0)
        line.truncate()
