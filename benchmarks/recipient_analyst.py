"""What a supplier can work out from Complete Journey lines, with pandas and no code of ruleveil's."""

import numpy as np
import pandas as pd

CELL = ["basket_id", "product_id"]
BEST_SELLERS, PARTNERS, LEAST_MEETINGS = 20, 10, 5


class Shelf:
    """Ranks partners by a z score, among baskets or households of like size."""

    def __init__(self, lines: pd.DataFrame, unit: str) -> None:
        cells = lines[[unit, "product_id"]].drop_duplicates().set_axis(["unit", "item"], axis=1)
        self.classes = (2 * np.log2(cells.unit.value_counts() + 1)).astype(int)
        self.cells = cells.assign(size_class=cells.unit.map(self.classes))
        self.rates = pd.crosstab(self.cells["item"], self.cells.size_class) / self.classes.value_counts()

    def best_partners(self, products: list[int]) -> set[int]:
        buyers = self.cells.unit[self.cells["item"].isin(products)].unique()
        met = self.cells["item"][self.cells.unit.isin(buyers)].value_counts().drop(products, errors="ignore")
        met = met[met >= LEAST_MEETINGS]
        sizes = self.classes[buyers].value_counts()
        rates = self.rates.loc[met.index, sizes.index]
        links = (met - rates @ sizes) / np.sqrt((rates * (1 - rates)) @ sizes)
        return set(links.nlargest(PARTNERS).index)


def partners_found(
    original: pd.DataFrame, copy: pd.DataFrame, products: pd.Series, unit: str
) -> tuple[float, float]:
    """The share of the ten best partners that the copy gives too: of the range, and of its best sellers."""
    shelves = Shelf(original, unit), Shelf(copy, unit)
    sellers = original.product_id[original.product_id.isin(products)].value_counts().index[:BEST_SELLERS]

    def share(questions: list[list[int]]) -> float:
        answers = [[shelf.best_partners(question) for shelf in shelves] for question in questions]
        return sum(len(true & found) for true, found in answers) / sum(len(true) for true, _ in answers)

    return share([list(products)]), share([[product] for product in sellers])


def wrong_revenues(original: pd.DataFrame, copy: pd.DataFrame) -> int:
    was, now = (
        lines.groupby(["product_id", lines.transaction_timestamp.dt.to_period("M")]).sales_value.sum()
        for lines in (original, copy)
    )
    return int((was.sub(now, fill_value=0).abs() > 0.005).sum())


def changed_lines(original: pd.DataFrame, copy: pd.DataFrame, products: pd.Series) -> int:
    """Those that only one of the two has, when every column is compared."""
    was, now = (lines[lines.product_id.isin(products)] for lines in (original, copy))
    return int((was.merge(now, how="outer", indicator=True)._merge != "both").sum())


def compare_copies(
    originals: tuple[pd.DataFrame, pd.DataFrame], copies: tuple[pd.DataFrame, pd.DataFrame], secret: pd.Series
) -> dict[str, int]:
    """Where the secret lines of a month and of its correction differ, and how many show a true basket."""
    was, now, sent, resent = (
        set(lines.loc[lines.product_id.isin(secret), CELL].itertuples(index=False))
        for lines in (*originals, *copies)
    )
    others = [lines.loc[~lines.product_id.isin(secret), CELL] for lines in (*originals, *copies)]
    true_change, seen_change = (
        set(a.itertuples(index=False)) ^ set(b.itertuples(index=False)) for a, b in (others[:2], others[2:])
    )
    return {
        "Secret lines in the first copy": len(sent),
        "Of those, in their true basket": len(sent & was),
        "Secret lines that the correction added or cancelled": len(was ^ now),
        "Secret lines in only one of the two copies": len(sent ^ resent),
        "Of these, in their true basket": len((sent - resent) & was | (resent - sent) & now),
        "Other lines whose difference is not the correction's": len(true_change ^ seen_change),
    }
