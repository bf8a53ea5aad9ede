"""The jobs of the service, and the ways to use a service that is not trusted."""

import csv
import json
import random
from collections import Counter
from itertools import chain, product
from pathlib import Path

import pytest

import ruleveil
from ruleveil.client import Client
from ruleveil.errors import InvalidSpec, NotHidden
from ruleveil.schemas.report import Edit
from ruleveil.schemas.spec import MineSpec, SanitizeSpec
from ruleveil.sharing import private
from ruleveil.sharing.private import frugal
from ruleveil.sharing.private.disguise import WrongAnswer
from tests.deployment import deployment
from tests.library.sharing.helpers import by_id, rows_of, sides_of
from tests.shop_lines import HEADER, RANGE, RULE, baskets_of, lines_of, link, month_lines, takings
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC, brute_rules, random_baskets

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("sharing")]

SPEC = MineSpec(min_support=0.02, min_confidence=0.2)
FLAGS = ["--min-support", 0.02, "--min-confidence", 0.2]
FAST = {"options": {"effort": "fast"}}


class Watched(Client):
    """Remembers each upload, and erases none, as a service that is not trusted might."""

    def __init__(self, url, key):
        super().__init__(url, key)
        self.uploads = []

    def upload(self, file, *arguments, **options):
        self.uploads.append([line.split() for line in Path(file).read_text().splitlines()])
        return super().upload(file, *arguments, **options)

    def delete(self, resource):
        pass


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with deployment("embedded", tmp_path_factory.mktemp("service")) as running:
        yield running


@pytest.fixture
def api(stack, monkeypatch):
    owner = stack.new_owner()
    monkeypatch.setenv("RULEVEIL_API_KEY", owner.key)
    return owner


@pytest.fixture
def client(stack, api):
    with Watched(stack.service.url, api.key) as watched:
        yield watched


@pytest.fixture
def orders(tmp_path):
    """Order lines in which every name, key and other value holds the word `zebra`."""
    lines = [
        f"zebra-order-{row},zebra {item},zebra-buyer-{row}\n"
        for row, basket in enumerate(random_baskets(1, n=150))
        for item in basket
    ]
    (tmp_path / "zebra.csv").write_text("zebra_order,zebra_item,zebra_buyer\n" + "".join(lines))
    return ruleveil.read(tmp_path / "zebra.csv", transaction=["zebra_order"], item="zebra_item")


def test_no_name_reaches_the_service(stack, client, orders, tmp_path):
    spec = SanitizeSpec.checked(
        {
            "min_support": 0.15,
            "min_confidence": 0.4,
            "secrecy": "thresholds",
            "sensitive": [{"match": {"any": "zebra a"}}],
            "protect": ["zebra b"],
            "keep_columns": ["zebra_buyer"],
            **FAST,
        }
    )
    result = private.sanitize_privately(orders, spec, client, tmp_path / "out.csv")
    private.mine_with_fakes(orders, MineSpec(min_support=0.3, min_confidence=0.4), client, 2)
    assert stack.holders("zebra") == stack.holders(str(int(orders.sha256[:13], 16))) == []
    held = stack.holders(client.uploads[0][0][0])
    assert any("blobs" in path for path in held)
    assert any("blobs" not in path for path in held)
    assert all(baskets == sorted(baskets) for baskets in client.uploads)

    header, *lines = rows_of(tmp_path / "out.csv")
    assert header == ["zebra_order", "zebra_item", "zebra_buyer"]
    gone = {*map(tuple, rows_of(orders.paths[0])[1:])} - {*map(tuple, lines)}
    assert {(key, item) for key, item, _ in gone} == {(edit.key, edit.item) for edit in result.edit_list()}
    assert "zebra b" not in {item for _, item, _ in gone}
    baskets = [[item for key, item, _ in lines if key == order] for order in {line[0] for line in lines}]
    left = brute_rules(baskets, min_support=0.135, min_confidence=0.36)
    assert result.report.sensitive
    assert not any("zebra a" in x | y for x, y in left)


