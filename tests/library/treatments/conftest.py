import numpy as np
import pandas as pd
import pytest

import ruleveil
from benchmarks.derived_columns import SECRET, order_lines


@pytest.fixture
def rng():
    return np.random.default_rng(2)


@pytest.fixture
def lines(rng):
    """Ten days of a shop with three stores, in the order of time."""
    lines = order_lines(rng, 400).rename(columns={"Date": "Time"})
    orders = lines.Order - lines.Order.min()
    seconds = np.sort(rng.integers(10 * 86_400, size=400))
    lines["Time"] = pd.Timestamp("2025-03-03") + pd.to_timedelta(seconds[orders], "s")
    lines["Store"] = rng.choice([31, 32, 33], 400)[orders]
    return lines


@pytest.fixture
def release(tmp_path):
    """Hides the secret, and gives the release as a frame and the result. That is saved by `name`."""

    def run(lines, columns, name="out", key=("Order",), **spec):
        lines.to_csv(tmp_path / "in.csv", index=False)
        data = ruleveil.read(tmp_path / "in.csv", transaction=list(key), item="Product")
        columns = {title: {"send": how} if isinstance(how, str) else how for title, how in columns.items()}
        spec = {"sensitive": [{"products": SECRET}], "keep_columns": "all", "columns": columns} | spec
        if "based_on" in spec:
            spec["based_on"] = tmp_path / f"{spec['based_on']}.json"
        result = ruleveil.sanitize(data, output=tmp_path / f"{name}.csv", **spec)
        result.save_report(tmp_path / f"{name}.json")
        return pd.read_csv(result.output), result

    return run
