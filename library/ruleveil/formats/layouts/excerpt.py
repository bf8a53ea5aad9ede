"""What a part must be told of the larger input that it was cut from."""

from dataclasses import dataclass

from ruleveil._utils.arrays import Ints


@dataclass(frozen=True)
class Traits:
    """Of the whole input. No part shows them by itself."""

    key_counts_rows: bool
    is_padded: bool
    running_totals: frozenset[int]
    """The columns that add up amounts from one transaction to the next."""


@dataclass(frozen=True, eq=False)
class Excerpt:
    row_numbers: Ints
    """For each of the `lines` of the part's grid, the number of that row among the input's rows of data."""
    file_starts: Ints
    """The number of the first row in each of the input's files, and then the number of all."""
    together: str | None
    """A column of which no value but the blank is in two parts."""
    traits: Traits
