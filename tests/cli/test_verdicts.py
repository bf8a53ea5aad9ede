"""The flags for unlinking, and what the command says of its result."""

import json
import re
import shlex
from pathlib import Path

import pytest

from ruleveil.schemas.compare import Comparison, Trial
from ruleveil.schemas.report import Audit, Report
from ruleveil_cli.commands.compare import describe_comparison
from ruleveil_cli.links import picture
from ruleveil_cli.verdicts import describe_audit, describe_report
from tests.shop_lines import HEADER, RULE, baskets_of, lines_of, link, month_lines, takings
from tests.support import ROOT

ORDERS = HEADER + month_lines(1)
HIDE = "--hide 'nappies => coffee'"
THRESHOLDS = "--min-support 0.1 --min-confidence 0.5"
OLD_STATE = ROOT / "tests/upgrade/states/9eb1689"


@pytest.fixture
def on_orders(ruleveil):
    Path("orders.csv").write_text(ORDERS)
    return lambda command: ruleveil(*shlex.split(command), "--transaction", "Order", "--item", "Item")


@pytest.mark.parametrize(
    ("before", "after", "drawn"),
    [
        (25.0, 0.2, "...[---*---]........o"),
        (3.1, 3.0, "...[------*]o........"),
        (5.0, -3.1, "..*[-------].o......."),
        (None, -40.0, "*..[-------]........."),
    ],
)
def test_the_picture_puts_a_link_in_the_band_only_if_it_is_within_chance(before, after, drawn):
    assert picture(before, after) == drawn


def test_a_rule_is_told_by_its_link_its_rank_and_its_cost(on_orders):
    ran = on_orders(f"sanitize orders.csv {HIDE} --keep-all-columns --totals-by Store -o out.csv")
    released, original = lines_of(Path("out.csv").read_text()), lines_of(ORDERS)
    assert takings(released, "Store") == takings(original, "Store")
    assert link(baskets_of(released), "nappies", "coffee") <= 3

    assert ran.out.splitlines()[1].startswith("Unlinked.")
    nappies, coffee = r"PLAIN NAPPIES \[nappies\]", r"PLAIN COFFEE \[coffee\]"
    assert re.search(rf"\[-*\*-*\]\.+o  {nappies} => {coffee}: [\d.]+ > -?[\d.]+, within chance", ran.out)
    assert re.search(rf"partners of {coffee}, {nappies} was no. 1 and is no. \d+ of 26", ran.out)
    moved = [line for line in released if line not in original]
    units, money = sum(int(line["Quantity"]) for line in moved), sum(takings(moved).values())
    assert re.search(rf"All products +{len(moved)} \(.*%\) +{units} +{money:,.2f}", ran.out)
    assert "totals are exact, also by Store" in ran.out
    assert "which the report picked" in ran.out
    assert len(ran.out.splitlines()) < 25


def test_products_are_marked_by_name_or_by_column(on_orders):
    flags = "--hide-products 'Description:=regency*' --hide-products 'napp*'"
    listed = on_orders(f"preview orders.csv {flags}").out
    assert "what goes with 3 products" in listed
    assert "REGENCY TEACUP [teacup]" in listed
    ran = on_orders(f"sanitize orders.csv {flags} -o out.csv")
    assert re.search(r"Its best partners were PLAIN COFFEE \[coffee\].*: now no. \d+", ran.out)
    baskets = baskets_of(lines_of(Path("out.csv").read_text()))
    assert max(link(baskets, "teacup", "scones"), link(baskets, "nappies", "coffee")) <= 3


def test_an_empty_totals_by_asks_only_for_the_whole_files_totals(on_orders):
    on_orders(f"sanitize orders.csv {HIDE} --keep-all-columns --totals-by '' -o out.csv --report r.json")
    assert json.loads(Path("r.json").read_text())["sales"]["totals_by"] == []


