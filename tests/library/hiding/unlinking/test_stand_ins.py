"""A hidden rule must not be found through the items that are linked to both its sides."""

import json
import random
from collections import Counter

import pytest

import ruleveil
from ruleveil.errors import NotHidden
from ruleveil.preparation import cuts
from tests.library.analyst import (
    FILLERS,
    PARTNERS,
    SECRET,
    baking_baskets,
    link,
    shop_baskets,
    shop_lines,
    z_score,
)
from tests.library.helpers import read_baskets, regroup, rule, write_baskets
from tests.support import brute_rules, referee, shared

STAND_INS = sorted(PARTNERS - {"crib"})


def stand_in_links(baskets, first="crib", second="roast"):
    """For each of the shop's other baby items, the weaker of its links with the two."""
    return [min(z_score(baskets, side, [item]) for side in (first, second)) for item in STAND_INS]


def lone_pair(seed, n=1500):
    """Gin goes with lime, and neither goes with anything else."""
    rng = random.Random(seed)
    return [
        [*rng.sample(FILLERS, rng.randint(2, 6)), *(item for item in ("gin", "lime") if rng.random() < rate)]
        for rate in rng.choices([0.8, 0.03], [1, 6], k=n)
    ]


def small_baskets_with_gin(seed, n=20_000):
    """Gin, lime and olives go together, mostly with little else. Tonic goes with lime and olives too."""
    rng = random.Random(seed)
    baskets = []
    for size in rng.choices(range(1, 7), k=n):
        has_drinks = rng.random() < 0.6 / size**2
        drinks = [item for item in ("gin", "lime", "olives", "tonic") if has_drinks and rng.random() < 0.9]
        baskets.append([*rng.sample(FILLERS, size), *drinks])
    return baskets


def moved_items(before, after):
    return {item for was, now in zip(before, after, strict=True) for item in set(was) ^ set(now)}


def audit(result, **spec):
    return ruleveil.audit(ruleveil.read(result.output, layout="basket"), sensitive=[SECRET], **spec)


def test_one_item_is_cut_by_default_and_the_verdict_says_what_that_cost(hide):
    baskets = shop_baskets(1)
    output, result = hide(baskets)
    report = result.report
    [cut] = report.cuts
    assert min(stand_in_links(baskets)) > 8
    assert max(stand_in_links(output)) < 3
    assert moved_items(baskets, output) == {cut.item}
    assert cut.lines == sum(cut.item in set(was) - set(now) for was, now in zip(baskets, output, strict=True))

    thresholds = report.cost_thresholds.model_dump(include={"min_support", "min_confidence"})
    lost = [a | b for a, b in brute_rules(baskets, **thresholds) - brute_rules(output, **thresholds)]
    assert cut.rules_lost == sum(cut.item in items and not {"crib", "roast"} <= items for items in lost) > 0
    assert report.counts.damage >= cut.rules_lost
    assert f"cut from {cut.item}: {cut.lines} lines" in report.headline
    assert (report.stand_ins, report.reservations, audit(result).passed) == ("cut", [], True)


@pytest.mark.parametrize("seed", range(2))
def test_an_audit_does_not_take_a_cut_item_for_a_secret_products_partner(hide, tmp_path, seed):
    """Both are dealt to small baskets, so they seem linked if the cut item counts in a basket's size."""
    marks = [{"products": "gin"}, rule("lime=>tonic")]
    output, result = hide(small_baskets_with_gin(seed), sensitive=marks)
    [cut] = result.report.cuts
    assert z_score(output, "gin", [cut.item]) > 4
    found = ruleveil.audit(ruleveil.read(result.output, layout="basket"), sensitive=marks)
    assert found.passed
    assert found.links[-1].link_after < 3


def test_an_audit_finds_a_product_whose_only_partner_is_in_a_secret_rule(tmp_path):
    marks = [{"products": "gin"}, rule(f"lime=>{FILLERS[0]}")]
    found = ruleveil.audit(write_baskets(tmp_path / "in.dat", lone_pair(0)), sensitive=marks)
    assert [link.linked for link in found.links] == [False, True]
    assert found.links[-1].link_after > 5


def test_keeping_the_stand_ins_is_amber_and_fails_a_default_audit(hide):
    output, result = hide(shop_baskets(1), stand_ins="keep")
    assert link(output) < 3 < min(stand_in_links(output))
    assert (result.report.cuts, result.report.reservations) == ([], ["stand_ins"])
    assert result.report.headline.startswith("Only partly hidden. A recipient can find the secret rule")
    found = audit(result)
    assert (found.passed, found.rules[0].hidden, found.links[0].standing) == (False, False, "predicted")
    assert {stand_in.item for stand_in in found.links[0].stand_ins} <= set(STAND_INS)
    assert audit(result, stand_ins="keep").passed


