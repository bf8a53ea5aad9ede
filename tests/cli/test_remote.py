"""With --url, a command does what it does without."""

import csv
import json
import signal
import socket
from pathlib import Path

import pytest

from ruleveil import Client, sanitize
from ruleveil.schemas.spec import SanitizeSpec
from tests.deployment import deployment, problem
from tests.logged_tables import save_table
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT

pytestmark = pytest.mark.xdist_group("remote-commands")

SANITIZE = ["sanitize", "a.dat", "--spec", "spec.json"]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with deployment("embedded", tmp_path_factory.mktemp("remote")) as running:
        yield running


@pytest.fixture
def api(stack):
    return stack.new_owner()


@pytest.fixture
def remote(ruleveil, stack, api, monkeypatch):
    monkeypatch.setenv("RULEVEIL_API_KEY", api.key)
    return lambda *arguments: ruleveil(*arguments, "--url", stack.service.url)


def taken(name):
    path = Path(name)
    content = path.read_bytes() if path.exists() else None
    path.unlink(missing_ok=True)
    return content


@pytest.mark.parametrize(
    ("code", "command"),
    [
        (0, "hiders --json"),
        (0, "inspect a.dat --json --ignore-items h --ignore-items g --no-header"),
        (0, "mine a.dat --spec spec.json --top 5 -o out"),
        (0, "preview a.dat --spec spec.json"),
        (0, "preview a.dat --spec spec.json --grid"),
        (3, "audit a.dat --spec spec.json"),
        (0, "sanitize a.dat --spec spec.json -o out --erase"),
        (0, "sanitize a.dat --hide-products c --hide a=>b -o out --erase"),
        (0, "preview a.dat --hide-products c"),
        (3, "sanitize a.dat --spec spec.json -o out --protect a --protect b --protect d --erase"),
        (2, "sanitize a.dat --spec spec.json -o out --hide a=>z --erase"),
        (2, "inspect a.dat --layout long --item 99"),
    ],
)
@pytest.mark.sampled
def test_the_output_is_the_same_and_nothing_stays(ruleveil, remote, api, code, command):
    here = ruleveil(*command.split()), taken("out")
    assert here[0].code == code
    assert (remote(*command.split()), taken("out")) == here
    assert api.entries("/v1/datasets") == []
    assert not any(api.entries(f"/v1/recipients/{to['id']}/releases") for to in api.entries("/v1/recipients"))


def test_compare_ranks_the_same_from_a_spec_for_sanitize(ruleveil, remote):
    Path("spec.json").write_text(json.dumps(EXAMPLE_A_SPEC | {"options": {"effort": "fast"}}))
    command = ["compare", *SANITIZE[1:], "--json", "--hider", "mdsrrc", "--hider", "balanced"]
    here, there = (
        {trial["hider"]: trial["counts"] for trial in json.loads(run(*command).out)["ranking"]}
        for run in (ruleveil, remote)
    )
    assert there == here
    assert there["mdsrrc"]["lost"] == 8


@pytest.mark.usefixtures("example_shop")
def test_a_recipient_s_policy_says_what_to_discover_and_only_a_reader_gets_the_answer(
    ruleveil, remote, stack, api
):
    catalogue = ["--catalogue", "products.csv"]
    policy = {"sensitive": [{"products": "P014"}], "protect": [{"supplier": "Tolliver"}]}
    Path("spec.json").write_text(json.dumps(policy))
    remote("catalogues", "upload", "products.csv")
    remote("policies", "save", "tea", "--spec", "spec.json")
    remote("recipients", "create", "Tolliver", "--policy", "tea")
    local = json.loads(ruleveil("discover", "2025-01.csv", *catalogue, "--spec", "spec.json", "--json").out)
    assert json.loads(remote("discover", "2025-01.csv", "--recipient", "Tolliver", "--json").out) == local

    client = Client(stack.service.url, api.key)
    dataset = client.upload("2025-01.csv")
    assert client.discover(dataset, recipient="Tolliver").model_dump(mode="json") == local
    [job] = api.entries("/v1/jobs", kind="discover")
    assert job["result"] == {"findings": len(local["findings"])}
    pipeline = api.post("/v1/keys", json={"scopes": ["write", "download"]}).json()["key"]
    as_pipeline = {"Authorization": f"Bearer {pipeline}"}
    problem(api.get(job["links"]["report"], headers=as_pipeline), 403, "forbidden")
    problem(api.get(f"/v1/jobs/{job['id']}/output"), 404, "not_found")
    asked = {"kind": "discover", "dataset": dataset.id, "recipient": "Tolliver"}
    problem(api.post("/v1/jobs", json=asked, headers=as_pipeline), 403, "forbidden")


