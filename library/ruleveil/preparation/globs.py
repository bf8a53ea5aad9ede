"""Finds the items that a spec means: by name, by a glob, or by their text in other columns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial

import numpy as np

from ruleveil._utils.arrays import Bools, distinct
from ruleveil.core.file_rows import Column
from ruleveil.core.names import check_columns, check_items, folded, glob_matches, has_wildcard, nearest
from ruleveil.errors import AmbiguousFile, InvalidSpec, UnknownItem
from ruleveil.formats import Dataset, ProductCatalogue
from ruleveil.formats.frame import listed
from ruleveil.releases import Background

Selector = str | list[str] | Mapping[str, str]
"""A glob on the item's name, whole names, or globs by column that one row must match together."""

_ALIKE, _SHORT_WORD = 0.8, 3
_LEAST_CATALOGUED = 0.5
_LEADING_ZEROS = re.compile(r"0+(?=\d)")


class ItemFinder:
    """Finding nothing is an error, since a typo must never end in "hidden".

    It is none if the catalogue or an earlier release knows the item, or if a policy names it and the file
    has nothing that it could be a typo for.
    """

    def __init__(self, dataset: Dataset, background: Background) -> None:
        self._dataset, self._background = dataset, background
        self._labels = dataset.transactions.labels
        self.unconfirmed: list[str] = []
        """What a policy names, and nothing else has heard of."""
        self.is_catalogued = False
        """Whether the catalogue has vouched for an item that is absent."""

    def check_names(self, names: Iterable[str]) -> None:
        earlier, catalogue = self._background.earlier, self._dataset.catalogue
        missing = []
        for name in sorted(set(names).difference(self._labels)):
            if catalogue and catalogue.is_unsold(name, self._labels):
                self.is_catalogued = True
            elif not ((earlier and earlier.knows(name)) or self._excused(name, self._labels)):
                missing.append(name)
        check_items(missing, self._labels)

    def matching(self, selector: Selector, *, matched_before: bool = False) -> set[str]:
        if isinstance(selector, str):
            items = np.flatnonzero(glob_matches([selector], self._labels))
            if not len(items):
                self._check_zeros_are_kept(selector)
            if not (len(items) or matched_before or self._excused(selector, self._labels)):
                raise self._no_match(selector, self._labels)
            return {self._labels[item] for item in items.tolist()}
        if isinstance(selector, list):
            return self._named(selector, matched_before)
        own, catalogue = self._dataset.summary.all_columns, self._dataset.catalogue
        check_columns(selector, list(dict.fromkeys([*own, *(catalogue.columns if catalogue else ())])))
        found = set(self._labels)
        if in_file := {name: glob for name, glob in selector.items() if name in own}:
            found &= self._in_file(in_file, matched_before)
        if in_catalogue := {name: glob for name, glob in selector.items() if name not in own}:
            found &= self._in_catalogue(in_catalogue, matched_before)
        return found

    def uncatalogued(self, selector: Selector) -> set[str]:
        """The sold items that the selector may mean, though the catalogue that it reads lacks them."""
        own = self._dataset.summary.all_columns
        if not isinstance(selector, Mapping) or set(selector) <= set(own):
            return set()
        catalogue = fitting_catalogue(self._dataset)
        data = self._dataset.transactions
        sold = data.names(np.flatnonzero(data.item_counts).tolist())
        unknown = {name for name in sold if not catalogue.has(name)}
        if unknown and (in_file := {name: glob for name, glob in selector.items() if name in own}):
            return unknown & self._in_file(in_file, matched_before=True)
        return unknown

    def _named(self, names: Sequence[str], matched_before: bool) -> set[str]:
        """In every spelling, as a glob would find them."""
        wanted = {*map(folded, names)}
        found = {label for label in self._labels if folded(label) in wanted}
        if not matched_before:
            present = {*map(folded, found)}
            self.check_names(name for name in names if folded(name) not in present)
        return found

    def _in_file(self, globs: Mapping[str, str], matched_before: bool) -> set[str]:
        rows = self._dataset.rows(list(globs))
        chosen = _passing(globs, rows.columns)
        if not (chosen.any() or matched_before):
            failing = list(_failing(globs, rows.columns))
            if unexcused := [(glob, texts) for glob, texts in failing if not self._excused(glob, texts)]:
                raise self._no_match(*unexcused[0])
            if not (failing or self._excused(str(dict(globs)), ())):
                raise _never_together(globs)
        return {self._labels[item] for item in distinct(rows.entry_items[chosen]).tolist()}

    def _in_catalogue(self, globs: Mapping[str, str], matched_before: bool) -> set[str]:
        catalogue = fitting_catalogue(self._dataset)
        chosen = _passing(globs, catalogue.columns)
        if not (chosen.any() or matched_before):
            for glob, texts in _failing(globs, catalogue.columns):
                raise UnknownItem(
                    f"the pattern {glob!r} matches nothing in the catalogue{_hint(glob, texts)}"
                )
            raise _never_together(globs)
        found = catalogue.select(chosen, self._labels)
        self.is_catalogued |= not found
        return found

    def _check_zeros_are_kept(self, glob: str) -> None:
        """A glob such as `01*` cannot tell which codes it means, once a spreadsheet has cut their zeros."""
        zeros = _LEADING_ZEROS.match(glob)
        if not (zeros and has_wildcard(glob)) or any(map(_LEADING_ZEROS.match, self._labels)):
            return
        if len(items := np.flatnonzero(glob_matches([glob[zeros.end() :]], self._labels))):
            raise AmbiguousFile(
                f"the pattern {glob!r} matches no item, and the file's codes seem to have lost their leading "
                f"zeros, as in {self._labels[items[0]]!r}. Export the codes as text, or mark them as they "
                "are spelled now"
            )

    def _excused(self, glob: str, texts: Sequence[str]) -> bool:
        if not self._background.under_policy or _could_be_a_typo(glob, texts):
            return False
        self.unconfirmed.append(glob)
        return True

    def _no_match(self, glob: str, texts: Sequence[str]) -> UnknownItem:
        hint = _hint(glob, texts)
        if not hint and (columns := self._dataset.summary.other_columns):
            hint = f"; a mark can name another column to match: {', '.join(columns)}"
        return UnknownItem(f"the pattern {glob!r} matches no item{hint}. {self._dataset.how_it_was_read()}")


