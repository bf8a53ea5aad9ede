"""Columns that follow from the order give a recipient nothing. `benchmarks.columns` tries more files."""

import numpy as np
import pytest

import ruleveil
from benchmarks.columns import FOUND, trial
from benchmarks.derived_columns import DERIVED, HARMLESS, PLAIN, order_lines

REWRITTEN = {"scan_time", "sum_so_far", "rising_id", "tax_by_order", "key_as_number", "points"}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sampled
def test_a_derived_column_is_doubted_or_rewritten_and_a_harmless_one_is_neither(tmp_path, seed):
    rng = np.random.default_rng(seed)
    plain, kinds = order_lines(rng, 300), list(DERIVED | HARMLESS)
    for some in np.array_split(rng.permutation(kinds), 8):
        titles = {f"X{letter}": kind for letter, kind in zip("abcdefgh", some, strict=False)}
        plain.assign(
            **{title: (DERIVED | HARMLESS)[kind](plain, rng) for title, kind in titles.items()}
        ).to_csv(tmp_path / "in.csv", index=False)
        roles = {
            column.name: column
            for column in ruleveil.read(
                tmp_path / "in.csv", transaction=["Order"], item="Product"
            ).summary.roles
        }
        assert [roles[name].role for name in PLAIN] == [
            "key",
            "date",
            "customer",
            "item",
            "quantity",
            "price",
        ]
        for title, kind in titles.items():
            if kind in DERIVED:
                assert roles[title].doubt or (roles[title].formula and kind in REWRITTEN), kind
            else:
                assert not roles[title].doubt, kind


@pytest.mark.parametrize("seed", [9, 26, 28, 29])
@pytest.mark.sampled
def test_a_recipient_finds_no_true_order(tmp_path, seed):
    assert max(record["lead"] or 0 for record in trial(seed, tmp_path)) < FOUND


@pytest.mark.parametrize("seed", [0, 22])
@pytest.mark.sampled
def test_the_recipient_does_find_them_in_columns_that_go_out_as_they_are(tmp_path, seed):
    assert trial(seed, tmp_path, accept=True)[0]["lead"] >= FOUND
