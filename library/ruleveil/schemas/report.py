"""What hiding achieved and what it cost. A report names the secrets, so it is for the owner alone."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import JsonValue

from ruleveil._utils.atomic_files import write_privately
from ruleveil.core.measures import RuleCounts
from ruleveil.core.model import Model
from ruleveil.core.sensitive_rule import spell
from ruleveil.schemas.columns import ReleasedColumn, SingledOut
from ruleveil.schemas.figures import Figure
from ruleveil.schemas.links import Cut, LinkResult, SalesCost
from ruleveil.schemas.marks import StandIns

Visibility = Literal["hidden", "visible", "linked", "by_chance", "not_applicable"]
Obstacle = Literal[
    "recipient",
    "based_on",
    "protect",
    "max_item_loss",
    "max_edits",
    "totals_by",
    "views",
    "hider",
    "options",
    "stand_ins",
]
Reservation = Literal[
    "nothing_hidden",
    "exposure_accepted",
    "still_linked",
    "links_not_measured",
    "shown_before",
    "stand_ins",
    "shown_by_totals",
    "below_chance",
    "transactions_lost",
    "sales_lost",
    "data_invented",
    "uncatalogued",
]
_NAMED_CUTS = 3


def ledger_path(report: str | Path) -> Path:
    """Where a release's ledger lies, given its report."""
    return Path(report).with_suffix(".ledger")


class Measures(Model):
    count: int
    """Transactions that hold all the rule's items."""
    support: float
    confidence: float
    lift: float

    @classmethod
    def of(cls, counts: RuleCounts[int]) -> Self:
        if not counts.count:
            return cls(count=0, support=0, confidence=0, lift=0)
        return cls(count=counts.count, support=counts.support, confidence=counts.confidence, lift=counts.lift)


class Sides(Model):
    antecedent: list[str]
    """Empty for a sensitive itemset."""
    consequent: list[str]

    @staticmethod
    def of(antecedent: Sequence[str], consequent: Sequence[str]) -> "Sides":
        return Sides(antecedent=list(antecedent), consequent=list(consequent))

    def __str__(self) -> str:
        return spell(self.antecedent, self.consequent)


class RuleChange(Sides):
    before: Measures
    after: Measures


class SensitiveResult(RuleChange):
    margin: float
    """The share by which this rule's thresholds were lowered."""
    visible_before: bool
    """At the spec's own thresholds."""
    hidden: bool
    """Recounted on the written file at the lowered thresholds, in every view that must hold."""


class Counts(Model):
    """The counts of rules keep to `cost_thresholds`, and are null if even the shortest were too many."""

    rules: int | None
    """Rules in the original."""
    surviving: int
    """Sensitive rules still visible at the spec's own thresholds."""
    lost: int | None
    """Rules of the original, not sensitive, that can no longer be mined."""
    unavoidable: int | None
    """Those lost rules that imply a sensitive one or, under `unlinked`, that hold a secret."""
    ghost: int | None
    """Rules that can be mined only from the output."""
    damage: int | None
    """lost - unavoidable + ghost."""
    removed: int
    """Net occurrences removed, summed over the items that became rarer."""
    added: int
    """Net occurrences added, summed over the items that became commoner."""
    moved: int = 0
    """Occurrences that went to another transaction."""


class Metrics(Model):
    """Shares from 0 to 1. Those that need the whole rule set are null if it was too large to mine."""

    hiding_failure: float
    misses_cost: float | None
    artifactual_patterns: float | None
    dissimilarity: float
    cell_distortion: float
    side_effect_factor: float | None
    recovery_factor: float
    accuracy: float
    completeness: float | None
    true_positive_privacy_rate: float | None


class ItemChange(Model):
    item: str
    before: int
    after: int
    share_removed: float


class Edit(Model):
    """An entry of the edit list."""

    transaction: int
    """The transaction's place among the input's non-empty transactions, from 1."""
    key: str | None
    """Its key, if the file has one."""
    action: Literal["move", "remove", "add", "unknown"]
    item: str
    to_transaction: int | None = None
    """For a move, the place of the transaction that the item went to."""
    to_key: str | None = None


class Return(Model):
    """Where a rule comes back for a recipient who lowers both thresholds by the same share."""

    lowered_by: float
    """0 if it is visible as it is."""
    min_support: float
    min_confidence: float
    other_rules: int | None
    """How many other rules are mined with it. Null if even the spec's thresholds give too many."""
    other_rules_exact: bool
    """False if counting stopped above these thresholds, so that there are at least that many."""


