import numpy as np

from ruleveil.releases.matching import pair_in_order


def test_a_line_is_never_paired_with_one_of_the_next_item():
    match, free = np.full(3, -1), np.ones(3, np.bool_)
    pair_in_order(np.array([7, 7, 9]), np.array([8, 7, 9]), match, free, np.arange(3))
    assert (match.tolist(), free.tolist()) == ([1, -1, 2], [True, False, False])
