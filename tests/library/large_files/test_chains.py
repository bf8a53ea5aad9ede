import pandas as pd
import pytest

import ruleveil
from ruleveil.releases import load_ledger
from ruleveil.releases.background import Background
from tests.library.large_files.grocer import PRODUCT, RULE, cells, link, month, release, units_sold

pytestmark = [pytest.mark.usefixtures("small_parts"), pytest.mark.slow]
JANUARY, FEBRUARY, MARCH = map(month, (1, 2, 3))
SPEC = {"sensitive": [RULE, PRODUCT], "keep_columns": ["date", "customer", "quantity"]}


def as_sent(result):
    """What a recipient's record keeps once the job is deleted."""
    return Background(result.own_ledger().as_sent())


def test_months_merged_show_no_link_even_by_customer(tmp_path):
    copies, base = [], {}
    for name, lines in zip("abc", (JANUARY, FEBRUARY, MARCH), strict=True):
        result, copy = release(lines, tmp_path, name, **SPEC, **base)
        copies, base = [*copies, copy], {"based_on": tmp_path / f"{name}.json"}
        merged = pd.concat(copies)
        assert max(link(merged, "nappies", "coffee", unit) for unit in ("order", "customer")) <= 3
    assert "grouped by customer, with earlier releases" in result.report.audit.views
    assert units_sold(merged) == units_sold(pd.concat([JANUARY, FEBRUARY, MARCH]))
    assert len(load_ledger(tmp_path / "c.ledger").ids) == merged.order.nunique()


@pytest.mark.parametrize("erased", [False, True])
@pytest.mark.sampled
def test_a_longer_file_sends_the_earlier_rows_the_same_again(tmp_path, erased):
    first, sent = release(JANUARY, tmp_path, "a", **SPEC)
    base = {"background": as_sent(first)} if erased else {"based_on": tmp_path / "a.json"}
    _, copy = release(pd.concat([JANUARY, FEBRUARY]), tmp_path, "b", **SPEC, **base)
    assert copy[: len(sent)].equals(sent)
    assert max(link(copy, "nappies", "coffee", unit) for unit in ("order", "customer")) <= 3


def test_a_corrected_month_keeps_its_moves_and_gets_exact_totals(tmp_path):
    _, sent = release(JANUARY, tmp_path, "a", totals_by=["date:month"], **SPEC)
    cancelled = JANUARY.order.drop_duplicates()[::40]
    corrected = JANUARY[~JANUARY.order.isin(cancelled)]
    _, copy = release(corrected, tmp_path, "b", **SPEC, based_on=tmp_path / "a.json")
    assert units_sold(copy) == units_sold(corrected)
    assert len(cells(copy) - cells(sent)) < 0.1 * len(cells(sent) - cells(JANUARY))


@pytest.mark.exhaustive
def test_a_small_file_builds_on_a_large_release_and_a_large_one_on_a_small(tmp_path):
    small = FEBRUARY[: FEBRUARY.order.searchsorted("A2-0400")]
    _, first = release(JANUARY, tmp_path, "a", **SPEC)
    _, second = release(small, tmp_path, "b", **SPEC, based_on=tmp_path / "a.json")
    _, third = release(FEBRUARY, tmp_path, "c", **SPEC, based_on=tmp_path / "b.json")
    assert third[: len(second)].equals(second)
    assert link(pd.concat([first, third]), "nappies", "coffee", "customer") <= 3


def test_a_file_with_no_key_can_be_sent_again_and_extended(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "4000")

    def send(name, lines, **base):
        baskets = lines.groupby("order").item.agg(" ".join)
        (tmp_path / f"{name}.in").write_text("\n".join(baskets) + "\n")
        source = ruleveil.scan(tmp_path / f"{name}.in", layout="basket", header=False)
        result = ruleveil.sanitize(source, output=tmp_path / name, sensitive=[RULE], **base)
        result.save_report(tmp_path / f"{name}.json")
        return result

    first, again = send("a", JANUARY), send("b", JANUARY, based_on=tmp_path / "a.json", seed=7)
    assert again.output.read_bytes() == first.output.read_bytes()
    longer = send("c", pd.concat([JANUARY, FEBRUARY]), based_on=tmp_path / "a.json")
    assert longer.output.read_bytes().startswith(first.output.read_bytes())


def test_recipients_with_the_same_secrets_get_the_same_edits_and_others_a_warning(tmp_path):
    first, sent = release(JANUARY, tmp_path, "a", **SPEC)
    known = Background(others={"Acme": first.own_ledger()})
    same, copy = release(JANUARY, tmp_path, "b", **SPEC, seed=1, background=known)
    assert (cells(copy), same.report.pooling[0].differing_transactions) == (cells(sent), 0)

    other, copy = release(JANUARY[4:], tmp_path, "c", sensitive=[{"products": "bread"}], background=known)
    [pooling] = other.report.pooling
    assert (pooling.restored, pooling.secrets_learned) == (1, ["bread"])
    assert pooling.shared_transactions >= copy.order.nunique() - 1
