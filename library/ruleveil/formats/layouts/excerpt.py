"""What a part knows of the larger input that it was cut from."""

from dataclasses import dataclass

from ruleveil._utils.arrays import Ints


@dataclass(frozen=True, eq=False)
class Excerpt:
    row_numbers: Ints
    """For each of the `lines` of the part's grid, the number of that row among the input's rows of data."""
    file_starts: Ints
    """The number of the first row of each of the input's files, and then the number of rows."""
