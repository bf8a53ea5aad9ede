"""Layouts turn a grid of cells into transactions, and edits into a new grid."""

from ruleveil.formats.layouts.base import GridDataset
from ruleveil.formats.layouts.basket import Baskets
from ruleveil.formats.layouts.long import OrderLines
from ruleveil.formats.layouts.onehot import OneHot
from ruleveil.formats.layouts.table import Table
from ruleveil.schemas.read_options import Layout

LAYOUTS: dict[Layout, type[GridDataset]] = {
    "basket": Baskets,
    "long": OrderLines,
    "onehot": OneHot,
    "table": Table,
}
