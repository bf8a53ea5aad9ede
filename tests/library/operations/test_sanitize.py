import hashlib
import random
from collections import Counter

import pytest

import ruleveil
from ruleveil.catalogue.hider import Hider
from ruleveil.edits import Edits
from ruleveil.errors import InvalidSpec, NotHidden, UnknownItem
from ruleveil.hiding.problem import Outcome
from tests.library.helpers import is_visible, read_baskets, rule, sides, write_baskets
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC, brute_rules, random_baskets


@pytest.fixture
def run(tmp_path):
    def sanitize(baskets, *rules, **spec):
        source = write_baskets(tmp_path / "in.dat", baskets)
        spec = {"sensitive": [*map(rule, rules)], **spec}
        return ruleveil.sanitize(source, output=tmp_path / "out.dat", **spec)

    return sanitize


def test_example_a_comes_out_as_published(run):
    result = run(EXAMPLE_A, **EXAMPLE_A_SPEC, hider="mdsrrc")
    assert [(edit.transaction, edit.action, edit.item) for edit in result.edit_list()] == [
        (1, "remove", "d"),
        (2, "remove", "c"),
    ]
    assert ["".join(basket) for basket in read_baskets(result.output)] == ["abce", "ad", *EXAMPLE_A[2:]]
    report = result.report
    assert report.output_sha256 == hashlib.sha256(result.output.read_bytes()).hexdigest()
    assert (report.counts.rules, report.counts.lost, report.counts.ghost) == (33, 8, 0)
    lost = ["b=>a d", "a b=>d", "a d=>b", "b d=>a", "c=>a d", "a c=>d", "a d=>c", "c d=>a"]
    assert {*map(sides, report.lost_rules)} == {sides(rule(text)) for text in lost}
    assert dict(report.metrics) == pytest.approx(
        {
            "hiding_failure": 0,
            "misses_cost": 8 / 30,
            "artifactual_patterns": 0,
            "dissimilarity": 2 / 37,
            "cell_distortion": 2 / 37,
            "side_effect_factor": 8 / 30,
            "recovery_factor": 1,
            "accuracy": 7 / 9,
            "completeness": 22 / 30,
            "true_positive_privacy_rate": 3 / 11,
        }
    )
    first = report.sensitive[0]
    assert dict(first.before) == pytest.approx(
        {"count": 3, "support": 3 / 9, "confidence": 3 / 7, "lift": 27 / 28}
    )
    assert dict(first.after) == pytest.approx(
        {"count": 2, "support": 2 / 9, "confidence": 2 / 7, "lift": 6 / 7}
    )


@pytest.mark.parametrize("hider", ["mdsrrc", "balanced"])
@pytest.mark.parametrize("seed", range(8))
def test_the_report_agrees_with_brute_force(run, seed, hider):
    baskets, thresholds = random_baskets(seed), {"min_support": 0.15, "min_confidence": 0.5}
    before = brute_rules(baskets, **thresholds)
    secrets = random.Random(seed).sample(sorted((sorted(x), sorted(y)) for x, y in before), 3)
    marks = [{"antecedent": x, "consequent": y} for x, y in secrets]
    result = run(baskets, sensitive=marks, hider=hider, secrecy="thresholds", **thresholds)

    output, report, secrets = read_baskets(result.output), result.report, {*map(sides, marks)}
    after = brute_rules(output, **thresholds)
    lost = before - after - secrets
    unavoidable = sum(any(a <= x and a | b >= x | y for x, y in secrets) for a, b in lost)
    removed = Counter(item for basket in baskets for item in basket) - Counter(i for b in output for i in b)
    assert dict(report.counts) == {
        "rules": len(before),
        "surviving": 0,
        "lost": len(lost),
        "unavoidable": unavoidable,
        "ghost": len(after - before),
        "damage": len(lost) - unavoidable + len(after - before),
        "removed": removed.total(),
        "added": 0,
        "moved": 0,
    }
    assert {item.item: item.before - item.after for item in report.changed_items} == removed
    assert {*map(sides, report.ghost_rules)} == after - before
    for change in [*report.lost_rules, *report.ghost_rules, *report.sensitive]:
        items = {*change.antecedent, *change.consequent}
        counts = [sum(items <= set(basket) for basket in data) for data in (baskets, output)]
        assert [change.before.count, change.after.count] == counts
    for hidden in report.sensitive:
        assert not is_visible(output, hidden, **thresholds, margin=hidden.margin)


