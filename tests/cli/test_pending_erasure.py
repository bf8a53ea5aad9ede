"""Nothing is called deleted while the file store keeps its files."""

import pytest

from ruleveil import Client
from ruleveil.client import Outage
from ruleveil_cli.terminal import OUTAGE
from tests.deployment import deployment, problem, until
from tests.s3 import s3_bucket
from tests.service.routes.releasing import SPEC, month, release

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("s3")]


@pytest.fixture(scope="module")
def s3():
    with s3_bucket() as mock:
        yield mock


@pytest.fixture(scope="module")
def stack(s3, tmp_path_factory):
    with deployment("embedded", tmp_path_factory.mktemp("erasure"), **s3.settings) as running:
        yield running


def refusing_deletes(s3):
    return s3.failing(403, "AccessDenied", only_deletes=True)


@pytest.mark.exhaustive
def test_the_command_and_the_client_report_it_and_the_service_finishes_later(
    stack, s3, ruleveil, monkeypatch
):
    api = stack.new_owner()
    monkeypatch.setenv("RULEVEIL_API_KEY", api.key)
    first = api.dataset(month(1))["id"]
    second = api.dataset(month(2))["id"]
    with refusing_deletes(s3), Client(stack.service.url, patience=0) as client:
        ran = ruleveil("datasets", "delete", first, second, "--url", stack.service.url, "--patience", "1")
        assert (ran.code, ran.out) == (OUTAGE, "")
        assert "[erasure_pending]" in ran.err
        assert f"Not deleted yet: {second}" in ran.err
        with pytest.raises(Outage) as outage:
            client.delete(second)
        assert outage.value.code == "erasure_pending"
        assert list(s3.bucket.objects.all())
    until(lambda: not list(s3.bucket.objects.all()))
    problem(api.delete(f"/v1/datasets/{first}"), 404, "not_found")


def test_every_request_that_erases_says_so_for_as_long_as_files_remain(stack, s3):
    api = stack.new_owner()
    job, _ = release(api, api.upload(month(1))["id"], **SPEC)
    catalogue = api.upload("Sku,Name\na,Tea\n", "/v1/catalogues")["id"]
    folder = api.folder({"a.dat": month(1), "b.dat": month(2)})
    requests = (
        ("DELETE", f"/v1/jobs/{job['id']}"),
        ("POST", f"/v1/jobs/{job['id']}/withdraw"),
        ("DELETE", f"/v1/recipients/{job['recipient']}"),
        ("DELETE", f"/v1/datasets/{job['dataset']}"),
        ("DELETE", f"/v1/catalogues/{catalogue}"),
        ("DELETE", folder),
    )
    with refusing_deletes(s3):
        problem(api.delete(f"{folder}/files/a.dat"), 503, "erasure_pending")
        for method, path in requests * 2:
            problem(api.request(method, path), 503, "erasure_pending")
        problem(api.delete("/v1/datasets/ds_0"), 404, "not_found")
    problem(api.delete(folder), 404, "not_found")
    assert list(s3.bucket.objects.all()) == []
