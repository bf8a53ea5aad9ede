"""`ruleveil mine-randomized`."""

from typing import Annotated

import typer

from ruleveil.operations.registry import MINE_RANDOMIZED
from ruleveil.schemas.merge import Fields
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.sharing_specs import MineRandomizedSpec
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import SHARING_PANEL
from ruleveil_cli.options import (
    File,
    RulesPath,
    check_distinct,
    given,
    with_backend,
    with_reading,
    with_thresholds,
)
from ruleveil_cli.summaries import describe_rules, save_rules
from ruleveil_cli.terminal import say

PANEL = SHARING_PANEL


@with_backend
@with_reading
@with_thresholds
def mine_randomized(
    file: File,
    output: RulesPath = None,
    estimator: Annotated[str | None, typer.Option(help="unbiased (the default) or em.")] = None,
    *,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Estimate the original's rules from a randomized file."""
    spec = MineRandomizedSpec.checked(fields | given(estimator=estimator))
    check_distinct(file, output)
    one_hot = ReadOptions.checked(dict(reading) | {"layout": "onehot", "header": True, "recognise": False})
    with backend.opened(file, one_hot) as data:
        rules = data.run(MINE_RANDOMIZED, spec).result
        first = save_rules(rules, output)
    describe_rules(len(rules), first, output)
    say("Every measure is an estimate.")
