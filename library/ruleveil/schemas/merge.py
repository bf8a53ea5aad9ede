"""The one way in which a spec is laid over another: in the library, the client, the command and the API."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from ruleveil.catalogue import DEFAULT_HIDER

Fields = dict[str, Any]

_ADDED_TO = ("sensitive", "protect")
_DETAILS = ("for", "except", "refers_to")
_ALTERNATIVES = {"min_support": "min_count", "min_count": "min_support"}


def merge_specs(base: BaseModel | Mapping[str, Any] | None, over: Mapping[str, Any]) -> Fields:
    """The fields of `over` replace those of `base`. The result is not yet validated.

    `sensitive` and `protect` add to the earlier lists, since replacing those would release a rule.
    For the same reason, `columns` are merged column by column and field by field.
    One kind of support threshold displaces the other, and another hider does not inherit `options`.
    """
    fields = base.model_dump(exclude_unset=True) if isinstance(base, BaseModel) else dict(base or {})
    for name, alternative in _ALTERNATIVES.items():
        if over.get(name) is not None:
            fields.pop(alternative, None)
    if "hider" in over and over["hider"] != fields.get("hider", DEFAULT_HIDER):
        fields.pop("options", None)
    lists = {name: _joined(fields[name], over[name]) for name in _ADDED_TO if name in fields and name in over}
    if "columns" in fields and "columns" in over:
        lists["columns"] = _merged_columns(fields["columns"], over["columns"])
    return fields | dict(over) | lists


def _merged_columns(earlier: Any, later: Any) -> Any:
    if not (isinstance(earlier, Mapping) and isinstance(later, Mapping)):
        return later if isinstance(earlier, Mapping) else earlier  # Validation will refuse it.
    return {**earlier, **{name: _merged_column(earlier.get(name), own) for name, own in later.items()}}


def _merged_column(earlier: Any, later: Any) -> Any:
    """Another treatment does not inherit the details of the earlier one, and a null undoes nothing."""
    was, now = (each.model_dump() if isinstance(each, BaseModel) else each for each in (earlier, later))
    if not (isinstance(was, Mapping) and isinstance(now, Mapping)):
        return later
    now = {field: value for field, value in now.items() if value is not None}
    is_restated = "send" in now and (now["send"] == "blank" or now["send"] != was.get("send"))
    return {field: value for field, value in was.items() if not (is_restated and field in _DETAILS)} | now


def _joined(earlier: Any, later: Any) -> Any:
    for entries in (earlier, later):
        if isinstance(entries, str | Mapping | BaseModel) or not isinstance(entries, Iterable):
            return entries  # Not a list, so validation will refuse it.
    earlier = list(earlier)
    return earlier + [entry for entry in later if entry not in earlier]
