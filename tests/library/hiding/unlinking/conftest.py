import pandas as pd
import pytest

import ruleveil
from tests.library.analyst import SECRET
from tests.library.grocer import SPEC
from tests.library.helpers import read_baskets, read_rows, write_baskets, write_rows


@pytest.fixture
def hide(tmp_path):
    """Sanitizes baskets or order lines. Gives the output as it is read without our code, and the result."""

    def run(data, name="release", layout="long", **spec):
        has_columns = isinstance(data[0], dict)
        if has_columns:
            reading = {"transaction": ["order"], "item": "item"} if layout == "long" else {}
            dataset = ruleveil.read(write_rows(tmp_path / f"{name}.csv", data), layout=layout, **reading)
        else:
            dataset = ruleveil.read(write_baskets(tmp_path / f"{name}.dat", data), layout="basket")
        spec = {"sensitive": [SECRET], "keep_columns": "all", "options": {"effort": "fast"}, **spec}
        result = ruleveil.sanitize(dataset, output=tmp_path / f"{name}.out", **spec)
        result.save_report(tmp_path / f"{name}.json")
        return (read_rows if has_columns else read_baskets)(result.output), result

    return run


@pytest.fixture
def send(tmp_path):
    """Sanitizes a data frame of the grocer's lines. Gives the release as one, and the report."""

    def run(lines, name="release", **spec):
        lines.to_csv(tmp_path / f"{name}.csv", index=False)
        dataset = ruleveil.read(tmp_path / f"{name}.csv", transaction=["order"], item="item")
        result = ruleveil.sanitize(dataset, output=tmp_path / f"{name}.out", **SPEC | spec)
        result.save_report(tmp_path / f"{name}.json")
        return pd.read_csv(result.output, parse_dates=["date"]), result.report

    return run