@pytest.mark.parametrize("stand_ins", ["cut", "keep"])
@pytest.mark.parametrize("seed", range(3))
def test_a_rule_without_stand_ins_needs_no_cut(hide, seed, stand_ins):
    output, result = hide(lone_pair(seed), sensitive=[rule("gin=>lime")], stand_ins=stand_ins)
    assert link(output, rule("gin=>lime")) < 3
    assert (result.report.cuts, result.report.reservations) == ([], [])


def test_a_longer_rule_that_needs_no_edit_is_not_cut_for_the_stand_ins_of_one_item(hide):
    report = hide(shop_baskets(2), sensitive=[rule("crib item05=>roast")])[1].report
    assert report.audit.links[0].link_before < 2
    assert (report.counts.moved, report.reservations) == (0, [])


def test_the_item_with_fewer_other_rules_is_cut_though_it_is_commoner(hide):
    rng = random.Random(2)
    baskets = shop_baskets(2)
    for basket in baskets:
        basket += ["crib"] * ("crib" not in basket and rng.random() < 0.1)
        basket += [item for item in ("mug", "filter", "sugar") if "roast" in basket and rng.random() < 0.7]
    counts = Counter(item for basket in baskets for item in basket)
    assert counts["crib"] > counts["roast"]
    assert [cut.item for cut in hide(baskets)[1].report.cuts] == ["crib"]


def test_one_cut_serves_all_the_rules_that_share_an_item(hide):
    marks = [rule(f"{item}=>roast") for item in sorted(PARTNERS)]
    [cut] = hide(shop_baskets(3), sensitive=marks)[1].report.cuts
    assert (cut.item, len(cut.secret_rules)) == ("roast", 4)


@pytest.mark.parametrize(
    "mark",
    [
        rule("bib crib=>roast"),
        {"itemset": ["crib", "roast"]},
        {"match": {"antecedent": "cr*", "consequent": "ro*"}},
    ],
    ids=str,
)
def test_every_kind_of_mark_that_selects_rules_cuts_one_item(hide, mark):
    output, result = hide(shop_baskets(4), sensitive=[mark])
    [cut] = result.report.cuts
    assert max(z_score(output, cut.item, [other]) for other in {*PARTNERS, "roast"} - {cut.item}) < 3.5


@pytest.mark.parametrize("protected", ["crib", "roast"])
def test_a_protected_item_is_never_the_one_cut(hide, protected):
    [cut] = hide(shop_baskets(5), protect=[protected])[1].report.cuts
    assert {cut.item, protected} == {"crib", "roast"}


def test_a_limit_that_forbids_the_cut_fails_the_job_and_is_named(hide, tmp_path):
    baskets = shop_baskets(6)
    enough_to_unlink = 2 * hide(baskets, "kept", stand_ins="keep")[1].report.counts.moved + 10
    with pytest.raises(NotHidden, match=r"`max_edits` allows too few.*set stand_ins to `keep`") as failure:
        hide(baskets, max_edits=enough_to_unlink)
    assert failure.value.report.obstacles == ["max_edits", "stand_ins"]
    assert not (tmp_path / "release.out").exists()


def test_the_verifier_finds_the_stand_ins_that_planning_missed(hide, monkeypatch):
    monkeypatch.setattr(cuts, "_with_stand_ins", lambda *_: ())
    output, result = hide(shop_baskets(7))
    assert len(result.report.cuts) == 1
    assert max(stand_in_links(output)) < 3


def test_no_file_is_released_while_a_stand_in_is_left(hide, monkeypatch):
    monkeypatch.setattr(cuts, "_cheapest_cover", lambda *_: ())
    with pytest.raises(NotHidden, match="Stand-ins point at 'crib => roast'") as failure:
        hide(shop_baskets(7))
    assert failure.value.report.audit.links[0].standing == "predicted"


def test_stand_ins_that_show_only_by_customer_are_cut_too(hide):
    """Parents buy a crib and coffee together, and wipes on other days."""
    rng = random.Random(8)
    rows = []
    for order in range(2400):
        customer, visit = divmod(order, 3)
        items = rng.sample(FILLERS, rng.randint(2, 4))
        if customer % 5 == 0:
            items += [item for item in [["crib", "roast"], ["wipes"], []][visit] if rng.random() < 0.9]
        rows += [{"order": f"o{order}", "customer": f"c{customer}", "item": item} for item in items]
    assert not hide(rows, keep_columns=[])[1].report.cuts
    output, result = hide(rows)
    [cut] = result.report.cuts
    assert z_score(regroup(output, "customer", "item"), cut.item, ["wipes"]) < 3


