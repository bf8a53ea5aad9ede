"""Lines that go from one transaction to another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints


def _no_numbers() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Moves:
    """Move `k` takes the lines of the item `items[k]` from the row `sources[k]` to `destinations[k]`."""

    sources: Ints = field(default_factory=_no_numbers)
    """-1 where an earlier release made the move, from a row that this file lacks."""
    destinations: Ints = field(default_factory=_no_numbers)
    items: Ints = field(default_factory=_no_numbers)
    places: Floats = field(default_factory=lambda: np.empty(0))
    """Where the lines go among those of the destination: 0 is before the first, and 1 after the last."""
    earlier_lines: Mapping[int, Sequence[Mapping[str, str]]] = field(default_factory=dict)
    """For a move with no source: the text that each of its lines had in each released column."""

    def __len__(self) -> int:
        return len(self.items)

    def take(self, chosen: Bools) -> "Moves":
        """Without the earlier lines."""
        return Moves(self.sources[chosen], self.destinations[chosen], self.items[chosen], self.places[chosen])

    def followed_by(self, other: "Moves") -> "Moves":
        """`other` has no earlier lines."""
        return Moves(
            np.append(self.sources, other.sources),
            np.append(self.destinations, other.destinations),
            np.append(self.items, other.items),
            np.append(self.places, other.places),
            self.earlier_lines,
        )
