"""What every registered hider owes its user, checked on the written file by brute force."""

import random
import subprocess
import sys
from collections import defaultdict
from fractions import Fraction

import pytest

import ruleveil
from ruleveil.catalogue import catalogue, hiders
from ruleveil.errors import InvalidSpec, NotHidden
from ruleveil.schemas.spec import SanitizeSpec
from tests.library.helpers import is_visible, read_rows, rule, write_baskets, write_rows
from tests.support import brute_rules, random_baskets

pytestmark = pytest.mark.slow
DISTINCT = [hider for hider in hiders().values() if not hider.same_as]
ITEMS = "abcdefgh"
QUICK = {"generations": 3, "population": 6, "effort": "fast"}
THRESHOLDS = {"min_support": 0.15, "min_confidence": 0.5}


class Job:
    """Runs a hider on a basket file or, if it writes `?`, on a onehot one."""

    def __init__(self, hider, folder):
        self.hider, self.folder = hider, folder
        self.blocks = "unknown" in hider.edits
        self.options = {name: value for name, value in QUICK.items() if name in hider.options.model_fields}

    def read(self, baskets):
        if not self.blocks:
            return ruleveil.read(write_baskets(self.folder / "in.dat", baskets), layout="basket")
        rows = [{item: int(item in basket) for item in ITEMS} for basket in baskets]
        return ruleveil.read(write_rows(self.folder / "in.csv", rows), layout="onehot")

    def run(self, dataset, **spec):
        """The result, or None if the job failed as it should when it cannot hide."""
        output = self.folder / "out"
        output.unlink(missing_ok=True)
        try:
            return ruleveil.sanitize(
                dataset, output=output, hider=self.hider.id, options=self.options, **THRESHOLDS | spec
            )
        except NotHidden as error:
            failure = error
        assert (failure.code, failure.report.verified, output.exists()) == ("not_hidden", False, False)
        return None

    def written(self, result, cells="1"):
        if not self.blocks:
            return [set(line.split()) for line in result.output.read_text().splitlines()]
        return [{item for item in row if row[item] in cells} for row in read_rows(result.output)]

    def shows(self, result, marked, margin):
        sure = self.written(result)
        if not self.blocks:
            return is_visible(sure, marked, *THRESHOLDS.values(), margin)
        possible = [basket for basket in self.written(result, "1?") if basket]
        support, confidence = (Fraction(str(x)) * (1 - Fraction(str(margin))) for x in THRESHOLDS.values())
        both = sum({*marked["antecedent"], *marked["consequent"]} <= basket for basket in sure)
        left = sum(set(marked["antecedent"]) <= basket for basket in possible)
        return both >= support * len(possible) and both >= confidence * left


@pytest.fixture(params=[hider.id for hider in DISTINCT])
def job(request, tmp_path):
    return Job(hiders()[request.param], tmp_path)


def problem(seed):
    baskets = random_baskets(seed, n=60, items=ITEMS)
    rules = sorted([*map(sorted, sides)] for sides in brute_rules(baskets, **THRESHOLDS))
    return baskets, [{"antecedent": x, "consequent": y} for x, y in random.Random(seed).sample(rules, 3)]


def edit_kinds(result, baskets):
    by_row = defaultdict(lambda: defaultdict(set))
    for edit in result.edit_list():
        by_row[edit.transaction - 1][edit.action].add(edit.item)
    for t, actions in by_row.items():
        if t >= len(baskets):
            yield {"rebuild"}
        elif actions.get("remove") == set(baskets[t]):
            yield {"drop", "remove", "rebuild"}
        else:
            yield from ({action} for action in actions)


@pytest.mark.parametrize(("seed", "margin"), [(0, 0), (1, 0.1), (2, 0.3)])
@pytest.mark.sampled
def test_hides_within_the_margin_by_its_declared_edits_or_fails(job, seed, margin):
    baskets, marked = problem(seed)
    result = job.run(job.read(baskets), sensitive=marked, margin=margin)
    if result is None:
        assert job.hider.can_fail
        return
    assert not any(job.shows(result, each, margin) for each in marked)
    assert all(kinds & job.hider.edits for kinds in edit_kinds(result, baskets))
    assert [basket for basket in job.written(result) if basket] == [set(t) for t in result.transactions if t]


def test_even_a_hider_that_can_fail_hides_an_easy_rule(job):
    baskets = ["ab"] * 10 + ["a"] * 10 + ["b"] * 20 + list("cdefgh") * 3
    result = job.run(job.read(baskets), sensitive=[rule("a => b")], margin=0)
    assert result
    assert not job.shows(result, rule("a => b"), 0)


