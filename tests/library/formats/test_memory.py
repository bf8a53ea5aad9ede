"""What cannot fit is refused before it is read, with advice that fits."""

import gzip
import json
import shutil
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ruleveil
from ruleveil.errors import LimitExceeded
from ruleveil.formats import limits, memory, read, scan
from ruleveil.formats.containers.jsonl import JsonLines
from ruleveil.formats.containers.streamed import Streamed
from tests.library.formats.files import saved

LINES = [(3 * (n // 4), f"p{n % 23}", n % 3, n % 5) for n in range(4000)]
CSV = "order,item,qty,shelf\n" + "".join(",".join(map(str, line)) + "\n" for line in LINES)


@pytest.fixture
def two_megabytes(monkeypatch):
    monkeypatch.setattr(memory, "_JOB_MEGABYTES", 2)


@pytest.fixture
def full_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))


def test_a_small_gzip_of_too_many_rows_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(limits.ROWS, "most", 1000)
    monkeypatch.setattr(Streamed, "read_parts", None)
    with pytest.raises(LimitExceeded, match="more than 1,000 rows"):
        read(saved(tmp_path, gzip.compress(b"a\n" * 2**20)), layout="basket", header=False)


@pytest.mark.usefixtures("two_megabytes", "full_disk")
def test_a_file_that_fits_neither_memory_nor_the_disk_is_refused_unread(tmp_path, monkeypatch):
    pq.write_table(pa.table({"order": pa.repeat(1, 10**6), "item": pa.repeat(2, 10**6)}), tmp_path / "lines")
    monkeypatch.setattr(Streamed, "read_parts", None)
    with pytest.raises(LimitExceeded, match="of temporary space"):
        read(tmp_path / "lines")


@pytest.mark.usefixtures("full_disk")
def test_a_file_that_fits_memory_needs_no_disk(tmp_path):
    assert read(saved(tmp_path, CSV)).transactions.n == 1000


def test_a_job_is_not_refused_for_the_room_that_it_has_taken(tmp_path, request, monkeypatch):
    dataset = read(saved(tmp_path, CSV))
    request.getfixturevalue("full_disk")
    monkeypatch.setattr(memory, "_JOB_MEGABYTES", 0)
    assert ruleveil.sanitize(
        dataset, output=tmp_path / "copy", sensitive=[{"products": "p7"}]
    ).report.verified


@pytest.mark.usefixtures("two_megabytes")
def test_json_that_cannot_fit_is_refused_unread_with_the_advice_to_save_it_otherwise(tmp_path, monkeypatch):
    order = json.dumps({"order_id": 1, "line_items": [{"title": f"p{n}", "quantity": 1} for n in range(10)]})
    path = saved(tmp_path, f"{order}\n" * 1500)
    with monkeypatch.context() as patch:
        patch.setattr(JsonLines, "read", None)
        with pytest.raises(LimitExceeded, match="save it as CSV or Parquet"):
            scan(path)
    monkeypatch.setenv("RULEVEIL_JOB_MEMORY_MB", "200")
    assert read(path).transactions.n


@pytest.mark.usefixtures("two_megabytes")
def test_text_goes_past_the_limits_of_what_is_parsed_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(limits.BYTES, "most", 1000)
    monkeypatch.setattr(limits.CELLS, "most", 1000)
    assert read(saved(tmp_path, CSV)).transactions.n == 1000
