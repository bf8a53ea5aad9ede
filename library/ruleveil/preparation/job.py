"""All that is settled before a hider runs, so that several hiders can share it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from ruleveil._utils.arrays import Ints
from ruleveil.core.conditions import BelowThresholds
from ruleveil.core.file_rows import FileRows
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import Thresholds, exact
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.formats import Dataset
from ruleveil.mining import MinedData
from ruleveil.preparation import cost_thresholds
from ruleveil.preparation.columns import JobColumns, prepare_columns
from ruleveil.preparation.globs import ItemFinder
from ruleveil.preparation.secrets import Secrets, find_secrets
from ruleveil.preparation.selection import Selection, select, veiled_mark
from ruleveil.releases import Background, History, Ledger
from ruleveil.releases.matching import hashes
from ruleveil.releases.replay import Replay, replay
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
    background: Background
    unconfirmed: tuple[str, ...]
    """What the policy marks or protects, and neither the file, the catalogue nor an earlier release has."""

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
    def late_secrets(self) -> list[SensitiveRule | str]:
        """Those that earlier releases sent without unlinking them."""
        if not (self.history and self.spec.unlinks):
            return []
        rules, products = self.secrets.rules, self.secrets.products
        return [
            *(rule for rule in rules if rules[rule] == self.release),
            *(name for name in products if products[name] == self.release),
        ]

    @property
    def repeats_only(self) -> bool:
        return bool(self.history and self.history.frozen.all())

    @property
    def corrects(self) -> bool:
        """Whether lines may move among rows that were sent before, so that a corrected month adds up."""
        return "move" in self.spec.edit_kinds and not self.has_one_length and self.spec.max_edits is None

    @cached_property
    def replay(self) -> Replay | None:
        if self.history is None:
            return None
        return replay(self.history, self.rows, self.dataset.places(), corrects=self.corrects)

    @cached_property
    def others(self) -> dict[str, History]:
        """By name, the other recipients that hold some of these transactions."""
        keys = key_hashes(self.dataset) if self.background.others else None
        found = ((name, History(ledger, self.data, keys)) for name, ledger in self.background.others.items())
        return {name: history for name, history in found if history.frozen.any()}

    def has_same_secrets(self, other: Ledger) -> bool:
        def present(products: Iterable[str], rules: Iterable[SensitiveRule]) -> set[tuple[str, ...]]:
            secrets = [*((name,) for name in products), *(rule.items for rule in rules)]
            return {items for items in secrets if self.data.count_named(items)}

        own = present(self.secrets.products, self.secrets.rules if self.spec.unlinks else self.rules)
        theirs = present(other.products, other.unlinked_rules if other.unlinks else other.rules)
        has_same_marks = set(other.marks) == set(map(veiled_mark, self.spec.sensitive))
        return other.unlinks == self.spec.unlinks and (has_same_marks or own == theirs)

    @cached_property
    def late_lines(self) -> Ints:
        """The (row, item) of each secret's item that a transaction has gained since it was sent.

        It would show its true partners if it stayed, and no hider may edit such a transaction.
        """
        names = {*self.secrets.products, *(item for rule in self.secrets.rules for item in rule.items)}
        if not (self.history and self.spec.unlinks):
            return Edits().removed
        return self.history.gained([self.data.ids[name] for name in names if name in self.data.ids])

    @property
    def settles_late_lines(self) -> bool:
        """By moving or else withholding them. If a limit rules that out, the links must pass as they are."""
        spec = self.spec
        may_withhold = not spec.totals_by and spec.max_item_loss is None and spec.max_edits is None
        return self.protected.isdisjoint(self.data.names(self.late_lines[:, 1])) and (
            self.corrects or may_withhold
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
    dataset: Dataset, spec: HidingSpec, background: Background | None = None, mined: MinedData | None = None
) -> PreparedJob:
    """`mined` is what the caller has mined of this dataset already."""
    background = background or Background()
    data, earlier = dataset.transactions, background.earlier
    release, finder = earlier.next_release if earlier else 0, ItemFinder(dataset, background)
    columns = prepare_columns(dataset, spec, release)
    protected = _protected(finder, spec, is_later=earlier is not None)
    if earlier and (obstacle := why_not_build_on(earlier, dataset, spec)):
        raise InvalidSpec(obstacle)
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
        dataset,
        spec.sensitive,
        mined,
        lowered,
        unlinks=spec.unlinks,
        background=background,
        protected=protected,
    )
    history = History(earlier, data, key_hashes(dataset), unlinks=spec.unlinks) if earlier else None
    inherited = _inherited(history.ledger, dataset, background, selection, mined) if history else None
    rows = columns.rows
    return PreparedJob(
        dataset=dataset,
        spec=spec,
        seed=seed,
        mined=mined,
        selection=selection,
        rules=tuple(dict.fromkeys([*selection.rules, *(inherited.rules if inherited else ())])),
        secrets=find_secrets(selection, inherited, release, unlinks=spec.unlinks),
        margin=partial(SensitiveRule.margin, least=exact(spec.margin), seed=seed),
        protected=protected,
        columns=columns,
        rows=replace(rows, known_classes=history.classes(rows.classes)) if history else rows,
        history=history,
        background=background,
        unconfirmed=(*selection.unconfirmed, *finder.unconfirmed),
    )


def key_hashes(dataset: Dataset) -> Ints | None:
    keys = dataset.keys()
    return None if keys is None else hashes(keys)


def why_not_build_on(earlier: Ledger, dataset: Dataset, spec: HidingSpec) -> str | None:
    if sorted(earlier.bin_edges) != sorted(dataset.summary.reading.bin_edges):
        return (
            "the earlier release cut its numbers into other ranges, so its rows cannot be recognised: "
            f"read this file with bin_edges {earlier.bin_edges}"
        )
    if earlier.unlinks and not spec.unlinks:
        return (
            "the earlier release was unlinked, and new rows under secrecy `thresholds` would give its "
            "secrets away: use secrecy `unlinked`, with a hider that can unlink"
        )
    return None


def _protected(finder: ItemFinder, spec: HidingSpec, *, is_later: bool) -> frozenset[str]:
    names = [entry for entry in spec.protect if isinstance(entry, str)]
    finder.check_names(names)
    selectors = (entry for entry in spec.protect if not isinstance(entry, str))
    return frozenset(names).union(*(finder.matching(entry, matched_before=is_later) for entry in selectors))


def _inherited(
    earlier: Ledger, dataset: Dataset, background: Background, selection: Selection, mined: MinedData
) -> Ledger:
    """With the secrets that still hold, and whose items the recipient has or is about to get."""
    dropped = []
    for mark in background.dropped_marks:
        with suppress(RuleveilError):  # A mark that no longer fits the file selects nothing in it.
            seen_before = Background(replace(earlier, marks=(veiled_mark(mark),)))
            dropped.append(select(dataset, [mark], mined, None, background=seen_before))

    def holds(secret: SensitiveRule | str) -> bool:
        items = [secret] if isinstance(secret, str) else secret.items
        if not all(item in dataset.transactions.ids or item in earlier.sent_names for item in items):
            return False
        return selection.covers(secret) or not any(each.covers(secret) for each in dropped)

    return earlier.keeping(holds)
