"""All that is settled before a hider runs, so that several hiders can share it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from ruleveil.core.column_values import underlying
from ruleveil.core.conditions import BelowThresholds
from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import Counted, OnePart, Parts
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import exact
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.formats import Dataset
from ruleveil.mining import MinedData
from ruleveil.preparation import cost_thresholds
from ruleveil.preparation.columns import JobColumns, group_sizes, prepare_columns, rows_in_need
from ruleveil.preparation.described import Described
from ruleveil.preparation.globs import ItemFinder
from ruleveil.preparation.part import (
    Arrangement,
    Overlap,
    Plan,
    PreparedPart,
    fields_of,
    item_columns_of,
    key_hashes,
)
from ruleveil.preparation.secrets import find_secrets
from ruleveil.preparation.selection import Selection, respellings, select, veiled_mark
from ruleveil.preparation.several import Several
from ruleveil.preparation.survey import Survey
from ruleveil.releases import Background, History, Ledger
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.spec import HidingSpec


@dataclass(frozen=True, eq=False)
class PlannedJob(Plan):
    """The whole file, as it is known before its parts are lined up with earlier releases."""

    dataset: Described
    survey: Survey
    mined: MinedData
    """Of the original."""
    selection: Selection
    margin: Callable[[SensitiveRule], Fraction]
    background: Background
    unconfirmed: tuple[str, ...]
    """What the policy marks or protects, and neither the file, the catalogue nor an earlier release has."""

    @property
    def data(self) -> Counted:
        return self.dataset.transactions

    @cached_property
    def late_secrets(self) -> dict[SensitiveRule | str, int]:
        """Those that earlier releases sent without unlinking them, each with the first release that did."""
        if not self.spec.unlinks:
            return {}
        secrets: list[tuple[SensitiveRule | str, int]] = [
            *self.secrets.rules.items(),
            *self.secrets.products.items(),
        ]
        return {secret: since for secret, since in secrets if since}

    @property
    def released_totals(self) -> list[str]:
        """Those of the `totals_by` columns that the recipient gets."""
        names = self.dataset.summary.all_columns
        return [
            name for name in self.survey.totals_by if underlying([name], names)[0] in self.survey.released
        ]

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
        products, columns = (
            list(self.secrets.products),
            item_columns_of(self.survey.item_columns, self.data.labels),
        )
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


@dataclass(frozen=True, eq=False)
class PreparedJob(PlannedJob, ABC):
    overlap: Overlap
    original: Parts
    """With every column that a view reads, and each transaction's class."""

    @property
    def repeats_only(self) -> bool:
        return self.overlap.sent_before == self.data.n

    def with_plan(self, **changes: Any) -> Self:
        """The same job with other values in these fields of its `Plan`."""
        return replace(self, **changes)

    @abstractmethod
    def with_earlier_originals(self) -> Parts:
        """With no columns, since a ledger has none for the lines that were withheld."""

    @abstractmethod
    def totals_groups(self, items: Sequence[str]) -> tuple[list[str], bool]:
        """The `totals_by` groups that hold the items, commonest first: only the cramped ones, if any are."""


@dataclass(frozen=True, eq=False)
class SmallJob(PreparedJob):
    """Its file is in memory, as one part."""

    dataset: Dataset
    columns: JobColumns
    part: PreparedPart
    several: Several | None = None

    def with_plan(self, **changes: Any) -> Self:
        return replace(self, part=replace(self.part, **changes), **changes)

    def with_earlier_originals(self) -> Parts:
        part = self.part
        assert part.history
        own = FileRows(part.data, known_classes=part.rows.classes)
        return OnePart(own.followed_by(part.history.ledger.originals(part.history.absent_rows)))

    def totals_groups(self, items: Sequence[str]) -> tuple[list[str], bool]:
        holding, cramped = rows_in_need(self.part.rows, items, self.release)
        totals_by = self.survey.totals_by
        rows = self.dataset.rows(underlying(totals_by, self.dataset.summary.all_columns))
        sizes = group_sizes(rows, totals_by, cramped if cramped.any() else holding)
        return [name for name, _ in sizes.most_common()], bool(cramped.any())


def prepare(
    dataset: Dataset, spec: HidingSpec, background: Background | None = None, mined: MinedData | None = None
) -> SmallJob:
    """`mined` is what the caller has mined of this dataset already."""
    background = background or Background()
    data, earlier = dataset.transactions, background.earlier
    columns = prepare_columns(dataset, spec, earlier.next_release if earlier else 0)
    planned = plan_job(dataset, Survey.of(dataset, spec, columns), spec, background, mined)
    keys = key_hashes(dataset) if earlier or background.others else None
    history = History(earlier, data, keys, unlinks=spec.unlinks) if earlier else None
    others = ((name, History(ledger, data, keys)) for name, ledger in background.others.items())
    rows = columns.rows
    part = PreparedPart(
        **fields_of(planned, Plan),
        rows=replace(rows, known_classes=history.classes(rows.classes)) if history else rows,
        item_columns=dataset.item_columns(),
        arrange=partial(Arrangement.of, dataset, columns.roles),
        history=history,
        others={name: other for name, other in others if other.frozen.any()},
    )
    return SmallJob(
        **fields_of(planned, PlannedJob),
        overlap=part.overlap,
        original=OnePart(part.rows),
        columns=columns,
        part=part,
    )


def plan_job(
    dataset: Described,
    survey: Survey,
    spec: HidingSpec,
    background: Background,
    mined: MinedData | None = None,
) -> PlannedJob:
    earlier, finder = background.earlier, ItemFinder(dataset, background)
    release, protected = (
        earlier.next_release if earlier else 0,
        _protected(finder, spec, is_later=earlier is not None),
    )
    if earlier and (obstacle := why_not_build_on(earlier, dataset.summary.reading, spec)):
        raise InvalidSpec(obstacle)
    # An earlier release was edited to the margins that its seed drew, and cannot be edited further.
    default_seed = earlier.seed if earlier else int(dataset.sha256[:13], 16)
    seed = default_seed if spec.seed is None else spec.seed
    mined = mined or MinedData(dataset.transactions, spec)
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
    inherited = _inherited(earlier, dataset, background, selection, mined) if earlier else None
    respelled = respellings(inherited.rules, dataset.transactions) if inherited else {}
    return PlannedJob(
        spec=spec,
        counted=mined.spec,
        seed=seed,
        entropy=seed,
        release=release,
        rules=tuple(dict.fromkeys([*selection.rules, *(inherited.rules if inherited else ()), *respelled])),
        secrets=find_secrets(selection, inherited, dataset.transactions, protected, unlinks=spec.unlinks),
        protected=protected,
        has_one_length=survey.has_one_length,
        dataset=dataset,
        survey=survey,
        mined=mined,
        selection=selection,
        margin=partial(SensitiveRule.margin, least=exact(spec.margin), seed=seed),
        background=background,
        unconfirmed=(*selection.unconfirmed, *finder.unconfirmed),
    )


def why_not_build_on(earlier: Ledger, reading: ReadOptions, spec: HidingSpec) -> str | None:
    if sorted(earlier.bin_edges) != sorted(reading.bin_edges):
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
    earlier: Ledger, dataset: Described, background: Background, selection: Selection, mined: MinedData
) -> Ledger:
    """With the secrets that still hold, and whose items the recipient has or is about to get."""
    earlier, dropped = earlier.unveiled(dataset.transactions.labels), []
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
