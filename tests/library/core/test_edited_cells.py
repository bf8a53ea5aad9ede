import numpy as np
import pytest

from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits

LABELS = tuple("abcdef")


def data_of(cells, n_rows):
    rows, items = np.array(sorted(cells), np.int64).reshape(-1, 2).T
    return Transactions.from_pairs(rows[::-1], items[::-1], LABELS, n_rows)


def cells_of(data):
    return [(row, item) for row in range(len(data)) for item in data.row(row).tolist()]


@pytest.mark.parametrize("seed", range(30))
def test_edits_and_look_ups_agree_with_sets_of_cells(seed):
    rng = np.random.default_rng(seed)

    def drawn(n_rows, share):
        return {*map(tuple, np.argwhere(rng.random((n_rows, len(LABELS))) < share).tolist())}

    was, added = drawn(12, seed % 5 / 5), drawn(12 + seed % 3, 0.1)
    removed = was & drawn(12, 0.3)
    now, before = was - removed | added, data_of(was, 12)
    after = Edits.of(removed, added).apply(before)
    assert cells_of(after) == sorted(now)
    for old, new, edits in (
        (was, now, Edits.between(before, after)),
        (now, was, Edits.between(after, before)),
    ):
        assert [*map(tuple, edits.removed.tolist())] == sorted(old - new)
        assert [*map(tuple, edits.added.tolist())] == sorted(new - old)
    places = {cell: place for place, cell in enumerate(sorted(was))}
    assert after.cells_in(before).tolist() == [places.get(cell, -1) for cell in sorted(now)]
    wanted = rng.integers(-1, [15, 6], (40, 2))
    assert before.find(*wanted.T).tolist() == [places.get(tuple(cell), -1) for cell in wanted.tolist()]
    assert [*before.relabelled([*"bdez"])] == [tuple(x for x in row if x in "bde") for row in before]
