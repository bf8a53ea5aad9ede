import csv
import json
import math

import pytest

from ruleveil.core.transactions import Transactions
from ruleveil.mining import mine
from tests.deployment import problem
from tests.support import brute_rules, random_baskets

# Names that are parts of one another, or that mean something to SQL, JSON or a spreadsheet.
ITEMS = ["milk", "milk 2%", "m_lk", "Milk", '12" pie', "=1+1", "a\\", "thé"]
BASKETS = random_baskets(1, n=30, items=ITEMS, longest=5)
SPEC = {"min_count": 2, "min_confidence": 0.3}


@pytest.fixture(scope="module")
def mined(stack):
    api = stack.new_owner()
    text = "".join(";".join(basket) + "\n" for basket in BASKETS)
    dataset = api.upload(text, layout="basket", delimiter=";", header=False, encoding="utf-8")
    path = api.run("mine", dataset["id"], **SPEC)["links"]["rules"]
    return api, path, api.entries(path)


def test_stored_rules_are_those_of_brute_force(mined):
    _, _, rules = mined
    sides = [(frozenset(rule["antecedent"]), frozenset(rule["consequent"])) for rule in rules]
    assert (set(sides), len(sides)) == (brute_rules(BASKETS, **SPEC), len(set(sides)))
    for rule, (left, right) in zip(rules, sides, strict=True):
        both, alone = (sum(items <= set(basket) for basket in BASKETS) for items in (left | right, left))
        assert (rule["count"], rule["confidence"]) == (both, both / alone)
        assert (rule["conviction"] is None) == (both == alone)


@pytest.mark.parametrize("item", ITEMS)
def test_a_filter_matches_whole_items_exactly(mined, item):
    api, path, rules = mined
    for side in ("antecedent", "consequent"):
        assert api.entries(path, **{side: item}) == [rule for rule in rules if item in rule[side]]
    both = [rule for rule in rules if {item, "thé"} <= {*rule["antecedent"], *rule["consequent"]}]
    assert api.entries(path, item=[item, "thé"]) == both


@pytest.mark.parametrize("measure", ["support", "confidence", "lift", "leverage", "conviction", "link"])
@pytest.mark.parametrize("order", ["asc", "desc"])
def test_sorted_pages_miss_and_repeat_nothing_among_ties(mined, measure, order):
    api, path, rules = mined

    def value(rule):
        return math.inf if rule[measure] is None else rule[measure]

    floor = sorted(map(value, rules))[len(rules) // 3]
    expected = sorted((rule for rule in rules if value(rule) >= floor), key=value, reverse=order == "desc")
    assert len(expected) > 34
    assert api.entries(path, sort=measure, order=order, limit=17, **{f"min_{measure}": floor}) == expected


def test_a_job_takes_the_limits_and_keeps_its_order(mined):
    api, path, _ = mined
    spec = SPEC | {"max_length": 3, "consequent_items": ["milk*"], "sort": "link", "min_link": -0.5}
    job = api.run("mine", api.read(path.removesuffix("/rules"))["dataset"], **spec)
    expected = [rule.model_dump(mode="json") for rule in mine(Transactions.from_baskets(BASKETS), **spec)]
    assert api.entries(job["links"]["rules"]) == expected != []


def test_rules_without_links_list_but_cannot_be_filtered_by_them(mined):
    api, path, rules = mined
    job = api.run("mine", api.read(path.removesuffix("/rules"))["dataset"], links=False, **SPEC)
    path = job["links"]["rules"]
    assert api.entries(path, sort="link", limit=40) == [rule | {"link": None} for rule in rules]
    problem(api.get(path, params={"min_link": 3}), 422, "invalid_spec")


def test_rules_can_be_paged_by_id(mined):
    api, path, rules = mined
    assert api.entries(path, sort="id", order="asc", limit=40) == sorted(rules, key=lambda rule: rule["id"])


def test_csv_holds_every_matching_rule(mined):
    api, path, _ = mined
    response = api.get(path, params={"format": "csv", "sort": "lift", "item": "=1+1"})
    rows = list(csv.DictReader(response.text.splitlines()))
    expected = api.entries(path, sort="lift", item="=1+1")
    assert [(row["id"], json.loads(row["antecedent"])) for row in rows] == [
        (rule["id"], rule["antecedent"]) for rule in expected
    ]
    assert api.get(path, headers={"Accept": "text/csv"}).text == api.get(path, params={"format": "csv"}).text
