import numpy as np
import pytest

from ruleveil.core.transactions import Transactions
from ruleveil.mining.links import Partners
from tests.library.analyst import baking_baskets, z_score


@pytest.mark.parametrize("unsold", [0, 200_000])
def test_a_ranking_holds_each_pairs_own_link(unsold):
    """With many labels, a class's items are sorted instead of being read off in order."""
    baskets = [basket for basket in baking_baskets(1) if len(basket) > 1][:300]
    sold = Transactions.from_baskets(baskets)
    data = sold.relabelled([*sold.labels, *(f"z{k:06}" for k in range(unsold))])
    ranking = Partners(data, np.zeros(len(data), np.int64)).of((data.ids["roast"],))
    others = [name for name in sold.labels if name != "roast"]
    expected = [z_score(baskets, "roast", [name]) for name in others]
    assert [ranking.link(data.ids[name]) for name in others] == pytest.approx(expected)
