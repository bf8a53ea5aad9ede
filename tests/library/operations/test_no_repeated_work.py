import pytest

import ruleveil
from tests.support import ROOT

SHOP = ROOT / "examples/shop.csv"
AT = {"min_support": 0.01, "min_confidence": 0.4}
MARKS = {
    "rule": [{"antecedent": ["nappies"], "consequent": ["Larkfield coffee"]}],
    "pattern": [{"match": {"consequent": "Larkfield*"}}],
    "cohesion and pattern": [{"cohesion": {"top_k": 2}}, {"match": {"consequent": "Larkfield coffee"}}],
}
every_mark = pytest.mark.parametrize("marks", MARKS.values(), ids=MARKS)


@every_mark
def test_a_job_mines_its_input_and_its_output_once_each(tmp_path, minings, marks):
    spec = {"sensitive": marks, "secrecy": "thresholds", "options": {"effort": "fast"}}
    ruleveil.sanitize(SHOP, output=tmp_path / "out.csv", **spec, **AT)
    assert len(minings) == 2


def test_unlinking_mines_only_the_rows_that_it_may_change_besides(tmp_path, minings):
    report = ruleveil.sanitize(SHOP, output=tmp_path / "out.csv", sensitive=MARKS["rule"], **AT).report
    assert sum(n > report.transactions_before / 4 for n in minings) == 2


def test_a_mining_that_was_over_the_budget_is_not_tried_again(tmp_path, minings):
    spec = {"sensitive": MARKS["rule"], "max_itemsets": 5, "hider": "mdsrrc"}
    assert ruleveil.sanitize(SHOP, output=tmp_path / "out.csv", **spec, **AT).report.counts.rules is None
    assert len(minings) == 3  # all the rules, then those of three items, and of two


@every_mark
def test_an_audit_mines_once(minings, marks):
    assert not ruleveil.audit(SHOP, sensitive=marks, **AT).passed
    assert len(minings) == 1


@every_mark
@pytest.mark.parametrize("grid", [None, False, True])
def test_a_preview_mines_once_and_counts_the_grid_only_when_asked(minings, marks, grid):
    assert bool(ruleveil.preview(SHOP, sensitive=marks, grid=grid, **AT).grid) == bool(grid)
    assert len(minings) == 1
