import zipfile

import pandas as pd
import pytest
from mlxtend.frequent_patterns import association_rules, fpgrowth

import ruleveil
from ruleveil.errors import NotHidden, UnknownItem
from ruleveil.hiding.unlinking.relocation import model
from tests.library.large_files.grocer import PRODUCT, READING, RULE, cells, link, month, release, units_sold

pytestmark = [pytest.mark.usefixtures("small_parts"), pytest.mark.slow]
LINES = month(1)
SPEC = {"sensitive": [RULE, PRODUCT], "keep_columns": "all"}


def rules_in(lines, support, confidence):
    found = fpgrowth(pd.crosstab(lines.order, lines.item) > 0, support, use_colnames=True)
    rules = association_rules(found, metric="confidence", min_threshold=confidence - 1e-9)
    return set(zip(rules.antecedents, rules.consequents, strict=True))


def test_a_recipient_finds_no_link_in_any_view_and_the_reports_figures_are_the_wholes(tmp_path):
    result, copy = release(LINES, tmp_path, **SPEC)
    report = result.report
    assert min(link(LINES, "nappies", "coffee"), link(LINES, "nappies", "coffee", "customer")) > 4
    views = [copy, *(lines for column in ("store", "date") for _, lines in copy.groupby(column))]
    assert max(link(lines, "nappies", "coffee") for lines in views) <= 3
    assert link(copy, "nappies", "coffee", "customer") <= 3
    assert link(copy, "teacup", "saucer") < 3 < link(copy, "bread", "butter")
    assert units_sold(copy) == units_sold(LINES)
    assert list(copy.order.drop_duplicates()) == list(LINES.order.drop_duplicates())

    [rule, _] = report.audit.links
    assert report.sales.totals_by == ["date:week", "date:month"]  # Those by store would show the partners.
    orders = LINES.groupby("order").first()
    groups = pd.to_datetime(orders.date).dt.strftime("%V")
    assert rule.link_before == pytest.approx(link(LINES, "nappies", "coffee", groups=groups))
    assert rule.link_after == pytest.approx(link(copy, "nappies", "coffee", groups=groups))
    at = report.cost_thresholds.min_support, report.cost_thresholds.min_confidence
    before, after = rules_in(LINES, *at), rules_in(copy, *at)
    secret = {(frozenset(["nappies"]), frozenset(["coffee"]))}
    counts = report.counts
    assert (counts.rules, counts.lost, counts.ghost) == (
        len(before),
        len(before - after - secret),
        len(after - before),
    )
    assert report.sales.units.total == LINES.quantity.sum()

    edits, orders = list(result.edit_list()), list(LINES.order.drop_duplicates())
    assert {(edit.key, edit.item) for edit in edits} == cells(LINES) - cells(copy)
    assert {(edit.to_key, edit.item) for edit in edits} == cells(copy) - cells(LINES)
    assert [edit.transaction for edit in edits] == sorted(orders.index(edit.key) + 1 for edit in edits)
    assert counts.moved == len(edits)


@pytest.mark.parametrize("hider", ["balanced", "swa"])
def test_the_size_of_a_part_changes_no_byte(tmp_path, monkeypatch, hider):
    thresholds = {"sensitive": [RULE], "min_support": 0.01, "min_confidence": 0.2}
    spec = SPEC if hider == "balanced" else thresholds
    in_parts, _ = release(LINES, tmp_path, "a", hider=hider, **spec)
    monkeypatch.delenv("RULEVEIL_PART_CELLS")
    whole, _ = release(LINES, tmp_path, "b", hider=hider, **spec)
    assert in_parts.output.read_bytes() == whole.output.read_bytes()
    assert (tmp_path / "a.ledger").read_bytes() == (tmp_path / "b.ledger").read_bytes()


def test_a_view_whose_groups_cross_parts_holds_too(tmp_path):
    lines = LINES.assign(till=LINES.date + LINES.store + LINES.order.str[-1])
    views = [{"group_by": ["till"]}]
    _, copy = release(lines, tmp_path, sensitive=[RULE], keep_columns="all", views=views)
    assert max(link(copy, "nappies", "coffee", unit) for unit in ("order", "till", "customer")) <= 3


def test_a_link_too_weak_to_show_in_any_part_is_found_in_the_sums(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "4000")
    orders = LINES.order[LINES.item == "item00"]
    extra = LINES[LINES.order.isin(orders[::9])].drop_duplicates("order").assign(item="item01")
    lines = pd.concat([LINES, extra]).drop_duplicates(["order", "item"]).sort_values("order", kind="stable")
    assert 3 < link(lines, "item00", "item01") < 6
    _, copy = release(lines, tmp_path, sensitive=[{"antecedent": ["item00"], "consequent": ["item01"]}])
    assert link(copy, "item00", "item01") <= 2


