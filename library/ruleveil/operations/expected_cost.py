"""What unlinking is likely to cost, without running a hider."""

from collections.abc import Collection

import numpy as np

from ruleveil._utils.arrays import counts_of
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.preparation.job import PreparedJob
from ruleveil.schemas.preview import ExpectedCost
from ruleveil.schemas.report import CostThresholds


def expected_cost(job: PreparedJob, cuts: Collection[str]) -> ExpectedCost:
    """`cuts` are the items that will be dealt although they are no secret."""
    data = job.data
    dealt = {*job.secrets.products, *cuts}
    rows = job.columns.sales.rows
    lines = counts_of(rows.entry_items, len(data.labels)) if len(rows.cells) else data.item_counts
    dealt_lines = int(lines[[data.ids[name] for name in dealt - job.protected if name in data.ids]].sum())
    visible = job.mined.visible
    rules_to_go = None
    if visible:
        gone = [*job.unlinked_itemsets(), *(SensitiveRule.of((), [name]) for name in cuts)]
        secret = visible.classify(job.rules)[0]
        rules_to_go = int(np.count_nonzero(np.logical_or(*visible.classify(gone)) & ~secret))
    return ExpectedCost(
        lines=int(lines.sum()),
        lines_to_move=dealt_lines + _meetings_beyond_chance(job, dealt),
        rules=len(visible.rules) if visible else None,
        rules_to_go=rules_to_go,
        thresholds=CostThresholds(
            min_support=float(job.thresholds.least(data.n) / data.n),
            min_confidence=float(job.thresholds.confidence),
            given=job.spec.has_thresholds,
        ),
    )


def _meetings_beyond_chance(job: PreparedJob, dealt: set[str]) -> int:
    """Of the rules that no dealing ends. Each such meeting takes one line moved."""
    rules = {rule.undirected for rule in job.secrets.rules if dealt.isdisjoint(rule.items)}
    sold = (rule for rule in rules if set(rule.items) <= job.data.ids.keys())
    return round(sum(max(job.analyst.weakest_link(rule).excess, 0) for rule in sold))
