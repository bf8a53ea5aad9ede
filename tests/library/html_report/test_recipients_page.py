"""What the page says of the catalogue, the chosen rows and the other recipients."""

import pytest

import ruleveil
from ruleveil.html_report import render
from ruleveil.releases import Background
from tests.library.analyst import shop_lines
from tests.library.helpers import write_rows
from tests.library.html_report.pages import MARKUP, text

pytestmark = pytest.mark.slow


@pytest.fixture
def release(tmp_path):
    lines = write_rows(tmp_path / "in.csv", list(shop_lines(1, months=[1])))
    dataset = ruleveil.read(lines, transaction=["order"], item="item")
    catalogue = write_rows(tmp_path / "products.csv", [{"item": "roast", "name": "Dark Roast"}])
    return lambda product, **spec: ruleveil.sanitize(
        dataset, output=tmp_path / "out", catalogue=catalogue, sensitive=[{"products": product}], **spec
    )


def test_the_chosen_rows_are_in_words(release):
    rows = {"store": ["north", MARKUP], "date": {"since": "2025-01-05"}}
    report = release("roast", rows=rows).report
    assert f"Only those whose store is north or {MARKUP} and date is 2025-01-05 or later." in text(report)
    assert MARKUP not in render(report)
    assert "Rows sent" not in text(release("roast").report)


def test_pooling_is_shown_with_the_catalogues_names_if_the_copies_differ(release):
    others = Background(others={MARKUP: release("crib").own_ledger()})
    report = release("roast", background=others).report
    differing = report.pooling[0].differing_transactions
    learned = f"100% Dark Roast roast 100% {report.descriptions['crib']} crib"
    row = f"{MARKUP} 500 transactions in common, {differing} edited differently {learned}"
    assert row in text(report)
    assert MARKUP not in render(report)
    assert "compare their copies" not in text(release("crib", background=others).report)
