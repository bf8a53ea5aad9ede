"""What to call items in front of people."""

from collections.abc import Collection, Iterable, Sequence

from ruleveil.formats import words
from ruleveil.formats.dataset import Dataset
from ruleveil.formats.product_catalogue import NAME, ProductCatalogue


def describe_items(dataset: Dataset, items: Iterable[str]) -> dict[str, str]:
    """The items' names in the catalogue or, failing that, in a column of descriptions. Some may have none."""
    wanted = sorted(set(items))
    names = catalogued_names(dataset.catalogue, dataset.transactions.labels, wanted)
    if len(names) < len(wanted):
        names = own_descriptions(dataset) | names
    return {item: names[item] for item in wanted if names.get(item, item) != item}


def catalogued_names(
    catalogue: ProductCatalogue | None, labels: Collection[str], items: Sequence[str]
) -> dict[str, str]:
    """Of some of a file's items. `labels` has them all, and tells which column holds the codes."""
    return catalogue.fitted_to(labels).names(items) if catalogue else {}


def own_descriptions(dataset: Dataset) -> dict[str, str]:
    """For each item, the text that most of its lines have in the file's column of descriptions."""
    titled = [name for name in dataset.summary.other_columns if words.is_called(name, NAME, words.ITEM_NAME)]
    column = next((name for name in titled if name in product_details(dataset)), None)
    if column is None:
        return {}
    return {item: text for item, text in dataset.rows([column]).commonest_values(column).items() if text}


def product_details(dataset: Dataset) -> list[str]:
    """The file's columns that describe the item."""
    return [name for name in dataset.summary.other_columns if dataset.roles[name].role == "product_detail"]
