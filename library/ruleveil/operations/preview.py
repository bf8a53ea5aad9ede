"""What a spec would select and must cost, told before anything is hidden."""

from collections.abc import Sequence
from typing import Any

from ruleveil._utils.spilling import spilling
from ruleveil.core.conditions import LINK_BOUND, BelowThresholds
from ruleveil.core.progress import Progress, silent
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.formats import Input
from ruleveil.mining import MinedData
from ruleveil.operations.expected_cost import expected_cost
from ruleveil.operations.rule_grid import rule_grid
from ruleveil.preparation.cuts import plan_cuts, public_rules_by_item
from ruleveil.preparation.filtered_upload import check_not_filtered
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.job_input import Catalogue, background_for, job_input
from ruleveil.preparation.preparing import prepare
from ruleveil.releases import Background
from ruleveil.releases.background import Gatherer
from ruleveil.schemas.links import Cut
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.preview import BestPartners, Partner, Preview, Selected
from ruleveil.schemas.report import Measures, Sides
from ruleveil.schemas.spec import PreviewSpec

_LISTED, _RANKED = 100, 50
_DISCOVER = (
    "Nothing is marked yet. `discover` ranks the links that a recipient would learn, with their marks."
)


@spilling()
def preview(
    data: Input,
    spec: PreviewSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    catalogue: Catalogue = None,
    background: Background | Gatherer | None = None,
    **keywords: Any,
) -> Preview:
    """The keywords are fields of `PreviewSpec`, and are merged into `spec`."""
    spec = PreviewSpec.checked(merge_specs(spec, keywords))
    dataset = job_input(data, catalogue, spec, progress)
    mined = MinedData(dataset.transactions, spec)
    progress("counting", 0)
    grid = rule_grid(mined, spec) if (not spec.sensitive if spec.grid is None else spec.grid) else []
    if not (spec.has_thresholds or spec.sensitive):
        return Preview(grid=grid, next_step=_DISCOVER)
    progress("selecting", 0)
    known = background_for(dataset, background, spec.based_on) if spec.sensitive else None
    job = prepare(dataset, spec, known, mined)
    check_not_filtered(job)
    repeated = job.replay.edits if job.replay else Edits()
    held = _held_by_recipient(job, repeated) if spec.has_thresholds else []
    selected = [_selected(job, rule, held) for rule in job.rules]
    visible = mined.visible if spec.has_thresholds else None
    unavoidable = (
        visible.rules.take(visible.classify([*job.rules, *job.unlinked_itemsets()])[1]) if visible else None
    )
    examples = () if unavoidable is None else unavoidable.take(slice(_LISTED))
    products = list(job.secrets.products) if spec.unlinks else []
    in_rules = [item for rule in job.rules for item in rule.items]
    unlinked = {rule.undirected: rule for rule in job.secrets.rules} if spec.unlinks else {}
    partners = _best_partners(job, products, in_rules)
    named = [*products, *in_rules, *(partner.item for best in partners for partner in best.partners)]
    cuts = _cuts(job)
    is_unlinking = spec.unlinks and bool(spec.sensitive)
    named += [item for rule in unlinked for item in rule.items]
    return Preview(
        grid=grid,
        rules=len(visible.rules) if visible else None,
        selected=selected,
        unlinked_rules=[Sides.of(rule.antecedent, rule.consequent) for rule in unlinked.values()],
        products=products,
        uncatalogued=job.uncatalogued,
        cuts=cuts,
        expected_cost=expected_cost(job, [cut.item for cut in cuts]) if is_unlinking else None,
        protected_secrets=_protected_secrets(job, products),
        partners=partners,
        unmatched=list(job.unconfirmed),
        descriptions=job.selection.descriptions(dataset, named),
        columns=job.columns.kept.described(job.dataset, {}),
        chosen_orders=int(job.sent_of(repeated.apply(job.data)).sum()) if spec.orders_with else None,
        sent_before=job.overlap.sent_before,
        repeated_edits=len(repeated.removed),
        least_edits=len(repeated.removed) + _least_edits(selected),
        unavoidable=None if unavoidable is None else len(unavoidable),
        unavoidable_rules=[Sides.of(rule.antecedent, rule.consequent) for rule in examples],
        next_step=None if spec.sensitive else _DISCOVER,
    )


def _cuts(job: PreparedJob) -> list[Cut]:
    data = job.data
    if not (items := [name for name in plan_cuts(job) if data.count_named([name])]):
        return []
    at_risk = public_rules_by_item(job)
    cuts = (
        Cut.of(
            name,
            job.secrets.rules,
            data.count_named([name]),
            int(at_risk[data.ids[name]]) if job.mined.visible else None,
        )
        for name in items
    )
    return sorted(cuts, key=Cut.costliest_first)


def _protected_secrets(job: PreparedJob, products: Sequence[str]) -> list[str]:
    secrets = [*([name] for name in products), *(rule.items for rule in job.rules)]
    return sorted({name for items in secrets if job.protected.issuperset(items) for name in items})


def _held_by_recipient(job: PreparedJob, repeated: Edits) -> list[Transactions]:
    """If no new edit were made: the file alone, and merged with the earlier releases."""
    data = repeated.apply(job.data)
    return [data, *([data.followed_by(job.earlier.transactions)] if job.earlier else [])]


def _best_partners(job: PreparedJob, *groups: Sequence[str]) -> list[BestPartners]:
    data = job.data
    sold = (sorted({data.ids[name] for name in group if name in data.ids}) for group in groups)
    items = dict.fromkeys(item for ids in sold for item in sorted(ids, key=lambda k: -data.item_counts[k]))

    def best(item: int) -> BestPartners:
        ranking = job.analyst.ranking((item,))
        found = [Partner(item=data.labels[k], link=ranking.link(k)) for k in ranking.best(LINK_BOUND)]
        return BestPartners(item=data.labels[item], partners=found)

    return [best(item) for item in list(items)[:_RANKED]]


def _selected(job: PreparedJob, rule: SensitiveRule, held: Sequence[Transactions]) -> Selected:
    below = BelowThresholds(rule, job.thresholds, job.margin(rule))
    return Selected(
        antecedent=list(rule.antecedent),
        consequent=list(rule.consequent),
        measures=Measures.of(rule.counts(job.data)),
        visible=job.was_visible(rule),
        least_edits=max(map(below.least_removals, held), default=0),
    )


def _least_edits(selected: list[Selected]) -> int:
    """A removal helps only rules that mention its item, so the needs of unrelated rules add up."""
    total, used = 0, set[str]()
    for rule in sorted(selected, key=lambda rule: -rule.least_edits):
        if used.isdisjoint(items := {*rule.antecedent, *rule.consequent}):
            total += rule.least_edits
            used |= items
    return total