def test_each_rule_draws_its_own_margin_whatever_the_order(run):
    rules, thresholds = ["a=>b", "c=>d", "e=>f", "g=>h"], {"min_support": 0.1, "min_confidence": 0.3}
    margins, again = (
        {
            str(hidden): hidden.margin
            for hidden in run(random_baskets(1), *order, **thresholds).report.sensitive
        }
        for order in (rules, rules[::-1])
    )
    assert margins == again
    assert len(set(margins.values())) == 4
    assert all(0.1 <= margin <= 0.15 for margin in margins.values())


def test_the_same_request_gives_the_same_bytes_and_the_report_repeats_it(run):
    baskets = random_baskets(2, n=200)
    first = run(baskets, "a=>b", "c d=>e", min_support=0.05, min_confidence=0.3).report
    assert run(baskets, "a=>b", "c d=>e", min_support=0.05, min_confidence=0.3).report.spec == first.spec
    assert run(baskets, **first.spec).report.output_sha256 == first.output_sha256


def test_a_count_exactly_on_the_threshold_must_fall(run):
    baskets = [["tea", "jam"]] * 7 + [["oil"]] * 93
    report = run(baskets, "tea=>jam", min_support=0.07, min_confidence=0.01, margin=0).report
    assert (report.sensitive[0].visible_before, report.sensitive[0].after.count) == (True, 6)


@pytest.mark.slow
@pytest.mark.parametrize("width", [12, 40])
@pytest.mark.sampled
def test_a_named_rule_is_hidden_however_many_rules_there_are(run, width):
    basket = [f"i{number}" for number in range(width)]
    result = run([basket, basket], " ".join(basket[1:]) + "=>i0", min_support=1, min_confidence=1)
    assert sum(len(basket) == width for basket in read_baskets(result.output)) == 1
    assert result.report.counts.rules == (3**12 - 2**13 + 1 if width == 12 else 780 * 2 + 9880 * 6)
    assert any("too many rules" in note for note in result.report.notes) == (width == 40)


def test_data_with_no_rules_is_a_valid_job(run):
    report = run([["fig", "rye"], *"abcde"], "fig=>rye", min_support=0.3, min_confidence=0.5).report
    assert (report.verified, report.counts.rules, report.counts.removed) == (True, 0, 0)
    assert (report.metrics.misses_cost, report.metrics.completeness) == (0, 1)
    assert "Not visible in the original" in report.notes[0]


def test_a_visible_reverse_is_pointed_out_and_both_ways_hides_it(run):
    baskets, spec = ["ab"] * 3 + ["a"], {"min_support": 0.5, "min_confidence": 0.7, "margin": 0}
    report = run(baskets, "a=>b", hider="mdsrrc", **spec).report
    assert report.audit.rules[0].reverse_visible
    assert "both_ways" in report.notes[0]
    output = read_baskets(run(baskets, sensitive=[rule("a=>b") | {"both_ways": True}], **spec).output)
    assert brute_rules(output, min_support=0.5, min_confidence=0.7) == set()


def test_a_rule_that_hiding_creates_is_reported_or_hidden_too(run):
    baskets, spec = ["ab", "ab", "ac", "ac"], {"min_support": 0.5, "min_confidence": 0.6, "margin": 0}
    assert [*map(str, run(baskets, "b=>a", hider="mdsrrc", **spec).report.ghost_rules)] == ["a => c"]
    output = read_baskets(run(baskets, "b=>a", "a=>c", hider="mdsrrc", **spec).output)
    assert not any(is_visible(output, rule(text), 0.5, 0.6) for text in ("b=>a", "a=>c"))


def test_every_copy_of_a_repeated_item_goes(run):
    result = run([["tea", "tea", "jam"], ["oil"]], "jam=>tea", min_count=1, min_confidence=1, hider="mdsrrc")
    assert result.output.read_text() == "jam\noil\n"


@pytest.mark.parametrize("hider", ["mdsrrc", "balanced"])
def test_emptied_transactions_lower_the_threshold_and_hiding_goes_on(run, hider):
    baskets = ["a"] * 10 + ["bc"] * 10
    result = run(
        baskets, sensitive=[{"itemset": ["a"]}], min_support=0.25, min_confidence=1, margin=0, hider=hider
    )
    assert read_baskets(result.output) == [["a"]] * 3 + [["b", "c"]] * 10


@pytest.mark.parametrize("hider", ["mdsrrc", "balanced"])
@pytest.mark.parametrize("twins", [("Tea", "TEA"), ("caf\u00e9", "cafe\u0301")])
def test_a_recipient_who_merges_similar_names_finds_nothing(run, hider, twins):
    first, second = twins
    baskets = [[first, "jam"]] * 12 + [[second, "jam"]] * 9 + [["oil", "rye"]] * 79
    output = read_baskets(
        run(baskets, f"{first}=>jam", min_support=0.1, min_confidence=0.3, hider=hider).output
    )
    merged = [[first if item == second else item for item in basket] for basket in output]
    assert not is_visible(merged, rule(f"{first}=>jam"), 0.1, 0.3, margin=0.1)
    assert not is_visible(output, rule(f"{second}=>jam"), 0.1, 0.3, margin=0.1)


