"""Checking how a file was read, and correcting that without losing anything."""

import io
import signal
from contextlib import contextmanager

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.deployment import modes, until
from tests.library.formats.test_workbooks import LINES, as_xlsx
from tests.service.console.browsing import IMAGE, as_csv, shop
from tests.service.routes.releasing import key_with, new_recipient, release


def correct(console, *, more=True):
    console.press("Correct the reading")
    if more:
        console.unfold("More options")


def read_it(console, api):
    """The summary of the file's one reading."""
    console.press("Read it this way")
    expect(console.button("Correct the reading")).to_be_visible()
    return until(lambda: len(found := api.entries("/v1/datasets")) == 1 and found[0]["summary"])


def order_lines(orders):
    return [[f"o{order}", item] for order, basket in enumerate(shop(orders)) for item in basket]


@pytest.mark.exhaustive
def test_another_worksheet_does_not_keep_the_first_ones_title_and_totals(console, api):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["Sales in January"], ["Order", "Item"], *order_lines(20), ["Total"]):
        book.active.append(row)
    february = book.create_sheet("February")
    for row in (["Order", "Item"], *order_lines(30), ["o30", "tea"]):
        february.append(row)
    book.save(data)
    console.open(api.upload(data.getvalue(), sheet="Sheet", skip_rows=1, skip_footer=1))
    console.shows("Left out: 1 title row and 1 total row")
    correct(console)
    console.field("Worksheet").select_option("February")
    console.shows("will be looked for afresh")
    expect(console.field("Total rows to skip")).to_have_value("")
    assert read_it(console, api)["transactions"] == 31


@pytest.mark.exhaustive
def test_corrections_add_up_and_keep_the_marks_and_one_file(console, api):
    rows = [[order, f"c{len(item)}", item] for order, item in order_lines(60)] + [["o1", "c0", "Post, 1st"]]
    dataset = api.upload(
        as_csv([["Order", "StockCode", "Désignation"], *rows]).encode("cp1252"), encoding="cp1251"
    )
    marks = {"spec": {"sensitive": [{"products": "tea"}]}}
    api.put(f"/v1/datasets/{dataset['id']}/draft", json=marks)
    console.open(dataset)
    correct(console, more=False)
    console.field("Column Dйsignation").select_option("Item")
    console.follow("Secrets")
    console.shows("The correction has not been applied")
    assert read_it(console, api)["reading"]["item"] == "Dйsignation"

    correct(console)
    console.field("Items to ignore").first.fill("postage")
    console.press("Read it this way")
    console.shows("“postage” is typed but not picked")
    console.pick("Items to ignore", "post, 1st")
    expect(console.button("Remove Post, 1st")).to_be_visible()
    console.shows("Its rows still go out in the copy")
    console.field("Text encoding").fill("cp1252")
    expect(console.field("Column Dйsignation")).to_have_value("item")
    console.press("Read it this way")
    expect(console.field("Column Désignation")).to_have_value("item")
    reading = read_it(console, api)["reading"]
    assert (reading["item"], reading["ignore_items"]) == ("Désignation", ["Post, 1st"])
    console.shows("Ignored, and sent unchanged: Post, 1st.")

    console.follow("Secrets")
    console.shows("1 product marked as secret")
    console.page.go_back()
    console.shows("Items come from Désignation")


