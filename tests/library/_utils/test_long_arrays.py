"""Long arrays take shortcuts that short ones do not."""

import numpy as np
import pandas as pd
import pytest

from ruleveil._utils.arrays import numbered
from ruleveil.formats.texts import Texts

LENGTH = 150_000


@pytest.mark.parametrize("run", [1, 10])
def test_combinations_are_numbered_in_their_sorted_order(run):
    columns = np.repeat(
        np.random.default_rng(0).integers([[7], [10**6]], size=(2, LENGTH // run)), run, axis=1
    )
    assert (numbered(*columns) == pd.DataFrame(columns.T).groupby([0, 1]).ngroup()).all()


@pytest.mark.parametrize("last", [[], ["7"], ["099999"], ["99999", "99999"]])
def test_rising_keys_are_coded_as_any_others(last):
    keys = [*(str(number * 2 // 3) for number in range(LENGTH)), *last]
    codes, distinct = Texts.of(keys).encoded()
    expected_codes, expected = pd.factorize(np.array(keys, object))
    assert (codes.tolist(), list(distinct)) == (expected_codes.tolist(), list(expected))
