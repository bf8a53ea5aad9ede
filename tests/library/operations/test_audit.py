import random
from fractions import Fraction

import pytest

import ruleveil
from tests.library.helpers import rule, sides, write_baskets
from tests.support import brute_rules, random_baskets

SUPPORT, CONFIDENCE = Fraction("0.2"), Fraction("0.6")
THRESHOLDS = {"min_support": 0.2, "min_confidence": 0.6}


@pytest.mark.parametrize("seed", range(6))
def test_returns_and_relatives_agree_with_brute_force(tmp_path, seed):
    baskets = random_baskets(seed, n=60, items="abcdefg")
    marks = [rule("a=>b"), rule("c d=>e"), rule("f=>g")]
    audit = ruleveil.audit(write_baskets(tmp_path / "in.dat", baskets), sensitive=marks, **THRESHOLDS)
    visible = brute_rules(baskets, **THRESHOLDS)
    for found in audit.rules:
        x, y = sides(found)
        both, left, right = (sum(items <= set(basket) for basket in baskets) for items in (x | y, x, y))
        strength = min(1, Fraction(both, 60) / SUPPORT, Fraction(both, left) / CONFIDENCE)
        crowd = brute_rules(baskets, min_support=SUPPORT * strength, min_confidence=CONFIDENCE * strength)
        assert (x, y) in crowd
        assert found.returns.lowered_by == pytest.approx(1 - strength)
        assert found.returns.other_rules_exact == (strength >= 0.5)
        if strength >= 0.5:
            assert found.returns.other_rules == len(crowd) - 1
        assert found.measures.lift == pytest.approx(both * 60 / left / right)
        assert (found.visible, found.hidden) == ((x, y) in visible, strength < Fraction("0.9"))
        assert found.reverse_visible == ((y, x) in visible)
        assert found.more_specific_rules == sum(a >= x and b >= y for a, b in visible - {(x, y)})
    assert audit.passed == all(found.hidden for found in audit.rules)


def test_a_rule_hidden_by_a_hair_fails_the_audit_unless_the_margin_is_zero(tmp_path):
    source = write_baskets(tmp_path / "in.dat", ["ab"] * 19 + ["c"] * 81)
    assert not ruleveil.audit(source, sensitive=[rule("a=>b")], **THRESHOLDS).passed
    assert ruleveil.audit(source, sensitive=[rule("a=>b")], margin=0, **THRESHOLDS).passed


def test_a_rule_that_never_occurs_never_returns(tmp_path):
    source = write_baskets(tmp_path / "in.dat", ["ac", "bc"])
    assert ruleveil.audit(source, sensitive=[rule("a=>b")], **THRESHOLDS).rules[0].returns is None


@pytest.mark.parametrize("seed", range(3))
def test_a_range_of_slow_sellers_fails_though_none_shows_its_partner_alone(tmp_path, seed):
    rng, others = random.Random(seed), [f"item{number}" for number in range(100)]
    baskets = [rng.sample(others, 4) for _ in range(3000)]
    for number in range(30):
        for _ in range(14):
            baskets.append([f"own{number}", others[number], *rng.sample(others[30:], 3)])
    rng.shuffle(baskets)
    source, marks = write_baskets(tmp_path / "in.dat", baskets), [{"products": "own*"}]
    audit = ruleveil.audit(source, sensitive=marks)
    assert (audit.passed, "can still tell the partners" in audit.headline) == (False, True)
    assert max(link.link_after for link in audit.links) < 4
    dealt = ruleveil.sanitize(source, sensitive=marks, seed=seed, output=tmp_path / "out.dat").output
    assert ruleveil.audit(dealt, sensitive=marks).passed


def test_a_pass_on_products_admits_that_an_unsanitized_file_can_pass(tmp_path):
    source = write_baskets(tmp_path / "in.dat", random_baskets(1, n=60, items="abcdefg"))
    marks = [{"products": "a"}]
    audit = ruleveil.audit(source, sensitive=marks)
    assert audit.passed
    assert any("never sanitized can pass" in limit for limit in audit.not_checked)
    report = ruleveil.sanitize(source, sensitive=marks, output=tmp_path / "out.dat").report
    assert not any("never sanitized" in limit for limit in report.audit.not_checked)
