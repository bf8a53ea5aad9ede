"""Releases for recipients, from the command alone."""

import csv
import json
import re
import shlex
import signal
from collections import Counter
from pathlib import Path

import httpx2
import pytest

from ruleveil import Client
from tests.deployment import deployment
from tests.support import EXAMPLE_A_SPEC

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("recipient-commands")]

SECRET = "Zanzibar"
SPEC = json.loads(json.dumps(EXAMPLE_A_SPEC).replace('"a"', f'"{SECRET}"'))
FOR_ACME = "sanitize z.dat --recipient Acme -o out"
IMPOSSIBLE = f"--protect {SECRET} --protect b --protect d"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with deployment("embedded", tmp_path_factory.mktemp("recipients")) as running:
        yield running


@pytest.fixture
def api(stack):
    return stack.new_owner()


@pytest.fixture
def run(ruleveil, stack, api, monkeypatch):
    """Runs a line, with all scopes or only some. The owner has the policy `feed` and its recipient Acme."""
    monkeypatch.setenv("RULEVEIL_URL", stack.service.url)
    Path("z.dat").write_text(Path("a.dat").read_text().replace("a", SECRET))
    Path("spec.json").write_text(json.dumps(SPEC))

    def run(line, scopes=None):
        key = api.post("/v1/keys", json={"scopes": scopes.split()}).json()["key"] if scopes else api.key
        monkeypatch.setenv("RULEVEIL_API_KEY", key)
        words = shlex.split(line)
        return ruleveil(*words, *(["--url", stack.service.url] if Path(words[1]).is_file() else []))

    assert run("policies save feed --spec spec.json").code == 0
    assert run("recipients create Acme --policy feed").code == 0
    return run


def cells(ran):
    assert ran.code == 0, ran.err
    return [line.split("\t") for line in ran.out.splitlines()]


def suggested(ran):
    """The commands in an error's notes."""
    return re.findall(r"(?:^  |: )ruleveil (.*)$", ran.err, re.MULTILINE)


def test_a_pipeline_releases_without_seeing_a_secret(run, api):
    ran = run(FOR_ACME, "write download")
    [job] = api.entries("/v1/jobs")
    assert ran.code == 0
    assert job["result"]["headline"] in ran.out
    assert SECRET not in ran.out + ran.err
    assert Path("out").read_bytes() == api.get(job["links"]["output"]).content
    [[release, _, version, _, digest, *_]] = cells(run("recipients releases Acme"))
    assert (release, version, digest) == (job["id"], "1", job["result"]["output_sha256"])


@pytest.mark.parametrize(
    ("option", "scope"), [("--report r.json", "`read`"), ("--policy feed", "`read`"), ("--erase", "`delete`")]
)
def test_what_a_pipeline_may_not_do_is_refused_before_the_upload(run, api, option, scope):
    refused = run(f"{FOR_ACME} {option}", "write download")
    assert (refused.code, api.entries("/v1/datasets")) == (2, [])
    assert scope in refused.err


def test_an_interrupted_pipeline_names_the_upload_that_it_cannot_erase(run, api, monkeypatch):
    monkeypatch.setattr(Client, "wait", lambda *_, **__: signal.raise_signal(signal.SIGTERM))
    ran = run(FOR_ACME, "write download")
    assert ran.code == 130
    assert api.entries("/v1/datasets")[0]["id"] in ran.err


@pytest.mark.parametrize("scopes", ["write download", None])
@pytest.mark.sampled
def test_a_failed_job_stays_and_the_error_leads_to_its_report(run, api, scopes):
    ran = run(f"{FOR_ACME} {IMPOSSIBLE}", scopes)
    assert ran.code == 3
    assert (SECRET in ran.out + ran.err) == (scopes is None)
    assert not Path("out").exists()
    read, erase = suggested(ran)
    assert f"{SECRET} => b, d" in run(f"{read} -o r.json").out
    assert json.loads(Path("r.json").read_text())["verified"] is False
    assert run(erase, "delete").code == 0
    assert api.entries("/v1/jobs") == []


def test_the_service_binds_what_the_user_gave(run, api):
    ran = run(f"{FOR_ACME} --min-confidence 0.9")
    assert ran.code == 2
    assert "min_confidence may only go down" in ran.err
    assert api.entries("/v1/datasets") == []


