"""The client against a real service."""

import hashlib

import httpx2
import pytest

from ruleveil import Client, DataNote, NotHidden, formats
from ruleveil.client import Refused
from ruleveil.errors import InvalidSpec, UnreadableFile
from ruleveil.schemas.reservations import reservations
from tests.deployment import deployment
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC, EXAMPLE_A_TEXT, brute_rules

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("client")]

THRESHOLDS = {"min_count": 3, "min_confidence": 0.4}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with deployment("embedded", tmp_path_factory.mktemp("client")) as running:
        yield running


@pytest.fixture
def client(stack):
    with Client(stack.service.url, stack.new_owner().key) as opened:
        yield opened


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.dat").write_text(EXAMPLE_A_TEXT)
    return tmp_path / "a.dat"


def test_one_call_takes_a_file_to_a_sanitized_file(client, file):
    release = client.sanitize(file, EXAMPLE_A_SPEC, output=file.with_name("out"), hider="mdsrrc")
    baskets = [line.split() for line in release.output.read_text().splitlines()]
    secrets = {(frozenset(r["antecedent"]), frozenset(r["consequent"])) for r in EXAMPLE_A_SPEC["sensitive"]}
    assert secrets & brute_rules(baskets, **THRESHOLDS) == set()
    removed = len("".join(EXAMPLE_A)) - sum(map(len, baskets))
    assert len(list(client.edits(release.job))) == release.report.counts.removed == removed


def test_the_data_note_comes_with_a_release_and_with_a_download(client, file):
    release = client.sanitize(file, EXAMPLE_A_SPEC, output=file.with_name("out"))
    assert release.data_note.sha256 == hashlib.sha256(release.output.read_bytes()).hexdigest()
    release.save_data_note(file.with_name("note.html"))
    assert release.data_note.sha256 in file.with_name("note.html").read_text()
    client.download(release.job, file.with_name("again"), data_note=file.with_name("note.json"))
    assert DataNote.model_validate_json(file.with_name("note.json").read_text()) == release.data_note
    with pytest.raises(InvalidSpec, match="would overwrite"):
        client.download(release.job, release.output, data_note=release.output)


def test_not_hidden_brings_its_report_and_leaves_the_job_on_record(client, file):
    with pytest.raises(NotHidden) as raised:
        client.sanitize(file, EXAMPLE_A_SPEC, output=file.with_name("out"), protect=["a", "b", "d"])
    assert raised.value.report.verified is False
    assert list(file.parent.iterdir()) == [file]
    [job] = client.request("GET", "/v1/jobs")["data"]
    assert client.report(job["id"]) == raised.value.report
    assert job["id"] in raised.value.__notes__[0]


def test_a_job_that_is_refused_leaves_no_upload(client, file):
    with pytest.raises(InvalidSpec):
        client.sanitize(file, EXAMPLE_A_SPEC, output=file.with_name("out"), margin=2)
    assert client.request("GET", "/v1/datasets")["data"] == []


def test_the_input_is_never_overwritten(client, file):
    with pytest.raises(InvalidSpec, match="overwrite"):
        client.sanitize(file, EXAMPLE_A_SPEC, output=file)


def test_rules_are_filtered_and_paged(client, file):
    job = client.run("mine", client.upload(file, layout="basket"), THRESHOLDS)
    found = [
        (frozenset(rule.antecedent), frozenset(rule.consequent))
        for rule in client.rules(job, item=["a", "d"], limit=4)
    ]
    wanted = {rule for rule in brute_rules(EXAMPLE_A, **THRESHOLDS) if {"a", "d"} <= rule[0] | rule[1]}
    assert set(found) == wanted
    assert len(found) == len(wanted) > 4


class Cutting(httpx2.HTTPTransport):
    """Notes the files that are put, and calls `meddle` before the second."""

    def __init__(self, meddle):
        super().__init__()
        self.put, self.meddle = [], meddle

    def handle_request(self, request):
        if request.method == "PUT":
            self.put.append(request.url.path.partition("/files/")[2])
            if len(self.put) == 2:
                self.meddle()
        return super().handle_request(request)


@pytest.fixture
def folder(tmp_path):
    for name in ("a.dat", "day=1/b é#.dat", "day=2/c.dat", "_SUCCESS", ".a.crc"):
        (tmp_path / "year" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "year" / name).write_text(EXAMPLE_A_TEXT)
    return tmp_path / "year"


def interrupt():
    raise KeyboardInterrupt


def test_an_interrupted_upload_of_a_folder_sends_only_what_is_missing(stack, folder):
    wire, api = Cutting(interrupt), stack.new_owner()
    key = api.post("/v1/keys", json={"name": "", "scopes": ["write"]}).json()["key"]
    with Client(stack.service.url, key, transport=wire) as client:
        with pytest.raises(KeyboardInterrupt) as raised:
            client.upload(folder)
        assert next(client.folders()).id in raised.value.__notes__[0]
        dataset = client.upload(folder, layout="basket")
        assert list(client.folders()) == []
    assert wire.put == ["a.dat", "day=1/b é#.dat", "day=1/b é#.dat", "day=2/c.dat"]
    assert (dataset.name, dataset.files, dataset.summary.transactions) == ("year", 3, 3 * len(EXAMPLE_A))
    assert dataset.sha256 == formats.scan(folder).sha256


def test_an_upload_that_is_not_to_be_kept_leaves_no_folder(stack, folder):
    with Client(stack.service.url, stack.new_owner().key, transport=Cutting(interrupt)) as client:
        with pytest.raises(KeyboardInterrupt), client.uploaded(folder):
            pass
        assert list(client.folders()) == []


def test_two_uploads_of_the_same_files_at_once_give_two_datasets(stack, folder):
    key, paths = stack.new_owner().key, [folder / "day=2/c.dat", folder / "a.dat"]
    with Client(stack.service.url, key) as other:
        with Client(stack.service.url, key, transport=Cutting(lambda: other.upload(paths))) as client:
            client.upload(paths)
        assert [each.sha256 for each in other.datasets()] == [formats.scan(paths).sha256] * 2


def test_a_pipeline_sees_the_reservations_before_it_downloads(stack, client, file):
    recipient = client.create_recipient("Acme", client.create_policy("feed", EXAMPLE_A_SPEC))
    key = client.request("POST", "/v1/keys", {"scopes": ["write", "download"]})["key"]
    with Client(stack.service.url, key) as pipeline:
        job = pipeline.run("sanitize", pipeline.upload(file), recipient="Acme")
    assert job.reservations == reservations(client.report(job)) != []
    assert list(client.releases(recipient)) == []


def test_a_catalogue_that_cannot_be_read_stays_so_that_no_job_uses_the_one_before(client, file, tmp_path):
    products = tmp_path / "products.csv"
    products.write_text("Sku,Brand\n" + "".join(f"{item},Own {item}\n" for item in "abcdef"))
    client.upload_catalogue(products)
    with pytest.raises(UnreadableFile) as unreadable:
        client.upload_catalogue(products, item="Code")
    assert next(client.catalogues()).id in unreadable.value.__notes__[0]
    with pytest.raises(Refused) as refusal:
        client.run("sanitize", client.upload(file), sensitive=[{"products": {"Brand": "Own a"}}])
    assert refusal.value.code == "catalogue_failed"
