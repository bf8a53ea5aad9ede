"""The two inferences, tried on a written rule set by plain code that shares nothing with the pruning."""

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, islice
from pathlib import Path

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.sharing.files import read_rows


def recovery_factor(path: Path, sensitive_rules: Iterable[SensitiveRule]) -> float:
    """The share of the sensitive itemsets that a reader of this file can infer."""
    lines_with: dict[str, set[int]] = defaultdict(set)
    for line, (_, antecedent, consequent, *_) in enumerate(islice(read_rows(path), 1, None)):
        for item in (*json.loads(antecedent), *json.loads(consequent)):
            lines_with[item].add(line)

    def shown(items: Iterable[str]) -> bool:
        return bool(set.intersection(*(lines_with[item] for item in items)))

    def inferred(items: frozenset[str]) -> bool:
        forward = len(items) >= 3 and all(map(shown, combinations(items, len(items) - 1)))
        return forward or shown(items)

    itemsets = {frozenset(rule.items) for rule in sensitive_rules}
    return sum(map(inferred, itemsets)) / len(itemsets) if itemsets else 0.0