def test_a_policy_that_changes_during_the_upload_applies_as_it_then_is(run, api, monkeypatch):
    [policy], upload = api.entries("/v1/policies"), Client.upload
    fewer = SPEC | {"sensitive": SPEC["sensitive"][:1], "min_confidence": 0.3}

    def change_and_upload(*arguments, **keywords):
        api.put(f"/v1/policies/{policy['id']}", json={"name": "feed", "spec": fewer})
        return upload(*arguments, **keywords)

    monkeypatch.setattr(Client, "upload", change_and_upload)
    assert run(f"{FOR_ACME} --seed 3").code == 0
    assert api.entries("/v1/jobs")[0]["spec"] == fewer | {"seed": 3}


def test_the_commands_in_the_refusal_lead_through_approval(run):
    run("recipients change Acme --approval")
    ran = run(FOR_ACME, "write download")
    assert (ran.code, Path("out").exists()) == (5, False)
    assert "/v1/" not in ran.err
    review, approve, download = suggested(ran)
    [[job, _, state, name, file]] = cells(run("jobs list --awaiting-approval"))
    assert (state, name, file) == ("awaiting-approval", "Acme", "z.dat")
    assert run(download).code == run(f"jobs link {job}").code == 5

    assert run(review, "approve").code == 0
    assert "[digest_mismatch]" in run(f"jobs approve {job} z.dat", "approve").err
    assert run(approve, "approve").code == 0
    assert cells(run("recipients releases Acme")) == cells(run("jobs list --awaiting-approval")) == []
    assert run(download, "download").code == 0
    link = run(f"jobs link {job} --days 1", "download").out.strip()
    assert (
        Path("out").read_bytes() == Path("review").read_bytes() == httpx2.get(link, trust_env=False).content
    )
    assert "[already_sent]" in run(f"jobs withdraw {job}").err


def test_a_copy_that_would_undo_another_can_go_once_that_is_withdrawn(run):
    assert run(FOR_ACME).code == 0
    [[first, *_]] = cells(run("recipients releases Acme"))
    ran = run(f"{FOR_ACME} --based-on false --hide 'c, d => e'")
    assert ran.code == 2
    assert "[release_outdated]" in ran.err
    assert "/v1/" not in ran.err
    withdraw, download = suggested(ran)
    assert withdraw == f"jobs withdraw {first}"
    assert run(withdraw).code == run(download).code == 0
    assert [state for _, _, state, *_ in cells(run("jobs list --recipient Acme"))] == ["released", "ready"]


@pytest.mark.parametrize("address", ["--recipient Acme", "--policy feed", "--spec spec.json --based-on {}"])
@pytest.mark.sampled
def test_erasing_keeps_what_a_recipient_was_sent(run, api, address):
    run(FOR_ACME)
    [first] = api.entries("/v1/jobs")
    ran = run(f"sanitize z.dat -o out --erase {address.format(first['id'])}")
    assert "keeps only what was sent" in ran.out
    assert [each["id"] for each in api.entries("/v1/datasets")] == [first["dataset"]]
    assert len(cells(run("recipients releases Acme"))) == 2


def test_erasing_cannot_wait_for_approval(run, api):
    run("recipients change Acme --approval")
    ran = run(f"{FOR_ACME} --erase")
    assert (ran.code, api.entries("/v1/datasets")) == (2, [])
    assert "without --erase" in ran.err


def test_saving_again_makes_a_version_and_names_what_it_drops(run):
    assert "Nothing has changed" in run("policies save feed --spec spec.json").out
    ran = run("policies save feed --hide-products c")
    assert ran.out.count("No longer secret") == len(SPEC["sensitive"])
    assert json.loads(run("policies show feed").out) == {"sensitive": [{"products": "c"}]}
    assert [line[1:] for line in cells(run("policies list"))] == [["feed", "2"]]
    assert run("policies delete feed").code == 0
    assert cells(run("recipients list"))[0][2] == "(deleted)"


def test_a_name_that_two_policies_share_is_not_guessed(run, api):
    api.post("/v1/policies", json={"name": "feed", "spec": SPEC})
    ran = run("policies save feed --hide-products c")
    assert ran.code == 2
    assert [policy["version"] for policy in api.entries("/v1/policies")] == [1, 1]


def test_a_recipient_keeps_its_history_until_that_is_given_up(run):
    run(FOR_ACME)
    assert run("datasets delete z.dat typo.dat").code == 2
    assert len(cells(run("datasets list"))) == 1
    assert run("datasets delete z.dat").code == 0
    assert cells(run("datasets list")) == []
    run("recipients change Acme --rename 'A/B & Co' --no-policy --approval")
    assert [line[1:] for line in cells(run("recipients list"))] == [["A/B & Co", "-", "approval", "-"]]
    assert "holds 1 release" in run("recipients delete 'A/B & Co'").err
    assert run("recipients delete 'A/B & Co' --forget-releases").code == 0
    assert cells(run("recipients list")) == []


