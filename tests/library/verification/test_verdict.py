from dataclasses import dataclass, replace

import numpy as np
import pytest

import ruleveil
from ruleveil.catalogue.hider import Hider
from ruleveil.core.conditions import RuleCondition
from ruleveil.edits import Edits
from ruleveil.errors import ExposingColumn, NotHidden
from ruleveil.hiding import edited_file
from ruleveil.hiding.problem import Outcome
from ruleveil.preparation.preparing import prepare
from ruleveil.preparation.requirements import RequirementsBuilder
from ruleveil.verification.verdict import JudgedFile, judge
from tests.library.analyst import SECRET, baking_baskets, link, shop_baskets, shop_lines
from tests.library.helpers import rule, write_baskets, write_rows
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC


def test_a_condition_with_no_check_of_the_verifiers_own_never_passes(tmp_path):
    @dataclass(frozen=True)
    class Novel(RuleCondition):
        pass

    dataset = ruleveil.read(write_baskets(tmp_path / "in.dat", EXAMPLE_A))
    job = prepare(dataset, ruleveil.SanitizeSpec(**EXAMPLE_A_SPEC))
    requirements = RequirementsBuilder(job).build(job.rules)
    novel = replace(requirements.each[0], conditions=(Novel(job.rules[0]),))
    with pytest.raises(NotImplementedError, match="Novel"):
        judge(
            JudgedFile(job.rows),
            job.rules,
            replace(requirements, each=(novel,)),
            job.mined.spec,
        )


@pytest.mark.parametrize("marks", [[SECRET], [{"products": "roast"}]], ids=["rule", "product"])
def test_a_hider_that_leaves_a_link_releases_nothing(tmp_path, monkeypatch, marks):
    monkeypatch.setattr(Hider, "load", lambda _: lambda *_: Outcome(Edits()))
    with pytest.raises(NotHidden, match="Could not hide"):
        ruleveil.sanitize(
            write_baskets(tmp_path / "in.dat", shop_baskets(1)), output=tmp_path / "out", sensitive=marks
        )
    assert not (tmp_path / "out").exists()


def test_the_bound_on_a_link_lies_where_a_plain_recount_puts_it(tmp_path):
    verdicts = []
    for seed in range(12):
        baskets, secret = baking_baskets(seed, strength=0.15), rule("flour tins=>yeast")
        audit = ruleveil.audit(write_baskets(tmp_path / "in.dat", baskets), sensitive=[secret])
        assert audit.passed == (link(baskets, secret) <= 3)
        verdicts.append(audit.passed)
    assert set(verdicts) == {True, False}


def test_a_move_that_changes_a_months_totals_is_caught(tmp_path, monkeypatch):
    paired_moves = edited_file.paired_moves

    def crossed(job, edits):
        moves = paired_moves(job, edits)
        return replace(moves, sources=np.roll(moves.sources, len(moves) // 2))

    monkeypatch.setattr(edited_file, "paired_moves", crossed)
    source = write_rows(tmp_path / "in.csv", list(shop_lines(1)))
    dataset = ruleveil.read(source, layout="long", transaction=["order"], item="item")
    with pytest.raises(ExposingColumn, match="'quantity' does not add up as before"):
        ruleveil.sanitize(
            dataset,
            output=tmp_path / "out",
            sensitive=[{"products": "roast"}],
            keep_columns=["date", "quantity"],
        )
