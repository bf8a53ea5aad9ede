"""What a recipient would learn from a file, told before anything is marked."""

from collections.abc import Collection
from typing import Any, Literal

import numpy as np

from ruleveil._utils.arrays import Bools, Ints
from ruleveil._utils.spilling import spilling
from ruleveil.core.names import other_spellings
from ruleveil.core.progress import Progress, silent
from ruleveil.core.transactions import Transactions
from ruleveil.discovery.findings import describe_findings
from ruleveil.discovery.levels import Level, column_levels
from ruleveil.discovery.search import Search
from ruleveil.discovery.shortlist import Shortlist
from ruleveil.discovery.sides import Baskets
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset, Input
from ruleveil.preparation.globs import ItemFinder
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.job_input import Catalogue, job_input
from ruleveil.preparation.preparing import prepare
from ruleveil.preparation.secrets import ids_of
from ruleveil.preparation.totals_groups import value_by_row
from ruleveil.releases import Background
from ruleveil.schemas.discovery import DiscoverSpec, Discovery
from ruleveil.schemas.merge import merge_specs


@spilling()
def discover(
    data: Input,
    spec: DiscoverSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    catalogue: Catalogue = None,
    background: Background | None = None,
    **keywords: Any,
) -> Discovery:
    """Rank the links between a recipient's products and the rest, each with the mark that hides it.

    The keywords are fields of `DiscoverSpec`, and are merged into `spec`.
    """
    spec = DiscoverSpec.checked(merge_specs(spec, keywords))
    dataset = job_input(data, catalogue, spec, progress)
    progress("grouping", 0)
    job = prepare(dataset, spec, background)
    dataset = job.dataset.untreated  # The answer is for the owner.
    source, products = _their_products(job, spec)
    theirs = _in_any_spelling(products, job.data) if source else None
    markable = ~_in_any_spelling({*products, *job.protected}, job.data)
    if not markable.any():
        raise InvalidSpec("every product is the recipient's or protected, so none is left to go with them")
    grouped = column_levels(dataset, spec)
    levels = [Level.of_products(job.data.labels), *grouped]
    search = Search(Baskets(job.analyst), levels, theirs, markable)
    shortlist = Shortlist(grouped, job.data.item_counts, _customers(dataset), for_recipient=bool(source))
    entries = shortlist.pick(search.candidates(progress), spec.top)
    return Discovery(
        findings=describe_findings(job, entries),
        products=None if theirs is None else int(theirs.sum()),
        products_from=source,
        levels=[level.column for level in grouped if level.column],
        tests=search.tests,
        untested=search.untested,
    )


def _their_products(
    job: PreparedJob, spec: DiscoverSpec
) -> tuple[Literal["products", "protect", "orders_with"] | None, Collection[str]]:
    """The field that gives them, and their names."""
    if spec.products is not None:
        # No policy excuses a typo here, which would read as "they learn nothing".
        return "products", ItemFinder(job.dataset.untreated, Background()).matching(spec.products)
    if spec.protect:
        return "protect", job.protected
    return ("orders_with", job.chosen_names) if spec.orders_with else (None, ())


def _in_any_spelling(names: Collection[str], data: Transactions) -> Bools:
    """By item. A mark would reach all the spellings of a product, so they must be on one side."""
    chosen = np.zeros(len(data.labels), np.bool_)
    chosen[list(ids_of([*names, *other_spellings(names, data.labels)], data))] = True
    return chosen


def _customers(dataset: Dataset) -> Ints | None:
    name = dataset.roles.named("customer")
    return value_by_row(dataset.rows([name]), name) if name else None