def test_a_rule_left_visible_gives_a_report_and_no_file(run, tmp_path):
    (tmp_path / "out.dat").write_text("last month's copy")
    with pytest.raises(NotHidden, match="a => b, d") as failure:
        run(EXAMPLE_A, **EXAMPLE_A_SPEC, protect=list("abd"))
    report = failure.value.report
    assert (report.verified, report.output_sha256, report.sensitive[0].hidden) == (False, None, False)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.dat", "out.dat"]
    assert (tmp_path / "out.dat").read_text() == "last month's copy"


def test_the_verifier_does_not_take_the_hider_s_word(run, monkeypatch):
    monkeypatch.setattr(Hider, "load", lambda _: lambda *_: Outcome(Edits.of(removed=[(2, 6)])))
    with pytest.raises(NotHidden) as failure:
        run(EXAMPLE_A, **EXAMPLE_A_SPEC)
    assert failure.value.report.counts.surviving == 3


def test_the_verifier_does_not_take_the_writer_s_word(tmp_path, monkeypatch):
    dataset = ruleveil.read(write_baskets(tmp_path / "in.dat", EXAMPLE_A))
    write = dataset.write
    monkeypatch.setattr(dataset, "write", lambda edits, *rest: write(Edits(), *rest))
    with pytest.raises(RuntimeError, match="does not read back"):
        ruleveil.sanitize(dataset, output=tmp_path / "out.dat", **EXAMPLE_A_SPEC)
    assert not (tmp_path / "out.dat").exists()


def test_a_hider_that_edits_a_protected_item_is_stopped(run, monkeypatch):
    monkeypatch.setattr(Hider, "load", lambda _: lambda *_: Outcome(Edits.of(removed=[(0, 0), (1, 0)])))
    with pytest.raises(RuntimeError, match="did not honour protect"):
        run(EXAMPLE_A, **EXAMPLE_A_SPEC, protect=["a"])


def test_limits_on_harm_hold_or_the_job_fails(run):
    baskets, spec = ["abx"] * 20 + ["cd"] * 20, {"min_count": 11, "min_confidence": 0.1, "margin": 0}
    capped = run(baskets, "a=>b", **spec, max_item_loss=0.25, max_edits=10).report
    assert {item.item: item.share_removed for item in capped.changed_items} == {"a": 0.25, "b": 0.25}
    for limit in ({"max_edits": 9}, {"max_item_loss": 0.2}):
        with pytest.raises(NotHidden, match=next(iter(limit))):
            run(baskets, "a=>b", **spec, **limit)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"min_count": None, "min_support": 0}, "min_support: must be a share above 0"),
        ({"min_count": None, "min_support": 5}, r"5% is 0\.05"),
        ({"min_support": 0.5}, "exactly one of min_support"),
        ({"min_confidence": 80}, "min_confidence"),
        ({"hider": "mdsrc"}, "unknown hider 'mdsrc'.*mdsrrc"),
        ({"options": {"speed": 1}}, "speed: unknown field"),
        ({"sensitiv": []}, "sensitiv: unknown field"),
        ({"sensitive": []}, "sensitive: List should have at least 1"),
        ({"sensitive": [rule("a b=>b")]}, "overlap: both hold 'b'"),
        ({"keep_columns": ["Country"]}, "no column 'Country'"),
        ({"hider": "mdsrrc", "max_edits": 5}, "mdsrrc cannot honour max_edits"),
        ({"options": {"edits": ["blank"]}}, "need the table layout"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(run, change, cause):
    with pytest.raises(InvalidSpec, match=cause):
        run(EXAMPLE_A, **EXAMPLE_A_SPEC | change)


@pytest.mark.parametrize("change", [{"sensitive": [rule("buter=>milk")]}, {"protect": ["Butter"]}])
def test_a_typo_offers_the_nearest_name(run, change):
    spec = {"sensitive": [rule("butter=>milk")], "min_count": 1, "min_confidence": 0.5}
    with pytest.raises(UnknownItem, match="nearest: 'butter'"):
        run([["butter", "milk"], ["oil"]], **spec | change)


def test_the_input_is_never_overwritten(tmp_path):
    source = write_baskets(tmp_path / "in.dat", EXAMPLE_A)
    with pytest.raises(InvalidSpec, match="overwrite the input"):
        ruleveil.sanitize(source, output=source, **EXAMPLE_A_SPEC)
