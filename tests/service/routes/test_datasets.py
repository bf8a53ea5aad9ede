import hashlib
import socket

import pytest

from tests.deployment import one_mode, problem, until
from tests.support import EXAMPLE_A, EXAMPLE_A_TEXT, brute_rules

MINE = {"min_count": 2, "min_confidence": 0.5}


def mined(api, dataset):
    rules = api.entries(api.run("mine", dataset["id"], **MINE)["links"]["rules"])
    return {(frozenset(rule["antecedent"]), frozenset(rule["consequent"])) for rule in rules}


def test_an_upload_is_accepted_and_then_read(api):
    response = api.post("/v1/datasets", content=EXAMPLE_A_TEXT, params={"name": "a.dat"})
    assert (response.status_code, response.json()["status"]) == (202, "reading")
    api.wait(response.json())
    dataset = api.read(response.headers["Location"])
    assert (dataset["status"], dataset["name"], dataset["layout"]) == ("ready", "a.dat", "basket")
    assert (dataset["transactions"], dataset["items"]) == (9, 8)
    assert dataset["sha256"] == hashlib.sha256(EXAMPLE_A_TEXT.encode()).hexdigest()
    assert dataset["summary"]["preview"][0] == list("abcde")


@one_mode
def test_a_form_gives_the_same_dataset_and_its_name(api, example):
    dataset = api.wait(api.post("/v1/datasets", files={"file": ("shop.dat", EXAMPLE_A_TEXT)}).json())
    assert (dataset["name"], dataset["summary"]) == ("shop.dat", example["summary"])


@pytest.mark.parametrize(
    "body",
    [
        {"files": {"file": ("a", "a b\n")}, "data": {"layout": "long"}},
        {"files": {"one": ("a", "a b\n"), "two": ("b", "a b\n")}},
        {"content": "a b\n", "headers": {"Content-Type": "multipart/form-data; boundary=x"}},
    ],
)
@one_mode
def test_a_form_with_anything_but_one_file_is_refused(api, body):
    problem(api.post("/v1/datasets", **body), 400, "bad_request")
    assert api.entries("/v1/datasets") == []


@pytest.mark.parametrize("params", [{"layout": "round"}, {"delimeter": ";"}, {"header": "perhaps"}])
@one_mode
def test_a_wrong_reading_option_is_named(api, params):
    detail = problem(api.post("/v1/datasets", content="a b\n", params=params), 422, "invalid_spec")
    assert detail.startswith(*params)


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 8], ids=["empty", "binary"])
@one_mode
def test_an_unreadable_file_fails_with_its_cause(api, content):
    dataset = api.dataset(content)
    assert (dataset["status"], dataset["error"]["code"]) == ("failed", "unreadable_file")
    response = api.post("/v1/jobs", json={"kind": "mine", "dataset": dataset["id"], **MINE})
    assert dataset["error"]["detail"] in problem(response, 409, "dataset_failed")


@pytest.mark.parametrize("sent", ["sized", "chunked", "form"])
@one_mode
def test_an_oversized_upload_is_refused_and_leaves_nothing(stack, api, sent):
    chunks = [b"oversized-item x\n" * 2**16] * 13
    bodies = {"sized": {"content": b"".join(chunks)}, "chunked": {"content": iter(chunks)}}
    body = bodies.get(sent) or {"files": {"file": b"".join(chunks)}}
    assert "12 MB" in problem(api.post("/v1/datasets", **body), 413, "too_large")
    assert api.entries("/v1/datasets") == []
    assert stack.holders("oversized-item") == []


def test_an_upload_cut_midway_leaves_nothing(stack, api):
    head = f"POST /v1/datasets HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {api.key}\r\n"
    with socket.create_connection((api.base_url.host, api.base_url.port)) as connection:
        connection.sendall(f"{head}Content-Length: 12000000\r\n\r\n".encode() + b"half-sent x\n" * 950_000)
        until(lambda: stack.holders("half-sent"))
    until(lambda: not stack.holders("half-sent"))
    assert api.entries("/v1/datasets") == []


