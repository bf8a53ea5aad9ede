"""Python runs this at the start of each process. It stands in for an entry in the registry."""

from pathlib import Path

from long_baskets import LongBasketsReport, LongBasketsSpec

from ruleveil.operations import registry
from ruleveil_cli import commands

registry.LONG_BASKETS = registry.register(
    registry.Operation(
        kind="long-baskets",
        description="Copy the baskets that have enough items.",
        spec=LongBasketsSpec,
        report=LongBasketsReport,
        function="long_baskets:copy_long_baskets",
        products=("output", "report"),
        headline=registry.report_fields("baskets"),
    )
)
commands.__path__.append(str(Path(__file__).with_name("commands")))
