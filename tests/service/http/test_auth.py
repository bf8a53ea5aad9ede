"""Every route of the OpenAPI document, asked by those who must not get an answer."""

import json

import pytest

from ruleveil_store import owners
from ruleveil_store.models import SCOPES, Delivery, Feed, Key, Webhook, new_id
from tests.deployment import one_mode, problem
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT, ROOT

PATHS = json.loads((ROOT / "openapi/openapi.json").read_text())["paths"]
OPERATIONS = {(method, path): PATHS[path][method] for path in PATHS for method in PATHS[path]}
KEYLESS = {"/healthz", "/readyz", "/metrics", "/v1/sign-in", *(path for path in PATHS if "{token}" in path)}
ROUTES = [(method, path) for method, path in OPERATIONS if path not in KEYLESS]
POLICY = {"name": "monthly", "spec": EXAMPLE_A_SPEC}


def new_key(stack, api, **body):
    key = api.post("/v1/keys", json=body).json()
    return key["id"], stack.client(key["key"])


@one_mode
def test_every_route_needs_a_key_that_is_known_and_not_revoked(stack, api):
    key_id, revoked = new_key(stack, api)
    assert revoked.get("/v1/me").is_success
    api.delete(f"/v1/keys/{key_id}")
    unknown, keyless = stack.client("rv_unknown"), stack.client("none")
    del keyless.headers["Authorization"]
    for client in (revoked, unknown, keyless):
        for method, path in ROUTES:
            problem(client.request(method, path, content="{"), 401, "unauthorized")
    assert [keyless.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [200] * 3
    assert [bool(key["revoked_at"]) for key in api.entries("/v1/keys")] == [True, False]


@one_mode
def test_every_route_needs_the_scope_that_it_documents(stack, api):
    lacking = {scope: new_key(stack, api, scopes=list(set(SCOPES) - {scope}))[1] for scope in SCOPES}
    open_to_any = set()
    for method, path in ROUTES:
        needed = {scope for way in OPERATIONS[method, path]["security"] for scope in way["ApiKey"]}
        for scope in needed:
            assert scope in problem(lacking[scope].request(method, path), 403, "forbidden")
        open_to_any |= set() if needed else {path}
    # These check the key against the object, as test_recipients.py, test_folders.py and others show.
    by_object = {"/v1/jobs/{job_id}", "/v1/jobs/{job_id}/review", "/v1/datasets/{dataset_id}"}
    by_object |= {"/v1/folders", "/v1/folders/{folder_id}", "/v1/folders/{folder_id}/files"}
    by_object |= {f"/v1/jobs/{{job_id}}/{part}" for part in ("note", "replaces", "delivery")}
    assert open_to_any == {"/v1/me", "/v1/hiders", "/v1/sign-out", *by_object}
    assert "approve" in new_key(stack, lacking["approve"], scopes=["approve"])[1].read("/v1/me")["scopes"]
    problem(lacking["read"].post("/v1/keys", json={"scopes": ["read"]}), 403, "forbidden")
    problem(lacking["delete"].post("/v1/keys", json={"scopes": ["delete"]}), 403, "forbidden")
    assert "delete" not in new_key(stack, lacking["delete"])[1].read("/v1/me")["scopes"]


@one_mode
def test_another_owners_ids_are_not_found(stack, api, example):
    mining = api.run("mine", example["id"], min_count=3, min_confidence=0.4)
    hiding = api.run("sanitize", example["id"], **EXAMPLE_A_SPEC)
    key_id = api.read("/v1/me")["key_id"]
    with stack.store.writing() as session:
        owner_id = session.get_one(Key, key_id).owner_id
        session.add(hook := Webhook(id=new_id("hook"), owner_id=owner_id, url="", secret=""))
        unwatched = {"reading": {}, "catalogue_reading": {}, "set_up_by": key_id, "due_at": 2**40}
        session.add(feed := Feed(id=new_id("feed"), owner_id=owner_id, source="in", **unwatched))
        ended = {"recipient_id": hiding["recipient"], "asked_by": key_id, "status": "cancelled"}
        session.add(Delivery(id=hiding["id"], owner_id=owner_id, **ended))
    ids = {
        "dataset_id": example["id"],
        "policy_id": api.post("/v1/policies", json=POLICY).json()["id"],
        "link_id": api.post(f"/v1/jobs/{hiding['id']}/links").json()["id"],
        "key_id": key_id,
        "webhook_id": hook.id,
        "feed": feed.id,
        "folder_id": api.post("/v1/folders").json()["id"],
        "recipient": hiding["recipient"],
        "catalogue_id": api.upload("Sku,Name\na,Tea\n", "/v1/catalogues")["id"],
    }
    api.read(f"/v1/catalogues/{ids['catalogue_id']}", wait=60)
    other, bodies = stack.new_owner(), {"put": POLICY, "patch": {}}
    for method, path in ROUTES:
        if "{" in path:
            job_id = (mining if path.endswith("rules") else hiding)["id"]
            theirs = path.format(**ids, job_id=job_id, name="a.csv") + "?files=1" * path.endswith("complete")
            body = {"output_sha256": "0" * 64} if path.endswith("approve") else bodies.get(method)
            body = body and ({} if path.endswith("draft") else body)
            body = {"arrival": "a.csv"} if path.endswith("skip") else body
            problem(other.request(method, theirs, json=body), 404, "not_found")
            assert method != "get" or path.endswith("replaces") or api.get(theirs).is_success
        elif method == "get":
            seen = other.get(path).text
            assert [name for name in (*ids.values(), hiding["id"]) if name in seen] == []

    own = {"kind": "sanitize", "dataset": other.upload(EXAMPLE_A_TEXT)["id"], **EXAMPLE_A_SPEC}
    for borrowed in (
        {"dataset": example["id"]},
        {"policy": ids["policy_id"]},
        {"recipient": ids["recipient"]},
    ):
        problem(other.post("/v1/jobs", json=own | borrowed), 404, "not_found")
    mark = {"id": api.entries(mining["links"]["rules"])[0]["id"]}
    problem(other.post("/v1/jobs", json=own | {"sensitive": [mark]}), 422, "unknown_rule")


@pytest.mark.parametrize(("lifetime", "status"), [(3600, 200), (0, 401)])
def test_a_sign_in_code_is_made_once_and_expires(idle, monkeypatch, lifetime, status):
    monkeypatch.setattr(owners, "SIGN_IN_SECONDS", lifetime)
    client = idle()
    code, again = (owners.create_first_owner(client.app.state.store) for _ in range(2))
    assert again is None
    problem(client.post("/v1/sign-in", json={"code": "wrong"}), 401, "unauthorized")
    assert client.post("/v1/sign-in", json={"code": code}).status_code == status


def test_signing_out_revokes_only_the_key_that_a_link_made(idle):
    client = idle()
    code = owners.create_first_owner(client.app.state.store)
    by_link = {"Authorization": f"Bearer {client.post('/v1/sign-in', json={'code': code}).json()['key']}"}
    for headers, status in (({}, 200), (by_link, 401)):
        assert client.post("/v1/sign-out", headers=headers).status_code == 204
        assert client.get("/v1/me", headers=headers).status_code == status