class ViewVerdict(Model):
    view: str
    columns: list[str]
    required: bool
    """Whether the view was declared. In others the margin is not checked, and `accept_exposure` applies."""
    verdict: Visibility
    """`linked`: the rule is under the thresholds, if there are any, but its items meet beyond chance.
    `by_chance`: in a view that is not required, it passes the thresholds on too little to stand out.
    `not_applicable`: the view has too few transactions, or the rule's sides become the same."""
    count: int
    """In a sliced view, the figures are those of the slice where the rule is strongest."""
    transactions: int
    confidence: float
    visible_in: list[str]
    """The slices that show the rule."""


class RuleAudit(Sides):
    measures: Measures
    """In the audited file. A lift well above 1 still marks the association."""
    visible: bool
    """At the spec's own thresholds."""
    hidden: bool
    """By the spec's secrecy and thresholds, in the file and in every required view, and with no stand-in
    that should have been cut."""
    returns: Return | None
    """Null if no transaction holds the rule."""
    reverse_visible: bool
    more_specific_rules: int | None
    """Visible rules that extend either side of this one. Null if there were too many rules to mine."""
    more_specific_examples: list[Sides]
    views: list[ViewVerdict]


class Audit(Model):
    """What a recipient could still find."""

    passed: bool
    """Every secret is hidden, no column exposes one unless the spec accepts that, and no rule has a stand-in
    unless the spec keeps those."""
    headline: str = ""
    """What an analyst can still find, in a sentence."""
    links: list[LinkResult] = []
    """For each secret rule or product. They decide the verdict only under `unlinked`."""
    shown_before: list[str] = []
    """Up to 100 secrets that rows of earlier releases give away, whether or not this file holds them."""
    views: list[str] = []
    """Every view that was checked."""
    rules: list[RuleAudit]
    exposing_columns: list[str]
    """Released columns, in no declared view, through which a secret or the edits can be found."""
    not_checked: list[str]


class CostThresholds(Model):
    """Where rules count as visible, lost or invented."""

    min_support: float
    min_confidence: float
    given: bool
    """False if the spec has no thresholds. These were then picked to count the cost, and promise nothing."""
    max_length: int | None = None
    """If all the rules were out of reach, the cost was counted on those of at most this many items."""


class Pooling(Model):
    """What this release's recipient and another would learn by putting their copies side by side."""

    recipient: str
    """The other's name."""
    shared_transactions: int
    differing_transactions: int
    """0 if both got the same edits, so that they would learn nothing."""
    restored: float
    """Of the transactions in which this release hides a secret, the share that would show it again."""
    secrets_learned: list[str]
    """Up to 100 rules and products for which that share is a quarter or more."""
    restored_for_them: float
    """The same, for what is hidden from the other."""
    their_secrets_learned: list[str]


class EarlierRelease(Model):
    id: str
    file: str | None
    """The name of its upload, unless that has been deleted."""
    released_at: datetime | None
    """Null if it has not been released, or was withdrawn."""


class Provenance(Model):
    """What a release was made from, and for whom. The names are those of today."""

    file: str
    made_at: datetime
    recipient: str | None
    """Null if the job named nobody."""
    policy: str | None
    """Its name, unless it has been deleted."""
    policy_version: int | None
    """Null if there was no policy."""
    based_on: EarlierRelease | None
    """The newest release that it builds on."""
    outdated: bool = False
    """Whether the gate would now refuse the copy, for a reason that no approval lifts."""


