"""Mining, of transactions in memory or of an input of any size."""

from os import PathLike
from typing import Any

from ruleveil import mining
from ruleveil.core.progress import Progress, silent
from ruleveil.core.steps import StepRunner
from ruleveil.formats import Scan, scan
from ruleveil.mining.database import Minable
from ruleveil.operations.describe import opened
from ruleveil.schemas.spec import MineSpec


def mine(
    data: Minable | Scan | str | PathLike[str],
    spec: MineSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    runner: StepRunner | None = None,
    **keywords: Any,
) -> mining.Rules:
    """Every rule that reaches the thresholds. The keywords are those of `MineRequest`, laid over `spec`."""
    data = scan(data) if isinstance(data, str | PathLike) else data
    if not isinstance(data, Scan):
        return mining.mine(data, spec, progress=progress, **keywords)
    with opened(data, runner, progress) as dataset:
        rules = mining.mine(dataset, spec, progress=runner.announce if runner else progress, **keywords)
        if data.part_count > 1:
            _ = rules.link  # They are measured on demand, and the parts are about to go.
        return rules
