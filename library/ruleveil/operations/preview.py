"""What a spec would select and must cost, told before anything is hidden."""

from typing import Any

from ruleveil.core.conditions import BelowThresholds
from ruleveil.core.progress import Progress, silent
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.formats import Dataset
from ruleveil.mining import MinedData
from ruleveil.operations.rule_grid import rule_grid
from ruleveil.preparation.job import PreparedJob, prepare
from ruleveil.preparation.job_input import Catalogue, job_input
from ruleveil.releases import Background
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.preview import Preview, Selected
from ruleveil.schemas.report import Measures, Sides
from ruleveil.schemas.spec import PreviewSpec
from ruleveil.tables import Source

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
    grid = rule_grid(mined, spec) if (not spec.sensitive if spec.grid is None else spec.grid) else []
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
