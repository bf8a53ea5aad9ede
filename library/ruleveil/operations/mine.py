"""Mining, of transactions in memory or of an input of any size."""

from os import PathLike
from typing import Any

from ruleveil import mining
from ruleveil._utils.spilling import spilling
from ruleveil.core.progress import Progress, silent
from ruleveil.formats import Scan, as_dataset
from ruleveil.mining.database import Minable
from ruleveil.schemas.spec import MineSpec


@spilling()
def mine(
    data: Minable | Scan | str | PathLike[str],
    spec: MineSpec | None = None,
    /,
    *,
    progress: Progress = silent,
    **keywords: Any,
) -> mining.Rules:
    """Every rule that reaches the thresholds. The keywords are those of `MineRequest`, laid over `spec`."""
    minable = as_dataset(data, progress) if isinstance(data, str | PathLike | Scan) else data
    return mining.mine(minable, spec, progress=progress, **keywords)
