"""Checks that each mark finds a secret in the file, before anything is hidden."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.hiding.pattern_search import PatternSearch
from ruleveil.preparation.findable import never_together, nothing_to_hide
from ruleveil.preparation.globs import fitting_catalogue
from ruleveil.preparation.job import PreparedJob
from ruleveil.views.projection import project
from ruleveil.views.requirements import Requirements

_FAMILIAR = 0.5
"""In a chain, the least share of a file's lines whose items the earlier releases have too."""
_FEW_SALES = 2
"""Among larger baskets, a product may well be alone this often."""
_BY_CHANCE = 0.001


def check_secrets_are_present(job: PreparedJob, requirements: Requirements, patterns: PatternSearch) -> None:
    """Raise `NothingToHide`. Later in a chain an absent product is normal, unless most items are new too."""
    finder = _Finder(job, requirements)
    _check_products_have_company(job, finder)
    if earlier := job.background.earlier:
        data, known = job.data, earlier.sent.transactions.ids
        familiar = data.item_counts[[label in known for label in data.labels]].sum()
        is_any_present = finder.has_any(job.rules) or any(data.count_named([p]) for p in job.secrets.products)
        if not is_any_present and familiar < _FAMILIAR * data.item_counts.sum():
            raise nothing_to_hide(
                "no secret occurs, and most items are new since the last release", job.dataset
            )
        return
    if job.background.under_policy or job.selection.is_catalogued:
        # Some products may have no sales. One secret, or the catalogue, shows that the file was read rightly.
        if job.selection.products or finder.has_any(job.secrets.rules) or finder.has_any(patterns.all_rules):
            return
        if job.selection.is_catalogued and fitting_catalogue(job.dataset):
            return
    for rule in job.selection.named:
        if not finder.has_any([rule]):
            raise never_together(rule, job.dataset)
    for pattern in job.selection.patterns:
        if job.spec.unlinks:
            is_found = bool(pattern.products) or finder.has_any(pattern.pairs())
        else:
            is_found = patterns.has_skipped_a_view or any(map(pattern.matches, patterns.all_rules))
        if not is_found:
            globs = pattern.mark.match.model_dump_json(exclude_none=True)
            what = "no items that occur together" if job.spec.unlinks else "no rule at these thresholds"
            raise nothing_to_hide(f"the pattern {globs} selects {what}", job.dataset)
    if not (job.rules or job.selection.patterns or job.selection.products):
        raise nothing_to_hide("the marks select no rule at these thresholds", job.dataset)


def _check_products_have_company(job: PreparedJob, finder: "_Finder") -> None:
    """If a line's id is taken for the key, no line moves, and the true orders go out as they are."""
    data = job.data
    sold = [name for name in sorted(job.secrets.products) if data.count_named([name])]
    if not (job.spec.unlinks and sold) or _has_company(data, sold):
        return
    is_single = np.diff(data.indptr) == 1
    if earlier := job.background.earlier:
        # A product may sell alone for a week. That every new order has one line must be unlike the past.
        is_single = is_single[~job.history.frozen] if job.history else is_single
        usual = np.mean(np.diff(earlier.sent.transactions.indptr) == 1)
        is_doubtful = is_single.all() and usual ** len(is_single) < _BY_CHANCE
    else:
        is_doubtful = is_single.all() or sum(data.count_named([name]) for name in sold) > _FEW_SALES
    if is_doubtful and not (finder.has_any(job.secrets.rules) or finder.has_company_in_a_view(sold)):
        cause = f"no transaction that holds a secret product, such as {sold[0]!r}, holds anything else"
        raise nothing_to_hide(cause, job.dataset)


def _has_company(data: Transactions, names: Iterable[str]) -> bool:
    """Whether some transaction holds one of these items and another item."""
    items = [data.ids[name] for name in names if name in data.ids]
    alone = data.items[data.indptr[:-1][np.diff(data.indptr) == 1]]
    return bool(data.item_counts[items].sum() > np.isin(alone, items).sum())


class _Finder:
    def __init__(self, job: PreparedJob, requirements: Requirements) -> None:
        joined = (
            each
            for each in requirements.each
            if each.view.is_grouped or (each.view.names and each.view.declared)
        )
        self._job, self._joined = job, tuple(joined)

    def has_any(self, rules: Iterable[SensitiveRule]) -> bool:
        """Whether the items of some rule occur together, if only in a view, such as by customer."""
        job, rules = self._job, tuple(rules)
        if any(job.data.count_named(rule.items) for rule in rules):
            return True
        return any(
            (renamed := rule.renamed(names)) and seen.count_named(renamed.items)
            for rule in rules
            for names, seen in self._views
        )

    def has_company_in_a_view(self, products: Sequence[str]) -> bool:
        """Whether one of them occurs with another item in a view, such as by customer."""
        return any(
            _has_company(seen, [names.get(product, product) for product in products])
            for names, seen in self._views
        )

    @cached_property
    def _views(self) -> list[tuple[Mapping[str, str], Transactions]]:
        """Each slice, with the names that its view gives the items."""
        return [
            (requirement.view.names, view.transactions())
            for requirement in self._joined
            for view in project(self._job.rows, self._job.data, requirement)
        ]
