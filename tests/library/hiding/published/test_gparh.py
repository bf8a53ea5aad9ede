"""GPARH on the two tables that its authors used, with its own choice of rules."""

import csv

import pytest

import ruleveil
from tests.support import shared

THRESHOLDS = {"min_support": 0.15, "min_confidence": 0.6}


@pytest.mark.parametrize("name", ["abalone.data", "porto_taxi_train_1k.csv"])
def test_hides_the_cohesive_rules_of_a_table(name, tmp_path):
    dataset, output = ruleveil.read(shared(f"data/{name}")), tmp_path / name
    report = ruleveil.sanitize(
        dataset,
        output=output,
        hider="gparh",
        options={"blank": True, "population": 4, "generations": 2},
        sensitive=[{"cohesion": {"top_k": 3}}],
        **THRESHOLDS,
    ).report
    before, after = (
        {(rule.antecedent, rule.consequent) for rule in ruleveil.mine(data, **THRESHOLDS)}
        for data in (dataset, ruleveil.read(output, dataset.summary.reading))
    )
    marked = {(tuple(rule.antecedent), tuple(rule.consequent)) for rule in report.sensitive}
    assert len(marked) == 3
    assert marked <= before - after
    assert report.metrics.true_positive_privacy_rate == pytest.approx(3 / len(before - after))
    with output.open(newline="") as written, dataset.paths[0].open(newline="") as original:
        assert len(list(csv.reader(written))) == len(list(csv.reader(original)))
