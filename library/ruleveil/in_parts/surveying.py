"""The first look at each part of a file that is to be sanitized or audited."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ruleveil._utils.tallies import Tally
from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import bare
from ruleveil.core.steps import PartFiles, StepRunner
from ruleveil.errors import NoRowsLeft
from ruleveil.in_parts.lineages import Fingerprints
from ruleveil.in_parts.reading import Mentions
from ruleveil.in_parts.source import Source
from ruleveil.preparation.columns import prepare_columns
from ruleveil.preparation.part import Arrangement, key_hashes
from ruleveil.preparation.survey import Survey
from ruleveil.releases.matching import contents, unusual_rows
from ruleveil.schemas.marks import Pattern, Products
from ruleveil.schemas.spec import HidingSpec


@dataclass(frozen=True, eq=False)
class Surveyed:
    """The answers of several parts add up."""

    survey: Survey
    labels: frozenset[str]
    columns: dict[str, bool]
    """Those that views read, and whether a line takes each along."""
    groups: frozenset[tuple[str, ...]]
    """The values of `totals_by` that have room to move lines in."""
    mentioned: list[str]
    mentions: Mentions
    totals_agree: bool = True

    def __add__(self, other: "Surveyed") -> "Surveyed":
        totals = self.survey.totals_by, other.survey.totals_by
        return Surveyed(
            replace(self.survey + other.survey, totals_by=totals[0] or totals[1]),
            self.labels | other.labels,
            self.columns | other.columns,
            self.groups | other.groups,
            self.mentioned,
            self.mentions + other.mentions,
            self.totals_agree and totals[0] == totals[1],
        )


@dataclass(frozen=True, eq=False)
class ReadPart:
    """In its own item ids, and its own numbers for groups."""

    rows: FileRows
    group_names: Sequence[tuple[str, ...]]


def survey_parts(runner: StepRunner, source: Source) -> tuple[Surveyed, list[int]]:
    """Also each part's number of rows that are to be sent."""
    total, chosen, refusal = None, [], None
    for answer in runner.map(partial(_survey, source), range(source.cut.count)):
        if isinstance(answer, NoRowsLeft):
            chosen.append(0)
            refusal = answer
        else:
            total = total + answer[0] if total else answer[0]
            chosen.append(answer[1])
    if total is None:
        assert refusal
        raise refusal
    return total, chosen


def _survey(source: Source, files: PartFiles, number: int) -> tuple[Surveyed, int] | NoRowsLeft:
    try:
        dataset = source.dataset(files, number)
    except NoRowsLeft as refusal:
        return refusal
    spec, data = source.spec, dataset.transactions
    dataset.catalogue = files.load("catalogue")
    columns = prepare_columns(dataset, spec, 0, source.totals_by)
    classes, names = columns.rows.classes, columns.group_names
    files.store(source.file("read", number), ReadPart(bare(columns.rows), names))
    files.store(source.file("arrangement", number), Arrangement.of(dataset, columns.roles))
    fingerprints = Fingerprints(
        key_hashes(dataset),
        contents(data),
        data.lengths.astype(np.int32),
        unusual_rows(data, data.n * source.cut.count),
    )
    files.store(source.file("fingerprints", number), fingerprints)
    row_numbers, transactions = source.cut.rows_of_transactions(dataset)
    files.store(source.file("rows", number), (row_numbers, transactions.astype(np.int32)))
    mentioned = [name for name in _marked_columns(spec) if name in dataset.summary.all_columns]
    surveyed = Surveyed(
        survey=Survey.of(dataset, spec, columns, source.cut.count),
        labels=frozenset(data.labels),
        columns={name: column.per_line for name, column in columns.rows.columns.items()},
        groups=frozenset(
            names[group] for group in np.unique(classes.totals_group[~classes.cramped]).tolist()
        ),
        mentioned=mentioned,
        mentions=_mentions(dataset.rows(mentioned)) if mentioned else Counter(),
    )
    return surveyed, len(row_numbers)


def _marked_columns(spec: HidingSpec) -> list[str]:
    selectors = [*spec.protect, *(mark.products for mark in spec.sensitive if isinstance(mark, Products))]
    names = [name for selector in selectors if isinstance(selector, dict) for name in selector]
    names += [mark.match.column for mark in spec.sensitive if isinstance(mark, Pattern) and mark.match.column]
    return list(dict.fromkeys(names))


def _mentions(rows: FileRows) -> Mentions:
    codes = [rows.entry_items, *(column.codes for column in rows.columns.values())]
    texts = [rows.transactions.labels, *(column.values for column in rows.columns.values())]
    tally = Tally.of(codes, [None])
    spelled = (map(values.__getitem__, keys) for values, keys in zip(texts, tally.keys.tolist(), strict=True))
    return Counter(dict(zip(zip(*spelled, strict=True), tally.sums[0].astype(int).tolist(), strict=True)))