@pytest.mark.exhaustive
def test_an_interrupted_correction_ends_by_itself_and_a_failed_one_can_be_cancelled(console, api):
    rows = [[f"k{order}", item, f"z{order}"] for order, basket in enumerate(shop(30)) for item in basket]
    dataset = api.dataset(as_csv([["alpha", IMAGE, "gamma"], *rows]))
    assert dataset["error"]["code"] == "ambiguous_file"
    console.page.reload()
    console.shows("Needs your help")
    console.follow(dataset["name"])
    console.shows("This file can be read in more than one way")
    console.choose("Order lines")
    console.field("Column 1").select_option("Transaction id")
    console.field("Column 2").select_option("Item")
    console.page.get_by_role("combobox", name="First row").select_option("Names the columns")
    assert console.fits_a_phone()
    with console.page.expect_response("**/readings?*"):
        console.press("Read it this way")
    console.page.goto("about:blank")
    console.go("/")
    console.shows("30 transactions")
    expect(console.page.get_by_role("link", name=dataset["name"])).to_have_count(1)

    console.open(dataset)
    console.shows(f"Transactions are told apart by alpha. Items come from {IMAGE}.")
    correct(console, more=False)
    console.choose("A yes/no grid")
    console.press("Read it this way")
    console.shows("The file could not be read")
    console.open(dataset, "/secrets")
    console.shows("Your correction could not be applied")
    console.press("Cancel")
    console.shows("Read as order lines")
    assert until(lambda: [found["layout"] for found in api.entries("/v1/datasets")] == ["long"])


@contextmanager
def no_reading_starts(stack):
    stack.worker.popen.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        stack.worker.popen.send_signal(signal.SIGCONT)


with_a_worker_of_its_own = pytest.mark.parametrize("stack", modes("console")[:1], indirect=True)


@with_a_worker_of_its_own
def test_an_upload_can_be_cancelled_while_it_waits_to_be_read(console, api, stack):
    with no_reading_starts(stack):
        console.upload("shop.csv", as_csv(shop(30)))
        console.shows("Reading shop.csv")
        console.press("Cancel")
        console.shows("No files yet")
    assert api.entries("/v1/datasets") == []


@with_a_worker_of_its_own
@pytest.mark.exhaustive
def test_a_file_opens_though_its_old_reading_is_erased_meanwhile(console, api, stack):
    first = api.dataset(as_csv([["Order", "Item"], *order_lines(30)]))
    held = []
    with console.page.route(f"**/v1/datasets/{first['id']}", lambda route: held.append(route)):
        with no_reading_starts(stack):
            api.upload(b"", f"/v1/datasets/{first['id']}/readings", replace=True, ignore_items="eggs")
            console.open(first)
            until(lambda: console.page.wait_for_timeout(10) or held)
        until(lambda: len(api.entries("/v1/datasets")) == 1)
        held[0].continue_()
        console.shows("Ignored, and sent unchanged: eggs.")


@pytest.mark.exhaustive
def test_a_column_that_was_made_an_item_stays_one(console, api):
    console.open(api.upload(as_csv([[f"T{number}", *basket] for number, basket in enumerate(shop(30))])))
    console.shows("Transactions are told apart by 1")
    correct(console, more=False)
    console.field("Column 1").select_option("An item")
    items = read_it(console, api)["items"]
    correct(console)
    console.pick("Items to ignore", "eggs")
    expect(console.button("Remove eggs")).to_be_visible()
    assert read_it(console, api)["items"] == items - 1 > 30

    console.press("Show more items")
    console.shows(f"{items - 1} of {items - 1} items")
    console.field("Find an item").fill("T2")
    console.shows("5 of 11 items")


@pytest.mark.exhaustive
def test_a_wide_table_has_all_its_columns_and_takes_other_ranges(console, api):
    header = [f"a{column}" for column in range(70)]
    rows = [[row + 0.5, *("xy"[(row * column) % 2] for column in range(69))] for row in range(40)]
    console.open(api.upload(as_csv([header, *rows]), layout="table", header=True))
    correct(console)
    console.field("Find a column").fill("a69")
    console.field("Column a69").select_option("Other")
    console.field("Ranges for a number column").fill("2")
    summary = read_it(console, api)
    assert summary["other_columns"] == ["a69"]
    assert len(api.entries(f"/v1/datasets/{api.entries('/v1/datasets')[0]['id']}/items", q="a0=")) == 2


