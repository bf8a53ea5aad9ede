"""`ruleveil long-baskets`."""

from ruleveil.operations.registry import LONG_BASKETS
from ruleveil_cli.commands import SHARING_PANEL
from ruleveil_cli.options import File, with_backend, with_reading
from ruleveil_cli.sharing import Output, write_output_and_report
from ruleveil_cli.terminal import say

PANEL = SHARING_PANEL


@with_backend
@with_reading
def long_baskets(file: File, output: Output, min_items: int = 1, *, reading, backend):
    spec = LONG_BASKETS.spec.checked({"min_items": min_items})
    report = write_output_and_report(LONG_BASKETS, spec, backend, file, reading, output, None)
    say(f"Copied {report.baskets} baskets.")
