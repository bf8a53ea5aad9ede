"""Finds the ranges: the products of one mark, whose buyers a supplier counts together."""

from collections.abc import Iterator, Sequence
from itertools import compress

from ruleveil.core.names import glob_matches
from ruleveil.formats import Dataset
from ruleveil.mining.links import TOP_PARTNERS
from ruleveil.preparation.globs import ItemFinder, Selector
from ruleveil.preparation.secrets import Secrets
from ruleveil.releases import Background, Ledger
from ruleveil.schemas.marks import Pattern, Products, Sensitive


def find_ranges(
    dataset: Dataset, marks: Sequence[Sensitive], secrets: Secrets, background: Background
) -> tuple[frozenset[str], ...]:
    """Each has more products than a list of best partners, or its buyers would tell which of them meet."""
    finder = ItemFinder(dataset, background)
    free = set(secrets.products)
    absent = sorted(name for name in free if not dataset.transactions.count_named([name]))
    ranges = []
    for selector in _selectors(marks) if len(free) > TOP_PARTNERS else ():
        products = free & finder.matching(selector, matched_before=True)
        if background.earlier:
            products |= free & _sold_before(selector, absent, dataset, background.earlier)
        for rule in secrets.rules:
            if len(products.intersection(rule.items)) > 1:
                products -= set(rule.items)
        if len(products) > TOP_PARTNERS:
            ranges.append(frozenset(products))
            free -= products
    return tuple(ranges)


def _selectors(marks: Sequence[Sensitive]) -> Iterator[Selector]:
    for mark in marks:
        if isinstance(mark, Products):
            yield mark.products
        elif isinstance(mark, Pattern):
            match = mark.match
            globs = list(filter(None, (match.antecedent, match.consequent, match.any)))
            if len(globs) == 1:
                yield {match.column: globs[0]} if match.column else globs[0]


def _sold_before(selector: Selector, names: Sequence[str], dataset: Dataset, earlier: Ledger) -> set[str]:
    """Those of some products, which this file lacks, that the selector means."""
    if isinstance(selector, list):
        return set(names).intersection(selector)
    if isinstance(selector, str):
        return set(compress(names, glob_matches([selector], names)))
    for column, glob in selector.items():
        texts: dict[str, str] = {}
        if names and column in earlier.sent.columns:
            texts = earlier.sent.commonest_values(column)
        elif dataset.catalogue and column in dataset.catalogue.columns:
            texts = dataset.catalogue.values(column, names)
        names = [name for name in names if name in texts]
        names = list(compress(names, glob_matches([glob], [texts[name] for name in names])))
    return set(names)
