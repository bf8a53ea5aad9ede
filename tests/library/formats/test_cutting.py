import gzip

import pyarrow.parquet as pq
import pytest

from ruleveil.formats import limits, scan
from tests.library.formats.files import LAYOUTS, random_file
from tests.library.formats.in_parts import cut_up, in_order, stitched


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(limits, "PART_CELLS", 60)


@pytest.mark.parametrize("container", ["csv", "tsv", "gzip", "parquet"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_parts_hold_the_transactions_and_are_stitched_to_the_input(tmp_path, layout, container):
    path, contents, options, _ = random_file(tmp_path, layout, container, 0)
    scanned = scan(path, **options)
    assert scanned.part_count > 1
    assert list(map(set, in_order(*cut_up(scanned, tmp_path)))) == list(map(set, contents))
    output = stitched(scanned, tmp_path)
    if container == "parquet":
        assert pq.read_table(output).equals(pq.read_table(path))
    elif container == "gzip":
        assert gzip.decompress(output.read_bytes()) == gzip.decompress(path.read_bytes())
    else:
        assert output.read_bytes() == path.read_bytes()
