"""The operations on a dataset. The service, the worker and the command take their job kinds from here.

To add a kind, register it below. It gets a command once it has a module in `ruleveil_cli.commands`.
The API's process imports this module, so it must not load numba or pyarrow.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from statistics import fmean
from typing import Any, Generic, Literal, Protocol, TypeVar

from ruleveil.core.model import Model
from ruleveil.core.progress import Progress
from ruleveil.errors import InvalidSpec
from ruleveil.schemas.audit import AuditSpec
from ruleveil.schemas.compare import CompareSpec, Comparison
from ruleveil.schemas.discovery import DiscoverSpec, Discovery
from ruleveil.schemas.preview import Preview
from ruleveil.schemas.report import Audit, Report
from ruleveil.schemas.reservations import judge_release, reservations
from ruleveil.schemas.rule import NamedRule, Rule
from ruleveil.schemas.sharing_reports import AnonymizeReport, ItemsetCounts, RandomizeReport, ShareRulesReport
from ruleveil.schemas.sharing_specs import (
    AnonymizeSpec,
    CountSpec,
    MineRandomizedSpec,
    RandomizeSpec,
    ShareRulesSpec,
)
from ruleveil.schemas.spec import HidingSpec, ItemsetSpec, MineRequest, MineSpec, PreviewSpec, SanitizeSpec

SpecT = TypeVar("SpecT", bound=Model)
ResultT = TypeVar("ResultT")

Product = Literal["rules", "output", "report"]
Headline = dict[str, Any]


class MinedRules(Protocol):
    """Rules in memory or on a service, the most confident first."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Rule]: ...
    def named(self) -> Iterator[NamedRule]: ...
    def write_csv(self, path: Path, *, names: bool = False) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Operation(Generic[SpecT, ResultT]):
    """A kind of job. Its result is its report or, if it has none, the rules that it found."""

    kind: str
    description: str
    """Shown in the API reference."""
    spec: type[SpecT]
    report: type[ResultT] | None
    function: str
    """`module:name` of a `(dataset, spec, *, progress) -> result`. It also takes `output` if it leaves one.

    `sanitize` alone returns a `Result`, which holds the edits and the ledger as well as the report.
    """
    products: tuple[Product, ...]
    """What a job leaves. An output is a CSV file, except that `sanitize` keeps the input's format, and
    the report gives its `output_sha256`."""
    headline: Callable[[ResultT], Headline]
    """The few figures that the API shows with the job. They name no item, as a `write` key can see them."""
    accepts_matrix: bool = False
    """Whether a dataset's stored `Matrix` can stand in for it, which saves reading the file again."""
    is_for_recipient: bool = False
    """Whether it makes or foresees a release, and so must know what the recipient was sent."""

    def load_function(self) -> Callable[..., Any]:
        return resolve_name(self.function)

    def call(self, data: Any, spec: SpecT, output: Path | None, progress: Progress, **more: object) -> Any:
        """Run the function in this process. `data` is a dataset or a matrix."""
        if "output" in self.products:
            more["output"] = output
        return self.load_function()(data, spec, progress=progress, **more)


OPERATIONS: dict[str, Operation[Any, Any]] = {}
"""By kind, in the order in which the API and the command list them."""


def register(operation: Operation[SpecT, ResultT]) -> Operation[SpecT, ResultT]:
    OPERATIONS[operation.kind] = operation
    return operation


def check_thresholds_given(operation: Operation[Any, Any], fields: Mapping[str, Any]) -> None:
    """For fields from a policy or a spec file. One made for hiding need not have the thresholds."""
    spec = operation.spec
    if not issubclass(spec, ItemsetSpec) or issubclass(spec, HidingSpec):
        return
    missing = []
    if fields.get("min_support") is None and fields.get("min_count") is None:
        missing.append("min_support (or min_count)")
    if issubclass(spec, MineSpec) and fields.get("min_confidence") is None:
        missing.append("min_confidence")
    if missing:
        raise InvalidSpec(
            f"`{operation.kind}` needs thresholds, though hiding does not: add {' and '.join(missing)}"
        )


def report_fields(*names: str) -> Callable[[Model], Headline]:
    """A headline that consists of these fields of the report."""
    return lambda report: report.model_dump(mode="json", include=set(names))


def _rule_count(rules: MinedRules) -> Headline:
    return {"rules": len(rules)}


def _preview_headline(preview: Preview) -> Headline:
    counts = {"selected": len(preview.selected), "products": len(preview.products)}
    return report_fields("rules", "least_edits", "unavoidable")(preview) | counts


def _release_headline(report: Report) -> Headline:
    figures = report_fields("secrecy", "verified", "output_sha256", "counts")(report)
    doubts = {"still_linked": _still_linked(report.audit), "reservations": reservations(report)}
    return {"headline": _in_counts(report), **doubts, **figures}


