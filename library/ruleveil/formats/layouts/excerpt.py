"""What a part must be told of the larger input that it was cut from."""

from dataclasses import dataclass

from ruleveil._utils.arrays import Ints


@dataclass(frozen=True, eq=False)
class Whole:
    file_starts: Ints
    """The number of the first row of data in each of its files, and then the number of all."""
    together: str | None = None
    """A column of which no value but the blank is in two parts."""
    key_counts_rows: bool = False
    is_padded: bool = False
    running_totals: frozenset[int] = frozenset()
    """The columns that add up amounts from one transaction to the next."""


@dataclass(frozen=True, eq=False)
class Excerpt:
    whole: Whole
    row_numbers: Ints
    """For each of the `lines` of the part's grid, the number of that row among the input's rows of data."""
