"""Follows the whole file's rules while its parts are edited, so that each part can spare them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ruleveil._utils.arrays import Ints
from ruleveil.core.parts import Parts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.errors import BudgetExceeded
from ruleveil.hiding.unlinking.relocation.tracking import whole_itemsets
from ruleveil.in_parts.job import LargeJob
from ruleveil.mining import Itemsets, RuleIndex
from ruleveil.mining.derive import derive_rules
from ruleveil.mining.recount import count_in
from ruleveil.reporting.side_effects import SideEffects


@dataclass(frozen=True, eq=False)
class Tracking:
    itemsets: Itemsets
    """With their counts in the original."""
    now: Ints
    file: str
    """It holds the itemsets, and whether they are of every length."""

    @classmethod
    def of(cls, job: LargeJob, version: Parts) -> "Tracking | None":
        """The itemsets that are frequent, or nearly, in a version of the file. None if they are too many."""
        mined = job.mined if version is job.original else None
        if not (found := whole_itemsets(version, job.thresholds.min_count(version.n), mined)):
            return None
        (itemsets, is_complete), name = found, f"tracked{job.runner.new_name()}"
        original = itemsets if mined else replace(itemsets, counts=count_in(job.original, itemsets))
        job.runner.files.store(name, (original, is_complete))
        return cls(original, itemsets.counts, name)

    def damage(self, job: LargeJob, rules: Sequence[SensitiveRule]) -> int:
        """Among these itemsets' rules, or 0 if those are too many to list."""
        thresholds, least = job.thresholds, job.thresholds.min_count(job.data.n)
        try:
            before, after = (
                derive_rules(
                    replace(self.itemsets, counts=counts, min_count=0).at_least(least),
                    thresholds,
                    job.spec.max_rules,
                )
                for counts in (self.itemsets.counts, self.now)
            )
        except BudgetExceeded:
            return 0
        return SideEffects.between(RuleIndex(before), after, [*rules, *job.unlinked_itemsets()]).damage
