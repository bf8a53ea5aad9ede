"""The default secrecy over HTTP, judged by a recount of what is downloaded."""

import csv
import json

import pytest

from tests.deployment import one_mode, problem
from tests.service.routes.test_policies import refusal, release, save
from tests.shop_lines import HEADER, RANGE, READING, RULE, baskets_of, lines_of, link, month_lines, takings

JANUARY = HEADER + month_lines(1)
SPEC = {"sensitive": [RULE, {"products": RANGE}], "keep_columns": "all", "options": {"effort": "fast"}}
SECRET_PAIRS = [("nappies", "coffee"), ("teacup", "saucer"), ("teacup", "scones"), ("saucer", "scones")]


@pytest.fixture
def january(api):
    return api.upload(JANUARY, name="orders.csv", **READING)["id"]


def assert_unlinked(released, original):
    before, after = baskets_of(original), baskets_of(released)
    for pair in SECRET_PAIRS:
        assert link(before, *pair) > 8
        assert abs(link(after, *pair)) <= 3, pair
    assert link(after, "bread", "butter") > 8
    assert takings(released) == takings(original)


def test_the_default_unlinks_and_keeps_every_total(api, january):
    job, text = release(api, january, **SPEC)
    assert_unlinked(lines_of(text), lines_of(JANUARY))
    result = job["result"]
    assert (result["secrecy"], result["still_linked"]) == ("unlinked", 0)
    assert result["headline"].startswith("Unlinked. Secrets that an analyst can tell from chance: 0 of 3.")

    edits = api.entries(job["links"]["edits"])
    assert {edit["action"] for edit in edits} == {"move"}
    assert len(edits) == result["counts"]["moved"]
    before, after = ({(line["Order"], line["Item"]) for line in lines_of(each)} for each in (JANUARY, text))
    assert {(edit["key"], edit["item"]) for edit in edits} == before - after
    assert {(edit["to_key"], edit["item"]) for edit in edits} == after - before
    assert all(edit["to_key"] == f"A1-{edit['to_transaction'] - 1:03}" for edit in edits)


@pytest.mark.sampled
def test_a_policy_unlinks_each_month_and_its_chain_cannot_go_back_to_thresholds(api, january):
    policy = save(api, SPEC)
    first, sent = release(api, january, policy=policy)
    february = api.upload(HEADER + month_lines(2), f"/v1/datasets/{january}/versions")["id"]
    second, text = release(api, february, policy=policy)
    assert (second["based_on"], text.startswith(sent)) == (first["id"], True)
    assert_unlinked(lines_of(HEADER + text.removeprefix(sent)), lines_of(HEADER + month_lines(2)))
    assert_unlinked(lines_of(text), lines_of(JANUARY + month_lines(2)))
    assert release(api, february, policy=policy, secrecy="unlinked")[1] == text

    weaker = {"sensitive": [RULE], "min_support": 0.05, "min_confidence": 0.5, "secrecy": "thresholds"}
    error = api.run("sanitize", february, **weaker, keep_columns="all")["error"]
    assert (error["code"], "unlinked" in error["detail"]) == ("invalid_spec", True)


@one_mode
def test_totals_protection_and_views_hold_through_a_policy(api, january):
    more = {
        "sensitive": [RULE],
        "totals_by": ["Store"],
        "protect": [{"Description": "* COFFEE"}],
        "views": [{"where": {"Store": "North", "Quantity": {"above": 1}}}],
    }
    _, text = release(api, january, policy=save(api, SPEC | more))
    released, original = lines_of(text), lines_of(JANUARY)
    assert takings(released, "Store") == takings(original, "Store")
    coffee = [[line for line in lines if line["Item"] == "coffee"] for lines in (released, original)]
    assert coffee[0] == coffee[1]
    in_view = [line for line in released if line["Store"] == "North" and int(line["Quantity"]) > 1]
    assert max(link(baskets_of(lines), "nappies", "coffee") for lines in (released, in_view)) <= 3


