import os
import subprocess
import sys

import pytest

from tests.shop_lines import HEADER, month_lines

JOBS = """
import ruleveil_worker.preload
import ruleveil
from numba.core import event

data = ruleveil.read("orders.csv", transaction=["Order"], item="Item")
rule = {"antecedent": ["nappies"], "consequent": ["coffee"]}
thresholds = {"min_support": 0.05, "min_confidence": 0.5, "secrecy": "thresholds"}
# Numba takes this lock to compile a kernel, and also to load one from its cache.
with event.install_recorder("numba:compiler_lock") as loads:
    for spec in ({"sensitive": [rule, {"products": "teacup"}]}, {"sensitive": [rule], **thresholds}):
        assert len(ruleveil.sanitize(data, output="out.csv", **spec).edits)
print(len(loads.buffer))
"""


@pytest.mark.exhaustive
def test_a_job_of_either_secrecy_finds_its_kernels_loaded(tmp_path):
    (tmp_path / "orders.csv").write_text(HEADER + month_lines(1))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RULEVEIL_")}
    ran = subprocess.run(
        [sys.executable, "-c", JOBS], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (ran.stdout, ran.stderr) == ("0\n", "")
