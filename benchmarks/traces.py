"""Plays a recipient who trains a classifier to tell moved lines from others, on Online Retail.

    python -m benchmarks.traces

The classifier gets true labels, which no real recipient has. An AUC of 0.5 is a coin toss.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

import ruleveil
from tests.support import SHARED

SOURCE = SHARED / "data/online_retail_all.csv.gz"
PAIRS = [("22698", "22697"), ("22386", "85099B"), ("22726", "22727"), ("20727", "20725"), ("22629", "22630")]
OWN = ["position", "price", "quantity", "size"]
IN_CONTEXT = [*OWN, "quantity against order", "markup against order"]
NEIGHBOURS = [*IN_CONTEXT, "in code order", "code gap"]


def described(path: Path) -> pd.DataFrame:
    lines = pd.read_csv(path, dtype=str, keep_default_na=False)
    lines["price"], lines["quantity"] = lines.UnitPrice.astype(float), lines.Quantity.astype(float)
    orders, products = lines.groupby("InvoiceNo"), lines.groupby("StockCode")
    lines["size"] = orders.price.transform("size")
    lines["position"] = (orders.cumcount() + 0.5) / lines["size"]
    ratios = {
        "quantity against order": np.log1p(lines.quantity.abs()),
        "markup against order": np.log(
            (lines.price.abs() + 0.01) / (products.price.transform("median").abs() + 0.01)
        ),
    }
    for name, own in ratios.items():
        lines[name] = own - own.groupby(lines.InvoiceNo).transform("median")
    code = pd.Series(pd.factorize(lines.StockCode, sort=True)[0]).groupby(lines.InvoiceNo)
    up, down = code.diff(), -code.diff(-1)
    lines["in code order"] = (up > 0).astype(int) + (down > 0)
    lines["code gap"] = np.fmin(up.abs(), down.abs())
    return lines


def aucs(lines: pd.DataFrame, moved: pd.Series) -> list[float]:
    """Whole orders are held out, and each line is compared only with those of its own product."""
    lines, moved = lines.reset_index(drop=True), moved.reset_index(drop=True).astype(bool)
    weights = 1 / moved.groupby([lines.StockCode, moved]).transform("size")
    weights *= moved.groupby(lines.StockCode).transform(lambda flags: min(flags.sum(), (~flags).sum()))
    found = []
    for features in (OWN, IN_CONTEXT, NEIGHBOURS):
        scores = cross_val_predict(
            HistGradientBoostingClassifier(max_depth=4, random_state=0),
            lines[features],
            moved,
            groups=lines.InvoiceNo,
            cv=GroupKFold(4),
            method="decision_function",
            params={"sample_weight": weights},
        )
        found.append(roc_auc_score(moved, scores, sample_weight=weights))
    return found


def released(marks: list[dict], original: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """The lines of the products that moved, and whether each is on another order now."""
    with TemporaryDirectory() as folder:
        output = Path(folder) / "release.csv.gz"
        ruleveil.sanitize(SOURCE, output=output, sensitive=marks, stand_ins="keep", keep_columns="all")
        lines = described(output)
    moved = ~(lines.InvoiceNo + " " + lines.StockCode).isin(original.InvoiceNo + " " + original.StockCode)
    concerned = lines.StockCode.isin(lines.StockCode[moved])
    return lines[concerned], moved[concerned]


def against_original(lines: pd.DataFrame, original: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    both = pd.concat([lines, original[original.StockCode.isin(lines.StockCode)]], keys=[True, False])
    return both, both.index.get_level_values(0).to_series()


def main() -> None:
    original = described(SOURCE)
    rules = released([{"antecedent": [a], "consequent": [b]} for a, b in PAIRS], original)
    family, _ = released([{"products": {"Description": "*REGENCY*"}}], original)
    family = family[family.StockCode.isin(original.StockCode[original.Description.str.contains("REGENCY")])]
    samples = {
        "Five pairs: moved lines from unmoved": rules,
        "Five pairs: the release's lines from the original's": against_original(rules[0], original),
        # Every line of a secret product is dealt, so it has no unmoved lines to compare with.
        "REGENCY: the release's lines from the original's": against_original(family, original),
    }
    print("| Tells | Position, price, quantity, size | And the order's other lines | And neighbours' codes |")
    print("| --- | ---: | ---: | ---: |")
    for name, sample in samples.items():
        print(f"| {name} |", " | ".join(f"{auc:.2f}" for auc in aucs(*sample)), "|")


if __name__ == "__main__":
    main()