def test_private_groceries_are_hidden(stack, api, command, groceries):
    rules = ["butter => whole milk", "yogurt => whole milk", "pork => other vegetables"]
    flags = [*FLAGS, *(part for rule in rules for part in ("--hide", rule)), "--effort", "fast"]
    flags += ["-o", "out.csv", "--report", "report.json", "--url", stack.service.url, "--private"]
    ran = command("sanitize", groceries.paths[0], *flags)
    assert ran.code == 0, ran.err
    left = sides_of(ruleveil.mine(ruleveil.read("out.csv"), min_support=0.018, min_confidence=0.18))
    assert not left & {tuple(frozenset([side]) for side in rule.split(" => ")) for rule in rules}
    before, after = (list(each.transactions) for each in (groceries, ruleveil.read("out.csv")))
    assert all(link(after, *rule.split(" => ")) <= 3 for rule in rules)
    assert Counter(chain.from_iterable(after)) == Counter(chain.from_iterable(before))
    assert json.loads(Path("report.json").read_text())["sensitive"][0]["antecedent"] == ["butter"]
    assert api.entries("/v1/datasets") == []


def test_a_rerun_sends_and_writes_the_same(client, orders, tmp_path):
    marks = [{"itemset": ["zebra a", "zebra b"]}]
    spec = SanitizeSpec(min_support=0.15, min_confidence=0.4, sensitive=marks, hider="mdsrrc")
    first, second = (private.sanitize_privately(orders, spec, client, tmp_path / name) for name in "12")
    assert len(first.edits)
    assert first.output.read_bytes() == second.output.read_bytes()
    assert client.uploads[0] == client.uploads[-1]


def test_a_table_loses_whole_rows(client, tmp_path):
    rows = [["red", "big"]] * 6 + [["red", "small"]] * 5 + [["blue", "big"]] * 9
    with (tmp_path / "table.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["colour", "size"], *rows])
    table = ruleveil.read(tmp_path / "table.csv", layout="table", header=True)
    spec = SanitizeSpec(
        secrecy="thresholds",
        min_count=5,
        min_confidence=0,
        sensitive=[{"itemset": ["colour=red", "size=big"]}],
        **FAST,
    )
    private.sanitize_privately(table, spec, client, tmp_path / "out.csv")
    assert rows_of(tmp_path / "out.csv")[1:] == rows[2:]


def test_what_the_service_cannot_hide_is_reported_in_real_names(client, dataset_of, tmp_path):
    spec = SanitizeSpec.checked(EXAMPLE_A_SPEC | FAST | {"protect": list("abcd")})
    with pytest.raises(NotHidden, match=r"service said: .*'a => [bcd], [bcd]'") as failure:
        private.sanitize_privately(dataset_of(EXAMPLE_A), spec, client, tmp_path / "out.csv")
    assert failure.value.report.counts.surviving == 3
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("edits", "error"),
    [([], NotHidden), ([Edit(transaction=1, key=None, action="remove", item="x")], WrongAnswer)],
)
def test_the_services_word_is_not_taken(client, dataset_of, tmp_path, edits, error):
    client.run, client.edits = (lambda *_, **__: None), (lambda job: edits)
    with pytest.raises(error):
        private.sanitize_privately(
            dataset_of(EXAMPLE_A), SanitizeSpec(**EXAMPLE_A_SPEC), client, tmp_path / "o"
        )
    assert not (tmp_path / "o").exists()


@pytest.mark.parametrize(
    "fields", [{"views": [{"group_by": ["x"]}]}, {"based_on": "r.json"}, {"max_item_loss": 0.1}]
)
def test_what_needs_more_than_baskets_is_refused(client, dataset_of, tmp_path, fields):
    spec = SanitizeSpec.checked(EXAMPLE_A_SPEC | fields)
    with pytest.raises(InvalidSpec, match=f"cannot use {next(iter(fields))}"):
        private.sanitize_privately(dataset_of(EXAMPLE_A), spec, client, tmp_path / "out.csv")
    assert client.uploads == []


