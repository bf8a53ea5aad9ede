import hashlib
import secrets
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from sqlalchemy import update

from ruleveil_service import folder_uploads
from ruleveil_store.housekeeping import DAY, run_housekeeping
from ruleveil_store.models import Folder
from tests import logged_tables
from tests.deployment import one_mode, problem

FILES = {"week=1/b é?#.dat": "tea milk\ntea jam\n", "a.dat": "tea milk\n", "Z.dat": "jam\n"}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def opened(api, **params):
    return f"/v1/folders/{api.post('/v1/folders', params=params).json()['id']}"


def blobs(api):
    return sorted(path.read_text() for path in api.app.state.store.settings.data_dir.glob("blobs/*/*"))


def test_files_put_at_once_become_one_dataset_that_is_erased_whole(stack, api, tmp_path):
    secret = f"secret{secrets.token_hex(8)}"
    files, folder = FILES | {secret: f"{secret} tea\n"}, api.folder({}, name="year")
    with ThreadPoolExecutor(4) as pool:
        puts = pool.map(
            lambda name: api.put(f"{folder}/files/{quote(name)}", content=files[name]), [*files] * 2
        )
        assert {put.status_code for put in puts} == {200}
    listed = api.entries(f"{folder}/files", limit=3)
    assert {file["name"]: file["sha256"] for file in listed} == {n: sha256(text) for n, text in files.items()}
    size = sum(map(len, files.values()))
    assert api.read(folder)["size"] == api.read("/v1/me")["usage"]["storage_bytes"] == size
    assert api.read("/v1/datasets")["total"] == 0

    dataset = api.dataset(None, f"{folder}/complete", files=4, layout="basket")
    assert [dataset[name] for name in ("name", "files", "size", "transactions")] == ["year", 4, size, 5]
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert dataset["sha256"] == sha256(
        subprocess.check_output(["sha256sum", *sorted(files)], cwd=tmp_path, text=True)
    )
    problem(api.put(f"{folder}/files/late", content="x"), 404, "not_found")

    again = api.dataset(None, f"/v1/datasets/{dataset['id']}/readings", layout="basket", ignore_items="jam")
    api.delete(f"/v1/datasets/{dataset['id']}")
    assert api.entries(f"/v1/datasets/{again['id']}/files") == listed
    counted = api.run("count", again["id"], itemsets=[["tea", "milk"], ["tea"]])
    assert api.read(counted["links"]["report"])["counts"] == [2, 4]
    api.delete(f"/v1/datasets/{again['id']}")
    assert stack.holders(secret) == []
    events = [(event["action"], event["detail"]) for event in api.entries("/v1/events")]
    assert {("folder.created", None), ("dataset.created", folder.rpartition("/")[2])} <= set(events)


@one_mode
def test_a_folder_is_hidden_from_other_owners_and_from_keys_that_did_not_open_it(stack, api):
    def key(*scopes):
        return stack.client(api.post("/v1/keys", json={"name": "", "scopes": scopes}).json()["key"])

    pipeline, other, reader = key("write"), key("write"), key("read")
    folder = pipeline.folder(FILES)
    assert [each.read("/v1/folders")["total"] for each in (pipeline, reader, other)] == [1, 1, 0]
    assert len(pipeline.entries(f"{folder}/files")) == 3
    for refused in (other.get(f"{folder}/files"), reader.put(f"{folder}/files/a"), pipeline.delete(folder)):
        problem(refused, 403, "forbidden")
    stranger = stack.new_owner()
    for method, path in [
        ("GET", "/files"),
        ("PUT", "/files/a"),
        ("POST", "/complete?files=3"),
        ("DELETE", ""),
    ]:
        problem(stranger.request(method, folder + path), 404, "not_found")