def test_datasets_are_listed_newest_first_in_pages(api):
    ids = [api.upload(EXAMPLE_A_TEXT)["id"] for _ in range(5)]
    assert [dataset["id"] for dataset in api.entries("/v1/datasets", limit=2)] == ids[::-1]
    assert "cursor" in problem(api.get("/v1/datasets?cursor=nonsense"), 422, "invalid_spec")


def test_items_are_searched_as_plain_text_in_any_case(api):
    dataset = api.dataset("Éclair,100%,tea\néclairs,tea\néclairs,tea,1000\n", delimiter=",", header=False)
    path = f"/v1/datasets/{dataset['id']}/items"
    assert api.entries(path, limit=2)[0] == {"item": "tea", "count": 3}
    assert [entry["item"] for entry in api.entries(path, q="ÉCL")] == ["éclairs", "Éclair"]
    assert [entry["item"] for entry in api.entries(path, q="0%")] == ["100%"]


@one_mode
def test_reading_again_leaves_the_first_reading_and_its_jobs_alone(api):
    first = api.dataset("a b,c\na b,c\na b,d,e\n", delimiter=",", header=False, name="shop")
    rules = mined(api, first)
    second = api.dataset(None, f"/v1/datasets/{first['id']}/readings", delimiter=" ", header=False)
    assert (second["name"], second["sha256"]) == ("shop", first["sha256"])
    assert api.read(f"/v1/datasets/{first['id']}") == first
    assert mined(api, first) == rules == brute_rules([["a b", "c"]] * 2 + [["a b", "d", "e"]], **MINE)
    api.delete(f"/v1/datasets/{first['id']}")
    assert mined(api, second) == brute_rules([["a", "b,c"]] * 2 + [["a", "b,d,e"]], **MINE)


@one_mode
def test_an_ambiguous_file_is_settled_without_uploading_it_again(api):
    failed = api.dataset("p,q,r\n1,a,x\n1,b,y\n2,a,y\n2,c,x\n3,b,x\n3,c,y\n")
    assert failed["error"]["code"] == "ambiguous_file"
    assert failed["first_rows"][:2] == [["p", "q", "r"], ["1", "a", "x"]]
    options = {"layout": "long", "transaction": ["p"], "item": "q", "header": True}
    settled = api.dataset(None, f"/v1/datasets/{failed['id']}/readings", **options)
    assert settled["summary"]["preview"] == [["a", "b"], ["a", "c"], ["b", "c"]]
    assert settled["first_rows"] == failed["first_rows"]


@pytest.mark.sampled
def test_versions_mine_like_the_whole_file_and_outlive_their_parents(api):
    first = api.upload(EXAMPLE_A_TEXT)
    second = api.upload("a z\na b z\n", f"/v1/datasets/{first['id']}/versions")
    third = api.dataset("a c d\na z\n", f"/v1/datasets/{second['id']}/versions", action="delete")
    assert (third["parent"], third["transactions"]) == (second["id"], 9)
    assert mined(api, second) == brute_rules([*EXAMPLE_A, "az", "abz"], **MINE)
    for parent in (first, second):
        assert api.delete(f"/v1/datasets/{parent['id']}").status_code == 204
    baskets = [basket for basket in [*EXAMPLE_A, "abz"] if basket != "acd"]
    assert mined(api, third) == brute_rules(baskets, **MINE)
    rule = {"antecedent": ["a"], "consequent": ["b"]}
    job = api.run("sanitize", third["id"], **MINE, sensitive=[rule], hider="mdsrrc")
    assert len(api.get(job["links"]["output"]).text.splitlines()) == 9


@one_mode
def test_deleting_transactions_that_are_not_there_fails_the_version(api, example):
    version = api.dataset("a z\n", f"/v1/datasets/{example['id']}/versions", action="delete")
    assert (version["status"], version["sha256"]) == ("failed", None)
    assert version["error"]["status"] == 422


def test_a_parent_is_kept_while_a_version_needs_it(stack, api, example):
    path = f"/v1/datasets/{example['id']}"
    with stack.stalling(example):
        version = api.upload("a z\n", f"{path}/versions")
        problem(api.get(f"/v1/datasets/{version['id']}/items"), 409, "not_ready")
        assert version["id"] in problem(api.delete(path), 409, "dataset_in_use")
        assert api.delete(f"/v1/datasets/{version['id']}").status_code == 204
        assert api.delete(path).status_code == 204
