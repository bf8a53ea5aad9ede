"""A feed, from the command alone."""

import json
import shlex
import sys
from contextlib import chdir

import duckdb
import pytest

from benchmarks.feed import QUERY
from ruleveil_cli.main import main
from tests.deployment import problem

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("feeds")]


@pytest.fixture
def run(shop, monkeypatch, capsys):
    monkeypatch.chdir(shop.folder)
    monkeypatch.setenv("RULEVEIL_URL", shop.stack.service.url)

    def run(line, code=0, key=shop.api.key):
        monkeypatch.setenv("RULEVEIL_API_KEY", key)
        monkeypatch.setattr(sys, "argv", ["ruleveil", *shlex.split(line)])
        with pytest.raises(SystemExit) as end:
            main()
        printed = "".join(capsys.readouterr())
        assert end.value.code == code, printed
        return printed

    return run


@pytest.mark.exhaustive
def test_a_correction_reaches_the_recipient_with_the_keys_that_it_replaces(shop, run):
    source, target = shop.location("source", "in"), shop.folder / "out"
    target.mkdir()
    operator = shop.stack.command("locations", "create", "destination", "out", target, "--owner", shop.name)
    assert operator.popen.wait(60) == 0, operator.log.read_text()
    run("policies save coffee --hide-products coffee")
    run("recipients create Acme --policy coffee --approval")
    assert "needs a destination" in run("feeds create in --recipient Acme", 2)
    assert "delivered to out" in run("recipients change Acme --destination out")
    run("feeds create in --recipient Acme --transaction Order --item Item")
    approver = shop.api.post("/v1/keys", json={"scopes": ["approve", "download"]}).json()["key"]

    def send(text):
        (source / "january.csv").write_text(text)
        job = run("feeds show in --wait", 5).split("jobs review ")[1].split()[0]
        problem(shop.stack.client(approver).get(f"/v1/jobs/{job}/replaces"), 409, "approval_required")
        run(f"jobs review {job} -o review", key=approver)
        assert "destination" in run(f"jobs approve {job} review", key=approver)
        return job, target / run(f"jobs deliver {job}").split()[-1].rstrip(".")

    lines = shop.lines(1).splitlines(keepends=True)
    first, _ = send("".join(lines))
    second, folder = send("".join(line for line in lines if not line.startswith("A1-150,")))
    listed = (folder / "replaces.csv").read_text()
    assert listed.splitlines() == ["Order,Item", *(f"A1-{order:03}," for order in range(300))]
    replaces = json.loads((folder / "manifest.json").read_text())["replaces"]
    assert replaces == {"key_columns": ["Order"], "item_column": "Item", "transactions": 300}
    query = (
        QUERY.replace("read_parquet", "read_csv")
        .replace("basket_id", '"Order"')
        .replace("product_id", "Item")
    )
    with chdir(target):
        held = sorted(map(",".join, duckdb.sql(query).fetchall()))
    assert held == sorted((folder / "data/release.csv").read_text().splitlines()[1:])
    assert shop.stack.client("none").get(shop.client.link(second).replaces_url).text == listed
    run(f"jobs download {second} -o copy.csv")
    assert (shop.folder / "copy.csv.replaces.csv").read_text() == listed
    run(f"jobs download {first} -o copy.csv")
    assert not (shop.folder / "copy.csv.replaces.csv").exists()

    (source / "notes.xlsx").write_bytes(b"PK\x03\x04 broken")
    advice = run("feeds show in --wait", 2).splitlines()
    assert "Acme has stopped at notes.xlsx" in advice[0]
    assert "up to date" in run(advice[-1].partition("ruleveil ")[2])
    states = [line.split("\t")[4] for line in run("feeds arrivals in").splitlines()]
    assert states == ["skipped", "delivered", "delivered"]
    run("feeds delete in")
    assert run("feeds list") == ""
