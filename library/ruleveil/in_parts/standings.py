"""How often a rule's items meet in each part, and how many of those meetings the part can undo."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ruleveil._utils.arrays import Ints, offsets
from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import Part, Parts, bare
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.steps import PartFiles
from ruleveil.core.transactions import Transactions
from ruleveil.releases.ledger import without_unused_values
from ruleveil.releases.merging import stacked
from ruleveil.views.definition import View
from ruleveil.views.projection import EARLIER, project
from ruleveil.views.requirements import Requirement

Place = tuple[Requirement, SensitiveRule]
"""A rule in a view, as one part sees that. The requirement has no conditions."""


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The lines of some items in all parts. Where a view's groups cross parts, each needs the others'."""

    rows: FileRows
    owners: Ints
    """By row, its part."""
    group_columns: Sequence[str]

    @classmethod
    def of(cls, file: Parts, places: Sequence[Place]) -> "Neighbours":
        items = _items_for(places, file.labels)
        found = list(file.each(partial(_lines_of, items)))
        owners = np.repeat(np.arange(len(found)), [len(rows.transactions) for rows in found])
        columns = {each.view.spec.group_by[0] for each, _ in places if each.view.spec}
        return cls(bare(stacked(found)), owners, sorted(columns))

    def of_part(self, number: int, own: FileRows) -> FileRows:
        """Those of other parts that may share a group with this one's rows."""
        rows, shares_a_group = self.rows, np.zeros(len(self.owners), np.bool_)
        for name in self.group_columns:
            values, column = set(own.column(name).values), rows.column(name)
            is_own = np.array([value in values for value in column.values], np.bool_)
            shares_a_group[rows.entry_rows[is_own[column.codes]]] = True
        return rows.take(np.flatnonzero(shares_a_group & (self.owners != number)))


def standings(
    places: Sequence[Place], release: int, neighbours: str | None, files: PartFiles, task: tuple[int, str]
) -> Ints:
    """For each place: the rule's count, its antecedent's, and the meetings that this part can undo."""
    number, name = task
    whole: FileRows = files.load(name)
    rows = _lines_of(_items_for(places, whole.transactions.labels), Part(whole))
    data, found = rows.transactions, np.zeros((len(places), 3), np.int64)
    if neighbours:
        rows = rows.followed_by(files.load(neighbours).of_part(number, whole))
    by_requirement = defaultdict(list)
    for place, (requirement, rule) in enumerate(places):
        by_requirement[requirement].append((place, rule.renamed(requirement.view.names)))
    for requirement, rules in by_requirement.items():
        [view] = project(rows, data, requirement)
        is_fixed = (view.cells == EARLIER) | (rows.classes.release[view.rows] < release)
        seen, fixed = view.transactions(), view.with_entries(is_fixed).transactions()
        for place, renamed in rules:
            assert renamed
            count, antecedent = seen.count_named(renamed.items), seen.count_named(renamed.antecedent)
            found[place] = count, antecedent, count - fixed.count_named(renamed.items)
    return found


def _items_for(places: Sequence[Place], labels: Sequence[str]) -> frozenset[str]:
    """Under its own names, a view may take several items for one."""
    by_view: dict[View, set[str]] = defaultdict(set)
    for requirement, rule in places:
        by_view[requirement.view].update(requirement.view.names.get(item, item) for item in rule.items)
    return frozenset(
        label
        for view, wanted in by_view.items()
        for label in labels
        if view.names.get(label, label) in wanted
    )


def _lines_of(items: Collection[str], part: Part) -> FileRows:
    data = part.data
    is_wanted = np.array([label in items for label in data.labels], np.bool_)
    rows = part.rows.take(np.flatnonzero(np.bincount(data.cell_rows[is_wanted[data.items]])))
    data = rows.transactions
    kept = is_wanted[data.items]
    lengths = np.bincount(data.cell_rows[kept], minlength=len(data))
    rows = rows.edited(Transactions(offsets(lengths), data.items[kept], data.labels))
    return bare(
        replace(rows, columns={name: without_unused_values(each) for name, each in rows.columns.items()})
    )
