"""Several files that are edited as one part, and come back as several."""

from collections.abc import Sequence
from pathlib import Path

from ruleveil.core.steps import PartFiles
from ruleveil.edits import Edits
from ruleveil.formats import Dataset, Scan, Written


class Several:
    def __init__(self, scan: Scan, files: PartFiles) -> None:
        self._scan, self._files, self._cut = scan, files, scan.cut(files, 1)
        self._attempts = 0
        self.dataset = self._cut.read(files, 0)
        self.dataset.sha256 = scan.sha256

    def write(self, dataset: Dataset, edits: Edits, kept: Sequence[str]) -> tuple[Path, Written]:
        """As one file, which is the one to verify."""
        self._attempts += 1
        return self._cut.write(self._files, 0, dataset, edits, kept, f"written{self._attempts}")

    def stitch(self, output: Path) -> None:
        """What was written last."""
        self._scan.stitch(self._cut, self._files, [f"written{self._attempts}"], output)
