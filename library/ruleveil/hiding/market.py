"""What a hider knows of the shoppers and the shelves, so that a moved line stays plausible."""

from dataclasses import dataclass

from ruleveil._utils.arrays import Bools, Ints

NOBODY = -1


@dataclass(frozen=True, eq=False)
class Shoppers:
    """Its rows are the file's, and then those that only earlier releases hold."""

    customers: Ints
    """By row, a number from 0, or `NOBODY`."""
    ranges: tuple[frozenset[str], ...]
    bought: dict[str, Ints]
    """For each dealt product, the rows that held it in truth, of those that can no longer be edited."""
    sent: dict[str, Ints]
    """For each, the rows of earlier releases that held it as they were sent."""


@dataclass(frozen=True, eq=False)
class Shelves:
    days: Ints
    """By row, a number that rises with the date, or 0 if it has none."""
    stores: Ints
    """By row, a number, or 0 if it has none."""
    launches: dict[str, int]
    """The day of each product's first sale, or 0 if an earlier release has one."""
    stocked: dict[str, Bools]
    """For each product, whether each store sells it."""

    def offer(self, product: str, row: int) -> bool:
        """Whether the product was on sale where and when this transaction took place."""
        if product not in self.launches:
            return True
        return bool(self.days[row] >= self.launches[product] and self.stocked[product][self.stores[row]])
