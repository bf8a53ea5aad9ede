"""The tables of docs/hiders.md come from the catalogue. Run this module to rewrite them."""

import json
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


def page():
    methods = [
        [
            f"`{hider.id}`",
            f"Another name for `{hider.same_as}`." if hider.same_as else hider.summary,
            ", ".join(hider.edits),
            "yes" if hider.can_fail else "no",
            "yes" if hider.invents_data else "no",
            ", ".join(hider.honours),
        ]
        for hider in catalogue()
    ]
    takers = defaultdict(list)
    for hider in catalogue():
        for name, schema in hider.options["properties"].items():
            takers[name, json.dumps(schema.get("default")), schema["description"]].append(f"`{hider.id}`")
    options = [
        [f"`{name}`", ", ".join(ids), f"`{default}`", text] for (name, default, text), ids in takers.items()
    ]
    sources = [[f"`{hider.id}`", hider.origin, hider.departures] for hider in catalogue()]
    return (
        PAGE.read_text("utf-8").partition(MARK)[0]
        + MARK
        + table("Catalogue", ["Hider", "Method", "Edits", "Can fail", "Invents data", "Honours"], methods)
        + table("Options", ["Option", "Hiders", "Default", "Meaning"], options)
        + table("Sources and departures", ["Hider", "Origin", "This reading"], sources)
    )


def test_the_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == page(), f"run: python -m {__name__}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
