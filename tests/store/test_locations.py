"""The places that an operator gives owners."""

import pytest

from ruleveil_store.errors import FileChanged, SetupError
from ruleveil_store.locations.records import create_location, delete_location, open_location
from ruleveil_store.owners import create_key
from tests.deployment import opened_store
from tests.s3 import s3_bucket


@pytest.fixture(scope="module")
def s3():
    with s3_bucket() as mock:
        yield mock


@pytest.fixture
def store(s3, tmp_path):
    with opened_store(data_dir=tmp_path / "service" / "data", **s3.settings) as opened:
        with opened.writing() as session:
            for owner in ("acme", "rival"):
                create_key(session, owner)
        yield opened


def test_no_location_overlaps_another_or_the_service_by_any_spelling(store, tmp_path):
    (tmp_path / "out" / "a" / "inner").mkdir(parents=True)
    (tmp_path / "out" / "ab").mkdir()
    (tmp_path / "alias").symlink_to(tmp_path / "out" / "a")
    create_location(store, "acme", "folder", "destination", str(tmp_path / "out" / "a"))
    create_location(store, "acme", "bucket", "source", "s3://files/in/a/")
    paths = ["out", "out/a/", "out/a/inner", "out/ab/../a", "alias", "service", "service/data/scratch"]
    urls = [
        "s3://files",
        "s3://files/in",
        "s3://files/in/a/b",
        "s3://files/ruleveil/1",
        f"file://{tmp_path}/out/%61",
    ]
    for url in (*(f"{tmp_path}/{path}" for path in paths), *urls):
        with pytest.raises(SetupError, match="overlaps"):
            create_location(store, "rival", "mine", "destination", url)
    for url in ("s3://files/x/../in", "s3://files//in", "s3://files/%69n", "https://files/in", ""):
        with pytest.raises(SetupError, match="a location is"):
            create_location(store, "rival", "mine", "destination", url)
    create_location(store, "rival", "folder", "destination", str(tmp_path / "out" / "ab"))
    create_location(store, "rival", "bucket", "source", "s3://files/in/ab")
    with store.writing() as session:
        delete_location(session, "acme", "bucket")
    create_location(store, "rival", "freed", "source", "s3://files/in/a")


def test_a_location_must_answer_and_a_profile_must_have_its_own_keys(store, s3, tmp_path, monkeypatch):
    for url, cause in ((str(tmp_path / "missing"), "No such file"), ("s3://missing/in", "NoSuchBucket")):
        with pytest.raises(SetupError, match=cause):
            create_location(store, "acme", "in", "source", url)
    monkeypatch.setenv("RULEVEIL_THEIRS_S3_ENDPOINT", s3.settings["s3_endpoint"])
    with pytest.raises(SetupError, match="RULEVEIL_THEIRS_S3_ACCESS_KEY_ID"):
        create_location(store, "acme", "in", "source", "s3://files/in", "theirs")
    for name in ("s3_region", "s3_access_key_id", "s3_secret_access_key"):
        monkeypatch.setenv(f"RULEVEIL_THEIRS_{name.upper()}", s3.settings[name])
    assert create_location(store, "acme", "in", "source", "s3://files/in", "theirs").profile == "theirs"


@pytest.mark.parametrize("kind", ["folder", "bucket"])
def test_only_the_version_that_was_listed_is_read(store, s3, tmp_path, kind):
    (folder := tmp_path / "in").mkdir()
    url = str(folder) if kind == "folder" else "s3://files/versions"
    place = open_location(store, create_location(store, "acme", "in", "source", url))

    def put(content):
        (folder / "a.csv").write_bytes(content)
        s3.bucket.put_object(Key="versions/a.csv", Body=content)

    put(b"first")
    [listed] = place.entries()
    assert b"".join(place.chunks(listed)) == b"first"
    put(b"second")
    with pytest.raises(FileChanged):
        b"".join(place.chunks(listed))
