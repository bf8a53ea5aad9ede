"""Every hider that is installed."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from ruleveil.catalogue import published, search
from ruleveil.catalogue.hider import INVENTING, SHOWING, Feature, Hider, HiderInfo
from ruleveil.errors import InvalidSpec

DEFAULT_HIDER = "balanced"


@cache
def hiders() -> dict[str, Hider]:
    """By id. Another package adds one through the entry point group `ruleveil.hiders`."""
    added = [point.load() for point in entry_points(group="ruleveil.hiders")]
    found: dict[str, Hider] = {}
    for hider in (*search.HIDERS, *published.HIDERS, *added):
        found.setdefault(hider.id, hider)
    return found


def catalogue() -> list[HiderInfo]:
    return [
        HiderInfo(
            id=hider.id,
            summary=hider.summary,
            origin=hider.origin,
            default=hider.id == DEFAULT_HIDER,
            edits=sorted(hider.edits),
            can_fail=hider.can_fail,
            invents_data=bool(hider.edits & INVENTING),
            edits_show=bool(hider.edits & SHOWING),
            honours=sorted(hider.honours),
            options=hider.options.model_json_schema(),
            departures=hider.departures,
            same_as=hider.same_as,
        )
        for hider in hiders().values()
    ]


def check_hider(hider_id: str, options: Mapping[str, Any], needs: Iterable[Feature] = ()) -> None:
    """Raise `ValueError`, as pydantic's validators must, unless the hider exists and can do this."""
    hider = hiders().get(hider_id)
    if hider is None:
        nearest = get_close_matches(hider_id, hiders()) or list(hiders())
        raise ValueError(f"unknown hider {hider_id!r}; try {', '.join(nearest)}")
    try:
        hider.options.checked(options)
    except InvalidSpec as error:
        raise ValueError(f"options of {hider_id}: {error}") from None
    if refused := sorted(set(needs) - hider.honours):
        names = ["secrecy `unlinked`" if name == "unlinked" else name for name in refused]
        raise ValueError(f"{hider_id} cannot honour {', '.join(names)}; {DEFAULT_HIDER} can")
