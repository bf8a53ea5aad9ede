"""The rules and products whose links must be hidden, and the partners on which a product is judged."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ruleveil._utils.arrays import Ints, numbered
from ruleveil.core.file_rows import FileRows
from ruleveil.core.names import other_spellings
from ruleveil.core.parts import Counted, Part, Parts, settled
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.preparation.analyst import Analyst, Frame, survey_classes
from ruleveil.preparation.selection import Selection, respellings
from ruleveil.releases import Ledger
from ruleveil.views.definition import View
from ruleveil.views.projection import project
from ruleveil.views.requirements import Requirement, Scope

TELLING_LINK = 2
"""A weaker partner may be chance, and would only dilute the test."""
_FEWER_GROUPS = 0.8
_AT_ONCE = 200
_FEWEST_SALES = 3
"""No ranking counts fewer meetings than this."""


@dataclass(frozen=True)
class Secrets:
    """Each comes with the number of the first release that unlinked it: 0 if it was never sent otherwise."""

    rules: dict[SensitiveRule, int]
    products: dict[str, int]
    uncatalogued: frozenset[str] = frozenset()
    """The products that are secret only until the catalogue says what they are."""
    resting: dict[str, int] = field(default_factory=dict)
    """What earlier releases dealt though it is no secret, and this file does not hold."""
    cuts: dict[str, int] = field(default_factory=dict)
    """Items that are no secret themselves, but are dealt so that their rules have no stand-ins."""
    spared: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For a cut item, the best sellers that it may go on meeting as often as it did."""

    @property
    def dealt(self) -> dict[str, int]:
        return self.products | self.cuts

    def cut_for(self, rule: SensitiveRule) -> str | None:
        """The rule's item that has been cut for longest, if any is."""
        return min(filter(self.cuts.__contains__, rule.items), key=self.cuts.__getitem__, default=None)


def find_secrets(
    selection: Selection, earlier: Ledger | None, data: Counted, protected: Collection[str], *, unlinks: bool
) -> Secrets:
    """What the marks select and what earlier releases unlinked, in every spelling that the file has.

    Under `thresholds` nothing is unlinked, and these are only reported on.
    """
    if unlinks:
        rules = [*selection.named, *(pair for pattern in selection.patterns for pair in pattern.pairs())]
    else:
        products = set(selection.products)
        rules = [*selection.named, *(rule for rule in selection.rules if products.isdisjoint(rule.items))]
    known_rules = earlier.unlinked_rules if earlier else {}
    known_products = earlier.products if earlier else {}
    rules += respellings(known_rules, data)
    marked = [*selection.products, *known_products]
    marked += [name for name in other_spellings(marked, data.labels) if name not in protected]
    uncatalogued = selection.uncatalogued.difference(marked, protected) if unlinks else frozenset()

    dealt = earlier.dealt | known_products if earlier else {}

    def since(items: Collection[str]) -> int:
        """A rule has been unlinked for as long as one of its items has been dealt, or was never sent."""
        if not (earlier and earlier.sent_names.issuperset(items)):
            return 0
        return min(dealt.get(name, earlier.next_release) for name in items)

    return Secrets(
        {rule: since(rule.items) for rule in rules if len(rule.items) > 1} | known_rules,
        {name: since([name]) for name in [*marked, *sorted(uncatalogued)]} | known_products,
        uncatalogued,
        {name: dealt[name] for name in (earlier.dealt if earlier else ()) if not data.count_named([name])},
    )


def strongest_partners(
    original: Parts, views: Sequence[View], products: Sequence[str], *, by_size: bool
) -> dict[str, tuple[str, ...]]:
    """For each product, its ten best partners by transaction, and in each view that joins many of those."""
    files = [(original, by_size)]
    for view in views:
        if view.spec and view.is_grouped and view.spec.columns == view.spec.group_by and not view.names:
            groups, rows = original.total(_groups_and_rows, view).tolist()
            if groups <= _FEWER_GROUPS * rows:
                files.append((original.transformed(partial(_grouped, view)), True))
    found: dict[str, set[int]] = {name: set() for name in products}
    sold = [name for name in products if original.count_named([name]) >= _FEWEST_SALES]
    for file, sized in files:
        analyst = Analyst(file, Frame.of(file.total(survey_classes), 0, frozenset(), by_size=sized))
        for start in range(0, len(sold), _AT_ONCE):
            names = sold[start : start + _AT_ONCE]
            for name, partners in zip(names, settled(partial(_best, analyst, names), file), strict=True):
                found[name].update(partners)
    return {name: original.names(sorted(partners)) for name, partners in found.items()}


def _best(analyst: Analyst, products: Sequence[str]) -> list[list[int]]:
    return [analyst.ranking((analyst.parts.ids[name],)).best(TELLING_LINK) for name in products]


def _groups_and_rows(part: Part, view: View) -> Ints:
    assert view.spec
    rows = part.rows
    included = view.includes(rows)
    groups = numbered(*(rows.column(name).codes[included] for name in view.spec.group_by))
    return np.array([groups.max(initial=-1) + 1, np.count_nonzero(np.bincount(rows.entry_rows[included]))])


def _grouped(view: View, rows: FileRows) -> FileRows:
    """In a file in parts, a group that crosses parts counts as several. It is still a guide to partners."""
    [projected] = project(rows, rows.transactions, Requirement("", view, Scope(), ()))
    return FileRows(projected.transactions())
