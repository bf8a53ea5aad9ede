"""A retailer's real order lines, released twice and recounted with pandas and mlxtend."""

import pandas as pd
import pytest
from mlxtend.frequent_patterns import association_rules, fpgrowth

import ruleveil
from ruleveil.schemas.views import MIN_SLICE
from tests.library.helpers import sides
from tests.support import shared

pytestmark = pytest.mark.slow
SPEC = {
    "secrecy": "thresholds",
    "min_support": 0.03,
    "min_confidence": 0.5,
    "sensitive": [{"match": {"consequent": "*SPACEBOY*", "column": "Description"}}],
    "options": {"effort": "fast"},
    "keep_columns": ["CustomerID", "Country"],
    "views": [{"group_by": ["CustomerID"]}, {"slice_by": "Country"}],
}
READING = {"layout": "long", "transaction": ["InvoiceNo"], "item": "StockCode"}


def mined(lines, by, items=None):
    """All rules, or those over these items."""
    lines = lines.dropna(subset=by)
    held = lines.groupby([by, "StockCode"]).size().unstack(fill_value=0) > 0
    frequent = fpgrowth(held[held.columns.intersection(items or held.columns)], 0.03, use_colnames=True)
    if frequent.empty:
        return set()
    rules = association_rules(frequent, min_threshold=0.5)
    return set(zip(rules.antecedents, rules.consequents, strict=True))


def showing(lines, secrets):
    """The views in which a secret can be mined."""
    items = sorted(set().union(*(x | y for x, y in secrets)))
    views = {"invoice": (lines, "InvoiceNo"), "customer": (lines, "CustomerID")}
    for country, part in lines.groupby("Country"):
        if part.InvoiceNo.nunique() >= MIN_SLICE:
            views[country] = part, "InvoiceNo"
    return {name for name, view in views.items() if mined(*view, items) & secrets}


@pytest.fixture(scope="module")
def lines():
    read = pd.read_excel(shared("data/online_retail_slice.xlsx"), dtype=str, engine="openpyxl")
    return read[read.InvoiceDate < "2011-12"]


@pytest.mark.parametrize("cumulative", [True, False])
@pytest.mark.sampled
def test_no_secret_can_be_mined_from_either_release_or_both(tmp_path, lines, cumulative):
    in_first = lines.InvoiceDate < "2011-11"
    spaceboy = set(lines.StockCode[lines.Description.str.contains("SPACEBOY", na=False)])

    sent, secrets, based_on = [], set(), None
    for number, part in enumerate([lines[in_first], lines if cumulative else lines[~in_first]]):
        source, output = tmp_path / f"month{number}.csv", tmp_path / f"release{number}.csv"
        part.to_csv(source, index=False)
        result = ruleveil.sanitize(ruleveil.read(source, **READING), output=output, based_on=based_on, **SPEC)
        result.save_report(based_on := tmp_path / f"report{number}.json")
        secrets |= {*map(sides, result.report.sensitive)}
        sent.append(pd.read_csv(output, dtype=str))
        assert showing(part, secrets) >= {"invoice", "customer"}
        assert showing(sent[-1], secrets) == set()
        assert not any(y & spaceboy for _, y in mined(sent[-1], "InvoiceNo"))

    assert showing(lines, secrets) >= {"Belgium", "France"}
    assert showing(pd.concat(sent, ignore_index=True), secrets) == set()
    assert not any(y & spaceboy for _, y in mined(pd.concat(sent, ignore_index=True), "InvoiceNo"))
    if cumulative:
        repeated = sent[1][sent[1].InvoiceNo.isin(lines.InvoiceNo[in_first])]
        assert repeated.to_csv(index=False) == sent[0].to_csv(index=False)
