"""The entry points: check a request, run a miner, and derive the rules."""

from dataclasses import replace
from typing import Any

from ruleveil._utils.arrays import Ints
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import BudgetExceeded
from ruleveil.mining.database import Database, Minable
from ruleveil.mining.derive import derive_rules
from ruleveil.mining.itemsets import Itemsets
from ruleveil.mining.limits import NO_LIMITS, Effort, Limits, matching
from ruleveil.mining.patterns import Patterns
from ruleveil.mining.recount import count_nodes
from ruleveil.mining.rule_links import RuleLinks
from ruleveil.mining.rules import Rules
from ruleveil.mining.search import Found, Search, rows_by_use
from ruleveil.mining.tree import ANY_NUMBER
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.spec import ItemsetRequest, ItemsetSpec, MineRequest, MineSpec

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
    items = matching(spec.items, Database.of(data).labels)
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
    limits = Limits.of(request, Database.of(data).labels)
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
        rules = replace(rules, linker=RuleLinks(rules, Database.of(data), request.needs_links))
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
    database = Database.of(data)
    min_count = min_count or spec.thresholds.min_count(database.n)
    steps = effort.steps if effort else ANY_EFFORT
    search = Search.of(
        database, limits, min_count, spec.max_itemsets, steps, "matrix-apriori" if effort else spec.miner
    )
    found = search.run(database, progress)
    if effort:
        effort.steps = max(0, found.steps_left)
    if found.steps_left < 0:
        raise EffortExceeded(f"the itemsets that occur at least {min_count:,} times take too long to find")
    if found.overflowed:
        threshold = "min_count" if spec.min_count else "min_support"
        raise BudgetExceeded(
            f"more than {spec.max_itemsets:,} itemsets occur in at least {min_count:,} of the {database.n:,} "
            f"transactions; raise {threshold}, or allow more with max_itemsets"
        )
    progress("itemsets", 1)
    counts = found.counts
    if limits.has_sides:
        counts = counts + _count_in_others(search, found, database.patterns)
    return Itemsets(
        found.parents, found.columns, counts, search.column_items, database.labels, database.n, min_count
    )


def _count_in_others(search: Search, found: Found, patterns: Patterns) -> Ints:
    """Rows that can hold no rule still add to the counts of its sides."""
    others = rows_by_use(patterns, search.limits, useful=False)
    return count_nodes(search.column_items, len(search.item_counts), found.parents, found.columns, others)
