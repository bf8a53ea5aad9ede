"""A price or a quantity belongs to its line, whatever sums it happens to resemble."""

import random

import pytest

import ruleveil
from tests.shop_lines import HEADER, lines_of, month_lines, takings


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_a_price_that_mostly_stays_the_same_is_no_running_total(tmp_path, seed):
    lines = month_lines(2, orders=300).splitlines(keepends=True)
    text = HEADER + "".join(lines[random.Random(seed).randrange(400) :])
    (tmp_path / "in.csv").write_text(text)
    data, spec = (
        ruleveil.read(tmp_path / "in.csv", transaction=["Order"], item="Item"),
        {"sensitive": [{"products": "coffee"}]},
    )
    ruleveil.sanitize(data, output=tmp_path / "out.csv", keep_columns="all", **spec)
    assert takings(lines_of((tmp_path / "out.csv").read_text())) == takings(lines_of(text))
