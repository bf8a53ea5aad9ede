"""Generated requests, valid and not, get no 5xx and no answer outside the OpenAPI document."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.deployment import one_mode
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT, ROOT

EXAMPLES = int(os.environ.get("RULEVEIL_TEST_FUZZ_EXAMPLES", 4))
SCHEMA = schemathesis.openapi.from_path(ROOT / "openapi/openapi.json")
# Deletions come last, so that the other operations meet real ids.
OPERATIONS = sorted(
    (found.ok() for found in SCHEMA.get_all_operations()), key=lambda op: op.method == "delete"
)
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def target(stack):
    """An owner, and the ids of some things that it has. No webhook host is allowed, so none is contacted."""
    api = stack.new_owner()
    dataset = api.upload(EXAMPLE_A_TEXT)["id"]
    mining = api.run("mine", dataset, min_count=3, min_confidence=0.4)["id"]
    hiding = api.run("sanitize", dataset, **EXAMPLE_A_SPEC)["id"]
    policy = api.post("/v1/policies", json={"name": "fuzz", "spec": EXAMPLE_A_SPEC}).json()["id"]
    recipient = api.post("/v1/recipients", json={"name": "fuzz"}).json()["id"]
    catalogue = api.upload("Item,Name\na,Apples\n", "/v1/catalogues")["id"]
    ids = {"dataset": dataset, "job": hiding, "policy": policy, "mining": mining}
    folder = api.folder({"a.dat": EXAMPLE_A_TEXT}).rpartition("/")[2]
    return api, ids | {"recipient": recipient, "catalogue": catalogue, "folder": folder}


def use_real_ids(case, ids):
    for name in case.path_parameters or {}:
        wanted = "mining" if case.path.endswith("/rules") else name.removesuffix("_id")
        case.path_parameters[name] = ids.get(wanted, case.path_parameters[name])
    if isinstance(case.body, dict):
        case.body |= {name: ids[name] for name in ids.keys() & case.body.keys()}


@one_mode
@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.label)
@pytest.mark.sampled
def test_every_answer_is_documented(target, operation):
    api, ids = target
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])

    @seed(1)
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.sampled_from([True, True, False]))
    def ask(case, real):
        if real:
            use_real_ids(case, ids)
        key = {"Authorization": f"Bearer {api.key}"}
        case.call_and_validate(str(api.base_url), headers=key, checks=CHECKS, allow_redirects=False)

    ask()
