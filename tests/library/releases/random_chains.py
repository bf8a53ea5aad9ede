"""Random chains of files with one row for each order, whose ids are consecutive and so are no keys.

`python -m tests.library.releases.random_chains 0 200` tries those seeds, and prints each job that goes wrong.
"""

import random
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import ruleveil
from ruleveil.releases import Background, merged
from ruleveil.schemas.reservations import totals_are_exact

MONTHS_IN_A_FILE = {"monthly": 1, "window": 2, "long window": 3, "cumulative": 99}


def random_months(rng):
    """For each month, its baskets. Some items sell in sets, and `secret` goes with `partner`."""
    products = [f"p{number}" for number in range(rng.choice([6, 12, 40, 200]))]
    weights = [1 / rank for rank in range(1, len(products) + 1)]
    sets = [rng.sample(products, 4) for _ in range(rng.choice([0, 5]))]
    longest = rng.choice([2, 4, 8])

    def basket():
        items = rng.choices(products, weights, k=rng.randint(1, longest))
        if sets and rng.random() < 0.1:
            items = [*rng.choice(sets)]
        if rng.random() < 0.15:
            items += ["partner", "secret"] if rng.random() < 0.6 else ["partner"]
        return sorted(set(items))

    return [[basket() for _ in range(rng.choice([60, 300, 300, 900]))] for _ in range(4)]


def totals(table):
    return table["items"].str.split(";").explode().value_counts().to_dict()


def send(orders, ids, ledgers, folder, seed):
    """Release these orders under these ids."""
    pd.DataFrame({"order": ids, "items": orders["items"]}).to_csv(folder / "in.csv", index=False)
    reading = {"layout": "basket", "transaction": ["order"], "item": "items", "item_separator": ";"}
    return ruleveil.sanitize(
        ruleveil.read(folder / "in.csv", **reading),
        output=folder / "out.csv",
        background=Background(merged(ledgers) if ledgers else None),
        sensitive=[{"products": "secret"}],
        options={"effort": "fast"},
        seed=seed,
    )


def faults_of_chain(seed, folder):
    """For each job after the first, whether its `totals` are wrong, and whether it `changed` a sent month."""
    rng = random.Random(seed)
    months = random_months(rng)
    span = rng.choice(list(MONTHS_IN_A_FILE.values()))
    restarts, erases, shuffles, cancels = (rng.random() < chance for chance in (0.5, 0.3, 0.15, 0.2))
    orders = pd.DataFrame(
        [(month, ";".join(basket)) for month, baskets in enumerate(months) for basket in baskets],
        columns=["month", "items"],
    )
    ledgers = []
    sent = {}
    for month in range(len(months)):
        if cancels:
            orders = orders.sample(frac=0.98, random_state=month).sort_index().reset_index(drop=True)
        chosen = orders[orders["month"].between(month - span + 1, month)]
        if shuffles:
            chosen = chosen.sample(frac=1, random_state=seed + month)
        ids = range(1, len(chosen) + 1) if restarts else chosen.index + 1001
        result = send(chosen, ids, ledgers, folder, seed)
        ledgers.insert(0, result.own_ledger().as_sent() if erases else result.own_ledger())
        copy = pd.read_csv(result.output)
        waits = cancels and result.report.sales.held_back and not totals_are_exact(result.report)
        faults = set() if totals(copy) == totals(chosen) or waits else {"totals"}
        if not (shuffles or cancels) and len(copy) == len(chosen):
            for number, rows in copy["items"].groupby(chosen["month"].to_numpy()):
                if sent.setdefault(number, list(rows)) != list(rows):
                    faults.add("changed")
        if month:
            yield "shuffled" if shuffles else "with cancellations" if cancels else "in order", faults


if __name__ == "__main__":
    counts = Counter()
    for seed in range(*map(int, sys.argv[1:])):
        with TemporaryDirectory() as folder:
            for kind, faults in faults_of_chain(seed, Path(folder)):
                counts.update((kind, name) for name in ["jobs", *faults])
                if faults:
                    print(seed, kind, *faults)
    print(*sorted(counts.items()), sep="\n")
