import pytest

import ruleveil
from tests.library.analyst import PARTNERS, SECRET, baking_baskets, best_partners, link, z_score
from tests.library.helpers import read_baskets, rule, write_baskets

BASKETS = baking_baskets(1)
THRESHOLDS = {"min_support": 0.02, "min_confidence": 0.4}


@pytest.fixture
def run(tmp_path):
    def sanitize(*marks, **spec):
        source = write_baskets(tmp_path / "in.dat", BASKETS)
        result = ruleveil.sanitize(
            source, output=tmp_path / "out.dat", sensitive=marks, options={"effort": "fast"}, **spec
        )
        return read_baskets(result.output), result.report

    return sanitize


@pytest.mark.parametrize("secret", [SECRET, rule("flour tins=>yeast")], ids=str)
@pytest.mark.parametrize(
    "spec", [{}, {"secrecy": "thresholds", **THRESHOLDS}], ids=["unlinked", "thresholds"]
)
def test_a_rules_link_is_the_one_that_an_analyst_gets(run, secret, spec):
    output, report = run(secret, **spec)
    [found] = report.audit.links
    assert [found.link_before, found.link_after] == pytest.approx(
        [link(BASKETS, secret), link(output, secret)]
    )
    assert found.linked == (link(output, secret) > 3)


def test_a_pair_falls_down_the_ranking_and_its_stand_ins_are_named(run):
    output, report = run(SECRET, stand_ins="keep")
    [found] = report.audit.links
    assert (found.partners_of, found.secret_partner.item) == (["roast"], "crib")
    assert found.secret_partner.rank_before <= len(PARTNERS) <= found.secret_partner.rank_after
    assert found.stand_ins
    for stand_in in found.stand_ins:
        [other_side] = {"crib", "roast"} - {stand_in.stands_for}
        assert stand_in.link == pytest.approx(z_score(output, other_side, [stand_in.item]), rel=0.01)
        assert stand_in.link > 3


def test_a_thresholds_result_says_how_many_partners_are_still_found(run):
    output, report = run({"match": {"consequent": "roast"}}, secrecy="thresholds", **THRESHOLDS)
    [found] = report.audit.links
    assert best_partners(output, "roast") == PARTNERS == {partner.item for partner in found.best_partners[:4]}
    assert (found.kind, found.linked, found.partners_found) == ("product", True, 1)
    assert "thresholds only" in report.headline
    assert "100% of its best partners" in report.headline


def test_a_comparison_shows_what_each_hider_leaves_to_an_analyst(tmp_path):
    source = write_baskets(tmp_path / "in.dat", BASKETS)
    ranking = ruleveil.compare(
        source, sensitive=[SECRET], hiders=["mdsrrc", "balanced"], **THRESHOLDS
    ).ranking
    assert [(t.hider, t.secrecy, t.still_linked, bool(t.sales.lines.removed)) for t in ranking] == [
        ("balanced", "unlinked", 0, False),
        ("mdsrrc", "thresholds", 1, True),
    ]


def test_each_partners_link_is_the_one_that_an_analyst_gets(run):
    output, report = run({"products": "roast"})
    for partner in report.audit.links[0].best_partners:
        expected = [z_score(baskets, "roast", [partner.item]) for baskets in (BASKETS, output)]
        assert [partner.link_before, partner.link_after] == pytest.approx(expected)
