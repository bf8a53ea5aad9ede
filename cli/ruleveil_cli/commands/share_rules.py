"""`ruleveil share-rules`."""

from typing import Annotated

import typer

from ruleveil.core.sensitive_rule import spell
from ruleveil.operations.registry import SHARE_RULES
from ruleveil.schemas.merge import Fields
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.sharing_specs import ShareRulesSpec
from ruleveil_cli.backends.base import Backend
from ruleveil_cli.commands import SHARING_PANEL
from ruleveil_cli.options import File, given, with_backend, with_reading, with_sensitive_rules
from ruleveil_cli.sharing import Output, ReportPath, say_what_to_share, write_output_and_report
from ruleveil_cli.summaries import LISTED
from ruleveil_cli.terminal import percent, plural, say, table

PANEL = SHARING_PANEL


@with_backend
@with_reading
@with_sensitive_rules
def share_rules(
    file: File,
    output: Output,
    report: ReportPath = None,
    measures: Annotated[bool, typer.Option("--measures", help="Release counts and confidences too.")] = False,
    *,
    fields: Fields,
    reading: ReadOptions,
    backend: Backend,
) -> None:
    """Write a file's rules in place of its data, less those that give a sensitive rule away."""
    spec = ShareRulesSpec.checked(fields | given(measures=measures or None))
    result = write_output_and_report(SHARE_RULES, spec, backend, file, reading, output, report)
    say(f"Released {result.released:,} of {plural(result.rules, 'rule')}.", "bold green")
    table(["Withheld: every rule with"], ([spell((), names)] for names in result.withheld[:LISTED]))
    say(f"Side-effect factor: {percent(result.side_effect_factor)} of the other rules were withheld too.")
    say(f"Recovery factor: {result.recovery_factor:g}, by both inferences on the written file.")
    say_what_to_share(
        output, report, "rules with their measures" if spec.measures else "rules without measures"
    )
