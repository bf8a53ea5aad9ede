"""The table of published hiders in docs/hiders.md comes from the catalogue. Run this module to rewrite it."""

from collections import defaultdict

from ruleveil.catalogue import catalogue
from tests.support import ROOT

PAGE = ROOT / "docs" / "hiders.md"
MARK = "<!-- The rest is generated: python -m tests.library.catalogue.test_docs -->\n"


def page():
    by_source = defaultdict(list)
    for hider in catalogue():
        if hider.departures:
            by_source[hider.origin].append(f"`{hider.id}`")
    rows = [f"| {', '.join(ids)} | {source} |\n" for source, ids in by_source.items()]
    written_by_hand = PAGE.read_text("utf-8").partition(MARK)[0]
    return written_by_hand + MARK + "\n| Hiders | Source |\n| --- | --- |\n" + "".join(rows)


def test_the_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == page(), f"run: python -m {__name__}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