def test_private_mining_is_plain_mining(stack, api, command, groceries):
    ran = command(
        "mine", groceries.paths[0], *FLAGS, "--url", stack.service.url, "--private", "-o", "private.csv"
    )
    ruleveil.mine(groceries, SPEC).write_csv("plain.csv")
    assert ran.code == 0, ran.err
    assert sorted(rows_of("private.csv")) == sorted(rows_of("plain.csv"))
    assert "needs --url" in command("mine", groceries.paths[0], *FLAGS, "--private").err


def test_fakes_level_the_counts_and_leave_the_rules_exact(client, groceries):
    rules, figures = private.mine_with_fakes(groceries, SPEC, client, 5)
    assert by_id(rules) == by_id(ruleveil.mine(groceries, SPEC, links=False))
    [baskets] = client.uploads
    counts = Counter(token for basket in baskets for token in basket)
    assert (len(counts), len(baskets)) == (169, 9835 + figures.fake_transactions)
    assert min(Counter(counts.values()).values()) >= 5
    assert max(map(len, baskets)) == groceries.transactions.lengths.max()


def test_no_real_transaction_holds_a_whole_group(groceries):
    data = groceries.transactions
    groups = frugal.robust_groups(data, 5)
    assert sorted(item for group in groups for item in group) == list(range(169))
    assert not any(data.count(group) for group in groups)
    with pytest.raises(InvalidSpec, match="169"):
        frugal.robust_groups(data, 170)


def test_bloom_filters_miss_nothing_and_their_false_positives_are_counted(client, groceries):
    spec = MineSpec(min_support=0.04, min_confidence=0.2)
    plain = ruleveil.mine(groceries, spec, links=False)
    rates = []
    for bits in (32, 65536):
        rules, figures = private.mine_with_bloom(groceries, spec, client, bits)
        assert by_id(rules) == by_id(plain)
        assert figures.passed - figures.false_positives == (plain.itemsets.lengths > 1).sum()
        rates.append(figures.false_positive_rate)
    assert rates[0] > rates[1] == 0


def test_the_service_makes_the_same_releases(stack, api, command, dataset_of):
    file, url = dataset_of(EXAMPLE_A).paths[0], ["--url", stack.service.url]
    Path("tree.csv").write_text("e,rest\nf,rest\ng,rest\nh,rest\n")
    Path("spec.json").write_text(json.dumps(EXAMPLE_A_SPEC))
    for arguments in (
        ["share-rules", "--spec", "spec.json"],
        ["anonymize", "-k", 2, "--taxonomy", "tree.csv"],
    ):
        assert command(*arguments, file, "-o", "here.csv", "--report", "here.json").code == 0
        ran = command(*arguments, file, "-o", "there.csv", "--report", "there.json", *url)
        assert ran.code == 0, ran.err
        assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()
        assert Path("there.json").read_text() == Path("here.json").read_text()


def test_the_service_randomizes_and_mines_through_the_noise(stack, client, command, dataset_of):
    file, thresholds = dataset_of(EXAMPLE_A).paths[0], {"min_count": 3, "min_confidence": 0.4}
    flags = ["--min-count", 3, "-p", 0.999999999, "--url", stack.service.url]
    assert command("randomize", file, *flags, "-o", "noisy.csv").code == 0
    job = client.run("mine-randomized", client.upload("noisy.csv", layout="onehot"), thresholds)
    assert sides_of(client.rules(job)) == brute_rules(EXAMPLE_A, **thresholds)
    mining = ["mine-randomized", "noisy.csv", "--min-count", 3, "--min-confidence", 0.4, "-o", "rules.csv"]
    here = command(*mining), rows_of("rules.csv")
    assert here[0].code == 0
    Path("rules.csv").unlink()
    assert (command(*mining, "--url", stack.service.url), rows_of("rules.csv")) == here


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.csv").write_text(HEADER + month_lines(1))
    return ruleveil.read(tmp_path / "shop.csv", transaction=["Order"], item="Item")