@pytest.fixture
def shop(ruleveil):
    orders = [
        (n, item, ["North", "South", "East"][n % 3]) for n in range(90) for item in ("x", "abc"[n % 7 % 3])
    ]
    with Path("lines.csv").open("w") as file:
        csv.writer(file).writerows([("Order", "Sku", "Store"), *orders])
    Path("products.csv").write_text(
        "Sku,brand,category\na,Private,Tea & Coffee\nb,Private,Cheese\nc,Other,Tea & Coffee\nx,Other,Bags\n"
    )
    return "lines.csv --transaction Order --item Sku"


@pytest.mark.parametrize(
    ("selector", "products"),
    [("brand:=Private", ["a", "b"]), ("brand:=Private && category:=Tea & Coffee", ["a"])],
)
def test_a_catalogue_selects_products_here_and_there(ruleveil, run, shop, selector, products):
    preview = f"preview {shop} --hide-products '{selector}' --json"
    here = ruleveil(*shlex.split(preview), "--catalogue", "products.csv")
    assert json.loads(here.out)["products"] == products
    [upload] = suggested(run(f"{preview} --catalogue products.csv"))
    assert "4 products" in run(upload).out
    assert json.loads(run(preview).out)["products"] == products


def test_the_reading_of_a_catalogue_is_corrected_here_and_on_the_service(ruleveil, run, shop):
    Path("bare.csv").write_text("a,Own\nb,Other\nc,Other\nx,Other\n")
    preview = f"preview {shop} --hide-products make:=Own --json"
    flags = "--no-catalogue-header --catalogue-column-names kod --catalogue-column-names make"
    local = f"{preview} --catalogue bare.csv {flags}"
    assert json.loads(ruleveil(*local.split()).out)["products"] == ["a"]
    [upload] = suggested(run(local))
    assert "4 products" in run(upload).out
    assert json.loads(run(preview).out)["products"] == ["a"]


def test_a_policy_chooses_orders_and_a_job_cannot_choose_others(ruleveil, run, shop):
    flags = ["--hide-products", "a", "--orders-with", "category:=Cheese", "--disclose-secrets"]
    local = ["sanitize", *shop.split(), *flags, "--catalogue", "products.csv", "--report", "report.json"]
    assert ruleveil(*local, "-o", "here").code == 0
    assert json.loads(Path("report.json").read_text())["spec"]["disclose_secrets"] is True
    [upload] = suggested(run(f"preview {shop} --hide-products a --catalogue products.csv"))
    run(upload)
    spec = {"sensitive": [{"products": "a"}], "orders_with": {"category": "Cheese"}}
    Path("spec.json").write_text(json.dumps(spec))
    run("policies save feed --spec spec.json")
    assert run(f"sanitize {shop} --policy feed -o there").code == 0
    for name in ("here", "there"):
        lines = csv.DictReader(Path(name).read_text().splitlines())
        assert Counter(line["Sku"] for line in lines) == {"x": 26, "b": 26}
    assert "orders_with may not change" in run(f"sanitize {shop} --policy feed --orders-with x -o more").err


def test_rows_add_to_those_of_a_spec_or_a_policy(ruleveil, run, shop):
    spec = {"sensitive": [{"products": "a"}], "rows": {"Order": {"below": 60}}, "keep_columns": ["Store"]}
    Path("spec.json").write_text(json.dumps(spec))
    run("policies save feed --spec spec.json")
    command = f"sanitize {shop} --rows Store:=North --rows Store:=S*"
    assert ruleveil(*command.split(), "--spec", "spec.json", "-o", "here").code == 0
    assert run(f"{command} --recipient Acme -o there").code == 0
    for name in ("here", "there"):
        lines = csv.DictReader(Path(name).read_text().splitlines())
        assert Counter(line["Store"] for line in lines if line["Sku"] == "x") == {"North": 20, "South": 20}


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("-o out --recipient Acme", "--based-on"),
        ("-o out --rows Store=North", "COLUMN:=GLOB"),
        ("-o out --hide-products 'brand:=A && brand:=B'", "twice"),
        ("-o products.csv --catalogue products.csv", "different files"),
        ("-o out --catalogue products.csv --catalogue-item Code", "about the catalogue"),
        ("-o out --catalogue-skip-rows 1", "--catalogue-skip-rows needs --catalogue"),
    ],
)
def test_a_slip_is_explained(ruleveil, shop, options, advice):
    ran = ruleveil(*shlex.split(f"sanitize {shop} --hide-products a {options}"))
    assert ran.code == 2
    assert advice in ran.err
