"""`ruleveil mine`."""

from typing import Annotated

import typer

from ruleveil.operations.registry import MINE, check_thresholds_given
from ruleveil.schemas.merge import Fields, merge_specs
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.spec import MineSpec, SanitizeSpec
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.backends.private import privately
from ruleveil_cli.commands import FILE_PANEL
from ruleveil_cli.options import (
    Bloom,
    File,
    Frugal,
    Private,
    RulesPath,
    check_distinct,
    with_backend_and_policy,
    with_reading,
    with_thresholds,
)
from ruleveil_cli.summaries import describe_file, describe_rules, save_rules
from ruleveil_cli.terminal import say

PANEL = FILE_PANEL


@with_backend_and_policy
@with_reading
@with_thresholds
def mine(
    file: File,
    output: RulesPath = None,
    top: Annotated[int, typer.Option(min=0, help="How many rules to print.")] = 20,
    private: Private = False,
    frugal: Frugal = None,
    bloom: Bloom = None,
    *,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """List the association rules of a file."""
    backend = privately(backend, private, frugal, bloom)
    fields = merge_specs(backend.policy(), fields)
    if "sensitive" in fields:
        check_thresholds_given(MINE, fields)
    about_hiding = SanitizeSpec.model_fields.keys() - MineSpec.model_fields.keys()
    spec = MineSpec.checked({name: value for name, value in fields.items() if name not in about_hiding})
    check_distinct(file, output)
    with backend.opened(file, reading) as data:
        rules = data.run(MINE, spec).result
        first = save_rules(rules, output, top)
    describe_file(data.summary)
    describe_rules(len(rules), first, output)
    if not len(rules):
        say("Lower the thresholds; `ruleveil preview` counts the rules at several.")
    elif len(rules) > top and not output:
        say(f"{len(rules) - top:,} more are not shown; -o RULES.csv writes them all.")
