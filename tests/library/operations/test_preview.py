from itertools import combinations

import pytest

import ruleveil
from ruleveil.html_report.verdict import verdict
from tests.library.helpers import is_visible, read_baskets, rule, sides, write_baskets
from tests.shop_lines import HEADER, baskets_of, lines_of, link, month_lines
from tests.support import EXAMPLE_A, EXAMPLE_A_SPEC, brute_rules, random_baskets


@pytest.mark.parametrize("spec", [{}, {"min_support": 0.15, "min_confidence": 0.3}, {"min_count": 7}])
def test_the_grid_counts_rules_as_brute_force_does(tmp_path, spec):
    source = write_baskets(tmp_path / "in.dat", random_baskets(4))
    found = ruleveil.preview(source, **spec)
    assert len({cell.min_support for cell in found.grid if cell.rules}) >= 5
    for cell in found.grid:
        expected = brute_rules(
            read_baskets(source), min_count=cell.min_count, min_confidence=cell.min_confidence
        )
        assert cell.rules == len(expected)
    assert (found.rules is None) == (not spec)


def test_a_grid_too_large_to_count_says_so(tmp_path):
    source = write_baskets(tmp_path / "in.dat", [[f"i{number}" for number in range(40)]] * 2 + [["x"]] * 2)
    counts = {cell.min_support: cell.rules for cell in ruleveil.preview(source).grid}
    assert counts == {0.6: 0, 0.5: None}
    short = ruleveil.preview(source, max_length=2).grid
    assert {(cell.min_support, cell.rules) for cell in short} == {
        (share, 40 * 39) for share in (0.5, 0.4, 0.3)
    }


def test_the_grid_finds_the_supports_between_no_rules_and_too_many(tmp_path):
    wholesale = [[f"i{number}" for number in range(40)]] * 4
    pairs = [[f"a{count}", f"b{count}"] for count in (5, 6, 8) for _ in range(count)]
    source = write_baskets(tmp_path / "in.dat", [*wholesale, *pairs, *[["x"]] * 177])
    counts = {cell.min_support: cell.rules for cell in ruleveil.preview(source).grid}
    assert counts == {0.04: 2, 0.03: 4, 0.025: 6, 0.02: None}


def test_the_grid_lowers_its_confidences_if_no_rule_reaches_them(tmp_path):
    baskets = [["a", "b"]] * 2 + [["a"], ["b"]] * 38
    grid = ruleveil.preview(write_baskets(tmp_path / "in.dat", baskets)).grid
    assert {cell.rules for cell in grid if cell.min_confidence <= 0.05} == {2}


def test_limits_apply_to_the_grid_and_not_to_what_is_selected(tmp_path):
    source = write_baskets(tmp_path / "in.dat", EXAMPLE_A)
    spec = EXAMPLE_A_SPEC | {"sensitive": [{"match": {"consequent": "d"}}], "grid": True}
    whole, limited = (
        ruleveil.preview(source, **spec),
        ruleveil.preview(source, consequent_items=["a"], **spec),
    )
    assert (limited.selected, limited.rules) == (whole.selected, whole.rules)
    for cell in limited.grid:
        rules = brute_rules(EXAMPLE_A, min_count=cell.min_count, min_confidence=cell.min_confidence)
        assert cell.rules == sum(right == {"a"} for _, right in rules)
    assert any(cell.rules for cell in limited.grid)


def test_unavoidable_losses_are_told_in_advance(tmp_path):
    source = write_baskets(tmp_path / "in.dat", EXAMPLE_A)
    found = ruleveil.preview(source, **EXAMPLE_A_SPEC | {"sensitive": [rule("a d=>b")]})
    assert (found.rules, found.unavoidable) == (33, 1)
    assert [*map(sides, found.unavoidable_rules)] == [sides(rule("a=>b d"))]


