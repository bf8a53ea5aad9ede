"""The rules and products whose links must be hidden, and the partners on which a product is judged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ruleveil._utils.arrays import numbered
from ruleveil.core.file_rows import FileRows
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.mining.links import Partners
from ruleveil.preparation.selection import Selection
from ruleveil.releases import Ledger
from ruleveil.views.definition import View
from ruleveil.views.projection import project
from ruleveil.views.requirements import Requirement, Scope

TELLING_LINK = 2
"""A weaker partner may be chance, and would only dilute the test."""
_FEWER_GROUPS = 0.8
_FEWEST_SALES = 3
"""No ranking counts fewer meetings than this."""


@dataclass(frozen=True)
class Secrets:
    """Each comes with the number of the first release that unlinked it."""

    rules: dict[SensitiveRule, int]
    products: dict[str, int]


def find_secrets(selection: Selection, earlier: Ledger | None, release: int, *, unlinks: bool) -> Secrets:
    """Under `thresholds` nothing is unlinked, and these are only reported on."""
    if unlinks:
        rules = [*selection.named, *(pair for pattern in selection.patterns for pair in pattern.pairs())]
    else:
        products = set(selection.products)
        rules = [*selection.named, *(rule for rule in selection.rules if products.isdisjoint(rule.items))]
    known_rules, known_products = (earlier.unlinked_rules, earlier.products) if earlier else ({}, {})
    sent = earlier.sent.transactions if earlier else None
    first = min([*known_rules.values(), *known_products.values()], default=release)

    def since(items: Iterable[str]) -> int:
        """What was never sent has been secret all along."""
        return release if sent and all(sent.count_named([name]) for name in items) else first

    return Secrets(
        {rule: since(rule.items) for rule in rules if len(rule.items) > 1} | known_rules,
        {name: since([name]) for name in selection.products} | known_products,
    )


def strongest_partners(
    original: FileRows, views: Sequence[View], products: Sequence[str], *, by_size: bool
) -> dict[str, tuple[str, ...]]:
    """For each product, its ten best partners by transaction, and in each view that joins many of those."""
    data, classes = original.transactions, original.classes
    rankers = [Partners(data, numbered(classes.strata, classes.kind), by_size=by_size)]
    for view in views:
        if view.spec and view.is_grouped and view.spec.columns == view.spec.group_by and not view.names:
            [projected] = project(original, data, Requirement("", view, Scope(), ()))
            if projected.n_groups <= _FEWER_GROUPS * len(projected.row_groups[0]):
                grouped: Transactions = projected.transactions()
                rankers.append(Partners(grouped, np.zeros(len(grouped), np.int64)))
    return {
        name: data.names(
            sorted({item for ranker in rankers for item in ranker.of((data.ids[name],)).best(TELLING_LINK)})
        )
        if data.count_named([name]) >= _FEWEST_SALES
        else ()
        for name in products
    }
