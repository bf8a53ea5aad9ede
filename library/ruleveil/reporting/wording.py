"""Phrases that several notes share."""

from collections.abc import Sequence

_NAMED = 3


def some_of(names: Sequence[object]) -> str:
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return "; ".join(f"'{name}'" for name in names[:_NAMED]) + more