def fitting_catalogue(dataset: Dataset) -> ProductCatalogue:
    """With other codes than the file's, a selector would find nothing, and nothing would be hidden."""
    catalogue, data = dataset.catalogue, dataset.transactions
    assert catalogue
    if catalogue.rivals:
        raise AmbiguousFile(
            f"the file's items are in several columns of the catalogue: {listed(catalogue.rivals)}. "
            "Give the one that holds their codes as the catalogue's `item`"
        )
    if (
        data.item_counts[[*map(catalogue.has, data.labels)]].sum()
        < _LEAST_CATALOGUED * data.item_counts.sum()
    ):
        unknown = [label for label in data.labels if not catalogue.has(label)]
        raise InvalidSpec(
            f"the catalogue lacks most of the file's items, such as {listed(unknown[:3])}. Its "
            f"codes, in the column {catalogue.reading.item!r}, are like {listed(catalogue.codes[:3])}. "
            "Give the right column as `item`, for the catalogue or for the file"
        )
    return catalogue


def _passing(globs: Mapping[str, str], columns: Mapping[str, Column]) -> Bools:
    return np.all(
        [columns[name].passes(partial(glob_matches, [glob])) for name, glob in globs.items()], axis=0
    )


def _failing(globs: Mapping[str, str], columns: Mapping[str, Column]) -> Iterator[tuple[str, Sequence[str]]]:
    """Each glob that matches nothing even alone, with the texts of its column."""
    for name, glob in globs.items():
        if not _passing({name: glob}, columns).any():
            yield glob, columns[name].values


def _never_together(globs: Mapping[str, str]) -> UnknownItem:
    return UnknownItem(f"no row matches all of {dict(globs)}, though each glob matches some")


def _hint(glob: str, texts: Sequence[str]) -> str:
    hint = nearest(glob.strip("*"), texts)
    return (
        f"{hint}; a glob covers the whole name, so try '*{glob}*'"
        if hint and not has_wildcard(glob)
        else hint
    )


def _could_be_a_typo(glob: str, texts: Sequence[str]) -> bool:
    """Whether some text has its words, or nearly. Codes and short words that differ are other products."""

    def are_alike(word: str, other: str) -> bool:
        is_wordy = word.isalpha() and len(word) > _SHORT_WORD
        return word.lstrip("0") == other.lstrip("0") or (
            is_wordy and SequenceMatcher(None, word, other).ratio() >= _ALIKE
        )

    wanted = re.findall(r"\w+", folded(glob))
    for text in texts:
        found = re.findall(r"\w+", folded(text))
        starts = range(len(found) - len(wanted) + 1) if "*" in glob or len(found) == len(wanted) else ()
        if any(all(map(are_alike, wanted, found[start:])) for start in starts):
            return True
    return False
