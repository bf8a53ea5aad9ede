"""Tables, and baskets of one length, where a move must be a swap."""

import random
from collections import Counter

import pytest

from tests.library.helpers import rule

SECRET = rule("odour=foul=>kind=bad")


def specimens(n=900):
    rng = random.Random(3)
    for _ in range(n):
        is_bad = rng.random() < 0.45
        odour = rng.choices(["foul", "none", "sweet"], [8, 1, 1] if is_bad else [1, 6, 3])[0]
        cap = rng.choices(["red", "brown"], [3, 1] if is_bad else [1, 3])[0]
        yield {"cap": cap, "kind": "bad" if is_bad else "good", "odour": odour, "ring": rng.choice("xyz")}


def share_bad(rows, column, value):
    kinds = [row["kind"] for row in rows if row[column] == value]
    return kinds.count("bad") / len(kinds)


@pytest.fixture(params=["table", "baskets"])
def hide_rows(request, hide):
    def run(rows, **spec):
        if request.param == "table":
            return hide(rows, layout="table", **spec)[0]
        output, _ = hide([[f"{column}={value}" for column, value in row.items()] for row in rows], **spec)
        assert {len(basket) for basket in output} == {4}
        return [dict(item.split("=") for item in basket) for basket in output]

    return run


def test_a_rule_is_unlinked_by_swaps_within_its_columns(hide_rows):
    rows = list(specimens())
    output = hide_rows(rows, sensitive=[SECRET])
    assert share_bad(rows, "odour", "foul") > 0.8
    assert share_bad(output, "odour", "foul") == pytest.approx(0.45, abs=0.07)
    for column in rows[0]:
        assert Counter(row[column] for row in output) == Counter(row[column] for row in rows)
    assert [(row["cap"], row["ring"]) for row in output] == [(row["cap"], row["ring"]) for row in rows]


@pytest.mark.parametrize(
    "marks", [[{"match": {"consequent": "kind=bad"}}], [{"products": "kind=*"}]], ids=str
)
def test_nothing_predicts_a_secret_value_and_no_other_column_changes(hide_rows, marks):
    rows = list(specimens())
    output = hide_rows(rows, sensitive=marks)
    assert Counter(row["kind"] for row in output) == Counter(row["kind"] for row in rows)
    assert [row | {"kind": ""} for row in output] == [row | {"kind": ""} for row in rows]
    for column, value in [("odour", "foul"), ("odour", "none"), ("cap", "red")]:
        assert share_bad(output, column, value) == pytest.approx(0.45, abs=0.08)


def test_a_protected_value_is_never_swapped(hide_rows):
    rows = list(specimens())
    output = hide_rows(rows, sensitive=[SECRET], protect=["kind=good", "odour=sweet"])
    assert share_bad(output, "odour", "foul") < 0.55
    assert [(row["kind"], row["odour"] == "sweet") for row in output] == [
        (row["kind"], row["odour"] == "sweet") for row in rows
    ]


def test_a_table_can_be_unlinked_by_dropping_rows_alone(hide):
    rows = list(specimens())
    output, _ = hide(
        rows,
        layout="table",
        sensitive=[SECRET],
        stand_ins="keep",
        options={"edits": ["remove"], "effort": "fast"},
    )
    overall = sum(row["kind"] == "bad" for row in output) / len(output)
    assert share_bad(output, "odour", "foul") < overall + 0.15
    assert not Counter(map(str, output)) - Counter(map(str, rows))