class Report(Model):
    """The fields that have defaults are missing from the reports of version 0.1.0."""

    headline: str = ""
    """The verdict in a sentence or two, with what an analyst can still find."""
    secrecy: Literal["unlinked", "thresholds"] = "thresholds"
    stand_ins: StandIns = "keep"
    """`cut` if the written file was held to having no stand-in for any secret rule."""
    verified: bool
    """The written file was read back, and it meets every hiding condition."""
    reservations: list[Reservation] | None = None
    """What to weigh before sending the copy. Empty if the verdict is green, and null if there is no copy."""
    obstacles: list[Obstacle] = []
    """If it is not verified, the fields of the job that stood in the way."""
    provenance: Provenance | None = None
    """Only the service gives it."""
    input_sha256: str
    output_sha256: str | None
    """Null unless verified."""
    spec: dict[str, JsonValue]
    """The spec as run, with its seed and defaults."""
    transactions_before: int
    transactions_after: int
    sensitive: list[SensitiveResult]
    cuts: list[Cut] = []
    """The costliest first."""
    uncatalogued: list[str] = []
    """Items that the product catalogue lacks. A mark might mean them, so they were treated as secret."""
    shown_by_totals: float = 0
    """The share of the secrets' best partners that the exact totals gave away in a trial, if over 15%. Only
    the groups of the spec or of a chain can, since the default ones are widened."""
    sales: SalesCost | None = None
    figures: list[Figure] = []
    """The usual figures of the edited and the protected products, the worst first. Empty with no edit."""
    worst_figure: str = ""
    """The first of them, in a sentence."""
    cost_thresholds: CostThresholds | None = None
    counts: Counts
    metrics: Metrics
    lost_rules: list[RuleChange]
    """The 1,000 with the highest support; `counts.lost` has the total."""
    ghost_rules: list[RuleChange]
    """The 1,000 with the highest support; `counts.ghost` has the total."""
    changed_items: list[ItemChange]
    """The 50 items whose counts changed by the largest share."""
    descriptions: dict[str, str]
    """Names for the items that the report mentions, from the catalogue or a column of the file."""
    audit: Audit
    pooling: list[Pooling] = []
    """For each other recipient that holds some of these transactions."""
    columns: list[ReleasedColumn] = []
    """Each column's role, and whether the release holds it."""
    singled_out: list[SingledOut] = []
    """For the store and the time, and for all the released details of an order."""
    anonymity: str = ""
    """The same in words, with the warning that no release is anonymous."""
    columns_left_out: list[str]
    notes: list[str]
    """What the owner should know before releasing the file."""
    hider_details: dict[str, JsonValue]
    timings: dict[str, float]
    """Seconds by stage."""

    @property
    def cuts_in_words(self) -> str:
        """Which items were cut, and what that cost. Empty if none was."""
        if not self.cuts:
            return ""
        names = [self.descriptions.get(cut.item, cut.item) for cut in self.cuts[:_NAMED_CUTS]]
        more = f" and {len(self.cuts) - len(names):,} more" if len(self.cuts) > len(names) else ""
        lines = sum(cut.lines for cut in self.cuts)
        cost = f"{lines:,} line{'s' * (lines != 1)} changed"
        if (damage := self.counts.damage) is not None:
            cost += f", and the copy loses or invents {damage:,} other rule{'s' * (damage != 1)}"
        return f"To leave no stand-in, all links were cut from {'; '.join(names)}{more}: {cost}."

    @property
    def totals_in_words(self) -> str:
        """What the exact totals give away. Empty if that is no more than a faint link."""
        if not self.shown_by_totals:
            return ""
        return f"In a trial, the exact totals gave away {self.shown_by_totals:.0%} of the best partners."

    @property
    def invented(self) -> int:
        """The items that nobody bought. No release that repeats earlier moves can have any."""
        return 0 if self.sales and self.sales.from_outside else self.counts.added

    @property
    def notable_figure(self) -> str:
        """The sentence on the worst figure, if that is far enough off for a headline."""
        return self.worst_figure if self.figures and self.figures[0].is_notable else ""

    @property
    def unvouched_columns(self) -> list[str]:
        """Those that could show the edits, and so stop the release."""
        accepted = self.spec.get("accept_exposure")
        doubted = (column.name for column in self.columns if column.released and column.doubt)
        return [name for name in doubted if not (isinstance(accepted, list) and name in accepted)]

    @property
    def columns_in_words(self) -> str:
        """Which columns were left out although they were asked for, and why. Empty if none was."""
        by_reason: dict[str, list[str]] = {}
        for column in self.columns:
            if column.reason:
                by_reason.setdefault(column.reason, []).append(column.name)
        return " ".join(
            f"Left out: {', '.join(names)}, which {reason}."
            if len(names) == 1
            else f"Left out: {', '.join(names)}; each {reason}."
            for reason, names in by_reason.items()
        )

    def save(self, path: str | Path) -> None:
        """As JSON that only the user can read."""
        write_privately(path, self.model_dump_json(indent=2) + "\n")
