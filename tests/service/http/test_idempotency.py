from concurrent.futures import ThreadPoolExecutor

from ruleveil_service.app import describe_api
from tests.deployment import one_mode, problem
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT

ONCE = {"Idempotency-Key": "once"}


def test_every_post_that_makes_something_takes_a_key():
    posts = {path: ways["post"] for path, ways in describe_api().openapi()["paths"].items() if "post" in ways}
    without = {path for path, post in posts.items() if "Idempotency-Key" not in str(post.get("parameters"))}
    assert without == {
        "/v1/sign-in",
        "/v1/sign-out",
        *(f"/v1/jobs/{{job_id}}/{act}" for act in ("cancel", "approve", "withdraw", "deliver")),
        "/v1/feeds/{feed}/resume",
    }


def test_concurrent_retries_make_one_thing_and_all_get_it(api, example):
    job = api.run("sanitize", example["id"], **EXAMPLE_A_SPEC, hider="mdsrrc")["id"]
    requests = {
        "/v1/datasets": {"content": EXAMPLE_A_TEXT},
        f"/v1/datasets/{example['id']}/readings": {},
        "/v1/jobs": {"json": {"kind": "count", "dataset": example["id"], "itemsets": [["a"]]}},
        "/v1/policies": {"json": {"name": "monthly", "spec": EXAMPLE_A_SPEC}},
        f"/v1/jobs/{job}/links": {},
        "/v1/keys": {"json": {}},
        "/v1/recipients": {"json": {"name": "Tolliver"}},
        "/v1/catalogues": {"content": "Sku,Name\na,Tea\n"},
    }

    def made(path):
        response = api.post(path, headers={"Idempotency-Key": path}, **requests[path])
        assert response.is_success, response.text
        return tuple(map(response.json().get, ("id", "url", "key")))

    before = api.read("/v1/events")["total"]
    with ThreadPoolExecutor(4) as pool:
        assert [len(set(pool.map(made, [path] * 4))) for path in requests] == [1] * len(requests)
    assert api.read("/v1/events")["total"] == before + len([*requests, "the release that the link made"])


def test_a_key_belongs_to_one_request_and_a_retry_leaves_no_second_file(idle):
    client = idle(max_queued_jobs=1)
    problem(client.post("/v1/datasets?layout=wrong", content="a b\n", headers=ONCE), 422, "invalid_spec")
    first, retry = (client.post("/v1/datasets", content="a b\n", headers=ONCE) for _ in range(2))
    assert (retry.status_code, retry.headers["Location"]) == (202, first.headers["Location"])
    for path, content in (("/v1/datasets", "a c\n"), ("/v1/datasets?name=other", "a b\n")):
        problem(client.post(path, content=content, headers=ONCE), 422, "idempotency_key_reused")
    problem(client.post("/v1/keys", json={}, headers=ONCE), 422, "idempotency_key_reused")
    assert len(list(client.app.state.store.settings.data_dir.rglob("upload"))) == 1
    client.delete(first.headers["Location"])
    problem(client.post("/v1/datasets", content="a b\n", headers=ONCE), 409, "already_deleted")


@one_mode
def test_owners_do_not_share_keys_and_a_replayed_secret_is_not_stored(stack, api):
    keys = [
        client.post("/v1/keys", json={}, headers=ONCE).json()["key"] for client in (api, stack.new_owner())
    ]
    assert keys[0] != keys[1]
    assert stack.holders(keys[0].removeprefix("rv_")) == []
    problem(stack.client(keys[0]).post("/v1/keys", json={}, headers=ONCE), 422, "idempotency_key_reused")
