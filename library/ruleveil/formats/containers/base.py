"""What every container does: bytes to a grid of cells, and back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from io import BufferedIOBase

from ruleveil.formats.containers.source import Source
from ruleveil.formats.grid import Grid
from ruleveil.formats.texts import Texts
from ruleveil.schemas.read_options import ReadOptions


class Container(ABC):
    media_type: str
    extension: str
    named = False
    """Whether the format itself names the columns. The names are then the grid's first row."""
    holds_any_text = True
    """Whether a column of numbers can take a `?`."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.source = source
        self.options = options  # `read` adds what it recognised

    @abstractmethod
    def read(self) -> Grid: ...

    @abstractmethod
    def spell(self, values: Texts, peers: Texts) -> Texts:
        """The spellings of new cells, for a column whose cells are spelled like `peers`."""

    @abstractmethod
    def write(self, grid: Grid, columns: Sequence[int], file: BufferedIOBase) -> None:
        """`columns` says which column of the input each column of `grid` takes after."""

    def _choose(self, **choices: str) -> None:
        self.options = self.options.model_copy(update=choices)
