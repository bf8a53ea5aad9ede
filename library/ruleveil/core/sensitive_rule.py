"""A sensitive rule in terms of item names, which mean the same in every file."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Self

from ruleveil.core.measures import RuleCounts
from ruleveil.core.transactions import Transactions

_MARGIN_STEPS = 1000


def spell(antecedent: Sequence[str], consequent: Sequence[str]) -> str:
    """A rule, or an itemset if there is no antecedent, for people to read."""
    right = ", ".join(consequent)
    return f"{', '.join(antecedent)} => {right}" if antecedent else f"{{{right}}}"


class SensitiveRule(NamedTuple):
    """Both sides are sorted. A sensitive itemset has no antecedent."""

    antecedent: tuple[str, ...]
    consequent: tuple[str, ...]

    @classmethod
    def of(cls, antecedent: Iterable[str], consequent: Iterable[str]) -> Self:
        return cls(tuple(sorted(set(antecedent))), tuple(sorted(set(consequent))))

    def __str__(self) -> str:
        return spell(self.antecedent, self.consequent)

    @property
    def items(self) -> tuple[str, ...]:
        return self.antecedent + self.consequent

    def counts(self, data: Transactions) -> RuleCounts[int]:
        count, antecedent, consequent = map(data.count_named, (self.items, self.antecedent, self.consequent))
        return RuleCounts(count, antecedent, consequent, data.n)

    def reversed(self) -> Self:
        return type(self)(self.consequent, self.antecedent)

    @property
    def undirected(self) -> Self:
        """The same for a rule and its reverse, which have the same links."""
        return min(self, self.reversed()) if self.antecedent else self

    def link_tests(self) -> list[tuple[str, tuple[str, ...], tuple[str, ...]]]:
        """Each item, with the items to test it against, and those among whose transactions to do so."""
        tests = []
        for side, other in ((self.antecedent, self.consequent), (self.consequent, self.antecedent)):
            for item in side:
                rest = tuple(name for name in side if name != item)
                tests.append((item, other, rest) if other else (item, rest, ()))
        return [test for test in tests if test[1]]

    def renamed(self, names: Mapping[str, str]) -> Self | None:
        """The rule over other names, or None if a name is blank or nothing is left of the association."""
        antecedent = {names.get(item, item) for item in self.antecedent}
        consequent = {names.get(item, item) for item in self.consequent} - antecedent
        left = antecedent | consequent
        if not consequent or "" in left or len(left) < min(2, len(self.items)):
            return None
        return self.of(antecedent, consequent)

    def margin(self, least: Fraction, seed: int) -> Fraction:
        """Between `least` and 1.5 times it, whichever other rules are hidden and in whatever order."""
        digest = hashlib.sha256(json.dumps([seed, self]).encode()).digest()
        step = int.from_bytes(digest) % (_MARGIN_STEPS + 1)
        return least * (1 + Fraction(step, 2 * _MARGIN_STEPS))
