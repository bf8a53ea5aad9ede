"""An item that starts like a formula stays text in every CSV file that these methods write."""

import json

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from ruleveil._utils.spreadsheet_cells import cell_of, text_of
from tests.library.sharing.helpers import rows_of, sides_in

FORMULAS = ["=1+1", "+A1", "-1+1", "@SUM(A1)"]
PLAIN = ["-5", "tea", '"jam"']
LOOKALIKE = '"=1+1"'
CELLS = {*PLAIN, *map(json.dumps, [*FORMULAS, LOOKALIKE])}
READ = ["in.xlsx", "--transaction", "order", "--item", "item"]
MINE = ["--min-support", "0.3", "--min-confidence", "0.8"]


@pytest.fixture
def workbook(tmp_path):
    """Half of the orders hold `=1+1` and `tea`, and the others all the other items."""
    baskets = [["=1+1", "tea"], [*FORMULAS[1:], "-5", '"jam"', LOOKALIKE]] * 100
    lines = [(f"R{2 * order}", item) for order, basket in enumerate(baskets) for item in basket]
    with xlsxwriter.Workbook(tmp_path / "in.xlsx", {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for row, line in enumerate([("order", "item"), *lines]):
            sheet.write_row(row, 0, line)


def test_anonymize(command, workbook):
    assert command("anonymize", *READ, "-o", "out.csv").code == 0
    assert {cell for row in rows_of("out.csv") for cell in row} == CELLS


def test_randomize_and_mining_its_file(command, workbook):
    assert command("randomize", *READ, "-p", "0.999", "--min-support", "0.3", "-o", "out.csv").code == 0
    assert set(rows_of("out.csv")[0][1:]) == CELLS
    assert command("mine-randomized", "out.csv", *MINE, "-o", "estimated.csv").code == 0
    assert command("mine", *READ, *MINE, "-o", "true.csv").code == 0
    assert (frozenset(["=1+1"]), frozenset(["tea"])) in sides_in("estimated.csv")
    assert sides_in("estimated.csv") == sides_in("true.csv")


def test_share_rules(command, workbook):
    assert command("share-rules", *READ, *MINE, "--hide-products", "+A1", "-o", "out.csv").code == 0
    assert (frozenset(["=1+1"]), frozenset(["tea"])) in sides_in("out.csv")
    assert not [cell for row in rows_of("out.csv") for cell in row if cell[0] in "=+-@"]


@given(st.text('="\\ \t1-a', max_size=6), st.integers(0, 3))
def test_any_text_is_read_back_as_it_was(text, quotings):
    for _ in range(quotings):
        text = json.dumps(text)
    assert text_of(cell_of(text)) == text
    assert not cell_of(text).lstrip().startswith("=")
