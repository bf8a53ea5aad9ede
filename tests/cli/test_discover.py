from pathlib import Path

import pytest

TOLLIVER = ["--catalogue", "products.csv", "--products", "supplier:=Tolliver"]


@pytest.mark.usefixtures("example_shop")
def test_a_printed_mark_can_be_pasted_into_a_spec(ruleveil):
    out = ruleveil("discover", "2025-01.csv", *TOLLIVER, "--top", "1").out
    assert "all their products + biscuits [P014]" in out
    [mark] = [line.partition("Mark: ")[2] for line in out.splitlines() if "Mark: " in line]
    Path("spec.json").write_text(f'{{"sensitive": [{mark}]}}')
    again = ruleveil("discover", "2025-01.csv", *TOLLIVER, "--top", "2", "--spec", "spec.json").out
    assert (again.count("already hidden"), again.count("not hidden")) == (1, 1)
