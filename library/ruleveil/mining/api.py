"""The entry points: check a request, choose the rows and columns, and run a miner."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from ruleveil._utils.arrays import Bools, Ints, offsets
from ruleveil.core.progress import Progress, silent
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.mining.apriori import apriori
from ruleveil.mining.conditional import Conditional
from ruleveil.mining.derive import derive_rules
from ruleveil.mining.fp_growth import fp_growth
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.limits import NO_LIMITS, Effort, Limits, matching
from ruleveil.mining.matrix import Matrix
from ruleveil.mining.matrix_apriori import matrix_apriori
from ruleveil.mining.patterns import Patterns, add_counts, patterns_of, project
from ruleveil.mining.recount import count_in
from ruleveil.mining.rule_links import RuleLinks
from ruleveil.mining.rules import Rules
from ruleveil.mining.tree import ANY_NUMBER, COLUMN, COUNT, PARENT, Tree, costs_of, new_tree, overflowed
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import ItemsetRequest, ItemsetSpec, Miner, MineRequest, MineSpec


class HasTransactions(Protocol):
    @property
    def transactions(self) -> Transactions: ...


Minable = Transactions | Matrix | HasTransactions

# A miner fills the tree from the conditional database of the empty itemset.
_MINERS: dict[Miner, Callable[[Conditional, int, Tree, Progress], None]] = {
    "matrix-apriori": matrix_apriori,
    "apriori": apriori,
    "fp-growth": fp_growth,
}
ANY_EFFORT = 2**62
_SHORTER_RULES = (
    ". Long transactions make long rules: to leave those out, set max_length (try 2 or 3), or limit the "
    "sides with max_antecedent, max_consequent, antecedent_items or consequent_items"
)


class EffortExceeded(BudgetExceeded):
    """A mining that was given an `Effort` needs more."""


def frequent_itemsets(data: Minable, *, progress: Progress = silent, **keywords: Any) -> Itemsets:
    """Every itemset that reaches `min_support` or `min_count`. The keywords are those of `ItemsetRequest`."""
    spec = ItemsetRequest.checked(keywords)
    items = matching(spec.items, _rows_of(data).labels)
    limits = Limits(spec.max_length or ANY_NUMBER, antecedent=items, consequent=items)
    try:
        return run_miner(data, spec, progress, limits=limits)
    except BudgetExceeded as error:
        raise BudgetExceeded(f"{error}. `frequent_itemsets` also takes max_length and items") from None


def mine(
    data: Minable, spec: MineSpec | None = None, /, *, progress: Progress = silent, **keywords: Any
) -> Rules:
    """Every rule that reaches the thresholds. The keywords are those of `MineRequest`, laid over `spec`."""
    given = spec.model_dump(include=set(MineRequest.model_fields)) if spec else {}
    request = MineRequest.checked(merge_specs(given, keywords))
    limits = Limits.of(request, _rows_of(data).labels)
    try:
        itemsets = run_miner(data, request, progress, limits=limits)
        progress("rules", 0)
        rules = rules_as_asked(itemsets, data, request)
    except BudgetExceeded as error:
        raise BudgetExceeded(f"{error}{_SHORTER_RULES if request.max_length != 2 else ''}") from None
    progress("rules", 1)
    return rules


def rules_as_asked(itemsets: Itemsets, data: Minable, request: MineRequest) -> Rules:
    """From the itemsets of `data`, wherever they were counted: limited, with links, filtered and sorted."""
    rules = derive_rules(itemsets, request.thresholds, request.max_rules, Limits.of(request, itemsets.labels))
    if request.needs_links or request.links is None:
        rules = replace(rules, linker=RuleLinks(rules, _patterns(data), _is_table(data), request.needs_links))
    if request.min_link is not None:
        rules = rules.take(rules.link >= request.min_link)
    return rules if request.sort == "confidence" else rules.sorted_by(request.sort)


def run_miner(
    data: Minable,
    spec: ItemsetSpec,
    progress: Progress,
    min_count: int | None = None,
    *,
    limits: Limits = NO_LIMITS,
    effort: Effort | None = None,
) -> Itemsets:
    """At the spec's own support, unless `min_count` gives another.

    Under `limits`, it finds the itemsets that the allowed rules need, with all their subsets.
    With an `effort`, it uses the default miner, which alone counts its steps.
    """
    patterns, labels = _patterns(data), _rows_of(data).labels
    n = data.n if isinstance(data, Matrix) else _rows_of(data).n
    min_count = min_count or spec.thresholds.min_count(n)
    counts = _item_counts(patterns, len(labels))
    # Only rows with an item for each side can hold a rule. The others just add to the counts of its sides.
    useful, others = _split(patterns, limits)
    useful_counts = counts if useful is patterns else _item_counts(useful, len(labels))
    left, right = limits.sides(np.arange(len(labels)))
    frequent = np.flatnonzero((useful_counts >= min_count) & (left | right))
    column_items = frequent[np.argsort(-counts[frequent], kind="stable")].astype(np.int32)
    column_of = np.full(len(labels), -1, np.int32)
    column_of[column_items] = np.arange(len(column_items))

    matrix = Conditional(project(useful, column_of, 2), np.arange(len(frequent)), useful_counts[column_items])
    costs, steps = costs_of(*limits.sides(column_items)), effort.steps if effort else ANY_EFFORT
    tree = new_tree(n, spec.max_itemsets, limits.room, costs, steps)
    _MINERS["matrix-apriori" if effort else spec.miner](matrix, min_count, tree, progress)
    if effort:
        effort.steps = max(0, int(tree.steps[0]))
    if tree.steps[0] < 0:
        raise EffortExceeded(f"the itemsets that occur at least {min_count:,} times take too long to find")
    if overflowed(tree):
        threshold = "min_count" if spec.min_count else "min_support"
        raise BudgetExceeded(
            f"more than {spec.max_itemsets:,} itemsets occur in at least {min_count:,} of the {n:,} "
            f"transactions; raise {threshold}, or allow more with max_itemsets"
        )
    progress("itemsets", 1)
    nodes = tree.nodes[1 : tree.size[0]]
    found = nodes[:, PARENT] - 1, nodes[:, COLUMN].copy(), nodes[:, COUNT].astype(np.int64)
    itemsets = Itemsets(*found, column_items, labels, n, min_count)
    if others is None:
        return itemsets
    return replace(itemsets, counts=itemsets.counts + count_in(others, itemsets))


def _rows_of(data: Minable) -> Transactions:
    if isinstance(data, Matrix):
        return data.rows
    return data if isinstance(data, Transactions) else data.transactions


def _patterns(data: Minable) -> Patterns:
    return patterns_of(_rows_of(data), data.weights if isinstance(data, Matrix) else None)


def _is_table(data: Minable) -> bool:
    if isinstance(data, Matrix):
        return data.is_table
    summary = getattr(data, "summary", None)
    return summary is not None and summary.layout == "table"


def _item_counts(patterns: Patterns, width: int) -> Ints:
    counts = np.zeros(width, np.int64)
    add_counts(patterns, counts)
    return counts


def _split(patterns: Patterns, limits: Limits) -> tuple[Patterns, Patterns | None]:
    """The rows that hold an allowed item of each side, and the others if there are any."""
    sides = [side for side in (limits.antecedent, limits.consequent) if side is not None]
    if not sides:
        return patterns, None
    indptr, items, weights = patterns
    lengths = np.diff(indptr)

    def rows(chosen: Bools) -> Patterns:
        return Patterns(offsets(lengths[chosen]), items[np.repeat(chosen, lengths)], weights[chosen])

    useful = np.all([np.diff(np.append(0, side[items].cumsum())[indptr]) > 0 for side in sides], axis=0)
    return (patterns, None) if useful.all() else (rows(useful), rows(~useful))
