"""Through the service, a file comes back in its own kind, and one that was misread gives no release."""

import io
import zipfile
from collections import Counter

import pytest
import xlwt

from ruleveil.client import Client
from ruleveil.errors import EditsWouldShow, NothingToHide
from tests.deployment import one_mode
from tests.library.formats.files import read_csv, read_xlsx, saved, write_csv, write_jsonl, write_parquet
from tests.support import random_baskets

FILLERS = random_baskets(1, 120, ["tea", "rye", "figs", "salt", "soap", "rice"], 4)
BASKETS = [["oat milk", "jam"] * (row % 4 == 0) + basket for row, basket in enumerate(FILLERS)]
HEADER = ["order", "item"]
LINES = [[f"A{order}", item] for order, basket in enumerate(BASKETS) for item in basket]
SPEC = {
    "sensitive": [{"antecedent": ["oat milk"], "consequent": ["jam"]}],
    "min_count": 3,
    "min_confidence": 0.6,
}


def as_xls():
    book, data = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Lines")
    for row, cells in enumerate([HEADER, *LINES]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(data)
    return data.getvalue()


def as_zip():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("march/lines.csv", write_csv(HEADER, LINES))
    return data.getvalue()


def read_zip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert archive.namelist() == ["lines.csv"]
        return read_csv(archive.read("lines.csv"))


@pytest.mark.parametrize(
    ("name", "make", "read", "ending", "media_type"),
    [
        ("shop.xls", as_xls, read_xlsx, ".xlsx", "spreadsheetml.sheet"),
        ("shop.zip", as_zip, read_zip, ".zip", "application/zip"),
    ],
    ids=["xls", "zip"],
)
@one_mode
def test_a_download_is_named_and_typed_as_what_it_holds(api, name, make, read, ending, media_type):
    job = api.run("sanitize", api.dataset(make(), name=name)["id"], **SPEC)
    response = api.get(job["links"]["output"])
    assert response.headers["Content-Type"].endswith(media_type)
    assert response.headers["Content-Disposition"].rstrip('"').endswith(ending)
    header, *lines = read(response.content)
    assert (header, Counter(item for _, item in lines)) == (HEADER, Counter(item for _, item in LINES))
    milk, jam = ({order for order, item in lines if item == wanted} for wanted in ("oat milk", "jam"))
    assert len(milk & jam) < 0.6 * len(milk)


@pytest.mark.parametrize(("write", "place"), [(write_jsonl, "line 2"), (write_parquet, "row 2")])
def test_a_nul_is_named_before_it_reaches_the_database(api, write, place):
    dataset = api.dataset(write(HEADER, [["A1", "tea"], ["A1", "ja\0m"], ["A2", "tea"]]))
    assert (dataset["status"], dataset["error"]["code"]) == ("failed", "unreadable_file")
    assert f"{place} has a NUL" in dataset["error"]["detail"]


@pytest.mark.parametrize(
    ("rows", "error", "code"),
    [
        ([["oat milk", "tea"], ["jam", "tea"]] * 10, NothingToHide, "nothing_to_hide"),
        ([[str(len(basket)), *basket] for basket in BASKETS], EditsWouldShow, "edits_would_show"),
    ],
    ids=["absent secret", "leading counts"],
)
@one_mode
def test_the_client_raises_the_cause_and_writes_nothing(stack, api, tmp_path, rows, error, code):
    path, output = saved(tmp_path, write_csv(rows[0], rows[1:])), tmp_path / "release.csv"
    literal = {"layout": "basket", "recognise": False}
    with Client(stack.service.url, api.key) as client, pytest.raises(error) as raised:
        client.sanitize(path, SPEC, output=output, reading=literal, secrecy="thresholds")
    assert raised.value.code == code
    assert not output.exists()
