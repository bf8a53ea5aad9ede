"""Edits that hide sensitive rules and change no other, for as long as there are any."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.catalogue.published_options import Trials
from ruleveil.hiding.problem import Outcome, Problem
from ruleveil.hiding.published.effects import Judge, Splits
from ruleveil.hiding.published.workspace import Workspace

REMOVE, ADD = -1, +1


def limited_side_effects(problem: Problem, options: Trials) -> Outcome:
    db = Workspace(problem)
    guard, trials = _Guard(db), 0
    while True:
        problem.progress("hide", trials / options.max_trials)
        flips, edits = db.flips, len(db.changed)
        refused, edited = set(), set()
        for step, item, t in _by_gain(db):
            template = item, frozenset(db.row(t) & guard.items)
            if t in edited or (t, item) in db.changed or template in refused:
                continue
            if (trials := trials + 1) > options.max_trials:
                return Outcome(db.edits(), ("The search ended at options.max_trials.",))
            if guard.try_edit(t, item, step):
                edited.add(t)
                if db.flips != flips:
                    break
            else:
                refused.add(template)
                flips = db.flips
        if len(db.changed) == edits:
            return Outcome(db.edits())


def _by_gain(db: Workspace) -> Iterator[tuple[int, int, int]]:
    """Each (step, item, row) that weakens a visible rule: those that weaken most first, then removals."""
    gains: Counter[tuple[int, int, int]] = Counter()
    for rule in db.pending(db.rules):
        # An emptied row would lower the threshold for every other rule.
        rows = [t for t in rule.supporters if db.length(t) > 1]
        gains.update((REMOVE, item, t) for item in db.editable(rule.items) for t in rows)
        for item in db.editable(rule.antecedent) if rule.confidence[0] else ():
            fit = db.holds(set(rule.antecedent) - {item}) & ~db.holds([item]) & ~db.holds(rule.consequent)
            gains.update((ADD, item, t) for t in np.flatnonzero(fit).tolist())
    return iter(sorted(gains, key=lambda edit: (-gains[edit], edit[0], edit[2], edit[1])))


class _Guard:
    """Makes an edit only if it has no side effect."""

    def __init__(self, db: Workspace) -> None:
        self.db, self.judge = db, Judge(db.problem, db.problem.itemsets)
        self.counts = self.judge.counts.copy()
        self.min_count = db.problem.itemsets.min_count
        self.items = set(db.problem.itemsets.column_items.tolist()) | set(db.targets_with)
        """Those that are frequent, or that additions may make so."""
        self._affected = cache(self._affected_by)
        self._columns: dict[int, int] = {}

    def try_edit(self, t: int, item: int, step: int) -> bool:
        db = self.db
        members, padded, splits = self._affected(item)
        present = np.zeros(len(db.item_counts), bool)
        present[[item, *db.row(t)]] = True
        counts = self.counts.copy()
        counts[members[present[padded].all(axis=0)]] += step
        at = db.problem.thresholds, db.original.n
        if (splits.visible(counts, counts, *at) != splits.visible(self.counts, self.counts, *at)).any():
            return False
        if step == ADD and self._nearly_frequent(self._column(item), sorted(db.row(t) & self.items)):
            return False
        hidden = [rule for rule in db.targets_with[item] if not rule.pending]
        do, undo = (db.add, db.remove) if step == ADD else (db.remove, db.add)
        self._columns[item] = self._column(item)
        do(t, item)
        if any(rule.pending for rule in hidden):
            undo(t, item)
            return False
        self.counts = counts
        self._columns[item] ^= 1 << t
        return True

    def _affected_by(self, item: int) -> tuple[Ints, Ints, Splits]:
        """The frequent itemsets that hold the item, their items, and their rules."""
        family, splits = self.judge.family, self.judge.splits
        holding = family.containing([item])
        return np.flatnonzero(holding), family.padded[:, holding], splits.take(holding[splits.itemset])

    def _column(self, item: int) -> int:
        """The rows that hold the item, as bits."""
        if item not in self._columns:
            self._columns[item] = int.from_bytes(
                np.packbits(self.db.holds([item]), bitorder="little"), "little"
            )
        return self._columns[item]

    def _nearly_frequent(self, rows: int, items: list[int]) -> bool:
        """Whether some of these items occur together in one fewer of these rows than is frequent."""
        for place, item in enumerate(items):
            supporters = rows & self._column(item)
            short = self.min_count - supporters.bit_count()
            if short == 1 or (short < 1 and self._nearly_frequent(supporters, items[place + 1 :])):
                return True
        return False
