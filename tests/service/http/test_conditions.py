import pytest

from tests.deployment import one_mode, problem
from tests.service.routes.releasing import SPEC, history, month, succeeded

POLICY = {"name": "monthly", "spec": SPEC}


@one_mode
def test_a_download_honours_its_conditions_and_releases_only_what_it_sends(api):
    job = succeeded(api, api.upload(month(1))["id"], **SPEC)
    tag = f'"{job["result"]["output_sha256"]}"'

    def status(**headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return api.get(job["links"]["output"], headers=named).status_code

    assert [status(If_Match=value) for value in ('"other"', f"W/{tag}", tag[1:-1])] == [412] * 3
    assert [status(If_None_Match=value) for value in ("*", f'"other", W/{tag}')] == [304] * 2
    assert status(If_Match='"other"', If_None_Match="*") == 412
    assert history(api) == []
    assert [status(If_Match=value) for value in ("*", f'"other", {tag}')] == [200] * 2
    assert status(If_None_Match='"other"') == 200


@pytest.mark.parametrize(
    ("kind", "body", "method"), [("policies", POLICY, "PUT"), ("recipients", {"name": "Tolliver"}, "PATCH")]
)
def test_of_two_editors_the_second_is_told(idle, kind, body, method):
    client = idle()
    made = client.post(f"/v1/{kind}", json=body)
    path, seen = made.headers["Location"], {"If-Match": made.headers["ETag"]}
    assert client.get(path, headers={"If-None-Match": seen["If-Match"]}).status_code == 304
    first = client.request(method, path, json=body | {"name": "first"}, headers=seen)
    problem(
        client.request(method, path, json=body | {"name": "second"}, headers=seen), 412, "precondition_failed"
    )
    problem(
        client.request(method, path, json=body, headers={"If-None-Match": "*"}), 412, "precondition_failed"
    )
    problem(client.delete(path, headers=seen), 412, "precondition_failed")
    now = client.get(path)
    assert (now.json()["name"], now.headers["ETag"]) == ("first", first.headers["ETag"])
    assert client.delete(path, headers={"If-Match": now.headers["ETag"]}).status_code == 204


def test_a_file_can_be_put_only_if_it_is_new(idle):
    client = idle()
    folder = client.post("/v1/folders").headers["Location"]
    path, if_new = f"{folder}/files/a.csv", {"If-None-Match": "*"}
    problem(client.put(path, content="none", headers={"If-Match": "*"}), 412, "precondition_failed")
    digest = client.put(path, content="old", headers=if_new).json()["sha256"]
    problem(client.put(path, content="newer", headers=if_new), 412, "precondition_failed")
    assert client.get(folder).json()["size"] == 3
    assert client.put(path, content="newer", headers={"If-Match": f'"{digest}"'}).is_success


@one_mode
def test_accept_is_weighed(api, example):
    rules = api.run("mine", example["id"], min_count=3, min_confidence=0.5)["links"]["rules"]
    gives_csv = {
        "text/csv": True,
        "TEXT/CSV; charset=utf-8": True,
        "text/*": True,
        "application/json, text/csv": True,
        "application/json;q=0.5, */*": True,
        "*/*": False,
        "text/csv;q=0": False,
        "text/csv;q=0.1, application/json": False,
        "text/csv;q=0.5, */*": False,
        "text/csv;q=0, text/*": False,
        "text/csvish": False,
    }
    found = {
        accept: api.get(rules, headers={"Accept": accept}).headers["Content-Type"] for accept in gives_csv
    }
    assert {accept: kind.startswith("text/csv") for accept, kind in found.items()} == gives_csv