@pytest.mark.parametrize("secrecy", ["unlinked", "thresholds"])
@pytest.mark.parametrize(("support", "confidence"), [(0.002, 0.02), (0.002, 0.3)])
@pytest.mark.sampled
def test_thresholds_hold_in_the_whole_also_for_a_pattern(tmp_path, secrecy, support, confidence):
    marks = [{"match": {"antecedent": "nappies", "consequent": "coffee"}}]
    thresholds = {"min_support": support, "min_confidence": confidence}
    _, copy = release(LINES, tmp_path, sensitive=marks, secrecy=secrecy, **thresholds)

    def matching(lines):
        return [
            rule
            for rule in rules_in(lines, support, confidence)
            if "nappies" in rule[0] and "coffee" in rule[1]
        ]

    assert matching(LINES)
    assert not matching(copy)


def test_marks_by_column_protection_and_chosen_rows(tmp_path):
    lines = LINES.assign(range=LINES.item.map({"teacup": "REGENCY", "saucer": "REGENCY"}).fillna("PLAIN"))
    marks = [RULE, {"products": {"range": "regency"}}]
    result, copy = release(lines, tmp_path, sensitive=marks, protect=["coffee"], rows={"store": "s1"})
    chosen = lines[lines.store == "s1"]
    assert set(copy.order) == set(chosen.order)
    assert {item for _, item in cells(chosen) - cells(copy)} == {"nappies", "teacup", "saucer"}
    assert result.report.descriptions["teacup"] == "REGENCY"


def test_a_typo_is_refused_but_an_item_that_only_one_part_has_is_known(tmp_path):
    with pytest.raises(UnknownItem, match="nearest: 'teacup'"):
        release(LINES, tmp_path, sensitive=[{"products": "teacupp"}])
    lines = pd.concat([LINES, LINES[-1:].assign(item="caviar")])
    assert release(lines, tmp_path, sensitive=[{"products": "caviar"}])[0].report.verified


@pytest.mark.parametrize("limit", [{"max_edits": 20}, {"protect": ["nappies", "coffee"]}])
@pytest.mark.sampled
def test_nothing_is_released_unless_the_whole_passes(tmp_path, limit):
    with pytest.raises(NotHidden, match=f"nappies => coffee.*{next(iter(limit))}") as raised:
        release(LINES, tmp_path, sensitive=[RULE], **limit)
    assert not raised.value.report.verified
    assert not (tmp_path / "copy.csv").exists()


@pytest.mark.exhaustive
@pytest.mark.parametrize("part_cells", ["16000", "1000000"])
def test_a_folder_comes_back_as_files_of_the_same_names(tmp_path, monkeypatch, part_cells):
    monkeypatch.setenv("RULEVEIL_PART_CELLS", part_cells)
    (tmp_path / "in").mkdir()
    for store, lines in LINES.groupby("store"):
        lines.to_parquet(tmp_path / "in" / f"{store}.parquet", index=False)
    result = ruleveil.sanitize(ruleveil.scan(tmp_path / "in", **READING), output=tmp_path / "out.zip", **SPEC)
    with zipfile.ZipFile(result.output) as archive:
        files = {name: pd.read_parquet(archive.open(name)) for name in archive.namelist()}
    assert {name: set(lines.store) for name, lines in files.items()} == {
        f"s{k}.parquet": {f"s{k}"} for k in range(4)
    }
    assert link(pd.concat(files.values()), "nappies", "coffee") <= 3


def test_a_large_file_gets_a_preview_and_an_audit(tmp_path):
    result, _ = release(LINES, tmp_path, **SPEC)
    original, copy = (ruleveil.scan(path, **READING) for path in (tmp_path / "copy.in.csv", result.output))
    assert original.part_count == 4
    preview = ruleveil.preview(original, **SPEC)
    both = LINES[LINES.item.isin(["nappies", "coffee"])].duplicated("order").sum()
    assert (preview.selected[0].measures.count, preview.products) == (both, ["teacup"])
    assert [ruleveil.audit(data, sensitive=[RULE, PRODUCT]).passed for data in (original, copy)] == [
        False,
        True,
    ]


def test_a_search_among_a_sample_of_the_rows_unlinks_the_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(model, "_LEAST_ROWS", 100)
    monkeypatch.setattr(model, "_AMPLE_ROWS", 100)
    monkeypatch.setattr(model, "_ROWS_A_MOVE", 3)
    chosen, sizes = model._rows_to_search, []

    def noted(*arguments):
        rows = chosen(*arguments)
        sizes.append(rows.sum())
        return rows

    monkeypatch.setattr(model, "_rows_to_search", noted)
    _, copy = release(LINES, tmp_path, sensitive=[RULE], stand_ins="keep", keep_columns="all")
    assert 0 < max(sizes) < LINES.order.nunique() / 2
    assert max(link(copy, "nappies", "coffee", unit) for unit in ("order", "customer")) <= 3
    assert units_sold(copy) == units_sold(LINES)


def test_a_discount_that_lines_take_along_does_not_fail_the_job(tmp_path):
    """Among the lines with a coupon, a dealt teacup hardly ever meets a saucer, nor does anything else."""
    coupons = LINES.item.isin(["teacup", "saucer"]) & (LINES.index % 4 > 0)
    _, copy = release(LINES.assign(coupon=0.2 * coupons), tmp_path, sensitive=[PRODUCT], keep_columns="all")
    assert link(copy, "teacup", "saucer") <= 3
    assert copy.groupby("item").coupon.sum().teacup == pytest.approx(
        0.2 * sum(coupons & (LINES.item == "teacup"))
    )