def test_a_cut_spares_a_best_seller_that_has_nothing_to_do_with_the_rule(hide):
    rng = random.Random(9)
    others = [rng.sample(FILLERS, rng.randint(1, 7)) for _ in range(12_000)]
    baskets = [*shop_baskets(9, 3000), *others]
    for basket in rng.sample(baskets, len(baskets) // 2):  # In place of an item, so that size tells nothing.
        basket[basket.index(max(basket, key=FILLERS.__contains__))] = "milk"
    output, _ = hide(baskets, protect=["roast"])
    before, after = (sum({"crib", "milk"} <= set(basket) for basket in each) for each in (baskets, output))
    assert abs(after - before) <= 5  # A plain deal is off by 12 or so.


def test_a_chain_goes_on_cutting_the_item_that_it_began_with(hide, tmp_path):
    hide(list(shop_lines(1, months=[1])), "january", protect=["crib"])
    _, result = hide(list(shop_lines(1, months=[2], orders_a_month=60)), based_on=tmp_path / "january.json")
    assert ([cut.item for cut in result.report.cuts], result.report.reservations) == (["roast"], [])


def test_a_chain_that_kept_its_stand_ins_cuts_its_new_rows_and_stays_amber(hide, tmp_path):
    hide(list(shop_lines(1, months=[1])), "1", stand_ins="keep")
    for month in (2, 3):
        output, result = hide(
            list(shop_lines(1, months=[month])), str(month), based_on=tmp_path / f"{month - 1}.json"
        )
        assert max(stand_in_links(regroup(output, "order", "item"))) < 3
        assert "shown_before" in result.report.reservations
        assert result.report.audit.shown_before == ["crib => roast"]


def test_a_preview_and_a_comparison_foresee_the_cut(hide, tmp_path):
    baskets = baking_baskets(1)
    source = write_baskets(tmp_path / "in.dat", baskets)
    [made] = hide(baskets)[1].report.cuts
    [foreseen] = ruleveil.preview(source, sensitive=[SECRET]).cuts
    assert foreseen.item == made.item
    assert foreseen.lines == sum(made.item in basket for basket in baskets) >= made.lines
    assert foreseen.rules_lost >= made.rules_lost
    assert ruleveil.preview(source, sensitive=[SECRET], stand_ins="keep").cuts == []
    cutting, keeping = (
        ruleveil.compare(source, sensitive=[SECRET], stand_ins=choice).best for choice in ("cut", "keep")
    )
    assert (cutting.cuts, cutting.predicted, keeping.cuts, keeping.predicted) == ([made], 0, [], 1)


@pytest.mark.parametrize("stand_ins", ["cut", "keep"])
def test_a_file_in_parts_is_judged_alike(tmp_path, monkeypatch, stand_ins):
    source = write_baskets(tmp_path / "in.dat", shop_baskets(10, 3000))
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "4000")
    scan = ruleveil.scan(source, layout="basket")
    result = ruleveil.sanitize(scan, output=tmp_path / "out.dat", sensitive=[SECRET], stand_ins=stand_ins)
    found = ruleveil.audit(ruleveil.scan(result.output, layout="basket"), sensitive=[SECRET])
    is_cut = stand_ins == "cut"
    assert scan.part_count > 1
    assert (max(stand_in_links(read_baskets(result.output))) < 3) == is_cut == found.passed
    assert result.report.reservations == ([] if is_cut else ["stand_ins"])


@pytest.mark.slow
def test_the_referee_finds_no_hole(tmp_path, monkeypatch):
    referee()
    monkeypatch.syspath_prepend(shared("bench"))
    holes = pytest.importorskip("holes")
    case = json.loads(shared("bench/holes.json").read_text())["bms1"]
    marks = [rule("=>".join(pair)) for pair in case["sensitive"]]
    source = ruleveil.read(shared(f"data/{case['data']}"), layout="basket")
    found = {}
    for stand_ins in ("cut", "keep"):
        result = ruleveil.sanitize(source, output=tmp_path / "out.dat", sensitive=marks, stand_ins=stand_ins)
        found[stand_ins] = holes.score(case, holes.referee.read(result.output))["pointed_at"]
    assert found["cut"] == 0 < found["keep"]


@pytest.mark.parametrize(("pull", "expected"), [(1, []), (4, ["dealt"])])
def test_an_item_dealt_by_size_stands_in_only_if_it_follows_the_rule(tmp_path, pull, expected):
    rng = random.Random(0)
    baskets = [rng.sample([*FILLERS[:18], "gin", "lime"], rng.randint(2, 5)) for _ in range(60_000)]
    for basket in baskets:
        odds = pull if {"gin", "lime"} & set(basket) else 1
        basket += ["dealt"] * (rng.random() < 0.04 * len(basket) * odds)
    write_baskets(tmp_path / "copy.dat", baskets)
    data, pair = ruleveil.read(tmp_path / "copy.dat", layout="basket"), rule("gin => lime")

    def stand_ins(*rules):
        links = ruleveil.audit(data, sensitive=list(rules)).links
        [found] = (each for each in links if each.antecedent == ["gin"])
        return sorted({each.item for each in found.stand_ins})

    assert stand_ins(pair) == ["dealt"]
    assert stand_ins(pair, rule(f"dealt => {FILLERS[0]}")) == expected