@pytest.mark.exhaustive
def test_hidden_columns_are_named_and_can_be_read_after_all(console, api):
    console.open(api.dataset(as_xlsx(LINES, hide=True)))
    console.shows("Hidden columns are left out of the reading and the copy: C.")
    correct(console)
    console.press("Cancel")
    correct(console)
    console.field("Hidden rows and columns").select_option("Read and release them")
    assert read_it(console, api)["items"] == 4
    console.shows("Hidden columns are read, and not hidden in the copy: C.")


@pytest.mark.exhaustive
def test_next_months_file_can_be_read_as_the_last_one_was(console, api):
    def month(first):
        rows = [[f"{first}{order}", f"c{len(item)}", item] for order, item in order_lines(60)]
        return as_csv([["Order", "StockCode", "Description"], *rows])

    new_recipient(api, "Tolliver", {"sensitive": [{"products": "tea"}]})
    january = api.upload(month("a"), name="january.csv", transaction="Order", item="Description")
    release(api, january["id"], recipient="Tolliver")
    console.follow("Recipients")
    console.follow("Tolliver")
    console.upload("february.csv", month("b"))
    console.shows("january.csv, their last file, was read differently")
    console.press("Read this file the same way")
    console.lacks("Items come from StockCode")
    console.press("Hide the secrets")
    console.shows("The secret product is hidden")


@pytest.mark.exhaustive
def test_a_key_column_that_the_file_lacks_is_no_longer_chosen(console, api):
    rows = as_csv([["Receipt", "Item"], *order_lines(20)])
    console.open(api.upload(rows, layout="long", header=True, transaction="Order", item="Item"))
    console.shows("no such column: Order")
    console.field("Column Receipt").select_option("Transaction id")
    assert read_it(console, api)["transactions"] == 20


@pytest.mark.exhaustive
def test_a_word_that_was_ignored_as_padding_is_brought_back(console, api):
    dataset = api.dataset(as_csv([*basket, "NA", "NA", "NA", "NA"][:5] for basket in shop(60)))
    assert dataset["summary"]["reading"]["ignore_items"] == ["NA"]
    console.open(dataset)
    correct(console)
    console.press("Remove NA")
    summary = read_it(console, api)
    assert (summary["reading"]["ignore_items"], summary["items"]) == ([], dataset["summary"]["items"] + 1)


@pytest.mark.exhaustive
def test_a_picture_gets_no_reading_form(console):
    console.upload("till.png", b"\x89PNG\r\n\x1a\n" + bytes(50))
    console.shows("The file is a picture")
    console.lacks("encoding")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("path", "button", "outcome"),
    [("datasets", "Choose a file", "has arrived"), ("catalogues", "Add a catalogue", "could not be read")],
)
def test_an_upload_stays_in_view_on_another_screen(console, path, button, outcome):
    held = []
    console.page.route(f"**/v1/{path}?name=*", lambda route: held.append(route))
    console.upload("slow.csv", "Sku\ntea\n", button)
    console.follow("Policies")
    tray = console.page.get_by_role("complementary", name="Uploads")
    expect(tray).to_contain_text("slow.csv…")
    held[0].continue_()
    expect(tray).to_contain_text(outcome)


@pytest.mark.exhaustive
def test_a_key_that_may_not_delete_can_give_up_a_failed_correction(visitor, api, stack):
    editor = key_with(stack, api, "read", "write")
    dataset = editor.dataset(as_csv([["Order", "Item"], *order_lines(20)]))
    path = f"/v1/datasets/{dataset['id']}"
    editor.put(f"{path}/draft", json={"spec": {"sensitive": [{"products": "tea"}]}}).raise_for_status()
    editor.post(f"{path}/readings", params={"item": "Nothing", "replace": True}).raise_for_status()
    visitor.sign_in(editor.key)
    expect(visitor.heading("Files")).to_be_visible()
    visitor.open(dataset)
    visitor.shows("Your correction could not be applied")
    visitor.press("Cancel")
    visitor.follow("Secrets")
    visitor.shows("Whatever goes with “tea”")
    assert len(api.entries("/v1/datasets", current=True)) == 1
