"""Finds the columns that would give back what a treatment takes from another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ruleveil._utils.arrays import Bools, Floats, Ints, gathered, numbered, offsets
from ruleveil.core.dates import DAY, days, seconds_into_day
from ruleveil.core.file_rows import Column, FileRows
from ruleveil.errors import InvalidSpec
from ruleveil.formats import Dataset, words
from ruleveil.formats.evidence.facets import is_determined
from ruleveil.formats.item_names import without_point_zero
from ruleveil.formats.layouts.sorting import natural_orders
from ruleveil.formats.roles import CORE, ColumnPlan, titles
from ruleveil.formats.texts import Texts
from ruleveil.formats.treatments import Treatment
from ruleveil.preparation.treating.blanks import figures_giving
from ruleveil.schemas.columns import TIME_STEPS, Subject

_SAMPLE, _OF_A_PERIOD, _ORDERS = 3000, 500, 100_000
_FOLLOWS_TIME, _FOLLOWS_IDS = 0.3, 0.9
"""How much more often than not a column is nearer to that of the next order than of a distant one."""
_BEYOND_CHANCE = 3
_LONG_ID = 4
_TITLES: dict[Subject, str] = {"order": words.KEY, "customer": titles.CUSTOMER, "store": titles.STORE}


def giving_back(dataset: Dataset, asked: Sequence[str]) -> dict[str, str]:
    """Those of the `asked` columns of a treated file that give something back, each with the reason.

    The key and the names of a folder's files cannot be left out, so the job stops if they do.
    """
    treatments = dataset.roles.treatments
    if not treatments:
        return {}
    unavoidable = [*dataset.summary.reading.transaction, *dataset.path_columns]
    evidence = _Evidence(dataset, [*asked, *unavoidable])
    found: dict[str, str] = {}
    for name, treatment in treatments.items():
        for other in evidence.giving(name, treatment):
            found.setdefault(other, f"would give back what is {_taken(treatment)} {name!r}")
    for name in (name for name in unavoidable if name in found):
        if name in dataset.path_columns:
            raise InvalidSpec(f"the names of the folder's files {found[name]}; join the files into one")
        raise InvalidSpec(f'the key {name!r} {found[name]}; give it "send": "pseudonym"')
    return {name: reason for name, reason in found.items() if name in asked}


def names_the_same(dataset: Dataset, name: str, ids: str, subject: Subject | None) -> bool:
    """Whether a column holds values of the column `ids`. Short numbers do by chance, so its title tells."""
    own = _stated(dataset.values(name))[:_SAMPLE]
    is_shared = own.index_in(_stated(dataset.values(ids))) >= 0
    is_titled = subject and words.is_called(name, f".*({_TITLES[subject]}).*")
    return bool(len(own) and is_shared.mean() >= 0.5 and (is_titled or own.lengths().mean() >= _LONG_ID))


def _stated(values: Texts) -> Texts:
    return without_point_zero(values.take(np.flatnonzero(~words.among(values, words.MISSING))))


def _taken(treatment: Treatment) -> str:
    return {"blank": "blanked in", "pseudonym": "behind the pseudonyms of"}.get(treatment.send, "cut from")


@dataclass(frozen=True, eq=False)
class _Evidence:
    dataset: Dataset
    names: Sequence[str]
    """The columns that may go out."""

    def giving(self, name: str, treatment: Treatment) -> Iterator[str]:
        """The columns that give back something of this one."""
        original, plan = self.dataset.untreated, self._plan(name)
        hidden = original.entries([name]).columns[name]
        others = [other for other in self.names if other != name and self._may_tell(other)]
        # A customer says something about the time and the store, and is what the recipient pays for.
        details = [other for other in others if self._plan(other).role not in {*CORE} - {plan.role}]
        yield from self._quoting(hidden, treatment, others)
        if treatment.send == "blank":
            yield from figures_giving(original, name, self.dataset.roles.treatments)
        if treatment.send in TIME_STEPS or name in original.roles.dates:
            # A key that rises shows the order of the times, and no more. The report says so.
            timed = [other for other in details if self._plan(other).role != "key"]
            yield from self._following_time(name, hidden, timed)
        elif treatment.blanked is None and not plan.per_line:
            yield from self._determining(hidden, details)
        if treatment.send == "pseudonym":
            own = [other for other in details if other in original.summary.columns]
            yield from (other for other in own if names_the_same(original, other, name, treatment.subject))
            yield from self._following_ids(hidden, own)

    def _plan(self, name: str) -> ColumnPlan:
        return self.dataset.roles.plans.get(name, ColumnPlan("order_detail"))

    def _may_tell(self, name: str) -> bool:
        treatment = self._plan(name).treatment
        return not (treatment and (treatment.blanks_all or treatment.send == "pseudonym"))

    @cached_property
    def _rows(self) -> FileRows:
        return self.dataset.entries([*self.names, *self.dataset.roles.treatments])

    @cached_property
    def _lines(self) -> Ints:
        """One entry of each transaction."""
        lines = np.zeros(len(self._rows.transactions), np.int64)
        lines[self._rows.entry_rows] = np.arange(len(self._rows.cells))
        return lines

    def _quoting(self, hidden: Column, treatment: Treatment, others: Sequence[str]) -> Iterator[str]:
        """Those that hold the hidden text of their own line, and not that of any line."""
        lines = np.arange(0, len(hidden.codes), 1 + len(hidden.codes) // _SAMPLE)
        if treatment.blanked is not None:
            lines = lines[treatment.blanked[self._rows.entry_items[lines]]]
        secrets = _squashed(without_point_zero(_texts(hidden, lines)))
        shortest = 2 if treatment.send == "pseudonym" else _LONG_ID  # Unrelated figures are often both 0.
        strangers = np.random.default_rng(0).permutation(len(lines)).tolist()
        for name in (name for name in others if not self._plan(name).treatment):
            texts = _squashed(_texts(self._rows.columns[name], lines))
            tried = [at for at, secret in enumerate(secrets) if len(secret) >= shortest and texts[at]]
            own = sum(secrets[at] in texts[at] for at in tried)
            by_chance = sum(secrets[at] in texts[strangers[at]] for at in tried)
            if own > max(len(tried) / 2, 1.5 * by_chance):
                yield name

    def _determining(self, hidden: Column, others: Sequence[str]) -> Iterator[str]:
        """Those of the order whose value says which hidden one it has, as a store's name does."""
        lines = self._lines[:_ORDERS]
        for name in (name for name in others if not self._plan(name).per_line):
            column = self._rows.columns[name]
            known = lines[_are_stated(column, lines) & _are_stated(hidden, lines)]
            if len(known) and is_determined(hidden.codes[known], column.codes[known]):
                yield name

    def _following_time(self, name: str, hidden: Column, others: Sequence[str]) -> Iterator[str]:
        """Those that tell when, within the period that is sent, an order was placed."""
        lines, periods = self._sample_by(self._rows.columns[name].codes)
        texts = list(_texts(hidden, lines))
        found = zip(days(texts, hidden.date_order), map(seconds_into_day, texts), strict=True)
        moments = np.array([(day.toordinal() * DAY if day else 0) + (clock or 0) for day, clock in found])
        return (other for other in others if self._follows(other, lines, moments, periods) >= _FOLLOWS_TIME)

    def _following_ids(self, hidden: Column, others: Sequence[str]) -> Iterator[str]:
        """Those that put the hidden ids into their order, unless the times that are sent do already."""
        date = next((name for name in self.dataset.roles.dates if name in self.names), None)
        by_day = self._rows.column(f"{date}:day").codes if date else np.zeros(len(hidden.codes), np.int32)
        lines, periods = self._sample_by(by_day)
        _, firsts = np.unique(numbered(periods, hidden.codes[lines]), return_index=True)
        lines, periods = lines[firsts], periods[firsts]
        ids = _ranked(hidden, lines)
        if date and self._follows(date, lines, ids, periods) >= _FOLLOWS_IDS:
            return
        for name in others:
            is_fine = 2 * len(np.unique(self._rows.columns[name].codes[lines])) > len(lines)
            if is_fine and self._follows(name, lines, ids, periods) >= _FOLLOWS_IDS:
                yield name

    def _sample_by(self, periods: Ints) -> tuple[Ints, Ints]:
        """A line of some orders of a few periods, in random order, and the period of each."""
        random = np.random.default_rng(0)
        periods = gathered(periods, self._lines)
        sizes = np.bincount(periods)
        turns = random.permutation(len(sizes))
        chances = np.zeros(len(sizes))
        chosen = turns[offsets(np.minimum(sizes[turns], _OF_A_PERIOD))[:-1] < _SAMPLE]
        chances[chosen] = _OF_A_PERIOD / np.maximum(sizes[chosen], 1)
        orders = random.permutation(np.flatnonzero(random.random(len(periods)) < chances[periods]))
        return self._lines[orders], periods[orders]

    def _follows(self, name: str, lines: Ints, hidden: Floats | Ints, periods: Ints) -> float:
        """From 0 to 1: how surely orders of a period that are next by `hidden` are alike in a column."""
        column = self._rows.columns[name]
        known = np.flatnonzero(_are_stated(column, lines))
        if not len(known):
            return 0
        known = known[np.lexsort([hidden[known], periods[known]])]
        values = _ranked(column, lines[known])
        _, starts, owners, sizes = np.unique(
            periods[known], return_index=True, return_inverse=True, return_counts=True
        )
        start, size = starts[owners], sizes[owners]
        places: Ints = np.arange(len(known)) - start
        tried = np.flatnonzero((places + 1 < size) & (size >= 4))
        distant: Ints = (start + (places + size // 2) % size)[tried]
        leads = np.sign(np.abs(values[distant] - values[tried]) - np.abs(values[tried + 1] - values[tried]))
        return float(leads.mean()) if leads.sum() > _BEYOND_CHANCE * np.sqrt(len(leads)) else 0


def _texts(column: Column, lines: Ints) -> Texts:
    codes = column.codes[lines]
    values = column.values
    return values.take(codes) if isinstance(values, Texts) else Texts.of(values[code] for code in codes)


def _are_stated(column: Column, lines: Ints) -> Bools:
    return ~words.among(_texts(column, lines), words.MISSING)


def _ranked(column: Column, lines: Ints) -> Ints:
    return natural_orders(*_texts(column, lines).encoded())[0]


def _squashed(texts: Texts) -> list[str]:
    return list(texts.lower().without(r"[^\pL\pN]"))
