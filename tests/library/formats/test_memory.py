"""What cannot fit in memory is refused before it is read, with advice that fits."""

import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ruleveil.errors import LimitExceeded
from ruleveil.formats import limits, memory, read, scan
from ruleveil.formats.containers.delimited import Delimited
from ruleveil.formats.containers.jsonl import JsonLines
from tests.library.formats.files import saved

LINES = [(3 * (n // 4), f"p{n % 23}", n % 3, n % 5) for n in range(4000)]
CSV = "order,item,qty,shelf\n" + "".join(",".join(map(str, line)) + "\n" for line in LINES)


@pytest.fixture
def two_megabytes(monkeypatch):
    monkeypatch.setattr(memory, "_JOB_MEGABYTES", 2)


def test_a_small_gzip_of_too_many_rows_is_refused_unread(tmp_path, monkeypatch):
    path = saved(tmp_path, gzip.compress(b"a\n" * 2**20) * 60)
    monkeypatch.delattr(Delimited, "read")
    with pytest.raises(LimitExceeded, match=r"more than 50,000,000 rows.* in parts"):
        read(path, layout="basket", header=False)


def test_a_small_parquet_file_of_too_many_cells_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_JOB_MEGABYTES", 40)
    pq.write_table(pa.table({"order": pa.repeat(1, 10**6), "item": pa.repeat(2, 10**6)}), tmp_path / "lines")
    with pytest.raises(LimitExceeded, match="reading the file in one piece would take"):
        read(tmp_path / "lines")


@pytest.mark.usefixtures("two_megabytes")
def test_items_that_share_a_cell_count_too(tmp_path, monkeypatch):
    baskets = ("|".join(f"p{(n * k) % 97}" for k in range(1, 60)) for n in range(1, 700))
    path = saved(tmp_path, "id,items\n" + "".join(f"{3 * n},{items}\n" for n, items in enumerate(baskets)))
    with pytest.raises(LimitExceeded, match="RULEVEIL_JOB_MEMORY_MB"):
        read(path)
    monkeypatch.setenv("RULEVEIL_JOB_MEMORY_MB", "20")
    assert read(path).transactions.n == 699


@pytest.mark.usefixtures("two_megabytes")
def test_json_that_cannot_fit_is_refused_unread_with_the_advice_to_save_it_otherwise(tmp_path, monkeypatch):
    order = json.dumps({"order_id": 1, "line_items": [{"title": f"p{n}", "quantity": 1} for n in range(10)]})
    monkeypatch.setattr(JsonLines, "read", None)
    with pytest.raises(LimitExceeded, match="save it as CSV or Parquet"):
        scan(saved(tmp_path, f"{order}\n" * 1500))


@pytest.mark.usefixtures("two_megabytes")
def test_a_file_that_can_be_read_is_refused_for_a_job_with_too_many_columns(tmp_path, monkeypatch):
    dataset = read(path := saved(tmp_path, CSV))
    dataset.check_writable(["qty"], adds=False, unknowns=False)
    with pytest.raises(LimitExceeded, match="sanitizing the file in one piece"):
        dataset.check_writable(["qty", "shelf"], adds=False, unknowns=False)
    monkeypatch.setattr(limits, "PART_CELLS", 5000)
    assert scan(path).whole().transactions.n == 1000
    with pytest.raises(LimitExceeded, match="work in parts"):
        scan(path).check_fits_whole(kept_columns=2)


@pytest.mark.usefixtures("two_megabytes")
def test_a_scan_goes_past_the_limits_of_reading_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PART_CELLS", 20_000)
    monkeypatch.setattr(limits.BYTES, "most", 1000)
    scanned = scan(saved(tmp_path, CSV + CSV.partition("\n")[2] * 2))
    assert scanned.part_count == 4
    with pytest.raises(LimitExceeded, match="work in parts"):
        scanned.whole()
