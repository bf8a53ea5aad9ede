"""The tables of docs/hiders.md come from the catalogue. Run this module to rewrite them."""

import json
import re
from collections import defaultdict

from ruleveil.catalogue import catalogue
from tests.support import ROOT

PAGE = ROOT / "docs" / "hiders.md"
MARK = "<!-- The rest is generated: python -m tests.library.catalogue.test_docs -->\n"


def table(title, headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return f"\n## {title}\n\n" + "".join(
        f"| {' | '.join(' '.join(c.split()) for c in line)} |\n" for line in lines
    )


def grouped(pairs):
    """From (key, hider) pairs, each key with the ids of its hiders."""
    groups = defaultdict(list)
    for key, hider in pairs:
        groups[key].append(f"`{hider.id}`")
    return [(key, ", ".join(ids)) for key, ids in groups.items()]


def split_departures(hider):
    """How it differs from its paper, and the closing sentence on what it was checked against."""
    return re.fullmatch(r"(.*?) ?((?:Not c|C)hecked against .*)", hider.departures).groups()


def methods():
    names = grouped((hider.same_as or hider.id, hider) for hider in catalogue())
    hiders = {hider.id: hider for hider in catalogue()}
    for name, ids in names:
        hider = hiders[name]
        summary = hider.summary + (" **Can fail.**" if hider.can_fail else "")
        yield [ids, summary, ", ".join(hider.edits)]


def honours():
    groups = grouped((", ".join(f"`{field}`" for field in hider.honours), hider) for hider in catalogue())
    commonest = max(groups, key=lambda group: len(group[1]))
    rows = [[ids, fields or "None"] for fields, ids in groups if (fields, ids) != commonest]
    return [*rows, ["Every other hider", commonest[0]]]


def options():
    takers = grouped(
        ((name, json.dumps(schema.get("default")), schema["description"]), hider)
        for hider in catalogue()
        for name, schema in hider.options["properties"].items()
    )
    return [[f"`{name}`", ids, f"`{default}`", text] for (name, default, text), ids in takers]


def page():
    published = [hider for hider in catalogue() if hider.departures]
    sources = grouped(((hider.origin, split_departures(hider)[0]), hider) for hider in published)
    evidence = grouped((split_departures(hider)[1], hider) for hider in published if not hider.same_as)
    return (
        PAGE.read_text("utf-8").partition(MARK)[0]
        + MARK
        + table("Catalogue", ["Hider and its other names", "Method", "Edits"], methods())
        + table("Spec fields that each hider honours", ["Hiders", "Fields"], honours())
        + table("Options", ["Option", "Hiders", "Default", "Meaning"], options())
        + table(
            "Sources and departures",
            ["Hiders", "Source", "How ours differs"],
            [[ids, *source] for source, ids in sources],
        )
        + table("What each hider was checked against", ["Evidence", "Hiders"], evidence)
    )


def test_the_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == page(), f"run: python -m {__name__}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
