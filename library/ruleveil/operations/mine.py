"""Mining, of transactions in memory or of an input of any size."""

from os import PathLike
from typing import Any

from ruleveil import mining
from ruleveil._utils.spilling import spilling
from ruleveil.core.progress import Progress, silent
from ruleveil.formats import Dataset, ProductCatalogue, Scan, as_dataset, read_catalogue
from ruleveil.formats.descriptions import catalogued_names, own_descriptions
from ruleveil.mining.database import Minable
from ruleveil.schemas.spec import MineSpec
from ruleveil.tables import Source


@spilling()
def mine(
    data: Minable | Scan | str | PathLike[str],
    spec: MineSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    catalogue: ProductCatalogue | Source | None = None,
    **keywords: Any,
) -> mining.Rules:
    """Every rule that reaches the thresholds. The keywords are those of `MineRequest`, laid over `spec`.

    The items get their names from the catalogue, or else from the file's column of descriptions.
    """
    if not (catalogue is None or isinstance(catalogue, ProductCatalogue)):
        catalogue = read_catalogue(catalogue)
    minable = as_dataset(data, progress) if isinstance(data, str | PathLike | Scan) else data
    rules = mining.mine(minable, spec, progress=progress, **keywords)
    return with_names(rules, minable if isinstance(minable, Dataset) else None, catalogue)


def with_names(
    rules: mining.Rules, dataset: Dataset | None, catalogue: ProductCatalogue | None = None
) -> mining.Rules:
    """A catalogue that is given here takes the place of the dataset's."""
    catalogue = catalogue or (dataset.catalogue if dataset else None)
    names = own_descriptions(dataset) if dataset else {}
    names |= catalogued_names(catalogue, rules.itemsets.labels, rules.itemsets.frequent_labels)
    return rules.described_by(names)