@pytest.mark.parametrize(
    ("file", "flags"), [("2025-01.csv", ["--catalogue", "products.csv"]), ("described.csv", [])]
)
@pytest.mark.usefixtures("example_shop")
@pytest.mark.sampled
def test_mined_rules_have_names(ruleveil, remote, file, flags):
    thresholds = ["--min-support", "0.03", "--min-confidence", "0.7"]
    names = {row["Sku"]: row["Description"] for row in read_rows("products.csv")}
    if flags:
        remote("catalogues", "upload", "products.csv")
    for run, own in ((ruleveil, flags), (remote, [])):
        assert "nappies [P041]" in run("mine", file, *thresholds, *own, "--names", "-o", "rules.csv").out
        rules = read_rows("rules.csv")
        assert rules
        for rule in rules:
            for side in ("antecedent", "consequent"):
                assert json.loads(rule[f"{side}_names"]) == [names[item] for item in json.loads(rule[side])]
    remote("mine", file, *thresholds, "-o", "rules.csv")
    assert "antecedent_names" not in read_rows("rules.csv")[0]


def read_rows(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def test_a_rule_id_needs_no_earlier_job(ruleveil, remote):
    ruleveil("mine", "a.dat", "--spec", "spec.json", "-o", "rules.csv")
    rule = next(csv.DictReader(Path("rules.csv").read_text().splitlines()))
    Path("spec.json").write_text(json.dumps(EXAMPLE_A_SPEC | {"sensitive": [{"id": rule["id"]}]}))
    [selected] = json.loads(remote("preview", *SANITIZE[1:], "--json").out)["selected"]
    assert selected["consequent"] == json.loads(rule["consequent"])


def test_a_release_stays_for_the_next_to_build_on(remote, api):
    ran = remote(*SANITIZE, "-o", "first", "--report", "r.json")
    [job] = api.entries("/v1/jobs")
    assert ran.out.endswith(f"upload {job['dataset']}, and builds later releases on {job['id']}.\n")
    assert json.loads(Path("r.json").read_text())["output_sha256"] == job["result"]["output_sha256"]
    assert Path("r.json").stat().st_mode & 0o777 == 0o600

    Path("a.dat").write_text(EXAMPLE_A_TEXT + "e f\n")
    assert remote(*SANITIZE, "-o", "next", "--based-on", job["id"], "--seed", "9").code == 0
    assert Path("next").read_text() == Path("first").read_text() + "e f\n"
    assert api.entries("/v1/jobs")[0]["based_on"] == job["id"]


@pytest.mark.exhaustive
def test_options_add_to_a_policy_and_its_releases_form_a_chain(remote, api):
    policy = api.post("/v1/policies", json={"name": "feed", "spec": EXAMPLE_A_SPEC}).json()["id"]
    assert "33 rules" in remote("mine", "a.dat", "--policy", policy).out
    command = [
        "sanitize",
        "a.dat",
        "--policy",
        policy,
        "--min-confidence",
        "0.35",
        "--hide",
        "c, d => e",
        "-o",
        "out",
    ]
    printed = remote(*command).out
    assert all(rule in printed for rule in ("a => b, d", "c, d => e"))
    assert remote(*command).code == remote(*command, "--based-on", "false").code == 0
    afresh, second, first = api.entries("/v1/jobs")
    assert [job["based_on"] for job in (first, second, afresh)] == [None, first["id"], None]


@pytest.mark.parametrize("sequence", [list, tuple])
@pytest.mark.sampled
def test_the_library_client_api_and_command_merge_specs_alike(ruleveil, stack, api, sequence):
    base = EXAMPLE_A_SPEC | {"protect": ["g"], "options": {"effort": "fast"}}
    repeated, added = base["sensitive"][0], {"antecedent": ["c", "d"], "consequent": ["e"]}
    over = {
        "sensitive": sequence([repeated, added]),
        "protect": sequence(["h"]),
        "min_confidence": 0.35,
        "hider": "mdsrrc",
    }
    flags = ["--hide", "a => b, d", "--hide", "c, d => e", "--protect", "h", "--min-confidence", "0.35"]

    library = sanitize("a.dat", SanitizeSpec.checked(base), output="out", **over).report
    with Client(stack.service.url, api.key) as client:
        by_client = client.sanitize("a.dat", base, output="out", **over)
    policy = api.post("/v1/policies", json={"name": "feed", "spec": base}).json()["id"]
    job = api.run("sanitize", by_client.dataset.id, policy=policy, **over)
    Path("spec.json").write_text(json.dumps(base))
    ruleveil(*SANITIZE, *flags, "--hider", "mdsrrc", "-o", "out", "--report", "r.json")

    hidden = [{"antecedent": rule.antecedent, "consequent": rule.consequent} for rule in library.sensitive]
    assert hidden == [*base["sensitive"], added]
    assert (library.spec["protect"], library.spec["min_confidence"]) == (["g", "h"], 0.35)
    assert by_client.report.spec == library.spec
    assert api.read(job["links"]["report"])["spec"] == library.spec
    assert json.loads(Path("r.json").read_text())["spec"] == library.spec


def test_a_terminated_command_erases_its_upload(remote, api, monkeypatch):
    monkeypatch.setattr(Client, "wait", lambda *_, **__: signal.raise_signal(signal.SIGTERM))
    assert remote(*SANITIZE, "-o", "out").code == 130
    assert api.entries("/v1/datasets") == []


def test_a_report_is_not_parted_from_its_ledger(ruleveil, remote):
    ruleveil(*SANITIZE, "-o", "out", "--report", "r.json")
    ran = remote(*SANITIZE, "-o", "out", "--report", "r.json")
    assert ran.code == 2
    assert "choose another name" in ran.err


@pytest.mark.parametrize(("key", "cause"), [("", "RULEVEIL_API_KEY"), ("wrong", "[unauthorized]")])
def test_a_bad_key_is_bad_input(remote, monkeypatch, key, cause):
    monkeypatch.setenv("RULEVEIL_API_KEY", key)
    ran = remote("inspect", "a.dat")
    assert ran.code == 2
    assert cause in ran.err


def test_an_outage_has_its_own_exit_code(ruleveil, monkeypatch):
    monkeypatch.setenv("RULEVEIL_API_KEY", "key")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        ran = ruleveil(*SANITIZE, "-o", "out", "--url", url, "--patience", "0")
    assert ran.code == 4
    assert "[unavailable]" in ran.err
    assert not Path("out").exists()


@pytest.mark.exhaustive
def test_a_folder_gives_the_same_files_and_an_interrupted_upload_can_be_deleted(ruleveil, remote, api):
    for name in ("year/a.dat", "year/week=2/b.dat"):
        Path(name).parent.mkdir()
        Path(name).write_text(EXAMPLE_A_TEXT)
    for command in ("inspect year --json", "mine year --spec spec.json", "preview year --spec spec.json"):
        assert remote(*command.split()) == ruleveil(*command.split())
    hide = ["sanitize", "year", "--spec", "spec.json", "-o"]
    assert [ruleveil(*hide, "here").code, remote(*hide, "there").code] == [0, 0]
    assert remote("jobs", "download", api.entries("/v1/jobs")[0]["id"], "-o", "again").code == 0
    here, there, again = (
        {path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*.dat")}
        for folder in ("here", "there", "again")
    )
    assert here == there == again
    assert sorted(here) == ["a.dat", "week=2/b.dat"]

    api.folder({"a.dat": ""}, name="half")
    assert "open\thalf" in remote("datasets", "list").out
    assert remote("datasets", "delete", "half", "year").code == 0
    assert remote("datasets", "list").out == ""


def test_the_hidden_log_of_a_table_is_seen_before_anything_is_uploaded(ruleveil, remote, api):
    save_table("Delta Lake", Path("orders"))
    for run in (ruleveil, remote):
        ran = run("sanitize", "orders", "--hide-products", "rye", "-o", "out")
        assert "Delta Lake" in " ".join(ran.err.split())
        assert not Path("out").exists()
    assert api.read("/v1/folders")["total"] == api.read("/v1/datasets")["total"] == 0


def test_the_data_note_is_the_same_through_a_service(ruleveil, remote, api):
    assert ruleveil(*SANITIZE, "-o", "out").code == 0
    local = taken("out.note.html"), taken("out.note.json")
    assert all(local)
    for erase in (["--erase"], []):
        assert remote(*SANITIZE, "-o", "out", *erase).code == 0
        assert (taken("out.note.html"), taken("out.note.json")) == local
    [job] = api.entries("/v1/jobs")
    assert remote("jobs", "download", job["id"], "-o", "again").code == 0
    assert (taken("again.note.html"), taken("again.note.json")) == local