def test_allows_for_the_transactions_that_it_empties(job):
    baskets = ["a"] * 20 + ["bc"] * 20
    result = job.run(job.read(baskets), sensitive=[{"itemset": ["a"]}], margin=0)
    if result is None:
        assert job.hider.can_fail
        return
    written = [basket for basket in job.written(result) if basket]
    assert sum("a" in basket for basket in written) < 0.15 * len(written)


def test_a_rule_that_is_not_visible_costs_nothing(job):
    result = job.run(job.read(problem(0)[0]), sensitive=[rule("a b c d => e f")])
    assert len(result.edits) == 0


def test_hides_itemsets_of_any_size_or_fails(job):
    marked = [{"itemset": ["a"]}, {"itemset": ["b", "c"]}]
    result = job.run(job.read(problem(3)[0]), sensitive=marked, margin=0)
    if result is None:
        assert job.hider.can_fail
        return
    baskets = [basket for basket in job.written(result, "1?") if basket]
    for mark in marked:
        assert sum(set(mark["itemset"]) <= basket for basket in job.written(result)) < 0.15 * len(baskets)


@pytest.mark.parametrize("side", ["antecedent", "consequent"])
def test_never_edits_a_protected_item(job, side):
    baskets, marked = problem(4)
    spec = {"sensitive": marked[:1], "protect": marked[0][side]}
    if "protect" not in job.hider.honours:
        with pytest.raises(InvalidSpec, match="cannot honour protect"):
            SanitizeSpec.checked(THRESHOLDS | spec | {"hider": job.hider.id})
    elif result := job.run(job.read(baskets), **spec):
        assert not {edit.item for edit in result.edit_list()} & set(spec["protect"])
        assert not job.shows(result, marked[0], 0.1)
    else:
        assert job.hider.can_fail or job.hider.edits == {"drop"}


@pytest.mark.parametrize("job", [h.id for h in DISTINCT if "protect" in h.honours], indirect=True)
def test_fails_when_everything_is_protected(job):
    baskets, marked = problem(4)
    spec = {"sensitive": marked, "protect": list(ITEMS)}
    assert job.run(job.read(baskets), **spec) is None


def test_leaves_its_input_alone_and_repeats_with_the_same_seed(job):
    baskets, marked = problem(5)
    dataset = job.read(baskets)
    before, outputs = dataset.paths[0].read_bytes(), []
    for _ in range(2):
        result = job.run(dataset, sensitive=marked[:2], seed=7)
        outputs.append(result and result.output.read_bytes())
    assert outputs[0] == outputs[1]
    assert (dataset.paths[0].read_bytes(), list(map(list, dataset.transactions))) == (before, baskets)


@pytest.mark.parametrize("info", catalogue(), ids=lambda info: info.id)
def test_refuses_what_it_cannot_honour_before_any_work(info):
    spec = THRESHOLDS | {"sensitive": [rule("a => b")], "hider": info.id}
    asks = {"views": [{"group_by": ["x"]}], "based_on": "job", "max_edits": 1, "max_item_loss": 0.5}
    for feature in asks.keys() - info.honours:
        with pytest.raises(InvalidSpec, match=f"{info.id} cannot honour {feature}"):
            SanitizeSpec.checked(spec | {feature: asks[feature]})
    with pytest.raises(InvalidSpec, match="no_such_option: unknown field"):
        SanitizeSpec.checked(spec | {"options": {"no_such_option": 1}})


PLUGIN = """
from ruleveil.hiding.hider import Hider

ERASER = Hider(id="eraser", summary="Drops every supporter.", origin="A test", function="plugin:erase")

def erase(problem, options):
    from ruleveil.edits import Edits
    from ruleveil.hiding.problem import Outcome
    return Outcome(Edits.dropping(problem.data, problem.data.supporters(problem.targets[0].items)))
"""
USE_PLUGIN = """
import sys, ruleveil
from ruleveil.catalogue import catalogue

assert "eraser" in [hider.id for hider in catalogue()]
assert not {"numba", "highspy"} & set(sys.modules), "listing the hiders imported their code"
spec = {"min_count": 2, "min_confidence": 0.5, "sensitive": [{"antecedent": ["a"], "consequent": ["b"]}]}
ruleveil.sanitize("in.dat", output="out.dat", hider="eraser", **spec)
"""


def test_another_package_adds_a_hider_through_an_entry_point(tmp_path):
    (tmp_path / "plugin.py").write_text(PLUGIN)
    metadata = tmp_path / "plugin-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: plugin\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[ruleveil.hiders]\neraser = plugin:ERASER\n")
    write_baskets(tmp_path / "in.dat", ["ab", "ac", "ab"])
    subprocess.run([sys.executable, "-c", USE_PLUGIN], cwd=tmp_path, check=True)
    assert (tmp_path / "out.dat").read_text() == "a c\n"
