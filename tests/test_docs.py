"""Every relative reference in the README, the changelog and docs/ leads to a file, and to a heading in it."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    """The page's text without its blocks of code."""
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """The anchors that GitHub gives the page's headings, numbering those that repeat."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    slugs = Counter(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {*slugs, *(f"{slug}-{number}" for slug, count in slugs.items() for number in range(1, count))}


def broken_references(page):
    broken = []
    for reference in re.findall(r"\]\(([^)\s]+)", prose(page)):
        address = urlsplit(reference)
        if address.scheme:
            continue
        target = page.parent / unquote(address.path) if address.path else page
        if not target.exists() or (address.fragment and address.fragment not in anchors(target)):
            broken.append(reference)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_reference_leads_somewhere(page):
    assert broken_references(page) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    (tmp_path / "other.md").write_text("# The `gate`, again\n\n```sh\n# comment\n```\n")
    page = tmp_path / "page.md"
    page.write_text(
        "# Top\n\n[a](#top) [b](other.md#the-gate-again) [c](https://example.com/x#y)\n"
        "![d](gone.png) [e](#bottom) [f](other.md#comment)\n"
    )
    assert broken_references(page) == ["gone.png", "#bottom", "other.md#comment"]
