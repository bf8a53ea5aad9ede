"""Settles a job: its columns, its secrets, and how its file stands to earlier releases."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from ruleveil._utils.threads import side_by_side
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.thresholds import exact
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.formats import Dataset
from ruleveil.mining import MinedData
from ruleveil.preparation import cost_thresholds
from ruleveil.preparation.analyst import Analyst
from ruleveil.preparation.columns import prepare_columns
from ruleveil.preparation.globs import ItemFinder
from ruleveil.preparation.job import PreparedJob
from ruleveil.preparation.kept_columns import asked_columns, with_settled_roles
from ruleveil.preparation.ranges import find_ranges
from ruleveil.preparation.secret_key import with_salt
from ruleveil.preparation.secrets import find_secrets
from ruleveil.preparation.selection import Selection, respellings, select, veiled_mark
from ruleveil.preparation.treating import giving_back, with_treatments
from ruleveil.preparation.widening import with_safe_totals
from ruleveil.releases import Background, History, Ledger
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.spec import HidingSpec


def prepare(
    dataset: Dataset,
    spec: HidingSpec,
    background: Background | None = None,
    mined: MinedData | None = None,
    faults: Mapping[str, str] | None = None,
    *,
    is_original: bool = True,
) -> PreparedJob:
    """`mined` is what the caller has mined of this dataset already.

    `faults` has the columns that an earlier try has found to show the edits, each with the reason. Only in a
    file that `is_original` can it be seen whether fine totals would give the secrets' partners away.
    """
    background = with_salt(background or Background(), spec)
    data, earlier = dataset.transactions, background.earlier
    release = earlier.next_release if earlier else 0
    dataset = with_settled_roles(dataset.untreated, spec, earlier)
    finder = ItemFinder(dataset, background)
    treated = with_treatments(dataset, spec, background, finder)
    faults = giving_back(treated, asked_columns(dataset, spec)) | dict(faults or {})
    columns_after = partial(prepare_columns, treated, spec, earlier, faults)
    columns, mined = side_by_side(
        columns_after, partial(_with_cost_thresholds, mined or MinedData(data, spec), spec)
    )
    protected = _protected(finder, spec, is_later=earlier is not None)
    if earlier and (obstacle := why_not_build_on(earlier, dataset.summary.reading, spec)):
        raise InvalidSpec(obstacle)
    # An earlier release was edited to the margins that its seed drew, and cannot be edited further.
    default_seed = earlier.seed if earlier else int(dataset.sha256[:13], 16)
    seed = default_seed if spec.seed is None else spec.seed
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
    respelled = respellings(inherited.rules, data) if inherited else []
    keys = dataset.key_hashes if earlier else None
    history = History(earlier, data, keys, unlinks=spec.unlinks, rows=columns.rows) if earlier else None
    others = {name: History(ledger, data, dataset.key_hashes) for name, ledger in background.others.items()}
    has_one_length = dataset.item_columns() is not None or not np.ptp(data.lengths)
    secrets = find_secrets(selection, inherited, data, protected, unlinks=spec.unlinks)
    if columns.customer and not has_one_length:
        secrets = replace(secrets, ranges=find_ranges(dataset, spec.sensitive, secrets, background))
    rows = columns.rows.with_classes(history.classes(columns.rows.classes)) if history else columns.rows
    job = PreparedJob(
        spec=spec,
        dataset=treated,
        columns=columns,
        rows=rows,
        mined=mined,
        analyst=Analyst(data, rows.classes, by_size=not has_one_length),
        selection=selection,
        rules=tuple(dict.fromkeys([*selection.rules, *(inherited.rules if inherited else ()), *respelled])),
        secrets=secrets,
        protected=protected,
        unconfirmed=(*selection.unconfirmed, *finder.unconfirmed),
        seed=seed,
        entropy=seed,
        margin=partial(SensitiveRule.margin, least=exact(spec.margin), seed=seed),
        release=release,
        background=background,
        history=history,
        others={name: other for name, other in others.items() if other.frozen.any()},
    )
    return with_safe_totals(job, columns_after) if is_original else job


def _with_cost_thresholds(mined: MinedData, spec: HidingSpec) -> MinedData:
    """Under the spec's thresholds or, if it has none, those at which to count the cost."""
    if spec.has_thresholds:
        return mined
    picked = {
        "min_support": cost_thresholds.pick_support(mined),
        "min_confidence": cost_thresholds.CONFIDENCE,
    }
    return mined.under(spec.model_copy(update=picked))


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
    earlier: Ledger, dataset: Dataset, background: Background, selection: Selection, mined: MinedData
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