@one_mode
def test_a_kind_with_no_output_takes_a_policy_without_thresholds_or_asks_for_them(api, january):
    policy = save(api, SPEC | {"totals_by": ["Store"], "protect": [{"Description": "* BREAD"}]})
    preview, audit, comparison = (
        api.run(kind, january, policy=policy) for kind in ("preview", "audit", "compare")
    )
    assert preview["result"]["products"] == 2
    assert sorted(api.read(preview["links"]["report"])["products"]) == ["saucer", "teacup"]
    assert (audit["result"]["passed"], audit["result"]["still_linked"] > 0) == (False, True)
    assert comparison["result"] == {"best": "balanced", "hiders": 1}

    for kind in ("mine", "mine-randomized"):
        refused = api.post("/v1/jobs", json={"kind": kind, "dataset": january, "policy": policy})
        assert f"`{kind}` needs thresholds" in problem(refused, 422, "invalid_spec")
    thresholds = {"policy": policy, "min_support": 0.05, "min_confidence": 0.5}
    assert "teacup" in api.get(api.run("mine", january, **thresholds)["links"]["rules"]).text
    rules = api.run("share-rules", january, **thresholds | {"policy": None}, sensitive=SPEC["sensitive"])
    shared = api.get(rules["links"]["output"]).text
    assert ("teacup" in shared, "butter" in shared) == (False, True)
    assert "unlinked" in refusal(api, january, 422, "invalid_spec", policy=policy, secrecy="thresholds")


@one_mode
def test_thresholds_moves_nothing_and_says_what_an_analyst_still_finds(api, january):
    spec = {"sensitive": [RULE], "min_support": 0.1, "min_confidence": 0.5, "secrecy": "thresholds"}
    job, text = release(api, january, **spec)
    assert link(baskets_of(lines_of(text)), "nappies", "coffee") > 3
    assert (job["result"]["secrecy"], job["result"]["still_linked"]) == ("thresholds", 1)
    assert job["result"]["headline"].startswith("Hidden from the thresholds only.")
    assert {(edit["action"], edit["to_key"]) for edit in api.entries(job["links"]["edits"])} == {
        ("remove", None)
    }


@one_mode
def test_only_the_report_names_a_secret_that_is_forced_below_chance(stack, api):
    baskets = [f"quince sloe x{n % 5}\n" for n in range(120)]
    baskets += [f"x{n % 5} y{n % 7} z{n % 3}\n" for n in range(200)]
    spec = {
        "min_count": 5,
        "min_confidence": 0.01,
        "sensitive": [{"antecedent": ["quince"], "consequent": ["sloe"]}],
    }
    job, _ = release(api, api.upload("".join(baskets), layout="basket")["id"], **spec)
    assert "quince" in api.read(job["links"]["report"])["headline"]
    assert job["result"]["headline"].endswith("less often than chance: 1.")
    assert "quince" not in json.dumps(job["result"])
    assert [holder for holder in stack.holders("quince") if holder.endswith(".log")] == []


def test_the_edit_list_as_csv_keeps_keys_and_items_as_text(api):
    text = JANUARY.replace("nappies", "=1+1").replace("A1-", "00")
    dataset = api.upload(text, name="orders.csv", **READING)["id"]
    job = api.run("sanitize", dataset, sensitive=[RULE | {"antecedent": ["=1+1"]}], protect=["coffee"])
    path = job["links"]["edits"]
    content = api.get(path, params={"format": "csv"}).text
    rows = list(csv.DictReader(content.splitlines()))
    assert {row["item"] for row in rows} == {'"=1+1"'}
    read_back = [
        {name: cell if name == "action" else json.loads(cell) for name, cell in row.items()} for row in rows
    ]
    assert read_back == api.entries(path)
    assert api.get(path, headers={"Accept": "text/csv"}).text == content
