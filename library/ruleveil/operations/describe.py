"""Reads every row of an input of any size, for the operations that need only its transactions."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ruleveil.core.parts import Counted
from ruleveil.core.progress import Progress, silent
from ruleveil.core.steps import StepRunner
from ruleveil.formats import Dataset, Scan
from ruleveil.in_parts.reading import LargeDataset, read_in_parts
from ruleveil.operations.preparing import steps_for
from ruleveil.schemas.read_options import Summary


@contextmanager
def opened(scan: Scan, runner: StepRunner | None, progress: Progress) -> Iterator[Dataset | LargeDataset]:
    with ExitStack() as cleanup:
        yield (
            scan.head if scan.part_count == 1 else read_in_parts(scan, steps_for(runner, progress, cleanup)())
        )


def describe(
    scan: Scan, runner: StepRunner | None = None, progress: Progress = silent
) -> tuple[Summary, Counted]:
    """Without a `runner`, parts are gone by the time this returns, and only the items' counts remain."""
    with opened(scan, runner, progress) as dataset:
        form = {"media_type": scan.media_type, "extension": scan.extension}
        return dataset.summary.model_copy(update=form), dataset.transactions
