"""What to call items in front of people."""

from collections.abc import Iterable

from ruleveil.formats import words
from ruleveil.formats.dataset import Dataset
from ruleveil.formats.product_catalogue import NAME


def describe_items(dataset: Dataset, items: Iterable[str]) -> dict[str, str]:
    """The items' names in the catalogue or, failing that, in a column of descriptions. Some may have none."""
    wanted = sorted(set(items))
    catalogue = dataset.catalogue
    names = catalogue.fitted_to(dataset.transactions.labels).names(wanted) if catalogue else {}
    if len(names) < len(wanted) and (column := _description_column(dataset)):
        names = dataset.rows([column]).commonest_values(column) | names
    return {item: names[item] for item in wanted if names.get(item, "") not in ("", item)}


def _description_column(dataset: Dataset) -> str | None:
    titled = (name for name in dataset.summary.other_columns if words.is_called(name, NAME, words.ITEM_NAME))
    return next((name for name in titled if dataset.roles[name].role == "product_detail"), None)
