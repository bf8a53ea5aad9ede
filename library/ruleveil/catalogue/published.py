"""The published hiders. published.toml describes them, so that listing them imports none of their code."""

import tomllib
from importlib.resources import files
from typing import Any

from ruleveil.catalogue import published_options
from ruleveil.catalogue.hider import Hider

_SOURCES = {
    "paper": "the paper",
    "outline": "the outline of the paper's algorithm",
    "abstract": "the paper's abstract",
    "survey": "a survey or restatement",
    "code": "a third party's implementation",
}


def _evidence(checked: list[str]) -> str:
    if not checked:
        return "Not checked against any source."
    sources = " and ".join(_SOURCES[source] for source in checked)
    return f"Checked against {sources}{'' if 'paper' in checked else ', not the full paper'}."


def _hider(hider_id: str, entry: dict[str, Any]) -> Hider:
    return Hider(
        id=hider_id,
        summary=entry["summary"],
        origin=entry["origin"],
        function=f"ruleveil.hiding.published.{entry['function']}",
        edits=frozenset(entry.get("edits", Hider.edits)),
        can_fail=entry.get("can_fail", False),
        honours=frozenset(entry.get("honours", Hider.honours)),
        options=getattr(published_options, entry["options"]) if "options" in entry else Hider.options,
        departures=f"{entry.get('departures', '')} {_evidence(entry.get('checked', []))}".strip(),
        same_as=entry.get("same_as"),
    )


_ENTRIES = tomllib.loads(files("ruleveil.catalogue").joinpath("published.toml").read_text("utf-8"))
HIDERS = tuple(
    _hider(name, _ENTRIES.get(entry.get("same_as"), {}) | entry) for name, entry in _ENTRIES.items()
)