def _in_counts(report: Report) -> str:
    """The report's own headline may name items, so this one is made from counts alone."""
    links, linked = report.audit.links, _still_linked(report.audit)
    sentences = [judge_release(report).opening]
    if links:
        sentences.append(f"Secrets that an analyst can tell from chance: {linked:,} of {len(links):,}.")
    else:
        sentences.append("No secret here has a link that an analyst could look for.")
    if report.audit.shown_before:
        sentences.append("Rows that were sent before still give a secret away.")
    if predicted := sum("predicted" in link.leaks for link in links):
        sentences.append(f"Rules that a recipient can find through their stand-ins: {predicted:,}.")
    if report.cuts:
        sentences.append(f"Items cut to leave no stand-in: {len(report.cuts):,}.")
    if unknown := len(report.uncatalogued):
        sentences.append(f"Products treated as secret because the catalogue lacks them: {unknown:,}.")
    if shares := [link.partners_found for link in links if link.partners_found is not None]:
        sentences.append(f"Best partners of the secret products still found: {fmean(shares):.0%}.")
    if low := sum(link.below_chance for link in links):
        sentences.append(f"Secrets that stand out by meeting less often than chance: {low:,}.")
    return " ".join(sentences)


def _audit_headline(audit: Audit) -> Headline:
    return {"passed": audit.passed, "still_linked": _still_linked(audit)}


def _still_linked(audit: Audit) -> int:
    return sum(link.linked for link in audit.links)


def _comparison_headline(comparison: Comparison) -> Headline:
    return {"best": comparison.best and comparison.best.hider, "hiders": len(comparison.ranking)}


DISCOVER: Operation[DiscoverSpec, Discovery] = register(
    Operation(
        kind="discover",
        description="Rank the links that a recipient would learn, each with the mark that hides it.",
        spec=DiscoverSpec,
        report=Discovery,
        function="ruleveil:discover",
        products=("report",),
        headline=lambda discovery: {"findings": len(discovery.findings)},
    )
)
MINE: Operation[MineRequest, MinedRules] = register(
    Operation(
        kind="mine",
        description="Find a dataset's rules.",
        spec=MineRequest,
        report=None,
        function="ruleveil:mine",
        products=("rules",),
        headline=_rule_count,
        accepts_matrix=True,
    )
)
PREVIEW: Operation[PreviewSpec, Preview] = register(
    Operation(
        kind="preview",
        description="Count rules over a grid of thresholds, and tell what a spec would select and must cost.",
        spec=PreviewSpec,
        report=Preview,
        function="ruleveil:preview",
        products=("report",),
        headline=_preview_headline,
        is_for_recipient=True,
    )
)
SANITIZE: Operation[SanitizeSpec, Report] = register(
    Operation(
        kind="sanitize",
        description="Make a copy in which the secrets are unlinked, or only under the thresholds.",
        spec=SanitizeSpec,
        report=Report,
        function="ruleveil:sanitize",
        products=("output", "report"),
        headline=_release_headline,
        is_for_recipient=True,
    )
)
COMPARE: Operation[CompareSpec, Comparison] = register(
    Operation(
        kind="compare",
        description="Rank several hiders on one problem. It leaves no output.",
        spec=CompareSpec,
        report=Comparison,
        function="ruleveil:compare",
        products=("report",),
        headline=_comparison_headline,
        is_for_recipient=True,
    )
)
AUDIT: Operation[AuditSpec, Audit] = register(
    Operation(
        kind="audit",
        description="Judge a file as it is. The job succeeds either way, and `result.passed` is the verdict.",
        spec=AuditSpec,
        report=Audit,
        function="ruleveil:audit",
        products=("report",),
        headline=_audit_headline,
    )
)
SHARE_RULES: Operation[ShareRulesSpec, ShareRulesReport] = register(
    Operation(
        kind="share-rules",
        description="Release the rules that give no sensitive one away, in place of the data.",
        spec=ShareRulesSpec,
        report=ShareRulesReport,
        function="ruleveil.sharing.rules:share_rules",
        products=("output", "report"),
        headline=report_fields("output_sha256", "rules", "released"),
    )
)
ANONYMIZE: Operation[AnonymizeSpec, AnonymizeReport] = register(
    Operation(
        kind="anonymize",
        description="Make a copy in which a few known items do not single out a transaction.",
        spec=AnonymizeSpec,
        report=AnonymizeReport,
        function="ruleveil.sharing.anonymity:anonymize",
        products=("output", "report"),
        headline=report_fields("output_sha256", "smallest_count"),
    )
)
RANDOMIZE: Operation[RandomizeSpec, RandomizeReport] = register(
    Operation(
        kind="randomize",
        description="Make a copy with cells flipped at random. Each job draws new noise.",
        spec=RandomizeSpec,
        report=RandomizeReport,
        function="ruleveil.sharing.mask:randomize",
        products=("output", "report"),
        headline=report_fields("output_sha256", "odds_per_cell"),
    )
)
MINE_RANDOMIZED: Operation[MineRandomizedSpec, MinedRules] = register(
    Operation(
        kind="mine-randomized",
        description="Estimate the original's rules from a randomized file.",
        spec=MineRandomizedSpec,
        report=None,
        function="ruleveil.sharing.mask:mine_randomized",
        products=("rules",),
        headline=_rule_count,
    )
)
COUNT: Operation[CountSpec, ItemsetCounts] = register(
    Operation(
        kind="count",
        description="Count the transactions that hold each of some itemsets.",
        spec=CountSpec,
        report=ItemsetCounts,
        function="ruleveil.sharing.counting:count_itemsets",
        products=("report",),
        headline=lambda report: {"itemsets": len(report.counts)},
    )
)
