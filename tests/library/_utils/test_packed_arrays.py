from io import BytesIO

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from ruleveil._utils.packed_arrays import read_packed, write_packed

TYPES = st.sampled_from([np.int8, np.int32, np.int64, np.uint8, np.bool_, np.float32])


@settings(derandomize=True, deadline=None)
@given(arrays(TYPES, array_shapes(max_dims=2, min_side=0, max_side=6)))
def test_an_array_comes_back_as_it_was_whether_it_was_packed_or_only_saved(array):
    write_packed({"a": array}, packed := BytesIO())
    np.savez(saved := BytesIO(), a=array)
    for content in (packed.getvalue(), saved.getvalue()):
        [(name, found)] = read_packed(BytesIO(content)).items()
        assert (name, found.dtype, found.shape) == ("a", array.dtype, array.shape)
        assert found.tobytes() == array.tobytes()


def test_numbers_that_run_on_take_next_to_no_room():
    write_packed({"a": np.arange(1_000_000)}, file := BytesIO())
    assert file.tell() < 10_000
