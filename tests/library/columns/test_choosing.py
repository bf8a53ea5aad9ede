"""Which columns go out, what the owner is told, and how that is corrected."""

import numpy as np
import pandas as pd
import pytest

import ruleveil
from benchmarks.derived_columns import DERIVED, PLAIN, SECRET
from ruleveil.errors import AmbiguousFile, ExposingColumn, InvalidSpec
from tests.library.columns import shopify
from tests.support import shared


def units_by_month(lines, dates):
    return lines.Quantity.groupby([lines.Product, dates.dt.month]).sum()


def halves(lines):
    is_march = lines.Date < "2025-04"
    return lines[is_march].copy(), lines[~is_march].copy()


def test_a_doubted_column_is_left_out_of_all_refused_by_name_and_sent_if_accepted(release, lines, rng):
    lines["Grams"] = DERIVED["weight"](lines, rng)
    sent, report = release(lines)
    assert (list(sent), report.columns_left_out, report.reservations) == (PLAIN, ["Grams"], [])
    with pytest.raises(
        ExposingColumn, match=r"'Grams' seems to rest on the order's lines.*accept_exposure"
    ) as failure:
        release(lines, keep_columns=["Grams"])
    assert failure.value.report.headline == "There is no copy, because Grams cannot be vouched for."
    sent, report = release(lines, accept_exposure=["Grams"])
    assert "Grams" in sent
    assert report.reservations == ["exposure_accepted"]


def test_the_preview_says_what_will_go_out(tmp_path, lines, rng):
    lines.assign(Grams=DERIVED["weight"](lines, rng)).to_csv(tmp_path / "in.csv", index=False)
    found = ruleveil.preview(tmp_path / "in.csv", sensitive=[{"products": SECRET}], keep_columns="all")
    assert [(each.name, each.role) for each in found.columns if not each.released] == [("Grams", "unknown")]


def test_a_role_corrects_a_doubt_but_does_not_get_past_the_verifier(release, lines, rng):
    lines["Tip"] = lines.Order.map(
        dict(zip(lines.Order, rng.integers(900, size=len(lines)) / 100, strict=True))
    )
    lines["Grams"] = DERIVED["weight"](lines, rng)
    assert release(lines)[1].columns_left_out == ["Tip", "Grams"]
    as_details = {name: {"role": "order_detail"} for name in ("Tip", "Grams")}
    assert release(lines, columns=as_details)[1].columns_left_out == ["Grams"]
    assert "Price" not in release(lines, columns={"Price": {"role": "unknown"}})[0]
    with pytest.raises(InvalidSpec, match="cannot change its role"):
        release(lines, columns={"Product": {"role": "store"}})
    with pytest.raises(InvalidSpec, match="no column 'Typo'"):
        release(lines, columns={"Typo": {"role": "store"}})


