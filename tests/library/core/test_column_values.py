import math

import pytest

from ruleveil.core.column_values import numbers
from ruleveil.core.dates import date_orders, periods


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["2", "-3", "2.55", ".5", "1e3"], [2, -3, 2.55, 0.5, 1000]),
        (["$1,200.50", "-$4", "$-4", "(4.00)", "4-"], [1200.5, -4, -4, -4, -4]),
        (["3,50 €", "1.200,00", "-0,5", "7"], [3.5, 1200, -0.5, 7]),
        (["", "n/a", "12 kg", "1.2.3", "2024-01-05"], [math.nan] * 5),
    ],
)
def test_amounts_are_read_as_tills_write_them(texts, expected):
    assert numbers(texts).tolist() == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    "texts",
    [
        ["2025-01-02", "2025-01-31T23:59:00Z", "2025/3/4 8:26"],
        ["2/1/2025 8:26", "31/01/2025", "4.3.25"],
        ["1/2/2025 8:26", "1/31/2025", "03-04-2025"],
        ["2-Jan-2025", "Jan 31, 2025", "4 March 2025"],
        ["20250102", "20250131", "20250304"],
        ["20250102101500", "202501312359", "20250304T101500"],
        ["25-01-02", "25-01-31", "25-03-04"],
        ["Thursday, 02 January 2025", "Fri, 31 Jan 2025 10:15:00 GMT", "Tue Mar  4 10:15:00 2025"],
        ["January 2nd, 2025", "31JAN2025", "10:15 PM 4 March 2025"],
        ["45659", "45688.99", "45720,5"],
        ["1735812900", "1738367940", "1741083300000"],
    ],
)
def test_dates_fall_into_their_months_however_they_are_written(texts):
    assert periods([*texts, "", "soon", "2025-13-45"], "month") == [
        "2025-01",
        "2025-01",
        "2025-03",
        "",
        "",
        "",
    ]


def test_a_week_starts_on_monday_and_may_span_two_years():
    assert periods(["2024-12-29", "2024-12-30", "2025-01-05"], "week") == ["2024-W52", "2025-W01", "2025-W01"]


def test_dates_that_could_be_read_two_ways_are_read_as_told():
    texts = ["01/02/2025", "01/03/2025", "02/02/2025 9:00"]
    assert date_orders(texts) == ["dmy", "mdy"]
    assert periods(texts, "month", "dmy") == ["2025-02", "2025-03", "2025-02"]
    assert periods(texts, "month", "mdy") == ["2025-01", "2025-01", "2025-02"]
