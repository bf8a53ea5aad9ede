import json
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

import ruleveil
from ruleveil.errors import InvalidSpec, LimitExceeded
from ruleveil.schemas.sharing_specs import AnonymizeSpec
from ruleveil.sharing.anonymity import anonymize, read_taxonomy
from ruleveil.sharing.anonymity.recoding import Recoder
from tests.library.sharing.helpers import rows_of
from tests.support import brute_itemsets, random_baskets

TREE = {"a": "A", "b": "A", "c": "C", "d": "C", "e": "E", "f": "E", "A": "X", "C": "X"}


@pytest.mark.parametrize("taxonomy", [{}, TREE])
@pytest.mark.parametrize(("seed", "k", "m"), [(0, 16, 1), (1, 7, 2), (2, 8, 2), (3, 3, 3), (4, 4, 4)])
def test_no_small_itemset_is_rare(dataset_of, tmp_path, taxonomy, seed, k, m):
    baskets, output = random_baskets(seed), tmp_path / "out.csv"
    report = anonymize(dataset_of(baskets), AnonymizeSpec(k=k, m=m, taxonomy=taxonomy), output)
    small = [count for items, count in brute_itemsets(rows_of(output), 1).items() if len(items) <= m]
    assert min(small) == report.smallest_count >= k
    assert report.generalised or report.suppressed
    kept = (
        {report.generalised.get(i, i) for i in basket if i not in report.suppressed} for basket in baskets
    )
    assert rows_of(output) == sorted(sorted(basket) for basket in kept if basket)


def test_the_cheapest_step_is_taken(dataset_of, tmp_path):
    baskets = [["a1", "b1", "b2"], ["a2", "b1"], ["a2", "b1", "b2"], ["a1", "a2", "b2"]]
    taxonomy = {"a1": "A", "a2": "A", "b1": "B", "b2": "B", "A": "all", "B": "all"}
    report = anonymize(dataset_of(baskets), AnonymizeSpec(k=2, taxonomy=taxonomy), tmp_path / "out.csv")
    assert (report.generalised, report.suppressed) == ({"a1": "A", "a2": "A"}, [])


def test_groceries_keep_the_counts_of_what_is_left(command, groceries):
    lines = [f"{item},kind of {item.split()[-1]}" for item in groceries.transactions.labels]
    Path("tree.csv").write_text("\ufeffitem,category\r\n" + "\r\n".join(lines))
    ran = command(
        "anonymize", groceries.paths[0], "--taxonomy", "tree.csv", "-o", "out.csv", "--report", "r.json"
    )
    report = json.loads(Path("r.json").read_text())
    assert ran.code == 0
    assert report["generalised"]["whole milk"] == "kind of milk"
    assert min(Counter(pair for row in rows_of("out.csv") for pair in combinations(row, 2)).values()) >= 5

    assert command("anonymize", groceries.paths[0], "-o", "plain.csv", "--report", "r.json").code == 0
    gone = set(json.loads(Path("r.json").read_text())["suppressed"])
    before, after = (
        ruleveil.frequent_itemsets(d, min_count=30) for d in (groceries, ruleveil.read("plain.csv"))
    )
    assert dict(after) == {items: count for items, count in before if not items & gone}
    assert len(after) > 0.8 * len(before)


def test_a_fault_in_the_recoding_releases_nothing(dataset_of, tmp_path, monkeypatch):
    monkeypatch.setattr(Recoder, "anonymous", lambda self, k, m: self._recoded())
    with pytest.raises(RuntimeError, match="not anonymous"):
        anonymize(dataset_of(["ab"] * 5 + ["ac"]), AnonymizeSpec(), tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"a,A\na,B\n", "under both 'A' and 'B'"),
        (b"a,A\nA,a\n", "its own ancestor"),
        (b"a A\nb A\n", "a comma"),
        (b"tea,drinks\n", "gives no item a parent"),
        (bytes(range(256)), "UTF-8"),
    ],
)
def test_a_faulty_taxonomy_is_refused(command, dataset_of, text, message):
    Path("tree.csv").write_bytes(text)
    ran = command(
        "anonymize", dataset_of(["abc", "ab"] * 5).paths[0], "--taxonomy", "tree.csv", "-o", "out.csv"
    )
    assert (ran.code, message in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "utf-8-sig"), ("\t", "utf-16")])
def test_a_taxonomy_may_be_saved_as_a_spreadsheet_saves_it(tmp_path, delimiter, encoding):
    text = "whole milk|dairy\r\n\r\ncr\u00e8me, thick|dairy\r\nrye bread|bakery\r\n".replace("|", delimiter)
    (tmp_path / "tree").write_bytes(text.encode(encoding))
    expected = {"whole milk": "dairy", "cr\u00e8me, thick": "dairy", "rye bread": "bakery"}
    assert read_taxonomy(tmp_path / "tree") == expected


def test_a_category_may_bear_an_items_name(tmp_path):
    (tmp_path / "tree.csv").write_text("sausage, sausage, meat\nham,sausage,meat,\n")
    assert read_taxonomy(tmp_path / "tree.csv") == {"sausage": "meat", "ham": "sausage"}


def test_hopeless_requests_are_refused(dataset_of, tmp_path):
    with pytest.raises(InvalidSpec, match="no item would be left"):
        anonymize(dataset_of(["ab", "cd"]), AnonymizeSpec(), tmp_path / "out.csv")
    with pytest.raises(LimitExceeded, match="lower m"):
        anonymize(
            dataset_of([[f"i{i}" for i in range(600)]] * 2), AnonymizeSpec(k=2, m=3), tmp_path / "out.csv"
        )
