"""All that is settled before a hider runs, so that several hiders can share it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.core.column_values import underlying
from ruleveil.core.conditions import BelowThresholds
from ruleveil.core.file_rows import FileRows
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds
from ruleveil.core.transactions import Transactions
from ruleveil.formats import Dataset
from ruleveil.mining import MinedData
from ruleveil.preparation.analyst import Analyst
from ruleveil.preparation.chosen_orders import chosen_items, orders_to_send
from ruleveil.preparation.columns import JobColumns, group_sizes, rows_in_need
from ruleveil.preparation.overlap import Overlap
from ruleveil.preparation.secrets import Secrets
from ruleveil.preparation.selection import Selection, veiled_mark
from ruleveil.preparation.totals_groups import value_by_row
from ruleveil.releases import Background, History, Ledger
from ruleveil.releases.crowds import Corrections
from ruleveil.releases.replay import Replay, replay
from ruleveil.schemas.spec import HidingSpec, MineSpec
from ruleveil.views.requirements import Scope

_UNEVEN = 0.15
"""How far the share of a half may be from 0.5."""


@dataclass(frozen=True, eq=False, kw_only=True)
class PreparedJob:
    spec: HidingSpec
    """As it was asked for."""
    dataset: Dataset
    """With its columns as the recipient gets them."""
    columns: JobColumns
    rows: FileRows
    """With every column that a view reads, and each transaction's class."""
    mined: MinedData
    analyst: Analyst
    """Like `mined`, it is of the original."""
    selection: Selection
    rules: tuple[SensitiveRule, ...]
    """Those that the spec selects, then those that only an earlier release hid."""
    secrets: Secrets
    protected: frozenset[str]
    unconfirmed: tuple[str, ...]
    """What the policy marks or protects, and neither the file, the catalogue nor an earlier release has."""
    seed: int
    """The report shows it, so only the margins and hiding under `thresholds` may rest on it alone."""
    entropy: int = field(repr=False)
    """What the hider draws from."""
    margin: Callable[[SensitiveRule], Fraction]
    release: int
    """The number of this release in its chain, from 0."""
    background: Background
    history: History | None
    others: Mapping[str, History]
    """By name, the other recipients that hold some of these transactions."""

    @property
    def data(self) -> Transactions:
        return self.dataset.transactions

    @property
    def counted(self) -> MineSpec:
        """It always has thresholds: if none were given, those for counting the cost."""
        return self.mined.spec

    @property
    def thresholds(self) -> Thresholds:
        return self.counted.thresholds

    @property
    def has_one_length(self) -> bool:
        return not self.analyst.by_size

    @property
    def corrects(self) -> bool:
        """Whether lines may move among rows that were sent before, so that a corrected month adds up."""
        return "move" in self.spec.edit_kinds and not self.has_one_length and self.spec.max_edits is None

    @cached_property
    def overlap(self) -> Overlap:
        if not self.history:
            return Overlap()
        return Overlap.of(
            self.history, self.rows, self.secrets, self.spec, self.protected, corrects=self.corrects
        )

    @property
    def repeats_only(self) -> bool:
        return bool(self.history and self.history.frozen.all())

    @cached_property
    def halves(self) -> tuple[Scope, Scope]:
        """The rows of half the customers, and the rest. Without enough customers, every other row.

        A loyal buyer's own habits look like links. In one half alone, they cannot confirm themselves.
        """
        halves = np.arange(len(self.rows.transactions)) % 2
        if name := self.columns.customer:
            customers = value_by_row(self.rows, name)
            sides = np.random.default_rng(0).permutation(int(customers.max()) + 1) % 2
            by_customer = np.where(customers > 0, sides[customers], halves)
            if abs(by_customer.mean() - 0.5) <= _UNEVEN:
                halves = by_customer
        return Scope(half=0, halves=halves), Scope(half=1, halves=halves)

    @cached_property
    def chosen_items(self) -> Bools:
        """By item: whether `orders_with` selects it. Without that field, none is selected."""
        return chosen_items(self.dataset.untreated, self.spec, self.background)

    @property
    def chosen_names(self) -> tuple[str, ...]:
        return self.data.names(np.flatnonzero(self.chosen_items).tolist())

    def sent_of(self, edited: Transactions) -> Bools:
        """By row of the edited data: whether it goes into the release."""
        is_sent = orders_to_send(self.spec, self.chosen_items, edited, self.history) & (edited.lengths > 0)
        is_sent[np.flatnonzero(self.omitted)] = False
        return is_sent

    @property
    def omitted(self) -> Bools:
        """By row: whether the recipient has it as it is, and getting it again would tell what it held."""
        if self.replay and self.spec.unlinks:
            return self.replay.crowds.telling
        return np.zeros(len(self.data), np.bool_)

    @property
    def earlier(self) -> FileRows | None:
        """The rows of earlier files that this one lacks. A recipient can add those that were sent."""
        return self.history.absent if self.history and self.history.absent.transactions.n else None

    @cached_property
    def replay(self) -> Replay | None:
        if self.history is None:
            return None
        plans = self.dataset.roles.plans
        as_read = [name for name in self.columns.released if name in plans and not plans[name].rewrite]
        corrections = Corrections(self.corrects, self.overlap.settled_lines, as_read, self.chosen_items)
        return replay(self.history, self.rows, self.dataset.places, corrections)

    @cached_property
    def late_secrets(self) -> dict[SensitiveRule | str, int]:
        """Those that earlier releases sent without unlinking them, each with the first release that did."""
        secrets: list[tuple[SensitiveRule | str, int]] = [
            *self.secrets.rules.items(),
            *self.secrets.products.items(),
        ]
        return {secret: since for secret, since in secrets if since and self.spec.unlinks}

    @property
    def uncatalogued(self) -> list[str]:
        """The items that are treated as secret only because the catalogue lacks them."""
        if self.spec.unlinks:
            return sorted(self.secrets.uncatalogued)
        return sorted(self.selection.uncatalogued - self.protected)

    def unlinked_itemsets(self) -> list[SensitiveRule]:
        """A rule that holds all the items of an unlinked secret is meant to go, so its loss is no damage."""
        if not self.spec.unlinks:
            return []
        products = list(self.secrets.products)
        columns = self.dataset.item_columns()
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

    def with_earlier_originals(self) -> Analyst:
        """Of the original, and the rows that only earlier releases hold as they were before their edits."""
        assert self.history
        own = FileRows(self.data, known_classes=self.rows.classes)
        rows = own.followed_by(self.history.ledger.originals(self.history.absent_rows))
        return Analyst(rows.transactions, rows.classes, self.analyst.by_size)

    def has_same_secrets(self, other: Ledger) -> bool:
        def present(products: Iterable[str], rules: Iterable[SensitiveRule]) -> set[tuple[str, ...]]:
            secrets = [*((name,) for name in products), *(rule.items for rule in rules)]
            return {items for items in secrets if self.data.count_named(items)}

        own = present(self.secrets.products, self.secrets.rules if self.spec.unlinks else self.rules)
        theirs = present(other.products, other.unlinked_rules if other.unlinks else other.rules)
        has_same_marks = set(other.marks) == set(map(veiled_mark, self.spec.sensitive))
        has_our_cuts = self.secrets.cuts.keys() <= other.dealt.keys()
        return other.unlinks == self.spec.unlinks and has_our_cuts and (has_same_marks or own == theirs)

    def totals_groups(self, items: Sequence[str]) -> tuple[list[str], bool]:
        """The `totals_by` groups that hold the items, commonest first: only the cramped ones, if any are."""
        holding, cramped = rows_in_need(self.rows, items, self.release)
        totals_by = self.columns.totals_by
        rows = self.dataset.rows(underlying(totals_by, self.dataset.summary.all_columns))
        sizes = group_sizes(rows, totals_by, cramped if cramped.any() else holding)
        return [name for name, _ in sizes.most_common()], bool(cramped.any())
