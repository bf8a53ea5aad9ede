"""Steps that the tests of policies, recipients and the gate share."""

from tests.deployment import problem
from tests.shop_lines import HEADER, READING, month_lines
from tests.support import random_baskets

SECRET = {"antecedent": ["a"], "consequent": ["b"]}
THRESHOLDS = {"min_support": 0.1, "min_confidence": 0.3}
SPEC = {**THRESHOLDS, "secrecy": "thresholds", "sensitive": [SECRET]}
COFFEE = {"sensitive": [{"products": "coffee"}], "keep_columns": "all"}


def month(number):
    baskets = random_baskets(number, n=60, items=list("abcdef"), longest=5)
    return "".join(" ".join(basket) + "\n" for basket in baskets)


def orders(api, *months):
    """The id of a new upload with these months' order lines."""
    return api.upload(HEADER + "".join(month_lines(number, orders=300) for number in months), **READING)["id"]


def version(api, parent, number):
    return api.upload(month(number), f"/v1/datasets/{parent}/versions")["id"]


def created(api, path, **body):
    response = api.post(path, json=body)
    assert response.status_code == 201, response.text
    return response.json()


def save(api, spec, name="monthly"):
    return created(api, "/v1/policies", name=name, spec=spec)["id"]


def new_recipient(api, name, spec=None, **fields):
    return created(api, "/v1/recipients", name=name, policy=spec and save(api, spec), **fields)


def key_with(stack, api, *scopes):
    return stack.client(created(api, "/v1/keys", scopes=scopes)["key"])


def succeeded(api, dataset, **spec):
    job = api.run("sanitize", dataset, **spec)
    assert job["status"] == "succeeded", job["error"]
    return job


def output(api, job):
    response = api.get(job["links"]["output"])
    assert response.status_code == 200, response.text
    return response.text


def release(api, dataset, **spec):
    job = succeeded(api, dataset, **spec)
    return job, output(api, job)


def refusal(api, dataset, status, code, **spec):
    return problem(api.post("/v1/jobs", json={"kind": "sanitize", "dataset": dataset, **spec}), status, code)


def history(api, recipient="default"):
    return [each["id"] for each in api.entries(f"/v1/recipients/{recipient}/releases")]


def events(api, action):
    return [(event["target"], event["detail"]) for event in api.entries("/v1/events", action=action)][::-1]
