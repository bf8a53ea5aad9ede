"""From what a caller has in hand to the dataset that a job works on."""

from copy import copy

from ruleveil.formats import Dataset, ProductCatalogue, as_dataset, read_catalogue
from ruleveil.formats.row_filter import only_rows
from ruleveil.schemas.views import Conditions, as_tests
from ruleveil.tables import Source

Catalogue = ProductCatalogue | Source | None


def job_input(data: Dataset | Source, catalogue: Catalogue, rows: Conditions) -> Dataset:
    dataset = as_dataset(data)
    if catalogue is not None:
        dataset = copy(dataset)
        dataset.catalogue = as_catalogue(catalogue)
    return only_rows(dataset, as_tests(rows))


def as_catalogue(catalogue: Catalogue) -> ProductCatalogue | None:
    return (
        catalogue
        if catalogue is None or isinstance(catalogue, ProductCatalogue)
        else read_catalogue(catalogue)
    )