@pytest.mark.parametrize(
    "style", ["{first}.{last}{n}@example.com", "{first} {last}", "+44 20 7946 0{n:03}", "{n} {last} Street"]
)
def test_people_go_out_only_by_name(release, lines, style):
    numbers = lines.Customer.str[1:].astype(int)
    lines["X"] = [style.format(n=n, first=shopify.FIRST[n % 12], last=shopify.LAST[n // 12]) for n in numbers]
    assert release(lines)[1].columns_left_out == ["X"]
    assert "X" in release(lines, keep_columns=["X"])[0]


def test_the_report_speaks_only_of_what_the_file_holds(release, lines):
    sales = release(lines, keep_columns=[])[1].sales
    assert (sales.units, sales.money, sales.recounted, sales.totals_by) == (None, None, [], [])
    sales = release(lines)[1].sales
    assert (sales.units.total, sales.recounted) == (lines.Quantity.sum(), ["Quantity", "Price"])


def test_a_shopify_export_gets_a_release_that_adds_up(release, lines, rng):
    sent, report = release(shopify.export(lines, rng))
    assert report.reservations == []
    assert report.columns_left_out == ["Email", "Billing Name", "Billing Street", "Billing Phone", "Notes"]
    orders = sent.groupby("Order").first()
    gross = (sent["Lineitem quantity"] * sent["Lineitem price"]).groupby(sent.Order).sum()
    taxes = orders.filter(regex=r"Tax \d Value").sum(axis=1)
    assert np.allclose(orders.Subtotal + orders["Discount Amount"], gross)
    assert np.allclose(orders.Taxes, taxes)
    assert np.allclose(orders.Total, orders.Subtotal + orders.Shipping + taxes)
    assert np.allclose(orders["Refunded Amount"], orders.Total * (orders["Financial Status"] == "refunded"))


def test_a_fixed_discount_that_outgrows_an_order_is_left_out_with_its_total(release, lines):
    lines.loc[lines.Product == SECRET, "Price"] = 500.0
    gross = (lines.Quantity * lines.Price).groupby(lines.Order).transform("sum").round(2)
    lines["Voucher"] = 30.0 * ((lines.Order % 2 == 0) & (gross > 30))
    lines["Total"] = (gross - lines.Voucher).round(2)
    sent, _ = release(lines)
    assert list(sent) == PLAIN


@pytest.mark.parametrize("written", ["a column", "a sign", "a price list", "nothing"])
def test_a_price_stays_where_it_was_charged(release, lines, written):
    is_abroad = lines.Order % 3 == 0
    lines["Price"] = (lines.Price * np.where(is_abroad, 160, 1)).round(2)
    if written == "a sign":
        lines["Price"] = np.where(is_abroad, "¥", "€") + lines.Price.astype(str)
    elif written != "nothing":
        lines["X"] = np.where(is_abroad, *(("JPY", "EUR") if written == "a column" else ("north", "south")))
    sent, _ = release(lines)
    before, after = (each.groupby(["Product", "Price", each.Order % 3 == 0]).size() for each in (lines, sent))
    assert before.equals(after)


@pytest.mark.parametrize("with_price", [True, False])
def test_an_amount_that_shows_its_orders_own_discount_is_left_out(release, lines, with_price):
    lines["Amount"] = (lines.Quantity * lines.Price * (1 - lines.Order * 37 % 101 / 400)).round(2)
    assert release(lines if with_price else lines.drop(columns="Price"))[1].columns_left_out == ["Amount"]


@pytest.mark.parametrize("order", ["rising", "falling", "shuffled"])
def test_the_times_of_lines_leave_no_gap_and_no_double(release, lines, rng, order):
    lines["Date"] += " " + DERIVED["scan_time"](lines, rng)
    sent, _ = release(
        {"rising": lines, "falling": lines[::-1], "shuffled": lines.sample(frac=1, random_state=1)}[order]
    )
    gaps = pd.to_datetime(sent.Date).sort_values().groupby(sent.Order).diff().dt.total_seconds()
    assert gaps.dropna().between(1, 59).all()


def test_a_rise_in_prices_is_no_pointer(release, lines):
    lines["Price"] = (lines.Price * np.where(lines.Date > "2025-03-17", 1.1, 1)).round(2)
    assert list(release(lines)[0]) == PLAIN


@pytest.mark.parametrize("style", ["%y-%m-%d", "%d.%m.%y %H:%M", "%s", "%b %d, %Y"])
def test_months_are_exact_however_the_date_is_written_and_titled(release, lines, style):
    dates = pd.to_datetime(lines.Date)
    texts = (
        (dates - pd.Timestamp(0)).dt.total_seconds().astype(int)
        if style == "%s"
        else dates.dt.strftime(style)
    )
    sent, _ = release(lines.assign(Date=texts).rename(columns={"Date": "X"}))
    after = sent.Order.map(dates.groupby(lines.Order).first())
    assert units_by_month(sent, after).equals(units_by_month(lines, dates))


def test_dates_that_read_both_ways_are_a_question(release, lines):
    lines = lines[lines.Date.str[8:] <= "12"]
    lines = lines.assign(Date=pd.to_datetime(lines.Date).dt.strftime("%d/%m/%Y"))
    for spec in ({}, {"totals_by": ["Date:week"]}):
        with pytest.raises(AmbiguousFile, match=r"'01/03/2025' start with the day or the month.*date_order"):
            release(lines, **spec)
    sent, _ = release(lines, columns={"Date": {"date_order": "dmy"}})
    before, after = (units_by_month(each, pd.to_datetime(each.Date, dayfirst=True)) for each in (lines, sent))
    assert before.equals(after)


def test_two_dates_that_may_be_the_sales_are_a_question(release, lines):
    lines["A"] = (pd.to_datetime(lines.Date) + pd.Timedelta(days=9)).dt.strftime("%Y-%m-%d")
    lines = lines.rename(columns={"Date": "B"})
    with pytest.raises(AmbiguousFile, match="which of 'B', 'A' is the date of the sale"):
        release(lines)
    assert release(lines, columns={"A": {"role": "date"}})[1].sales.totals_by[-1].startswith("A:")


def test_a_date_that_cannot_be_read_is_noted(release, lines):
    report = release(lines.assign(Date=lines.Date.str[8:] + ". März 25"))[1]
    assert report.sales.totals_by == []
    assert any("totals are not kept" in note and "'Date'" in note for note in report.notes)


def test_a_date_that_joins_a_chain_late_is_not_called_exact(release, lines):
    release(lines, "first", keep_columns=["Quantity"])
    sent, report = release(lines, keep_columns=["Quantity", "Date"], based_on="first")
    assert not units_by_month(sent, pd.to_datetime(sent.Date)).equals(
        units_by_month(lines, pd.to_datetime(lines.Date))
    )
    assert report.sales.totals_by == []
    assert "Earlier releases did not have 'Date'." in report.notes


def test_a_chain_keeps_the_order_of_its_dates(release, lines):
    march, april = halves(lines)
    march, april = (
        each.assign(Date=pd.to_datetime(each.Date).dt.strftime("%d/%m/%Y")) for each in (march, april)
    )
    release(march, "march")
    assert release(april[april.Date.str[:2] <= "12"], based_on="march")[1].verified


def test_a_chains_columns_do_not_change_in_silence(release, lines, rng):
    march, april = halves(lines.assign(Code=lines.Order % 7, Grams=DERIVED["weight"](lines, rng)))
    assert release(march, "march")[1].columns_left_out == ["Grams"]
    _, report = release(april.assign(Grams=april.Order % 5), based_on="march")
    assert "Grams, which was left out of this recipient's earlier files" in report.headline
    with pytest.raises(ExposingColumn, match=r"'Code' tells which orders.*has been getting 'Code'"):
        release(april.assign(Code=april.Grams), based_on="march")


def test_the_ordinary_columns_of_online_retail_go_out():
    roles = ruleveil.read(shared("data/online_retail_2010-12-01.csv")).summary.roles
    assert [(column.role, column.doubt, column.personal) for column in roles] == [
        (role, None, False)
        for role in ("key", "item", "product_detail", "quantity", "date", "price", "customer", "order_detail")
    ]


@pytest.mark.parametrize("refunds", [0, 1])
def test_a_chain_goes_on_through_a_month_with_hardly_a_refund(release, lines, refunds):
    total = (lines.Quantity * lines.Price).groupby(lines.Order).transform("sum").round(2)
    march, april = halves(lines.assign(Refunded=total * (lines.Order % 20 == 0)))
    release(march, "march")
    refunded = april.Order[april.Product == SECRET].head(refunds)
    sent, _ = release(april.assign(Refunded=total * april.Order.isin(refunded)).dropna(), based_on="march")
    now = (sent.Quantity * sent.Price).groupby(sent.Order).transform("sum")
    assert np.allclose(sent.Refunded, now * sent.Order.isin(refunded))


@pytest.mark.parametrize("price", ["{:.3E}", "{:.2f} kr", "{:.2f}-"])
def test_prices_are_recounted_however_they_are_written(release, lines, price):
    sales = release(lines.assign(Price=lines.Price.map(price.format)))[1].sales
    assert abs(sales.money.total) == pytest.approx((lines.Quantity * lines.Price).sum())


def test_roles_need_no_titles(release, lines):
    lines["Amount"] = (lines.Quantity * lines.Price * np.where(lines.Order % 2, 0.9, 1)).round(2)
    roles = ["date", "customer", "quantity", "price", "amount"]
    for count in (4, 5):
        untitled = lines.iloc[:, : 2 + count].set_axis(
            ["Order", "a", "b", "Product", *"cde"][: 2 + count], axis=1
        )
        columns = release(untitled)[1].columns
        assert [each.role for each in columns if each.released and len(each.name) == 1] == roles[:count]


def test_two_notes_that_name_the_secret_keep_their_column_at_home(release, lines):
    noted = lines.Order[lines.Product == SECRET].unique()[[3, 30]]
    lines["Note"] = np.where(lines.Order.isin(noted), f"wrap the {SECRET.upper()}, please", "")
    assert "Note, which names an item in orders that have lost it" in release(lines)[1].headline


def test_a_file_too_small_to_test_a_line_column_does_not_send_it(release, lines, rng):
    lines = lines.assign(X=DERIVED["tracking_number"](lines, rng))
    assert release(lines[lines.Order < lines.Order.min() + 14], sensitive=[{"products": "p0*"}])[
        1
    ].columns_left_out == ["X"]
