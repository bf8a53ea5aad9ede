import json
from collections import Counter

import pytest
import typer
from typer.testing import CliRunner

import ruleveil
from ruleveil.catalogue import DEFAULT_HIDER, hiders
from ruleveil.catalogue.hider import Hider
from ruleveil.errors import InvalidSpec
from ruleveil.hiding.published import programs
from ruleveil.operations.compare import compare
from ruleveil.schemas.compare import CompareSpec
from ruleveil_cli.commands import compare as command
from tests.library.helpers import write_rows
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC, EXAMPLE_A_TEXT


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.dat").write_text(EXAMPLE_A_TEXT)
    return tmp_path / "a.dat"


def test_ranks_by_failure_then_damage_then_edits(file):
    ranking = compare(file, **EXAMPLE_A_SPEC, hiders=["isl", "adsrrc", "naive", "dsr", "mdsrrc"]).ranking
    assert [(trial.hider, trial.verified, trial.counts.lost, trial.edits) for trial in ranking] == [
        ("mdsrrc", True, 8, 2),
        ("naive", True, 8, 8),
        ("dsr", True, 10, 3),
        ("adsrrc", True, 16, 2),
        ("isl", False, 0, 1),
    ]
    assert (ranking[-1].code, ranking[-1].counts.surviving) == ("not_hidden", 2)


def test_a_trial_is_what_sanitize_would_do(file):
    spec = EXAMPLE_A_SPEC | {"margin": 0.3}
    (trial,) = compare(file, **spec, hiders=["random"], options={"random": {"psi": 0.3}}).ranking
    result = ruleveil.sanitize(
        file, output=file.with_name("out"), **spec, hider="random", options={"psi": 0.3}
    )
    assert (trial.counts, trial.metrics) == (result.report.counts, result.report.metrics)
    assert trial.edits == len(result.edits)


def test_a_trial_says_whether_its_options_invent_data(file):
    for options, invents in (({}, False), ({"edits": ["remove", "add"]}, True)):
        (trial,) = compare(file, **EXAMPLE_A_SPEC, hiders=["balanced"], options={"balanced": options}).ranking
        assert (trial.invents_data, trial.edits_show) == (invents, False)
        assert trial.can_build_on_a_release != invents


def test_a_trial_names_the_product_that_loses_most(file):
    (trial,) = compare(file, **EXAMPLE_A_SPEC, hiders=["naive"]).ranking
    ruleveil.sanitize(file, output=file.with_name("out"), **EXAMPLE_A_SPEC, hider="naive")
    before, after = (Counter(path.read_text().split()) for path in (file, file.with_name("out")))
    shares = {item: 1 - after[item] / count for item, count in before.items()}
    assert trial.largest_loss.share == pytest.approx(max(shares.values()))
    assert trial.largest_loss.share == pytest.approx(shares[trial.largest_loss.item])
    ranking = compare(file, **EXAMPLE_A_SPEC).ranking
    assert {(trial.invents_data, trial.edits_show) for trial in ranking} == {(False, False)}


def test_a_trial_says_that_its_unknowns_show(tmp_path):
    items = sorted(set().union(*EXAMPLE_A))
    rows = [{item: int(item in basket) for item in items} for basket in EXAMPLE_A]
    (trial,) = compare(write_rows(tmp_path / "a.csv", rows), **EXAMPLE_A_SPEC, hiders=["cr"]).ranking
    assert (trial.verified, trial.invents_data, trial.edits_show) == (True, False, True)


def test_failures_of_every_kind_spoil_nothing_else(file, monkeypatch):
    monkeypatch.setattr(programs, "_MAX_SIZE", 1)
    monkeypatch.setitem(hiders(), "broken", Hider(id="broken", summary="", origin="", function="math:pow"))
    comparison = compare(file, **EXAMPLE_A_SPEC, hiders=["broken", "inline", "cr", "isl", "dsr"])
    assert [(trial.hider, trial.code) for trial in comparison.ranking] == [
        ("dsr", None),
        ("isl", "not_hidden"),
        ("broken", "hider_crashed"),
        ("inline", "budget_exceeded"),
        ("cr", "invalid_spec"),
    ]
    assert comparison.best.hider == "dsr"


def test_mines_the_original_once_reports_progress_and_leaves_no_copy(file, minings):
    seen = []
    spec = CompareSpec(**EXAMPLE_A_SPEC, hiders=["bba", "harrfi"])
    ranking = compare(file, spec, lambda *step: seen.append(step), scratch=file.parent).ranking
    assert [trial.verified for trial in ranking] == [True, True]
    assert len(minings) == 3  # the original, and the copy that each hider made
    assert list(dict.fromkeys(done for stage, done in seen if stage == "comparing")) == [0, 0.5]
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"hiders": ["fhsr"]}, "unknown hider 'fhsr'; try fhsar"),
        ({"hiders": ["swa"], "options": {"swa": {"window": 0}}}, "options of swa"),
        ({"hiders": ["swa"], "options": {"iga": {}}}, "'iga' is not one of those compared"),
        ({"hiders": ["fp-tree-reconstruction"], "protect": ["a"]}, "cannot honour protect"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(fields, message):
    with pytest.raises(InvalidSpec, match=message):
        CompareSpec.checked(EXAMPLE_A_SPEC | fields)


def test_default_choices_leave_out_aliases_and_hiders_that_cannot_honour_the_spec():
    assert {DEFAULT_HIDER, "fhsar"} <= set(CompareSpec(**EXAMPLE_A_SPEC).chosen)
    everything = CompareSpec(**EXAMPLE_A_SPEC, hiders="all", protect=["a"]).chosen
    aliases = {"dcds", "dcis", "dasseni-1", "dasseni-2", "dasseni-3"}
    assert set(hiders()) - set(everything) == {"fp-tree-reconstruction", *aliases}


def test_the_command(file):
    app = typer.Typer()
    app.command()(command.compare)
    file.with_name("spec.json").write_text(json.dumps(EXAMPLE_A_SPEC))

    def run(flags):
        return CliRunner().invoke(
            app, [str(file), "--spec", str(file.with_name("spec.json")), *flags.split()]
        )

    shown = run("--hider isl --hider rrlr --hider mdsrrc --hider hf").stdout
    assert "isl: Could not hide" in shown
    assert "These invent data: rrlr." in shown
    assert json.loads(run("--hider hf --json").stdout)["ranking"][0]["counts"]["damage"] == 28
    leaks, costs = (line.split() for line in shown.splitlines() if line.split()[:1] == ["hf"])
    assert (leaks[1:3], costs[3]) == (["yes", "thresholds"], "28")
    assert json.loads(run("--hider dsr --json").stdout)["ranking"][0]["counts"]["lost"] == 10
    assert run("--hider isl").exit_code == 3
