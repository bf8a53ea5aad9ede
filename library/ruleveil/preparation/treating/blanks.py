"""Finds the lines to blank in each column, and the other columns that would give their values back."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, gathered, sums_by
from ruleveil.formats import Dataset
from ruleveil.formats.evidence.facets import ranks
from ruleveil.formats.lines import Sample
from ruleveil.formats.rewriting.formulas import Formula, Running
from ruleveil.formats.roles import CORE, ColumnPlan
from ruleveil.formats.roles.sampling import sample_of
from ruleveil.formats.treatments import Treatment
from ruleveil.preparation.globs import ItemFinder
from ruleveil.preparation.kept_columns import held_role
from ruleveil.releases import Ledger
from ruleveil.schemas.columns import ColumnSpec, Role

_GIVEN_BACK_BY: dict[Role, Role] = {"price": "amount", "amount": "price", "quantity": "amount"}
_CLOSE = 0.8
"""The rank correlation from which one figure is taken to give another."""
_LEAST_PAIRS = 20
_RATES, _MOSTLY = 3, 0.7


def find_blanks(
    dataset: Dataset, columns: Mapping[str, ColumnSpec], finder: ItemFinder, earlier: Ledger | None
) -> dict[str, Treatment]:
    """Those that the spec asks for. A figure of the line that gives one back is blank on the same lines."""
    asked = {
        name: Treatment("blank", blanked=_blanked_items(dataset, own, finder, held_role(name, earlier)))
        for name, own in columns.items()
        if own.send == "blank"
    }
    found = dict(asked)
    for name, treatment in asked.items():
        for other in _line_figures_giving(dataset, name):
            if other in found:
                own = found[other].blanked
                both = None if own is None or treatment.blanked is None else own | treatment.blanked
                found[other] = replace(found[other], blanked=both)
            elif columns.get(other, ColumnSpec()).send is None:
                found[other] = replace(treatment, because_of=name)
    return found


def figures_giving(dataset: Dataset, name: str, blanked: Mapping[str, Treatment]) -> Iterator[str]:
    """The columns of an untreated file that would give back a blanked one, and are not `blanked` too."""
    plans = dataset.roles.plans
    resting = [name]
    for known in resting:
        resting += [other for other in plans if other not in resting and known in _inputs(plans[other])]
    of_lines = () if blanked[name].because_of else _line_figures_giving(dataset, name)
    found = [*resting, *of_lines, *_order_figures_giving(dataset, name)]
    return (other for other in found if other not in blanked)


def _blanked_items(dataset: Dataset, own: ColumnSpec, finder: ItemFinder, held: ColumnSpec) -> Bools | None:
    """An item that the catalogue lacks is blank either way, and so is a line whose item is ignored."""
    if (selector := own.for_ or own.except_) is None:
        return None
    selected = finder.matching(selector, matched_before=held.send == "blank")
    unknown = finder.uncatalogued(selector)
    labels = dataset.transactions.labels
    return np.array([*((name in selected) == bool(own.for_) or name in unknown for name in labels), True])


def _inputs(plan: ColumnPlan) -> set[str]:
    """The columns from which a figure is worked out."""
    rule = plan.rewrite
    if not isinstance(rule, Formula | Running):
        return set()
    parts = rule.parts if isinstance(rule, Formula) else ()
    return {*(rule.term.factors if rule.term else ()), *(name for _, name in parts)}


def _line_figures_giving(dataset: Dataset, name: str) -> Iterator[str]:
    plans = dataset.roles.plans
    if not (plans[name].is_carried and plans[name].holds_numbers):
        return
    sample, _ = sample_of(dataset.lines, [])
    for other, plan in plans.items():
        if other == name or not (plan.is_carried and plan.holds_numbers) or plan.role in ("item", "quantity"):
            continue
        figures = sample[other].numbers
        if plan.role == _GIVEN_BACK_BY.get(plans[name].role) or any(
            _gives(figures, facet) for facet in _facets(dataset, sample, name)
        ):
            yield other


def _order_figures_giving(dataset: Dataset, name: str) -> Iterator[str]:
    """Totals that have no formula, and go out because the owner has given them a role."""
    plans = dataset.roles.plans
    if not (plans[name].is_carried and plans[name].holds_numbers):
        return
    sample, _ = sample_of(dataset.lines, [])
    facets = _facets(dataset, sample, name)
    sums = [sums_by(sample.orders, np.nan_to_num(facet), sample.count) for facet in facets]
    for other, plan in plans.items():
        if plan.holds_numbers and not (plan.per_line or plan.rewrite or plan.role in CORE):
            cells = sample.stated(other)
            if any(_gives(gathered(cells.numbers_by_code, cells.codes), each) for each in sums):
                yield other


def _facets(dataset: Dataset, sample: Sample, name: str) -> list[Floats]:
    """By line: a column's figure as it is, and for the whole line or for one unit."""
    figures = sample[name].numbers
    quantity = dataset.roles.named("quantity")
    if quantity in (None, name):
        return [figures]
    units = np.where(sample[quantity].numbers == 0, np.nan, sample[quantity].numbers)
    return [figures, figures * units, figures / units]


def _gives(figures: Floats, hidden: Floats) -> bool:
    """Whether the figures rise with the hidden ones, or are those times one of a few rates, as a tax is."""
    known = (np.nan_to_num(figures) != 0) & (np.nan_to_num(hidden) != 0)
    figures, hidden = np.abs(figures[known]), np.abs(hidden[known])
    if len(figures) < _LEAST_PAIRS or not (np.ptp(figures) and np.ptp(hidden)):
        return False
    if np.corrcoef(ranks(figures), ranks(hidden))[0, 1] >= _CLOSE:
        return True
    by_chance = _share_at_few_rates(np.random.default_rng(0).permutation(figures) / hidden)
    return _share_at_few_rates(figures / hidden) >= max(_MOSTLY, 2 * by_chance)


def _share_at_few_rates(ratios: Floats) -> float:
    counts = np.unique(np.rint(10 * np.log(ratios)), return_counts=True)[1]
    return float(np.sort(counts)[-_RATES:].sum() / len(ratios))
