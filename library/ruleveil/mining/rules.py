"""Association rules, as arrays."""

import math
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints
from ruleveil.core.measures import RuleCounts
from ruleveil.mining.itemsets import Itemsets
from ruleveil.schemas.rule import Measure, NamedRule, Rule, csv_lines

_BATCH = 1 << 14


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """Rule `r` splits `itemset[r]` into `antecedent[r]` and `consequent[r]`: all indices of `itemsets`."""

    itemsets: Itemsets
    itemset: Ints
    antecedent: Ints
    consequent: Ints
    linker: "Callable[[Rules], Floats] | None" = None
    """Measures links, which needs the transactions."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """The names of those items that have one."""

    def __len__(self) -> int:
        return len(self.itemset)

    def __repr__(self) -> str:
        return f"<{len(self):,} rules of {self.itemsets.n:,} transactions>"

    def __iter__(self) -> Iterator[Rule]:
        for start in range(0, len(self), _BATCH):
            if start:  # Links are cheaper all at once, but many readers want only the first few rules.
                _ = self.link
            yield from self.take(slice(start, start + _BATCH))._records()

    def named(self) -> Iterator[NamedRule]:
        return (NamedRule.of(rule, self.descriptions) for rule in self)

    def described_by(self, names: Mapping[str, str]) -> Self:
        """The same rules, with those of the names that they may need."""
        described = copy(self)  # It keeps the links that have been measured.
        items = self.itemsets.frequent_labels
        vars(described)["descriptions"] = {item: names[item] for item in items if item in names}
        return described

    def take(self, indices: Ints | Bools | slice) -> Self:
        parts = self.itemset[indices], self.antecedent[indices], self.consequent[indices]
        taken = type(self)(self.itemsets, *parts, self.linker, self.descriptions)
        if "link" in vars(self):
            vars(taken)["link"] = self.link[indices]
        return taken

    def sorted_by(self, measure: Measure) -> Self:
        """The highest first. Rules that tie keep their order."""
        return self.take(np.argsort(-getattr(self, measure), kind="stable"))

    @cached_property
    def counts(self) -> Ints:
        return self.itemsets.counts[self.itemset]

    @property
    def measures(self) -> RuleCounts[Ints]:
        counts = self.itemsets.counts
        return RuleCounts(self.counts, counts[self.antecedent], counts[self.consequent], self.itemsets.n)

    @cached_property
    def support(self) -> Floats:
        return self.measures.support

    @cached_property
    def confidence(self) -> Floats:
        return self.measures.confidence

    @cached_property
    def lift(self) -> Floats:
        return self.measures.lift

    @cached_property
    def leverage(self) -> Floats:
        return self.measures.leverage

    @cached_property
    def conviction(self) -> Floats:
        return self.measures.conviction

    @cached_property
    def link(self) -> Floats:
        """NaN if links were not measured."""
        return self.linker(self) if self.linker else np.full(len(self), np.nan)

    def ids(self) -> list[str]:
        """A name for each rule that depends only on the labels of its two sides."""
        left, right = self.itemsets.side_keys
        digits = (left[self.antecedent] + right[self.consequent]).astype(">i8").tobytes().hex()
        return [f"rule_{digits[start : start + 16]}" for start in range(0, len(digits), 16)]

    def write_csv(self, path: str | PathLike[str], *, names: bool = False) -> None:
        with Path(path).open("w", encoding="utf-8", newline="") as file:
            file.writelines(csv_lines(self.named() if names else self, names=names))

    def _records(self) -> Iterator[Rule]:
        sides = self.itemsets.names(self.antecedent), self.itemsets.names(self.consequent)
        measures = self.counts, self.support, self.confidence, self.lift, self.leverage
        convictions = [None if value == np.inf else value for value in self.conviction.tolist()]
        links = [None if math.isnan(value) else value for value in self.link.tolist()]
        fields = tuple(Rule.model_fields)
        for values in zip(
            self.ids(), *sides, *(array.tolist() for array in measures), convictions, links, strict=True
        ):
            yield Rule(**dict(zip(fields, values, strict=True)))
