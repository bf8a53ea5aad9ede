from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from ruleveil.core.file_rows import FileRows
from ruleveil.core.parts import OnePart, settled
from ruleveil.core.row_classes import RowClasses
from ruleveil.core.sensitive_rule import SensitiveRule
from ruleveil.core.transactions import Transactions
from ruleveil.edits import Edits
from ruleveil.mining import MinedData
from ruleveil.mining.nearby_rules import NearbyRules, prefetch_nearby
from ruleveil.preparation import analyst
from ruleveil.preparation.secrets import Secrets
from ruleveil.reporting import links
from ruleveil.reporting.side_effects import Cost, EditCounts, SideEffects, countable_rules
from ruleveil.schemas.spec import MineSpec
from tests.library.analyst import baking_baskets
from tests.library.mining.splits import cut

DATA = Transactions.from_baskets(baking_baskets(1))
RULES = [SensitiveRule.of(["crib"], ["roast"]), SensitiveRule.of(["flour", "tins"], ["yeast"])]
ENDS = [0, 2, 500, 1000]
_rng = np.random.default_rng(0)
EDITS = Edits(DATA.pairs(np.flatnonzero(_rng.random(len(DATA.items)) < 0.1)))
_release = (np.arange(len(DATA)) >= 600).astype(np.int32)
_groups = _rng.integers(4, size=len(DATA)) + 4 * np.searchsorted(ENDS, np.arange(len(DATA)), "right")
_kinds = _rng.integers(2, size=len(DATA))
ACROSS_PARTS = RowClasses(_release, _groups % 4, _kinds, _groups % 4 > 1)
WITHIN_PARTS = RowClasses(_release, _groups, _kinds, _groups < 0)


def files(folder, classes=None):
    rows = [FileRows(data, known_classes=classes) for data in (DATA, EDITS.apply(DATA))]
    for name in "ab":
        (folder / name).mkdir()
    return [*map(OnePart, rows)], [
        cut(each, ENDS, folder / name) for each, name in zip(rows, "ab", strict=True)
    ]


def analysed(before, after):
    job = SimpleNamespace(
        spec=SimpleNamespace(unlinks=True),
        selection=SimpleNamespace(named=RULES[:1]),
        secrets=Secrets(dict.fromkeys(RULES, 0), {"roast": 0}),
        late_secrets={},
        has_one_length=False,
    )
    return links.LinkReporter(job, before, after, SimpleNamespace(breaches=[])).results()


@pytest.mark.parametrize("is_audit", [False, True])
def test_parts_give_the_analyst_the_figures_of_the_whole(tmp_path, is_audit):
    whole, parts = files(tmp_path, ACROSS_PARTS)
    expected, found = (analysed(None if is_audit else before, after) for before, after in (whole, parts))
    assert found[:2] == expected[:2]
    assert found[1].among
    own_links = {"link_before", "link_after"}  # A product's is summed over the parts.
    assert found[2].model_dump(exclude=own_links) == expected[2].model_dump(exclude=own_links)
    assert found[2].link_after == pytest.approx(expected[2].link_after, rel=0.2)
    assert expected[2].link_after > 3
    assert max(each.runner.passes for each in parts) <= 4


def test_secrets_in_batches_give_the_same(tmp_path, monkeypatch):
    _, parts = files(tmp_path)
    expected = analysed(*parts)
    monkeypatch.setattr(links, "_BYTES_AT_ONCE", 1)
    assert analysed(*parts) == expected


def test_with_many_groups_each_part_is_measured_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(analyst, "_MAX_LINK_CLASSES", 1)
    monkeypatch.setattr(analyst, "_MAX_RANKING_CELLS", 1)
    whole, parts = files(tmp_path, WITHIN_PARTS)
    for expected, found in zip(analysed(*whole)[:2], analysed(*parts), strict=False):
        assert found.link_after == pytest.approx(expected.link_after)
        ranked = [
            {each.item: each.link_after for each in result.best_partners} for result in (found, expected)
        ]
        assert ranked[0] == pytest.approx(ranked[1], abs=1e-4)
        assert ranked[0]


def costed(before, after):
    spec = MineSpec(min_support=0.01, min_confidence=0.1)
    original, copy = MinedData(before, spec), MinedData(after, spec)
    prefetch_nearby(copy, RULES, like=original)
    was, now, _ = countable_rules(original, copy, Edits().unknown)
    cost = Cost(before, after, EditCounts.of(EDITS, DATA), SideEffects.between(was, now.rules, RULES))
    listed = settled(
        lambda: (cost.lost_rules(), cost.ghost_rules(), cost.metrics(RULES, 0, 0, spec.thresholds)),
        before,
        after,
    )
    nearby = NearbyRules(copy, now.rules, Fraction(1, 5)).count(Fraction(1, 5))
    return *listed, cost.counts(0), cost.changed_items(), nearby


def test_parts_give_the_cost_of_the_whole(tmp_path):
    whole, parts = files(tmp_path)
    lost, ghosts, *_ = found = costed(*parts)
    assert found == costed(*whole)
    assert lost
    assert ghosts
    for changes in (lost, ghosts):
        for data, counts in (
            (DATA, [c.before.count for c in changes]),
            (whole[1], [c.after.count for c in changes]),
        ):
            assert counts == [data.count_named(c.antecedent + c.consequent) for c in changes]
