"""What a spec would select and must cost, told before anything is hidden."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruleveil.core.progress import Progress, silent
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.core.transactions import Transactions
from ruleveil.errors import BudgetExceeded
from ruleveil.formats import Dataset, as_dataset
from ruleveil.mining import derive_rules, frequent_itemsets
from ruleveil.operations.prepare import Plan
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.preview import GridCell, Preview, Selected
from ruleveil.schemas.report import Sides
from ruleveil.schemas.spec import PreviewSpec
from ruleveil.views.definition import View
from ruleveil.views.projection import targets

_SUPPORTS = (0.9, 0.8, 0.6, 0.4, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001)
_CONFIDENCES = (0.1, 0.2, 0.5, 0.8, 0.95)
_GRID_ROWS = 7
_GRID_BUDGET = 1_000_000
_LISTED = 100


def preview(
    data: Dataset | str | Path,
    spec: PreviewSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    **keywords: Any,
) -> Preview:
    """The keywords are those of `PreviewSpec`, and override `spec`."""
    spec = PreviewSpec.checked(merge_specs(spec, keywords))
    dataset = as_dataset(data)
    progress("counting", 0)
    grid = _grid(dataset.transactions, spec)
    if not (spec.min_support or spec.min_count):
        return Preview(grid=grid)
    plan = Plan(dataset, spec, progress=progress)
    selected = [_selected(plan, secret) for secret in plan.secrets]
    descriptions = plan.selector.descriptions(item for secret in plan.secrets for item in secret.items)
    found = Preview(
        grid=grid, selected=selected, descriptions=descriptions, least_edits=_least_edits(selected)
    )
    if plan.rules is None:
        return found
    doomed = plan.rules.rules.take(plan.rules.classify(plan.secrets)[1])
    examples = [
        Sides(antecedent=[*r.antecedent], consequent=[*r.consequent]) for r in doomed.take(slice(_LISTED))
    ]
    counted = {"rules": len(plan.rules.rules), "unavoidable": len(doomed), "unavoidable_rules": examples}
    return found.model_copy(update=counted)


def _selected(plan: Plan, secret: SensitiveRule) -> Selected:
    [target] = targets(plan.demands([secret]), plan.data.ids, View())
    both, antecedent = plan.data.count(target.items), plan.data.count(target.antecedent)
    numerator, denominator = target.thresholds.confidence_ratio
    by_support = both - target.thresholds.min_count(plan.data.n) + 1
    by_confidence = (both * denominator - antecedent * numerator) // denominator + 1
    return Selected(
        antecedent=list(secret.antecedent),
        consequent=list(secret.consequent),
        measures=plan.measures(secret),
        visible=plan.is_visible(secret),
        least_edits=max(0, min(by_support, by_confidence)),
    )


def _least_edits(selected: list[Selected]) -> int:
    """A removal helps only rules that mention its item, so the needs of unrelated rules add up."""
    total, used = 0, set[str]()
    for rule in sorted(selected, key=lambda rule: -rule.least_edits):
        if used.isdisjoint(items := {*rule.antecedent, *rule.consequent}):
            total += rule.least_edits
            used |= items
    return total


def _grid(data: Transactions, spec: PreviewSpec) -> list[GridCell]:
    """The lowest supports that can be counted quickly or, if the spec has one, those around it."""
    own = spec.min_support or (spec.min_count and min(1.0, spec.min_count / data.n))
    supports = [support for support in _SUPPORTS if support * data.n > 1] or [1.0]
    if own:
        lower = [support for support in supports if support < own][: _GRID_ROWS // 2]
        supports = [*(support for support in supports if support > own), own, *lower]
    confidences = sorted({*_CONFIDENCES, spec.min_confidence})
    rows = []
    for support in supports:
        count = spec.min_count if support == own else None
        rows.append(list(_grid_row(data, support, count, confidences)))
        if all(cell.rules is None for cell in rows[-1]):
            break
    return [cell for row in rows[-_GRID_ROWS:] for cell in row]


def _grid_row(
    data: Transactions, support: float, count: int | None, confidences: list[float]
) -> Iterator[GridCell]:
    count = count or Thresholds(exact(support)).min_count(data.n)
    try:
        itemsets = frequent_itemsets(data, min_count=count, max_itemsets=_GRID_BUDGET)
    except BudgetExceeded:
        itemsets = None
    for confidence in confidences:
        thresholds = Thresholds(exact(count), exact(confidence), absolute=True)
        try:
            rules = None if itemsets is None else len(derive_rules(itemsets, thresholds, _GRID_BUDGET))
        except BudgetExceeded:
            rules = None
        yield GridCell(min_support=support, min_count=count, min_confidence=confidence, rules=rules)