@pytest.mark.parametrize("seed", range(5))
def test_least_edits_is_exact_for_one_rule_and_a_bound_for_two(tmp_path, seed):
    baskets = [[*basket, "z"] for basket in random_baskets(seed, n=8, items="abcd", longest=4)]
    source = write_baskets(tmp_path / "in.dat", baskets)
    cells = [(row, item) for row, basket in enumerate(baskets) for item in basket[:-1]]

    def fewest(marks):
        for size in range(len(cells)):
            for gone in combinations(cells, size):
                left = [
                    [item for item in basket if (row, item) not in gone] for row, basket in enumerate(baskets)
                ]
                if not any(is_visible(left, mark, 0.375, 0.5) for mark in marks):
                    return size
        return None

    marks = [rule("a=>b"), rule("c=>b")]
    found = ruleveil.preview(source, sensitive=marks, min_support=0.375, min_confidence=0.5, margin=0)
    alone = [fewest([mark]) for mark in marks]
    assert [selected.least_edits for selected in found.selected] == alone
    assert max(alone) <= found.least_edits <= fewest(marks)


def test_a_secret_products_best_partners_are_those_that_an_analyst_finds(tmp_path):
    text = HEADER + month_lines(1)
    (tmp_path / "in.csv").write_text(text)
    baskets = baskets_of(lines_of(text))
    [best] = ruleveil.preview(tmp_path / "in.csv", sensitive=[{"products": "teacup"}]).partners
    linked = {item for item in set().union(*baskets) - {"teacup"} if link(baskets, "teacup", item) > 3}
    assert {partner.item for partner in best.partners} == linked == {"saucer", "scones"}


def test_forecasts_without_a_service_build_on_the_saved_release(tmp_path):
    baskets = random_baskets(1, n=120, items=list("abcdef"), longest=5)
    spec = {"min_support": 0.1, "min_confidence": 0.3, "secrecy": "thresholds", "sensitive": [rule("a => b")]}
    first = ruleveil.sanitize(
        write_baskets(tmp_path / "1.dat", baskets[:60]), output=tmp_path / "1.out", **spec
    )
    first.save_report(tmp_path / "1.json")
    both, spec["based_on"] = write_baskets(tmp_path / "2.dat", baskets), str(tmp_path / "1.json")
    removed = ruleveil.sanitize(both, output=tmp_path / "2.out", **spec).report.counts.removed
    found = ruleveil.preview(both, **spec)
    assert 0 < found.repeated_edits == first.report.counts.removed < found.least_edits <= removed
    assert [(trial.hider, trial.edits) for trial in ruleveil.compare(both, **spec).ranking] == [
        ("balanced", removed)
    ]


@pytest.fixture
def order_lines(tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text(HEADER + month_lines(1, orders=300))
    return path


def test_the_expected_cost_is_the_secrets_lines_and_rules(order_lines):
    found = ruleveil.preview(order_lines, sensitive=[{"products": "coffee"}])
    cost = found.expected_cost
    lines = lines_of(order_lines.read_text())
    assert (cost.lines_to_move, cost.lines) == (sum(line["Item"] == "coffee" for line in lines), len(lines))
    at = cost.thresholds.model_dump(include={"min_support", "min_confidence"})
    rules = ruleveil.mine(order_lines, **at)
    holding = [each for each in rules if "coffee" in (*each.antecedent, *each.consequent)]
    assert (cost.rules_to_go, cost.rules) == (len(holding), len(rules))
    assert found.descriptions["coffee"] == "PLAIN COFFEE"


@pytest.mark.parametrize(
    ("protect", "expected"),
    [(["coffee"], ["coffee"]), (["bread"], []), (["bread", "butter"], ["bread", "butter"])],
)
def test_a_secret_that_is_wholly_protected_is_named(order_lines, protect, expected):
    marks = [{"products": "coffee"}, rule("bread => butter")]
    found = ruleveil.preview(order_lines, sensitive=marks, protect=protect)
    assert found.protected_secrets == expected


def test_the_preview_and_the_verdict_count_the_same_secrets(order_lines, tmp_path):
    marks = [rule("bread => butter"), rule("butter => bread"), {"match": {"consequent": "coffee"}}]
    spec = {"sensitive": marks, "min_support": 0.05, "min_confidence": 0.5, "options": {"effort": "fast"}}
    found = ruleveil.preview(order_lines, **spec)
    assert len(found.selected) > 2
    assert (len(found.unlinked_rules), found.products) == (1, ["coffee"])
    report = ruleveil.sanitize(order_lines, output=tmp_path / "out.csv", **spec).report
    assert verdict(report).title.startswith("The 1 secret rule and 1 secret product are hidden")
    assert report.descriptions["bread"] == "PLAIN BREAD"
