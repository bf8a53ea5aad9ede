"""A bucket that has the limits of AWS, scaled down."""

import asyncio
import random

import pytest

from ruleveil.errors import LimitExceeded
from ruleveil_store.blobs import bucket, open_blobs
from ruleveil_store.errors import BlobsUnreachable, FileMissing
from ruleveil_store.outages import logged_outage
from ruleveil_store.settings import Settings
from tests.s3 import s3_bucket

pytestmark = pytest.mark.xdist_group("s3")

MB = 2**20
CONTENT = random.Random(0).randbytes(11 * MB)


@pytest.fixture
def s3():
    with s3_bucket() as mock:
        mock.most_parts = 2
        mock.most_copied = MB
        yield mock


@pytest.fixture
def blobs(s3):
    return open_blobs(Settings(max_upload_mb=11, **s3.settings))


def by_stream(blobs, s3, folder):
    async def chunks():
        for start in range(0, len(CONTENT), MB):
            yield CONTENT[start : start + MB]

    asyncio.run(blobs.put_stream("1/large", chunks()))


def from_file(blobs, s3, folder):
    (folder / "large").write_bytes(CONTENT)
    blobs.put_file("1/large", folder / "large")


def from_memory(blobs, s3, folder):
    blobs.write("1/large", memoryview(CONTENT))


def by_copy(blobs, s3, folder):
    s3.bucket.put_object(Key="ruleveil/2/large", Body=CONTENT)
    assert blobs.copy("2/large", "1/large") == len(CONTENT)


WAYS = [by_stream, from_file, from_memory, by_copy]


@pytest.mark.parametrize("store", WAYS)
def test_a_file_beyond_one_copy_or_the_most_small_parts_is_stored(store, blobs, s3, tmp_path, monkeypatch):
    monkeypatch.setattr(bucket, "_MOST_PARTS", s3.most_parts)
    store(blobs, s3, tmp_path)
    assert s3.bucket.Object("ruleveil/1/large").get()["Body"].read() == CONTENT


@pytest.mark.parametrize("store", WAYS)
def test_a_store_with_lower_limits_gives_a_failure_and_no_outage(store, blobs, s3, tmp_path):
    with pytest.raises(LimitExceeded, match="refused a file as Invalid") as refusal:
        store(blobs, s3, tmp_path)
    assert logged_outage(refusal.value) is None
    assert blobs.sizes(1) == {}


@pytest.mark.parametrize(
    ("status", "code", "error"),
    [
        (400, "EntityTooLarge", LimitExceeded),
        (413, "", LimitExceeded),
        (400, "ExpiredToken", BlobsUnreachable),
        (400, "RequestTimeout", BlobsUnreachable),
        (400, "KMS.DisabledException", BlobsUnreachable),
        (403, "AccessDenied", BlobsUnreachable),
    ],
)
def test_what_passes_or_the_operator_can_mend_is_still_an_outage(blobs, s3, status, code, error):
    with s3.failing(status, code), pytest.raises(error, match=code or str(status)):
        blobs.write("1/small", memoryview(b"a"))


def test_a_copy_tells_a_missing_file_from_a_missing_bucket(blobs, s3):
    with pytest.raises(FileMissing):
        blobs.copy("2/gone", "1/small")
    with s3.failing(404, "NoSuchBucket"), pytest.raises(BlobsUnreachable):
        blobs.copy("2/gone", "1/small")


def test_a_large_copy_whose_download_breaks_off_is_an_outage_and_stores_nothing(blobs, s3, tmp_path):
    s3.most_parts = 10
    s3.cuts_downloads = True
    with pytest.raises(BlobsUnreachable):
        by_copy(blobs, s3, tmp_path)
    assert blobs.sizes(1) == {}
