"""All that is settled before a hider runs, so that several hiders can share it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from ruleveil._utils.arrays import Ints
from ruleveil.core.conditions import BelowThresholds, HidingCondition
from ruleveil.core.file_rows import FileRows
from ruleveil.core.names import check_columns, check_items
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import exact
from ruleveil.core.transactions import Transactions
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.mining import MinedData
from ruleveil.preparation.selection import Selection, select
from ruleveil.releases import History, Ledger
from ruleveil.releases.matching import hashes
from ruleveil.schemas.spec import HidingSpec
from ruleveil.verification.verdict import Requirements
from ruleveil.views.candidates import candidate_views
from ruleveil.views.definition import View, required_views


@dataclass(frozen=True, eq=False)
class PreparedJob:
    dataset: Dataset
    spec: HidingSpec
    seed: int
    mined: MinedData
    """Of the original."""
    selection: Selection
    rules: tuple[SensitiveRule, ...]
    """Those that the spec selects, then those that only an earlier release hid."""
    margin: Callable[[SensitiveRule], Fraction]
    kept_columns: list[str]
    released_columns: list[str]
    """The columns by which a recipient could regroup the rows."""
    rows: FileRows
    """With the released columns, and those of the declared views."""
    history: History | None

    @property
    def data(self) -> Transactions:
        return self.dataset.transactions

    def conditions(self, rules: Sequence[SensitiveRule]) -> tuple[HidingCondition, ...]:
        """What "hidden" means for these rules, under this job's spec."""
        thresholds = self.spec.thresholds
        return tuple(BelowThresholds(rule, thresholds, self.margin(rule)) for rule in rules)

    def views(self, rules: Sequence[SensitiveRule]) -> tuple[View, ...]:
        """Where the conditions must hold. The plain view comes first."""
        return required_views(self.rows, self.spec.views, rules)

    def requirements(self, rules: Sequence[SensitiveRule]) -> Requirements:
        history = self.history
        return Requirements(
            spec=self.spec,
            conditions=self.conditions(rules),
            views=self.views(rules),
            candidate_views=candidate_views(self.rows, self.released_columns, self.spec.views),
            sent_before=history.ledger.sent if history else None,
            only_sent_before=history.absent if history and history.absent.transactions.n else None,
        )

    def was_visible(self, rule: SensitiveRule) -> bool:
        """In the original, at the spec's own thresholds."""
        return not BelowThresholds(rule, self.spec.thresholds).holds(self.data)


def prepare(
    dataset: Dataset, spec: HidingSpec, earlier: Ledger | None = None, mined: MinedData | None = None
) -> PreparedJob:
    """`mined` is what the caller has mined of this dataset already."""
    data, reading = dataset.transactions, dataset.summary.reading
    kept_columns = _kept_columns(dataset, spec)
    # One part of a compound key, such as the member of (member, date), can regroup the rows too.
    released_columns = [*kept_columns, *(reading.transaction if len(reading.transaction) > 1 else [])]
    check_items(spec.protect, data.labels)
    if earlier and sorted(earlier.bin_edges) != sorted(reading.bin_edges):
        raise InvalidSpec(
            "the earlier release cut its numbers into other ranges, so its rows cannot be recognised: "
            f"read this file with bin_edges {earlier.bin_edges}"
        )
    # An earlier release was edited to the margins that its seed drew, and cannot be edited further.
    default_seed = earlier.seed if earlier else int(dataset.sha256[:13], 16)
    seed = default_seed if spec.seed is None else spec.seed
    mined = mined or MinedData(data, spec)
    selection = select(dataset, spec, mined)
    return PreparedJob(
        dataset=dataset,
        spec=spec,
        seed=seed,
        mined=mined,
        selection=selection,
        rules=tuple(dict.fromkeys([*selection.rules, *(earlier.rules if earlier else ())])),
        margin=partial(SensitiveRule.margin, least=exact(spec.margin), seed=seed),
        kept_columns=kept_columns,
        released_columns=released_columns,
        rows=dataset.rows(list(dict.fromkeys([*released_columns, *spec.view_columns]))),
        history=History(earlier, data, key_hashes(dataset)) if earlier else None,
    )


def key_hashes(dataset: Dataset) -> Ints | None:
    keys = dataset.keys()
    return None if keys is None else hashes(keys)


def _kept_columns(dataset: Dataset, spec: HidingSpec) -> list[str]:
    summary = dataset.summary
    named = summary.other_columns if spec.keep_columns == "all" else spec.keep_columns
    check_columns([*named, *spec.view_columns, *spec.accept_exposure], summary.columns)
    for name in spec.view_columns:
        if name in summary.other_columns and name not in named:
            raise InvalidSpec(
                f"a view uses the column {name!r}, which is not released: add it to keep_columns"
            )
    return [name for name in summary.other_columns if name in named]
