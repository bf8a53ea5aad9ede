"""Items and rules as the owner knows them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from ruleveil.core.sensitive_rule import spell
from ruleveil.schemas.rule import NamedRule


@dataclass(frozen=True)
class Names:
    """Shows an item's description, if it has one, with its code."""

    descriptions: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, rule: NamedRule) -> Self:
        items = (*rule.antecedent, *rule.consequent)
        names = (*rule.antecedent_names, *rule.consequent_names)
        return cls({item: name for item, name in zip(items, names, strict=True) if name != item})

    def item(self, item: str) -> str:
        return f"{self.descriptions[item]} [{item}]" if item in self.descriptions else item

    def rule(self, antecedent: Sequence[str], consequent: Sequence[str]) -> str:
        return spell([*map(self.item, antecedent)], [*map(self.item, consequent)])


def some_of(texts: Sequence[str], limit: int, separator: str = ", ") -> str:
    more = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return separator.join(texts[:limit]) + more
