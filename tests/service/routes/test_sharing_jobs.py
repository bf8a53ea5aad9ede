"""The other ways to share, as jobs."""

import csv
import hashlib
from collections import Counter
from itertools import combinations

from tests.deployment import one_mode, problem
from tests.support import EXAMPLE_A, EXAMPLE_A_TEXT

pytestmark = one_mode

MINE = {"min_count": 3, "min_confidence": 0.4}


def output(api, job):
    assert job["status"] == "succeeded", job["error"]
    response = api.get(job["links"]["output"])
    assert response.headers["Content-Type"] == "text/csv"
    assert hashlib.sha256(response.content).hexdigest() == job["result"]["output_sha256"]
    assert api.read(job["links"]["report"])["output_sha256"] == job["result"]["output_sha256"]
    return response.text


def test_shared_rules_leave_out_a_rule_marked_by_id(api, example):
    secret = api.read(api.run("mine", example["id"], **MINE)["links"]["rules"])["data"][0]
    job = api.run("share-rules", example["id"], **MINE, sensitive=[{"id": secret["id"]}])
    _header, *rules = output(api, job).splitlines()
    assert 0 < len(rules) == job["result"]["released"] < job["result"]["rules"] == 33
    items = secret["antecedent"] + secret["consequent"]
    assert not any(all(f'"{item}"' in rule for item in items) for rule in rules)
    problem(api.get(f"/v1/jobs/{job['id']}/rules"), 404, "not_found")


def test_an_anonymized_file_has_no_rare_pair_and_is_no_base_for_a_release(api, example):
    baskets = csv.reader(output(api, api.run("anonymize", example["id"], k=3, m=2)).splitlines())
    sets = (found for basket in baskets for size in (1, 2) for found in combinations(sorted(basket), size))
    assert min(Counter(sets).values()) >= 3
    later = api.upload(EXAMPLE_A_TEXT, f"/v1/datasets/{example['id']}/versions")["id"]
    assert api.submit("sanitize", later, **MINE, sensitive=[{"itemset": ["a", "c"]}])["based_on"] is None


def test_a_strong_rule_is_found_again_in_a_randomized_file(api):
    dataset = api.upload("a b\nc d\n" * 1000, layout="basket", header=False)["id"]
    noisy = output(api, api.run("randomize", dataset, p=0.95, min_support=0.3))
    uploaded = api.upload(noisy, layout="onehot", header=True)["id"]
    job = api.run("mine-randomized", uploaded, min_support=0.3, min_confidence=0.8)
    rules = api.entries(job["links"]["rules"])
    assert {"".join(rule["antecedent"] + rule["consequent"]) for rule in rules} == {"ab", "ba", "cd", "dc"}


def test_itemsets_are_counted(api, example):
    itemsets = [["a"], ["a", "c", "d"], ["z"]]
    report = api.read(api.run("count", example["id"], itemsets=itemsets)["links"]["report"])
    assert report["counts"] == [sum(set(items) <= set(basket) for basket in EXAMPLE_A) for items in itemsets]
