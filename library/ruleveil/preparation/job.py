"""All that is settled before a hider runs, so that several hiders can share it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.conditions import BelowThresholds
from ruleveil.core.file_rows import FileRows
from ruleveil.core.names import check_items
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset
from ruleveil.mining import MinedData
from ruleveil.preparation import cost_thresholds
from ruleveil.preparation.columns import JobColumns, prepare_columns
from ruleveil.preparation.globs import matching_items
from ruleveil.preparation.secrets import Secrets, find_secrets
from ruleveil.preparation.selection import Selection, select
from ruleveil.releases import History, Ledger
from ruleveil.releases.matching import hashes
from ruleveil.schemas.spec import HidingSpec


@dataclass(frozen=True, eq=False)
class PreparedJob:
    dataset: Dataset
    spec: HidingSpec
    """As it was asked for."""
    seed: int
    mined: MinedData
    """Of the original. Its spec always has thresholds: if none were given, those for counting the cost."""
    selection: Selection
    rules: tuple[SensitiveRule, ...]
    """Those that the spec selects, then those that only an earlier release hid."""
    secrets: Secrets
    margin: Callable[[SensitiveRule], Fraction]
    protected: frozenset[str]
    columns: JobColumns
    rows: FileRows
    """With every column that a view reads, and each transaction's class."""
    history: History | None

    @property
    def data(self) -> Transactions:
        return self.dataset.transactions

    @property
    def thresholds(self) -> Thresholds:
        return self.mined.spec.thresholds

    @property
    def release(self) -> int:
        """The number of this release in its chain, from 0."""
        return self.history.ledger.next_release if self.history else 0

    @property
    def has_one_length(self) -> bool:
        return self.dataset.summary.layout == "table" or not np.ptp(self.data.lengths)

    @cached_property
    def late_lines(self) -> Ints:
        """The (row, item) of each secret's item that a transaction has gained since it was sent.

        It cannot move, as all its neighbours are fixed, and it would show its true partners if it stayed.
        """
        names = {*self.secrets.products, *(item for rule in self.secrets.rules for item in rule.items)}
        if not (self.history and self.spec.unlinks):
            return Edits().removed
        return self.history.gained([self.data.ids[name] for name in names if name in self.data.ids])

    @property
    def withholds_late_lines(self) -> bool:
        """Unless the owner has ruled out such losses. The links must then pass with those lines in place."""
        is_protected = not self.protected.isdisjoint(self.data.names(self.late_lines[:, 1]))
        return not (
            is_protected
            or self.spec.totals_by
            or self.spec.max_item_loss is not None
            or self.spec.max_edits is not None
        )

    def unlinked_itemsets(self) -> list[SensitiveRule]:
        """A rule that holds all the items of an unlinked secret is meant to go, so its loss is no damage."""
        if not self.spec.unlinks:
            return []
        products, columns = list(self.secrets.products), self.dataset.item_columns()
        if columns is not None:  # In a column of two values, each says what the other does.
            secret = columns[[self.data.ids[name] for name in products if name in self.data.ids]]
            products += self.data.names(
                np.flatnonzero(np.isin(columns, secret) & (np.bincount(columns) == 2)[columns])
            )
        itemsets = [*(rule.items for rule in self.secrets.rules), *([name] for name in products)]
        return [SensitiveRule.of((), items) for items in itemsets]

    def was_visible(self, rule: SensitiveRule) -> bool:
        """In the original, with no margin."""
        return BelowThresholds(rule, self.thresholds).least_removals(self.data) > 0


def prepare(
    dataset: Dataset, spec: HidingSpec, earlier: Ledger | None = None, mined: MinedData | None = None
) -> PreparedJob:
    """`mined` is what the caller has mined of this dataset already."""
    data, release = dataset.transactions, earlier.next_release if earlier else 0
    columns = prepare_columns(dataset, spec, release)
    protected = _protected(dataset, spec, earlier)
    if earlier:
        _check_fits(earlier, dataset, spec)
    # An earlier release was edited to the margins that its seed drew, and cannot be edited further.
    default_seed = earlier.seed if earlier else int(dataset.sha256[:13], 16)
    seed = default_seed if spec.seed is None else spec.seed
    mined = mined or MinedData(data, spec)
    if not spec.has_thresholds:
        picked = {
            "min_support": cost_thresholds.pick_support(mined),
            "min_confidence": cost_thresholds.CONFIDENCE,
        }
        mined = mined.under(spec.model_copy(update=picked))
    lowered = spec.thresholds.lowered(exact(spec.margin)) if spec.has_thresholds else None
    selection = select(
        dataset, spec.sensitive, mined, lowered, unlinks=spec.unlinks, earlier=earlier, protected=protected
    )
    history = History(earlier, data, key_hashes(dataset), unlinks=spec.unlinks) if earlier else None
    rows = columns.rows
    return PreparedJob(
        dataset=dataset,
        spec=spec,
        seed=seed,
        mined=mined,
        selection=selection,
        rules=tuple(dict.fromkeys([*selection.rules, *(earlier.rules if earlier else ())])),
        secrets=find_secrets(selection, earlier, release, unlinks=spec.unlinks),
        margin=partial(SensitiveRule.margin, least=exact(spec.margin), seed=seed),
        protected=protected,
        columns=columns,
        rows=replace(rows, known_classes=history.classes(rows.classes)) if history else rows,
        history=history,
    )


def key_hashes(dataset: Dataset) -> Ints | None:
    keys = dataset.keys()
    return None if keys is None else hashes(keys)


def _protected(dataset: Dataset, spec: HidingSpec, earlier: Ledger | None) -> frozenset[str]:
    names = [entry for entry in spec.protect if isinstance(entry, str)]
    check_items(
        set(names).difference(earlier.sent.transactions.labels if earlier else ()),
        dataset.transactions.labels,
    )
    matched = (
        matching_items(entry, dataset, may_be_absent=earlier is not None)
        for entry in spec.protect
        if not isinstance(entry, str)
    )
    return frozenset(names).union(*matched)


def _check_fits(earlier: Ledger, dataset: Dataset, spec: HidingSpec) -> None:
    if sorted(earlier.bin_edges) != sorted(dataset.summary.reading.bin_edges):
        raise InvalidSpec(
            "the earlier release cut its numbers into other ranges, so its rows cannot be recognised: "
            f"read this file with bin_edges {earlier.bin_edges}"
        )
    if (earlier.unlinked_rules or earlier.products) and not spec.unlinks:
        raise InvalidSpec(
            "the earlier release was unlinked, and new rows under secrecy `thresholds` would give its "
            "secrets away: use secrecy `unlinked`, with a hider that can unlink"
        )
