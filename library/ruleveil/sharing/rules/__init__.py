"""Release rules in place of data, pruned by DSA (Oliveira, Zaïane and Saygin, 2004)."""

import csv
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil._utils.atomic_files import sha256, staged
from ruleveil.core.progress import Progress, silent
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import exact
from ruleveil.formats import Dataset
from ruleveil.mining import Itemsets, MinedData, Rules
from ruleveil.mining.rule_index import RuleIndex
from ruleveil.preparation.findable import never_together, nothing_to_hide
from ruleveil.preparation.selection import select
from ruleveil.schemas.report import Sides
from ruleveil.schemas.rule import csv_lines
from ruleveil.schemas.sharing_reports import ShareRulesReport
from ruleveil.schemas.sharing_specs import ShareRulesSpec
from ruleveil.sharing.files import write_rows
from ruleveil.sharing.rules.deduction import provable
from ruleveil.sharing.rules.inference import recovery_factor

Names = tuple[str, ...]

_ID_AND_SIDES = 3


def share_rules(
    dataset: Dataset, spec: ShareRulesSpec, output: Path, progress: Progress = silent
) -> ShareRulesReport:
    """Write the rules that give no sensitive one away, as CSV."""
    with staged(output, dataset.paths) as draft:
        progress("selecting", 0)
        mined = MinedData(dataset.transactions, spec, progress)
        selection = select(dataset, spec.sensitive, mined, spec.thresholds.lowered(exact(spec.margin)))
        products = (SensitiveRule((), (name,)) for name in sorted(selection.marked_products))
        sensitive_rules = [*selection.rules, *products]
        for rule in selection.named:
            if not dataset.transactions.count_named(rule.items):
                raise never_together(rule, dataset)
        if (
            not all(any(map(pattern.matches, selection.rules)) for pattern in selection.patterns)
            or not sensitive_rules
        ):
            raise nothing_to_hide("a mark selects no rule at these thresholds", dataset)
        rules = mined.rules(spec.thresholds)
        progress("pruning", 0)
        pruner = _Pruner(rules.itemsets, [rule.items for rule in sensitive_rules])
        for rule in provable(sensitive_rules, dataset.transactions, rules.itemsets, pruner.allowed(), spec):
            pruner.block(rule.items, size=1)
        released = rules.take(pruner.allowed()[rules.itemset])
        _write(released, draft, spec.measures)
        progress("verifying", 0)
        if recovery := recovery_factor(draft, sensitive_rules):
            raise RuntimeError("a sensitive itemset can be inferred from the pruned rules")
    harmless = np.count_nonzero(~RuleIndex(rules).classify(sensitive_rules)[0])
    return ShareRulesReport(
        output_sha256=sha256(output),
        rules=len(rules),
        released=len(released),
        sensitive=[Sides.of(*sides) for sides in sensitive_rules],
        withheld=[list(names) for names in pruner.marked],
        side_effect_factor=1 - len(released) / harmless if harmless else 0,
        recovery_factor=recovery,
    )


class _Pruner:
    """Marks a pair in each sensitive itemset. No itemset that holds a marked one is released."""

    def __init__(self, itemsets: Itemsets, sensitive: Sequence[Names]) -> None:
        self._itemsets = itemsets.as_rows
        sensitive = sorted(
            {tuple(sorted(names)) for names in sensitive}, key=lambda names: (len(names), names)
        )
        self._uses = Counter(
            part for names in sensitive for size in (1, 2) for part in combinations(names, size)
        )
        self._harmless = self._without(sensitive)
        self.marked: dict[Names, None] = {}
        for names in sensitive:
            self.block(names, size=min(2, len(names)))

    def block(self, names: Names, size: int) -> None:
        """Mark the part that blocks the most sensitive itemsets, and then the fewest others."""
        parts = list(combinations(sorted(names), size))
        if not any(part in self.marked for part in (*parts, *combinations(names, 1))):
            self.marked[min(parts, key=lambda part: (-self._uses[part], self._loss(part)))] = None

    def allowed(self) -> Bools:
        return self._without(list(self.marked))

    def _loss(self, part: Names) -> int:
        return int(self._harmless[self._itemsets.supporters(self._itemsets.ids[name] for name in part)].sum())

    def _without(self, parts: Sequence[Names]) -> Bools:
        free = np.ones(len(self._itemsets), np.bool_)
        for part in parts:
            free[self._itemsets.supporters(self._itemsets.ids[name] for name in part)] = False
        return free


def _write(rules: Rules, path: Path, measures: bool) -> None:
    """In order of id, which is a hash: the miner's order would rank the confidences."""
    lines = csv_lines(rules.take(np.argsort(rules.ids())))
    write_rows(path, (row if measures else row[:_ID_AND_SIDES] for row in csv.reader(lines)))
