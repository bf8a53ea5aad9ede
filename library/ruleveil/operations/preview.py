"""What a spec would select and must cost, told before anything is hidden."""

from collections.abc import Iterator
from typing import Any

from ruleveil.core.conditions import BelowThresholds
from ruleveil.core.progress import Progress, silent
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.errors import BudgetExceeded
from ruleveil.formats import Dataset
from ruleveil.mining import MinedData
from ruleveil.preparation.job import PreparedJob, prepare
from ruleveil.preparation.job_input import Catalogue, job_input
from ruleveil.releases import Background
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.preview import GridCell, Preview, Selected
from ruleveil.schemas.report import Measures, Sides
from ruleveil.schemas.spec import PreviewSpec
from ruleveil.tables import Source

_SUPPORTS = (0.9, 0.8, 0.6, 0.4, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001)
_CONFIDENCES = (0.1, 0.2, 0.5, 0.8, 0.95)
_GRID_ROWS = 7
_GRID_BUDGET = 1_000_000
_LISTED = 100


def preview(
    data: Dataset | Source,
    spec: PreviewSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    catalogue: Catalogue = None,
    background: Background | None = None,
    **keywords: Any,
) -> Preview:
    """The keywords are fields of `PreviewSpec`, and are merged into `spec`."""
    spec = PreviewSpec.checked(merge_specs(spec, keywords))
    dataset = job_input(data, catalogue, spec.rows)
    mined = MinedData(dataset.transactions, spec)
    progress("counting", 0)
    grid = _grid(mined, spec) if (not spec.sensitive if spec.grid is None else spec.grid) else []
    if not (spec.has_thresholds or spec.sensitive):
        return Preview(grid=grid)
    progress("selecting", 0)
    job = prepare(dataset, spec, background, mined)
    selected = [_selected(job, rule) for rule in job.rules]
    visible = mined.visible if spec.has_thresholds else None
    unavoidable = (
        visible.rules.take(visible.classify([*job.rules, *job.unlinked_itemsets()])[1]) if visible else None
    )
    examples = () if unavoidable is None else unavoidable.take(slice(_LISTED))
    products = list(job.secrets.products) if spec.unlinks else []
    named = [*products, *(item for rule in job.rules for item in rule.items)]
    return Preview(
        grid=grid,
        rules=len(visible.rules) if visible else None,
        selected=selected,
        products=products,
        descriptions=job.selection.descriptions(dataset, named),
        least_edits=_least_edits(selected),
        unavoidable=None if unavoidable is None else len(unavoidable),
        unavoidable_rules=[Sides.of(rule.antecedent, rule.consequent) for rule in examples],
    )


def _selected(job: PreparedJob, rule: SensitiveRule) -> Selected:
    below = BelowThresholds(rule, job.thresholds, job.margin(rule))
    return Selected(
        antecedent=list(rule.antecedent),
        consequent=list(rule.consequent),
        measures=Measures.of(rule.counts(job.data)),
        visible=job.was_visible(rule),
        least_edits=below.least_removals(job.data) if job.spec.has_thresholds else 0,
    )


def _least_edits(selected: list[Selected]) -> int:
    """A removal helps only rules that mention its item, so the needs of unrelated rules add up."""
    total, used = 0, set[str]()
    for rule in sorted(selected, key=lambda rule: -rule.least_edits):
        if used.isdisjoint(items := {*rule.antecedent, *rule.consequent}):
            total += rule.least_edits
            used |= items
    return total


def _grid(mined: MinedData, spec: PreviewSpec) -> list[GridCell]:
    """The lowest supports that can be counted quickly or, if the spec has one, those around it."""
    data = mined.data
    own = spec.min_support or (spec.min_count and min(1.0, spec.min_count / data.n))
    supports = [support for support in _SUPPORTS if support * data.n > 1] or [1.0]
    if own:
        lower = [support for support in supports if support < own][: _GRID_ROWS // 2]
        supports = [*(support for support in supports if support > own), own, *lower]
    confidences = sorted({*_CONFIDENCES, spec.min_confidence})
    # If the lowest support is over the budget, the rows find out from the top how far they can go.
    mined.prefetch(Thresholds(exact(supports[-1])), _GRID_BUDGET)
    rows = []
    for support in supports:
        count = spec.min_count if support == own else None
        rows.append(list(_grid_row(mined, support, count, confidences)))
        if all(cell.rules is None for cell in rows[-1]):
            break
    return [cell for row in rows[-_GRID_ROWS:] for cell in row]


def _grid_row(
    mined: MinedData, support: float, count: int | None, confidences: list[float]
) -> Iterator[GridCell]:
    count = count or Thresholds(exact(support)).min_count(mined.data.n)
    for confidence in confidences:
        thresholds = Thresholds(exact(count), exact(confidence), absolute=True)
        try:
            rules = len(mined.rules(thresholds, _GRID_BUDGET, _GRID_BUDGET))
        except BudgetExceeded:
            rules = None
        yield GridCell(min_support=support, min_count=count, min_confidence=confidence, rules=rules)