def test_the_offer_for_a_stand_in_closes_the_gap(on_orders):
    command = "sanitize orders.csv --hide 'teacup => scones' -o out.csv"

    def weaker_link_of_saucer():
        baskets = baskets_of(lines_of(Path("out.csv").read_text()))
        return min(link(baskets, "saucer", side) for side in ("teacup", "scones"))

    kept = on_orders(f"{command} --stand-ins keep").out
    offer = re.search(r"Stand-ins .*\[saucer\] for REGENCY TEACUP.* (--secrecy .*)", kept)[1]
    assert "Only partly hidden." in kept
    assert "Reservations: stand_ins." in kept
    assert weaker_link_of_saucer() > 3
    assert "all links were cut from" in on_orders(f"{command} {offer}").out
    assert weaker_link_of_saucer() <= 3


def test_a_secret_that_the_thresholds_force_below_chance_is_named(ruleveil):
    baskets = [f"a b x{n % 5}\n" for n in range(120)] + [f"x{n % 5} y{n % 7} z{n % 3}\n" for n in range(200)]
    Path("b.dat").write_text("".join(baskets))
    flags = "--layout basket --hide a=>b --min-count 5 --min-confidence 0.01 -o out"
    assert "Below chance, where they stand out: a => b." in ruleveil("sanitize", "b.dat", *flags.split()).out


def test_thresholds_says_at_the_top_what_is_left_and_an_audit_finds_it(on_orders):
    ran = on_orders(f"sanitize orders.csv {HIDE} {THRESHOLDS} --secrecy thresholds -o out.csv")
    assert re.match(r"Hidden from the thresholds only. An analyst can still", ran.out.splitlines()[1])
    assert "Lines removed" in ran.out
    strict = on_orders(f"audit out.csv {HIDE}")
    lenient = on_orders(f"audit out.csv {HIDE} {THRESHOLDS} --secrecy thresholds")
    assert (strict.code, lenient.code) == (3, 0)
    assert lenient.out.startswith("Hidden from the thresholds only. An analyst can still")
    assert all("still linked" in each.out and "nappies is no. 1" in each.out for each in (strict, lenient))


def test_compare_shows_what_each_hider_leaks(on_orders):
    printed = on_orders(f"compare orders.csv {HIDE} {THRESHOLDS} --hider mdsrrc --hider balanced").out
    assert re.search(r"balanced +yes +unlinked +0 ", printed)
    assert re.search(r"mdsrrc +yes +thresholds +1 ", printed)
    assert re.search(r"balanced +[1-9]\d* +0 ", printed)
    assert re.search(r"mdsrrc +0 +[1-9]", printed)
    assert "Least harm: balanced." in printed
    alone = on_orders(f"compare orders.csv {HIDE} {THRESHOLDS} --hider mdsrrc").out
    assert "Least harm: mdsrrc. It hides only from the thresholds, and leaves 1 secret linked." in alone


def test_least_harm_admits_a_hider_that_leaks_less(capsys):
    ranking = [
        Trial(hider=hider, verified=True, secrecy="unlinked", still_linked=0, partners_found=found)
        for hider, found in (("first", 0.4), ("second", 0.1))
    ]
    describe_comparison(Comparison(input_sha256="", spec={}, ranking=ranking))
    assert "Least harm: first. It leaks more than second." in capsys.readouterr().out


def test_what_the_released_version_stored_still_prints(capsys):
    saved = json.loads((OLD_STATE / "command/february.json").read_bytes())
    describe_report(Report.model_validate(saved))
    printed = capsys.readouterr().out
    assert printed.startswith("Hidden from the thresholds only.")
    assert "nappies => coffee" in printed
    assert f"{saved['counts']['removed']} items removed" in printed
    describe_audit(Audit.model_validate(saved["audit"]), unlinks=False, has_thresholds=True)
    assert "nappies => coffee" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("mine orders.csv --spec spec.json", "`mine` needs thresholds"),
        (
            f"sanitize orders.csv --hide-products 'tea*' {THRESHOLDS} --secrecy thresholds -o out",
            "`unlinked`",
        ),
        (f"sanitize orders.csv {HIDE} --keep-column Date --keep-all-columns -o out", "choose one of"),
        ("sanitize orders.csv --hide-products 'Colour:=red' -o out", "Colour"),
    ],
)
def test_a_wrong_request_names_its_cause(on_orders, command, cause):
    Path("spec.json").write_text(json.dumps({"sensitive": [RULE]}))
    ran = on_orders(command)
    assert (ran.code, cause in ran.err) == (2, True), ran.err
