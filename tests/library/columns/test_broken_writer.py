"""The verifier finds a column that shows the edits, whatever the roles and the writer made of it."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.derived_columns import DERIVED, HARMLESS
from ruleveil.errors import ExposingColumn
from ruleveil.formats.layouts import reading
from ruleveil.formats.rewriting import formulas
from ruleveil.formats.roles import ColumnPlan

OF_THE_ORDER, OF_THE_LINE = ColumnPlan("order_detail"), ColumnPlan("line_detail", per_line=True)


@pytest.fixture
def mistake(monkeypatch):
    """Makes the table of roles say this of the column `X`."""

    def install(plan):
        decide = reading.decide_roles

        def mistaken(*arguments):
            table = decide(*arguments)
            return replace(
                table, plans={**table.plans, "X": replace(plan, holds_numbers=table["X"].holds_numbers)}
            )

        monkeypatch.setattr(reading, "decide_roles", mistaken)

    return install


@pytest.mark.parametrize(
    ("kind", "plan", "fault"),
    [
        *(
            (kind, OF_THE_ORDER, "lost a line")
            for kind in ("weight", "weight_with_packing", "points", "flag_for_the_secret", "first_product")
        ),
        *(
            (kind, OF_THE_LINE, "true order")
            for kind in (
                "key_inside",
                "tracking_number",
                "spread_discount",
                "line_tax",
                "rest_of_order",
                "rising_id",
                "reading",
                "expiry",
            )
        ),
        ("rank_by_price", OF_THE_LINE, "repeat"),
        ("serial_number", OF_THE_ORDER, "repeat"),
        ("scan_time", OF_THE_ORDER, "repeat"),
        ("category", OF_THE_ORDER, "not keep its value"),
        ("cost", OF_THE_ORDER, "repeat"),
        ("payment_id", OF_THE_LINE, "differ between the lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else value.role,
)
def test_a_wrong_role_is_caught(release, lines, rng, mistake, kind, plan, fault):
    lines["X"] = (DERIVED | HARMLESS)[kind](lines, rng)
    mistake(plan)
    with pytest.raises(ExposingColumn, match=f"'X' [^.]*{fault}") as failure:
        release(lines, keep_columns=["Date", "Quantity", "Price", "X"])
    assert failure.value.report.audit.exposing_columns == ["X"]


def test_under_all_the_column_is_left_out_and_the_rest_goes(release, lines, rng, mistake):
    lines["X"] = DERIVED["weight"](lines, rng)
    mistake(OF_THE_ORDER)
    sent, report = release(lines)
    assert list(sent) == list(lines)[:-1]
    assert "Left out: X, which tells which orders have lost a line." in report.headline


@pytest.mark.parametrize(("error", "fault"), [(0.5, "adds up"), (-1000, "negative")])
def test_a_total_that_is_worked_out_wrongly_is_caught(release, lines, monkeypatch, error, fault):
    lines["X"] = (lines.Quantity * lines.Price).groupby(lines.Order).transform("sum").round(2)
    spelled = formulas._spelled

    def once_wrong(cells, models, places, numbers, **more):
        return spelled(cells, models, places, numbers + error * (np.arange(len(numbers)) == 3), **more)

    monkeypatch.setattr(formulas, "_spelled", once_wrong)
    with pytest.raises(ExposingColumn, match=f"'X' [^.]*{fault}"):
        release(lines, keep_columns=["Quantity", "Price", "X"])
