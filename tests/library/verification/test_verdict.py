from dataclasses import dataclass, replace

import pytest

import ruleveil
from ruleveil.core.conditions import HidingCondition
from ruleveil.preparation.job import prepare
from ruleveil.verification.verdict import judge
from tests.library.helpers import write_baskets
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC


def test_a_condition_with_no_check_of_the_verifiers_own_never_passes(tmp_path):
    @dataclass(frozen=True)
    class Boasting(HidingCondition):
        def holds(self, data):
            return True

    dataset = ruleveil.read(write_baskets(tmp_path / "in.dat", EXAMPLE_A))
    job = prepare(dataset, ruleveil.SanitizeSpec(**EXAMPLE_A_SPEC))
    requirements = replace(job.requirements(job.rules), conditions=(Boasting(job.rules[0]),))
    with pytest.raises(NotImplementedError, match="Boasting"):
        judge(job.rows, requirements)
