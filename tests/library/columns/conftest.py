import numpy as np
import pandas as pd
import pytest

import ruleveil
from benchmarks.derived_columns import SECRET, order_lines


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def lines(rng):
    return order_lines(rng, 400)


@pytest.fixture
def release(tmp_path):
    """Hides the secret, and gives the release as a frame and its report. That is saved by `name`."""

    def run(lines, name="out", **spec):
        lines.to_csv(tmp_path / "in.csv", index=False)
        data = ruleveil.read(tmp_path / "in.csv", transaction=["Order"], item="Product")
        spec = {"sensitive": [{"products": SECRET}], "keep_columns": "all"} | spec
        if "based_on" in spec:
            spec["based_on"] = tmp_path / f"{spec['based_on']}.json"
        result = ruleveil.sanitize(data, output=tmp_path / f"{name}.csv", **spec)
        result.save_report(tmp_path / f"{name}.json")
        return pd.read_csv(result.output), result.report

    return run
