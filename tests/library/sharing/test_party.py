"""Real processes on loopback, at ports that each test has found free."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

import ruleveil
from ruleveil.errors import InvalidSpec
from ruleveil.sharing import party
from ruleveil.sharing.files import write_rows
from ruleveil.sharing.party.network import Network
from ruleveil.sharing.party.secure import Secure
from tests.deployment import PATIENCE
from tests.library.sharing.helpers import rows_of
from tests.support import brute_itemsets, random_baskets

pytestmark = pytest.mark.slow
NAMES = ["ann", "bob", "cy"]
THRESHOLDS = {"min_support": 0.02, "min_confidence": 0.2}


def free_ports():
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in NAMES]


def certify(name):
    options = "-x509 -newkey ed25519 -nodes -days 2"
    files = f"-subj /CN={name} -keyout {name}.key -out {name}.crt"
    subprocess.run(["openssl", "req", *options.split(), *files.split()], check=True, capture_output=True)


@pytest.fixture
def session(tmp_path, monkeypatch):
    """Writes a session file and its catalogue."""
    monkeypatch.chdir(tmp_path)
    ports = free_ports()

    def write(catalogue="ab", file="session.json", host="127.0.0.1", certificates=(), count=3, **fields):
        parties = [
            {"name": name, "host": host, "port": port} for name, port in zip(NAMES, ports, strict=True)
        ]
        for entry, owner in zip(parties, certificates, strict=False):
            entry["certificate"] = f"{owner}.crt"
        Path("catalogue.txt").write_text("\n".join(catalogue))
        terms = {"split": "rows", "catalogue": "catalogue.txt", "parties": parties[:count], **THRESHOLDS}
        Path(file).write_text(json.dumps(terms | fields))
        return Path(file)

    return write


@pytest.fixture
def start():
    with ExitStack() as stack:

        def run(name, *arguments, session="session.json"):
            flags = ["--session", session, "--as", name, "-o", f"{name}-rules.csv"]
            command = [sys.executable, "-m", "ruleveil_cli", "party", *flags, *arguments]
            process = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            )
            stack.callback(process.kill)
            return process

        yield run


def errors_of(*processes):
    return [process.communicate(timeout=PATIENCE)[1] for process in processes]


def assert_all_have_the_rules_of(pooled, **thresholds):
    ruleveil.mine(pooled, links=False, **thresholds).write_csv("pooled.csv")
    expected = sorted(rows_of("pooled.csv"))
    assert len(expected) > 10
    assert all(sorted(rows_of(f"{name}-rules.csv")) == expected for name in NAMES)


@pytest.mark.exhaustive
def test_rows_over_tls_give_the_pooled_rules(session, start, groceries):
    baskets = list(groceries.transactions)
    session(groceries.transactions.labels, certificates=NAMES, min_support=0.025)
    for name, part in zip(NAMES, (baskets[:5000], baskets[5000:9000], baskets[9000:]), strict=True):
        write_rows(Path(f"{name}.csv"), part)
        certify(name)
    parties = [
        start(name, f"{name}.csv", "--key", f"{name}.key", "--itemsets", f"{name}.sets") for name in NAMES
    ]
    assert errors_of(*parties) == ["", "", ""]
    assert_all_have_the_rules_of(groceries, min_support=0.025, min_confidence=0.2)
    learnt = {frozenset(json.loads(items)): int(count) for items, count in rows_of("cy.sets")[1:]}
    assert learnt == dict(ruleveil.frequent_itemsets(groceries, min_support=0.025))


@pytest.mark.exhaustive
def test_columns_with_an_empty_party_give_the_pooled_rules(session, start, groceries):
    lines = [(f"T{row}", item) for row, basket in enumerate(groceries.transactions) for item in basket]
    keys = [f"T{row}" for row in range(9900)]  # some are nobody's
    session(keys, split="columns", min_support=0.04)
    write_rows(Path("ann.csv"), [("order", "item"), *(line for line in lines if line[1] < "s")])
    write_rows(Path("cy.csv"), [("order", "item"), *(line for line in reversed(lines) if line[1] >= "s")])
    assert errors_of(start("ann", "ann.csv"), start("bob"), start("cy", "cy.csv")) == ["", "", ""]
    assert_all_have_the_rules_of(groceries, min_support=0.04, min_confidence=0.2)


def test_a_party_that_disagrees_is_named(session, start):
    session()
    own = party.Session.load(session(file="other.json", min_support=0.5))
    others = start("ann"), start("bob")
    with pytest.raises(party.PartyFailed, match="ann disagrees about min_support"):
        party.mine_jointly(None, own, "cy")
    assert all("cy disagrees about min_support" in error for error in errors_of(*others))


def test_a_missing_party_is_named_and_only_the_given_address_listens(session, monkeypatch):
    agreed, listening = party.Session.load(session()), []

    async def look_instead_of_calling(*_):
        sockets = psutil.Process().net_connections()
        listening.extend(each.laddr.ip for each in sockets if each.laddr.port == agreed.parties[1].port)

    monkeypatch.setattr(Network, "_call", look_instead_of_calling)
    with pytest.raises(party.PartyFailed, match="ann and cy did not join"):
        party.mine_jointly(None, agreed, "bob", timeout=0.2)
    assert listening == ["127.0.0.1"]


@pytest.mark.exhaustive
def test_a_party_that_falls_silent_or_leaves_is_named(session, start):
    agreed = party.Session.load(session())
    others = start("ann"), start("bob")
    with Network(agreed, "cy", None, PATIENCE) as network:
        network.exchange(agreed.terms())
        network._timeout = 0.3
        with pytest.raises(party.PartyFailed, match=r"ann and bob sent nothing for 0\.3 seconds"):
            network.exchange("a question that they do not expect")
    assert all("left before the end" in error for error in errors_of(*others))


@pytest.mark.exhaustive
def test_three_owners_of_columns_open_no_infrequent_count(session, start, monkeypatch):
    baskets = random_baskets(0, items="abcdef")
    thresholds = {"min_support": 0.25, "min_confidence": 0.2}
    agreed = party.Session.load(session(map(str, range(40)), split="columns", **thresholds))
    for name, items in zip(NAMES, ("ab", "cd", "ef"), strict=True):
        rows = [
            [str(key), *(str(int(item in basket)) for item in items)] for key, basket in enumerate(baskets)
        ]
        write_rows(Path(f"{name}.csv"), [["id", *items], *rows])
    opened, open_values = [], Secure._opened
    monkeypatch.setattr(Secure, "_opened", lambda *given: opened.append(open_values(*given)) or opened[-1])
    others = [start(name, f"{name}.csv", "--layout", "onehot", "--transaction", "id") for name in NAMES[1:]]
    rules = party.mine_jointly(ruleveil.read("ann.csv", layout="onehot", transaction=["id"]), agreed, "ann")
    assert errors_of(*others) == ["", ""]
    truth = brute_itemsets(baskets, 10)
    assert dict(rules.itemsets) == truth
    assert any(len(items & {*"ab"}) == len(items & {*"cd"}) == len(items & {*"ef"}) == 1 for items in truth)
    counts = [count for values in opened[1:] for count in values.tolist()]
    assert 0 in counts
    assert sorted(filter(None, counts)) == sorted(truth.values())


def test_a_party_with_anothers_certificate_is_not_admitted(session, start):
    for name in NAMES:
        certify(name)
    agreed = party.Session.load(session(certificates=NAMES))
    session(file="swapped.json", certificates=["bob", "ann", "cy"])
    start("ann", "--key", "bob.key", session="swapped.json")
    network, verdicts = Network(agreed, "cy", Path("cy.key"), PATIENCE), []

    def admit(*caller, **how):
        verdicts.append(Network.admit(network, *caller, **how))
        network.mpc.parties[2].protocol.set_result(None)  # stop waiting
        return verdicts[0]

    network.admit = admit
    with network:
        assert verdicts == [False]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"count": 2}, "at least three parties"),
        ({"host": "shop.example"}, "must use TLS"),
        ({"host": "0.0.0.0"}, "must use TLS"),
        ({"certificates": ["ann"]}, "must use TLS"),
        ({"certificates": NAMES}, "give the private key"),
        ({"catalogue": ["a", "B"]}, "does not list the item 'b' (nearest: 'B')"),
        ({"catalogue": []}, "is empty"),
        ({"split": "columns"}, "matches rows by key"),
    ],
)
def test_unsafe_sessions_are_refused_before_any_connection(
    session, command, dataset_of, monkeypatch, settings, message
):
    file, data = session(**settings), dataset_of(["ab", "a", "ab"])
    monkeypatch.setattr(Network, "__enter__", lambda _: pytest.fail("it went on to connect"))
    ran = command("party", data.paths[0], "--session", file, "--as", "ann")
    assert (ran.code, message in ran.err) == (2, True), ran.err


def test_the_extra_is_named_when_mpyc_is_missing(session, monkeypatch):
    monkeypatch.setattr(party, "find_spec", lambda name: None)
    with pytest.raises(InvalidSpec, match=r"ruleveil\[party\]"):
        party.mine_jointly(None, party.Session.load(session()), "ann")
