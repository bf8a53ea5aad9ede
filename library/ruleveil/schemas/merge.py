"""The one way in which a spec is laid over another: in the library, the client, the command and the API."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from ruleveil.catalogue import DEFAULT_HIDER

Fields = dict[str, Any]

_ADDED_TO = ("sensitive", "protect")
_ALTERNATIVES = {"min_support": "min_count", "min_count": "min_support"}


def merge_specs(base: BaseModel | Mapping[str, Any] | None, over: Mapping[str, Any]) -> Fields:
    """The fields of `over` replace those of `base`. The result is not yet validated.

    `sensitive` and `protect` add to the earlier lists, since replacing those would release a rule.
    One kind of support threshold displaces the other, and another hider does not inherit `options`.
    """
    fields = base.model_dump(exclude_unset=True) if isinstance(base, BaseModel) else dict(base or {})
    for name, alternative in _ALTERNATIVES.items():
        if over.get(name) is not None:
            fields.pop(alternative, None)
    if "hider" in over and over["hider"] != fields.get("hider", DEFAULT_HIDER):
        fields.pop("options", None)
    lists = {name: _joined(fields[name], over[name]) for name in _ADDED_TO if name in fields and name in over}
    return fields | dict(over) | lists


def _joined(earlier: Any, later: Any) -> Any:
    for entries in (earlier, later):
        if isinstance(entries, str | Mapping | BaseModel) or not isinstance(entries, Iterable):
            return entries  # Not a list, so validation will refuse it.
    earlier = list(earlier)
    return earlier + [entry for entry in later if entry not in earlier]
