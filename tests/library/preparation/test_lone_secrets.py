"""A secret product that is in no transaction with anything else."""

import pytest

import ruleveil
from ruleveil.errors import NothingToHide
from tests.library.analyst import shop_baskets
from tests.library.helpers import read_rows, write_rows


@pytest.fixture
def send(tmp_path):
    """Sends baskets as the next release of a chain, and gives the number of lines in it."""
    reports = []

    def run(baskets, key="order", first=0):
        lines = [(first + k, item) for k, basket in enumerate(baskets) for item in basket]
        rows = [{"line": f"L{k}-{item}", "order": f"o{k}", "item": item} for k, item in lines]
        data = ruleveil.read(write_rows(tmp_path / "in.csv", rows), transaction=[key], item="item")
        spec = {"sensitive": [{"products": "roast"}], "based_on": reports[-1] if reports else None}
        result = ruleveil.sanitize(data, output=tmp_path / "out.csv", **spec)
        reports.append(tmp_path / f"{len(reports)}.json")
        result.save_report(reports[-1])
        return len(read_rows(result.output))

    return run


def without_roast(seed):
    return [basket for basket in shop_baskets(seed, 100) if "roast" not in basket]


def test_a_line_id_that_is_taken_for_the_key_is_refused(send):
    with pytest.raises(NothingToHide, match=r"such as 'roast', holds anything else.*keyed by line"):
        send(shop_baskets(1, 300), key="line")


def test_a_first_release_whose_secret_only_sells_alone_is_refused(send):
    with pytest.raises(NothingToHide, match="holds anything else"):
        send([*without_roast(1), *[["roast"]] * 10])


def test_a_later_release_may_sell_it_alone_but_not_be_keyed_by_line(send):
    send(shop_baskets(1, 400))
    week = [*without_roast(2), *[["roast"]] * 4]
    for _ in range(2):
        assert send(week, first=1000) == sum(map(len, week))
    assert send([["roast"]], first=2000) == 1
    with pytest.raises(NothingToHide, match="holds anything else"):
        send(shop_baskets(3, 300), key="line", first=3000)