def test_a_file_is_replaced_only_by_one_that_arrives_whole(idle):
    api = idle(max_upload_mb=1)
    file = f"{opened(api)}/files/a"
    for text in ("old", "new"):
        assert api.put(file, content=text, params={"sha256": sha256(text)}).json()["size"] == 3
    problem(api.put(file, content="damaged", params={"sha256": sha256("sent")}), 409, "digest_mismatch")
    problem(api.put(file, content=iter([b"x" * 2**20, b"x"])), 413, "too_large")
    assert blobs(api) == ["new"]
    assert [api.delete(file).status_code for _ in range(2)] == [204, 404]
    assert blobs(api) == []
    assert api.get("/v1/me").json()["usage"]["storage_bytes"] == 0


def test_each_file_has_the_upload_limit_and_all_share_the_quota(idle, monkeypatch):
    monkeypatch.setattr(folder_uploads, "MOST_FILES", 3)
    api, full = idle(max_upload_mb=1, max_storage_mb=2), b"x" * 2**20
    folder = opened(api)
    assert [api.put(f"{folder}/files/{name}", content=full).status_code for name in "abb"] == [200] * 3
    for content in (b"x", iter([b"x"])):
        problem(api.put(f"{folder}/files/c", content=content), 409, "storage_full")
    api.put(f"{folder}/files/c")
    problem(api.put(f"{folder}/files/d"), 422, "limit_exceeded")
    assert len(blobs(api)) == 3


def test_a_name_cannot_lead_out_of_a_folder(idle):
    api = idle()
    folder = opened(api)
    for name in ("../a", "a/../../b", "/etc/a", "a//b", "a/", "a\\b", "C:a", "a\tb", ".. /a", "é" * 128):
        path = f"{folder}/files/{quote(name, safe='').replace('.', '%2E')}"
        assert "cannot name a file" in problem(api.put(path, content="x"), 422, "invalid_spec")
    assert blobs(api) == []


def test_only_a_whole_folder_is_completed_and_only_once(idle):
    api = idle()
    folder = opened(api, sha256=sha256(f"{sha256('1')}  a\n{sha256('2')}  b\n"))

    def complete():
        return api.post(f"{folder}/complete?files=2", headers={"Idempotency-Key": "once"})

    api.put(f"{folder}/files/a", content="1")
    problem(complete(), 409, "incomplete")
    api.put(f"{folder}/files/a/b", content="2")
    assert "both a file and a folder" in problem(complete(), 422, "invalid_spec")
    api.delete(f"{folder}/files/a/b")
    api.put(f"{folder}/files/b", content="3")
    problem(complete(), 409, "digest_mismatch")
    api.put(f"{folder}/files/b", content="2")
    [bundle] = api.app.state.store.settings.data_dir.glob("blobs/*")
    (bundle / "cut#1").write_text("left by a killed process")
    assert complete().json()["id"] == complete().json()["id"]
    assert [api.get(f"/v1/{name}").json()["total"] for name in ("datasets", "folders")] == [1, 0]
    assert blobs(api) == ["1", "2"]


@pytest.mark.parametrize(("settings", "days"), [({}, 7), ({"retention_days": 2}, 2)])
def test_an_abandoned_folder_is_erased(idle, settings, days):
    api = idle(**settings)
    store, folders = api.app.state.store, {name: opened(api) for name in ("abandoned", "resumed")}

    def age(seconds):
        with store.writing() as session:
            session.execute(update(Folder).values(updated_at=Folder.updated_at - seconds))
        run_housekeeping(store)

    api.put(f"{folders['abandoned']}/files/a", content="abandoned")
    age(days * DAY - 60)
    api.put(f"{folders['resumed']}/files/a", content="resumed")
    assert len(blobs(api)) == 2
    age(120)
    assert blobs(api) == ["resumed"]
    [event] = api.get("/v1/events?action=folder.deleted").json()["data"]
    assert event["actor"] == "retention"


@one_mode
@pytest.mark.parametrize("kind", ["Delta Lake", "Iceberg", "Hudi"])
def test_a_table_that_has_a_log_never_becomes_a_dataset(api, kind):
    files = logged_tables.files_of(kind)
    refusal = api.post(f"{api.folder(files)}/complete", params={"files": len(files)})
    assert f"a table of {kind}" in problem(refusal, 422, "unreadable_file")
    assert api.read("/v1/datasets")["total"] == 0