def test_the_service_finds_the_moves_that_unlink_a_rule(stack, api, client, shop, tmp_path):
    spec = SanitizeSpec.checked(
        {"sensitive": [RULE], "protect": ["coffee"], "keep_columns": ["Quantity", "Price"]}
    )
    result = private.sanitize_privately(shop, spec, client, tmp_path / "out.csv")
    before, after = (lines_of(path.read_text()) for path in (shop.paths[0], result.output))
    assert link(baskets_of(before), "nappies", "coffee") > 8
    assert abs(link(baskets_of(after), "nappies", "coffee")) <= 3
    sales = [
        Counter((line["Item"], line["Quantity"], line["Price"]) for line in lines)
        for lines in (before, after)
    ]
    assert sales[0] == sales[1]
    [job] = api.entries("/v1/jobs")
    edits = [(edit.action, edit.item) for edit in result.edit_list()]
    assert edits == [("move", "nappies")] * job["result"]["counts"]["moved"]
    assert stack.holders("nappies") == []


@pytest.mark.parametrize(
    ("fields", "pair"),
    [
        ({"sensitive": [{"products": RANGE}]}, ("teacup", "scones")),
        ({"sensitive": [RULE], "totals_by": ["Store"]}, ("nappies", "coffee")),
    ],
)
def test_moves_that_need_columns_or_no_search_are_made_here(client, shop, tmp_path, fields, pair):
    spec = SanitizeSpec.checked(fields | {"keep_columns": "all"})
    result = private.sanitize_privately(shop, spec, client, tmp_path / "out.csv")
    before, after = (lines_of(path.read_text()) for path in (shop.paths[0], result.output))
    assert abs(link(baskets_of(after), *pair)) <= 3
    assert takings(after, *fields.get("totals_by", ())) == takings(before, *fields.get("totals_by", ()))
    assert client.uploads == []
    assert any("nothing was sent" in note for note in result.report.notes)


@pytest.mark.parametrize("destination", [None, 0, 1, 601])
def test_a_move_to_nowhere_or_to_a_basket_with_the_item_is_refused(client, shop, tmp_path, destination):
    def edits(_):
        token = client.uploads[0][0][0]
        return [Edit(transaction=1, key=None, action="move", item=token, to_transaction=destination)]

    client.run, client.edits = (lambda *_, **__: None), edits
    with pytest.raises(WrongAnswer):
        private.sanitize_privately(shop, SanitizeSpec(sensitive=[RULE]), client, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_a_rule_that_shows_only_by_customer_is_unlinked_though_the_service_finds_nothing(client, tmp_path):
    rng, lines = random.Random(1), ["Order,Customer,Item"]
    for customer, visit in product(range(300), range(2)):
        habit = [("nappies", "coffee")[visit]] if customer % 5 == 0 else []
        items = [*habit, *rng.sample("abcdefghijklmnop", rng.randint(2, 4))]
        lines += [f"A{customer}-{visit},C{customer},{item}" for item in items]
    (tmp_path / "in.csv").write_text("\n".join(lines) + "\n")
    data = ruleveil.read(tmp_path / "in.csv", transaction=["Order"], item="Item")
    spec = SanitizeSpec(sensitive=[RULE], keep_columns=["Customer"])
    output = private.sanitize_privately(data, spec, client, tmp_path / "out.csv").output
    before, after = (baskets_of(lines_of(path.read_text()), "Customer") for path in (data.paths[0], output))
    assert link(before, "nappies", "coffee") > 3 >= link(after, "nappies", "coffee")
