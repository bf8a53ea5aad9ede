import random
import statistics
from collections import Counter

import pytest

import ruleveil
from ruleveil.errors import NotHidden
from tests.library.analyst import PARTNERS, SECRET, baking_baskets, best_partners, link, shop_baskets, z_score
from tests.library.helpers import is_visible, rule
from tests.support import brute_rules, random_baskets

PRODUCT = [{"products": "ROAS?"}]
THRESHOLDS = {"min_support": 0.02, "min_confidence": 0.3}


def counts(baskets):
    return Counter(item for basket in baskets for item in basket)


def changed_cells(before, after):
    return [
        (row, item)
        for row, pair in enumerate(zip(before, after, strict=True))
        for item in {*pair[0]} ^ {*pair[1]}
    ]


@pytest.mark.parametrize("secret", [SECRET, rule("flour tins=>yeast"), rule("yeast=>flour tins")], ids=str)
@pytest.mark.parametrize("thresholds", [{}, THRESHOLDS], ids=["alone", "with thresholds"])
def test_a_rule_goes_down_to_chance_and_every_total_stays(hide, secret, thresholds):
    baskets = baking_baskets(1)
    output, result = hide(baskets, sensitive=[secret], **thresholds)
    assert link(baskets, secret) > 3
    assert link(output, secret) < 2.3
    assert counts(output) == counts(baskets)
    assert len(output) == len(baskets)
    assert {item for _, item in changed_cells(baskets, output)} <= {
        *secret["antecedent"],
        *secret["consequent"],
    }
    assert not (thresholds and is_visible(output, secret, **thresholds, margin=0.1))
    assert result.report.secrecy == "unlinked"
    assert result.report.cost_thresholds.given == bool(thresholds)


@pytest.mark.slow
def test_links_scatter_as_chance_would_and_do_not_line_up_under_the_bound(hide):
    links = [link(hide(shop_baskets(seed, n=800))[0]) for seed in range(16)]
    assert abs(statistics.mean(links)) < 0.75
    assert 0.5 < statistics.stdev(links) < 1.4


def test_a_rule_that_is_at_chance_already_is_left_alone(hide):
    baskets, secret = shop_baskets(2), rule("item03=>item04")
    assert link(baskets, secret) < 2
    assert hide(baskets, sensitive=[secret])[0] == baskets


def test_thresholds_that_force_a_rule_below_chance_go_no_further_and_say_so(hide):
    rng = random.Random(0)
    baskets = [
        [*basket, *["milk"] * (rng.random() < (0.7 if "crib" in basket else 0.4))]
        for basket in shop_baskets(3)
    ]
    output, result = hide(baskets, sensitive=[rule("crib=>milk")], min_support=0.005, min_confidence=0.2)
    [hidden], [found] = result.report.sensitive, result.report.audit.links
    with_crib = [basket for basket in output if "crib" in basket]
    ceiling = 0.2 * (1 - hidden.margin) * len(with_crib)
    assert ceiling - 2 <= sum("milk" in basket for basket in with_crib) < ceiling
    assert link(output, rule("crib=>milk")) < -3
    assert found.below_chance
    assert "crib => milk" in result.report.headline


@pytest.mark.parametrize("marks", [PRODUCT, [{"match": {"antecedent": "roast"}}]], ids=["products", "match"])
@pytest.mark.parametrize("thresholds", [{}, THRESHOLDS], ids=["alone", "with thresholds"])
def test_a_products_partners_cannot_be_found_and_nothing_else_changes(hide, marks, thresholds):
    baskets = shop_baskets(4)
    output, _ = hide(baskets, sensitive=marks, **thresholds)
    assert best_partners(baskets, "roast") == PARTNERS
    assert len(best_partners(output, "roast") & PARTNERS) <= 1
    assert all(abs(z_score(output, "roast", [partner])) < 3.5 for partner in PARTNERS)
    assert counts(output) == counts(baskets)
    assert {item for _, item in changed_cells(baskets, output)} == {"roast"}


def test_secret_products_are_unlinked_from_each_other_and_empty_no_basket(hide):
    baskets = [*shop_baskets(5), *[["crib", "roast"]] * 80, *[["roast"]] * 20]
    output, _ = hide(baskets, sensitive=[{"products": "roast"}, {"products": "crib"}])
    assert link(output) < 3
    assert (len(output), counts(output)) == (len(baskets), counts(baskets))


def test_a_pattern_of_two_globs_unlinks_each_pair_at_any_support(hide):
    baskets = [*shop_baskets(6), *[["cribbage", "item07", "roast"]] * 12]
    output, _ = hide(
        baskets,
        sensitive=[{"match": {"antecedent": "crib*", "consequent": "roast"}}],
        min_support=0.2,
        min_confidence=0.9,
    )
    for pair in (SECRET, rule("cribbage=>roast")):
        assert link(baskets, pair) > 3 > link(output, pair)
    assert link(output, rule("wipes=>bib")) > 3


def test_an_itemset_is_unlinked_as_well_as_infrequent(hide):
    output, _ = hide(shop_baskets(7), sensitive=[{"itemset": ["crib", "roast"]}], **THRESHOLDS)
    assert link(output) < 3
    assert sum({"crib", "roast"} <= {*basket} for basket in output) < 0.9 * 0.02 * len(output)


