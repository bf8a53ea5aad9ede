import numpy as np
import pytest

from ruleveil.core.transactions import Transactions
from ruleveil.mining import frequent_itemsets
from ruleveil.mining.recount import count_in


@pytest.mark.parametrize("width", [12, 1500])
def test_mined_itemsets_are_recounted_in_dense_and_in_sparse_rows(width):
    rng = np.random.default_rng(0)
    baskets = [{*map(str, rng.integers(width, size=4))} for _ in range(1500)] * 2
    data = Transactions.from_baskets(baskets)
    itemsets = frequent_itemsets(data, min_count=2)
    assert count_in(data, itemsets).tolist() == itemsets.counts.tolist()
    assert (2 * count_in(data.take(np.arange(1500)), itemsets)).tolist() == itemsets.counts.tolist()
