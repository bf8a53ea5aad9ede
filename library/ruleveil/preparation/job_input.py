"""From what a caller has in hand to the dataset and the background that a job works on."""

from copy import copy

import numpy as np

from ruleveil.core.progress import Progress, silent
from ruleveil.formats import Dataset, Input, ProductCatalogue, as_dataset, read_catalogue
from ruleveil.formats.row_filter import only_rows
from ruleveil.preparation.globs import fitting_catalogue
from ruleveil.releases.background import Background, Gatherer
from ruleveil.releases.history import History
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.ledger_file import load_ledger
from ruleveil.schemas.report import ledger_path
from ruleveil.schemas.spec import HidingSpec
from ruleveil.schemas.views import as_tests
from ruleveil.tables import Source

Catalogue = ProductCatalogue | Source | None


def job_input(data: Input, catalogue: Catalogue, spec: HidingSpec, progress: Progress = silent) -> Dataset:
    """With its catalogue, and with only the rows that the spec sends."""
    dataset = as_dataset(data, progress)
    products = dataset.catalogue if catalogue is None else catalogue
    if products is not None:
        products = products if isinstance(products, ProductCatalogue) else read_catalogue(products)
        products = products.fitted_to(dataset.transactions.labels)
    if products is not dataset.catalogue:
        dataset = copy(dataset)
        dataset.catalogue = products
    if products is not None and set(spec.rows).difference(dataset.summary.all_columns) & set(
        products.columns
    ):
        fitting_catalogue(dataset)
    return only_rows(dataset, as_tests(spec.rows), spec.columns)


def with_sent_items(dataset: Dataset, background: Background) -> Dataset:
    """Knowing the items that were moved to the file's orders, though no line of the file has them.

    If the one order that bought a product is cancelled, its line must not vanish from where it was sent.
    """
    ledger = background.earlier
    if ledger is None or ledger.keys is None or dataset.key_hashes is None:
        return dataset
    sent = ledger.sent.transactions
    comes_again = np.isin(ledger.keys, dataset.key_hashes)
    added = ledger.edits.added
    arrivals = sent.names(np.unique(added[comes_again[added[:, 0]], 1]).tolist())
    in_erased = sent.names(np.unique(sent.items[sent.cells_of(np.flatnonzero(comes_again & ledger.erased))]))
    moved = {*arrivals, *ledger.erased_items.keys() & set(in_erased)}
    return dataset.with_items(moved.difference(dataset.transactions.labels))


def background_for(dataset: Dataset, given: Background | Gatherer | None, based_on: object) -> Background:
    """The one that is given or gathered, or else the ledger beside the report that `based_on` names."""

    def holds_some_of(ledger: Ledger) -> bool:
        return bool(History(ledger, dataset.transactions, dataset.key_hashes).frozen.any())

    if callable(given):
        return given(dataset.summary.reading, holds_some_of)
    if given is None and isinstance(based_on, str):
        return Background(load_ledger(ledger_path(based_on)))
    return given or Background()