def test_the_edit_list_turns_the_original_into_the_release(hide):
    baskets = shop_baskets(8)
    output, result = hide(baskets, sensitive=[SECRET, {"products": "bib"}])
    edited, edits = [set(basket) for basket in baskets], list(result.edit_list())
    for edit in edits:
        edited[edit.transaction - 1].remove(edit.item)
    for edit in edits:
        edited[edit.to_transaction - 1].add(edit.item)
    assert edited == [*map(set, output)]
    assert {edit.action for edit in edits} == {"move"}
    assert len(edits) == result.report.counts.moved == result.report.sales.lines.moved


@pytest.mark.parametrize("protected", ["crib", "roast"])
def test_a_protected_item_never_moves(hide, protected):
    baskets = shop_baskets(9)
    output, _ = hide(baskets, protect=[protected])
    assert link(output) < 3
    assert {item for _, item in changed_cells(baskets, output)} == {"crib", "roast"} - {protected}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"protect": ["crib", "roast"]}, "`protect` keeps crib, roast"),
        ({"protect": ["roast"], "sensitive": PRODUCT}, "`protect` keeps roast"),
        ({"max_edits": 10}, "`max_edits` allows too few"),
        ({"max_edits": 10, "sensitive": PRODUCT}, "`max_edits` allows too few"),
        ({"max_item_loss": 0.1, "options": {"edits": ["remove"]}}, "`max_item_loss` allows no further loss"),
    ],
    ids=str,
)
def test_a_limit_that_leaves_a_link_fails_the_job_and_is_named(hide, tmp_path, spec, cause):
    with pytest.raises(NotHidden, match=cause) as failure:
        hide(shop_baskets(10), **spec)
    assert [found.linked for found in failure.value.report.audit.links] == [True]
    assert not (tmp_path / "release.out").exists()


def test_moves_lose_no_item_and_count_twice_against_max_edits(hide):
    baskets = shop_baskets(11)
    moves = hide(baskets, stand_ins="keep", max_item_loss=0)[1].report.counts.moved
    output, result = hide(baskets, stand_ins="keep", max_edits=moves + 5)
    assert len(changed_cells(baskets, output)) <= moves + 5
    assert link(output) <= 3
    assert result.report.counts.removed or result.report.counts.moved <= (moves + 5) // 2


@pytest.mark.parametrize("marks", [[SECRET], PRODUCT], ids=["rule", "product"])
def test_removing_alone_unlinks_and_puts_nothing_anywhere(hide, marks):
    baskets = shop_baskets(12)
    output, result = hide(baskets, sensitive=marks, options={"edits": ["remove"], "effort": "fast"})
    assert link(output) < 2.3
    assert all({*after} <= {*before} for before, after in zip(baskets, output, strict=True))
    assert result.report.sales.lines.removed == (counts(baskets) - counts(output)).total() > 0


def test_items_are_removed_only_where_no_move_will_do(hide):
    """`ab` cannot be made rare by moves, since nearly every basket holds both."""
    baskets = [
        [*basket, "a", "b"][: -1 if row % 20 == 0 else None]
        for row, basket in enumerate(shop_baskets(13, n=300))
    ]
    output, result = hide(baskets, sensitive=[rule("a=>b"), SECRET], min_support=0.05, min_confidence=0.8)
    assert not is_visible(output, rule("a=>b"), 0.05, 0.8, margin=0.1)
    assert link(output) < 3
    assert result.report.counts.moved
    assert {"a", "b"} & set(lost := counts(baskets) - counts(output))
    assert not {"crib", "roast"} & set(lost)


@pytest.mark.parametrize("seed", range(6))
def test_the_cost_agrees_with_brute_force(hide, seed):
    baskets, thresholds = random_baskets(seed, n=60), {"min_support": 0.15, "min_confidence": 0.5}
    before = brute_rules(baskets, **thresholds)
    secrets = random.Random(seed).sample(sorted((sorted(x), sorted(y)) for x, y in before), 2)
    output, result = hide(
        baskets, sensitive=[{"antecedent": x, "consequent": y} for x, y in secrets], **thresholds
    )
    after = brute_rules(output, **thresholds)
    public = {(x, y) for x, y in before if not any({*a, *b} <= x | y for a, b in secrets)}
    assert result.report.counts.damage == len(public - after) + len(after - before)


def test_the_same_request_gives_the_same_bytes(hide):
    baskets, marks = shop_baskets(14), [SECRET, {"products": "bib"}]
    first = hide(baskets, sensitive=marks)[1].report
    assert hide(baskets, **first.spec)[1].report.output_sha256 == first.output_sha256


@pytest.mark.parametrize("marks", [[SECRET], PRODUCT], ids=["rule", "product"])
def test_an_audit_fails_the_original_and_a_thresholds_copy_and_passes_an_unlinked_one(hide, tmp_path, marks):
    baskets = shop_baskets(15)
    unlinked = hide(baskets, sensitive=marks)[1].output
    under_thresholds = hide(baskets, "old", secrecy="thresholds", **THRESHOLDS)[1]
    assert "can still tell the secret rule from chance" in under_thresholds.report.headline
    files = tmp_path / "release.dat", under_thresholds.output, unlinked
    audits = [ruleveil.audit(ruleveil.read(file, layout="basket"), sensitive=marks) for file in files]
    assert [(audit.passed, audit.links[0].linked) for audit in audits] == [
        (False, True),
        (False, True),
        (True, False),
    ]


def test_a_product_leaves_the_huge_baskets_that_all_hold_it(hide):
    rare = [f"rare{number}" for number in range(80)]
    output, _ = hide([*shop_baskets(16), *[[*rare, "roast"]] * 40], sensitive=PRODUCT)
    assert sum("roast" in basket for basket in output[-40:]) < 20
