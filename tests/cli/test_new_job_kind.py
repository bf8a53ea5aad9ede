"""A new job kind needs only the three files in `toy_kind`: its entry, its function and its command."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.deployment import deployment, problem
from tests.support import EXAMPLE_A_TEXT

pytestmark = [pytest.mark.exhaustive, pytest.mark.xdist_group("new-job-kind")]

LONG_BASKETS = "a,b,c,d,e\na,b,d,f,g\nc,d,e,f,h\n"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).with_name("toy_kind")), prepend=os.pathsep)
        with deployment("embedded", tmp_path_factory.mktemp("toy")) as running:
            yield running


def test_the_service_documents_checks_and_runs_it(stack):
    api = stack.new_owner()
    schemas = api.read("/openapi.json")["components"]["schemas"]
    assert schemas["LongBasketsJob"]["description"] == "Copy the baskets that have enough items."
    assert "LongBasketsReport" in schemas

    dataset = api.dataset(EXAMPLE_A_TEXT)["id"]
    refused = api.post("/v1/jobs", json={"kind": "long-baskets", "dataset": dataset, "min_items": 0})
    assert "min_items" in problem(refused, 422, "invalid_spec")

    job = api.run("long-baskets", dataset, min_items=5)
    assert job["result"] == {"baskets": 3}
    assert api.read(job["links"]["report"])["baskets"] == 3
    assert api.get(job["links"]["output"]).text == LONG_BASKETS


@pytest.mark.parametrize("remote", [False, True])
def test_its_command_runs_with_and_without_a_service(stack, tmp_path, remote):
    (tmp_path / "a.dat").write_text(EXAMPLE_A_TEXT)
    command = [sys.executable, "-m", "ruleveil_cli", "long-baskets", "a.dat", "--min-items", "5", "-o", "out"]
    url = ["--url", stack.service.url] if remote else []
    environment = os.environ | {"RULEVEIL_API_KEY": stack.new_owner().key}
    printed = subprocess.check_output([*command, *url], cwd=tmp_path, env=environment, text=True)
    assert "Copied 3 baskets." in printed
    assert (tmp_path / "out").read_text() == LONG_BASKETS
