"""Names of items and columns as people type them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import get_close_matches
from fnmatch import translate
from functools import lru_cache

import numpy as np

from ruleveil._utils.arrays import Bools
from ruleveil.errors import InvalidSpec, UnknownItem

_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:\.0+)?")


def folded(name: str) -> str:
    """The same for names that differ only in case, Unicode form or the spaces between words."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name).casefold()).split())


def plain(name: str) -> str:
    """The same for all spellings. A spreadsheet turns `00123` into `123`, and a data frame into `123.0`."""
    number = _WHOLE_NUMBER.fullmatch(name)
    return number[1] if number else folded(name)


def has_wildcard(text: str) -> bool:
    return not {"*", "?"}.isdisjoint(folded(text))


def glob_matches(globs: Sequence[str], texts: Sequence[str]) -> Bools:
    """Whether any of the globs covers each whole text, in any case."""
    # Brackets are common in product names, so they stand for themselves.
    expression = re.compile("|".join(translate(folded(glob).replace("[", "[[]")) for glob in globs))
    matches = {text: bool(expression.match(folded(text))) for text in set(texts)}
    return np.fromiter(map(matches.__getitem__, texts), np.bool_, len(texts))


def speller_of(labels: tuple[str, ...]) -> Callable[[str], list[str]]:
    """Gives the labels that spell a name in some way. The name need not be one of them."""
    by_plain_name = _by_plain_name(labels)
    return lambda name: by_plain_name.get(plain(name), [])


def other_spellings(names: Collection[str], labels: tuple[str, ...]) -> list[str]:
    """The labels that spell one of the names, and are not among them."""
    spellings = speller_of(labels)
    return sorted({label for name in names for label in spellings(name)}.difference(names))


def first_spellings(labels: tuple[str, ...]) -> dict[str, str]:
    """For each label that has several spellings, the first of them."""
    groups = (group for group in _by_plain_name(labels).values() if len(group) > 1)
    return {label: group[0] for group in groups for label in group}


@lru_cache(maxsize=1)
def _by_plain_name(labels: tuple[str, ...]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for label in labels:
        groups[plain(label)].append(label)
    return dict(groups)


def nearest(name: str, names: Iterable[str]) -> str:
    """The end of a message that offers similar names, if there are any."""
    by_fold = {folded(other): other for other in names}
    wanted = folded(name)
    close = get_close_matches(wanted, by_fold) or [other for other in by_fold if wanted in other][:3]
    return f" (nearest: {', '.join(repr(by_fold[other]) for other in close)})" if close else ""


def check_items(items: Iterable[str], labels: Sequence[str]) -> None:
    """A typo must never end in "hidden"."""
    if missing := sorted(set(items).difference(labels)):
        raise UnknownItem(
            "; ".join(f"no item is named {item!r}{nearest(item, labels)}" for item in missing[:5])
        )


def check_columns(names: Iterable[str], columns: Sequence[str]) -> None:
    if missing := [name for name in names if name not in columns]:
        offer = f"its columns are {', '.join(map(repr, columns[:30]))}" if columns else "it has no columns"
        raise InvalidSpec(f"the file has no column {missing[0]!r}; {offer}")


def enumerated(names: Iterable[str]) -> str:
    """The names as a sentence lists them: "a, b and c"."""
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last
