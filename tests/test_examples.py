import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

from tests.deployment import deployment
from tests.support import ROOT


def test_the_bundled_shop_is_what_its_script_makes(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples/shop.py", tmp_path], check=True)
    assert (tmp_path / "shop.csv").read_bytes() == (ROOT / "examples/shop.csv").read_bytes()


def test_the_demo_hides_what_goes_with_its_product():
    demo = subprocess.run([sys.executable, ROOT / "examples/demo.py"], capture_output=True, text=True)
    assert demo.returncode == 0, demo.stderr
    before, after = (
        re.search(f"{name}: +(.*) It is in (\\d+)", demo.stdout) for name in ("Original", "Release")
    )
    assert before[2] == after[2]
    assert "nappies" in before[1]
    # The demo's service makes a key of its own, so each run deals anew, and any item may lead by chance.
    assert max(map(float, re.findall(r"([\d.]+)x", after[1]))) < 3
    assert before[1].rstrip(".") in (ROOT / "README.md").read_text()


def test_the_tutorial_runs_as_written(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    _, write_files, serve = blocks[0].splitlines()
    assert serve == "ruleveil serve"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RULEVEIL_")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with deployment("embedded", tmp_path, start=False, settle_seconds=1) as stack:
        script = (
            "\n".join([write_files, *blocks[1:]])
            .replace("/tmp/tutorial", str(tmp_path))
            .replace("http://127.0.0.1:8000", stack.start_service().url)
        )
        ran = subprocess.run(["sh", "-ec", script], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert "own-brand coffee [P061] + flour" in ran.stdout
    assert ran.stdout.count("Approved") == 9

    weeks = tmp_path / "weeks"
    products = pd.read_csv(weeks / "2025-02-18-products.csv")
    exports = [path for path in weeks.glob("*-sales.csv") if path.name != "2025-02-10-sales.csv"]
    true = pd.concat(map(pd.read_csv, [*exports, weeks / "2025-02-12-correction.csv"])).merge(products)
    held = pd.read_csv(tmp_path / "Tolliver-all.csv").merge(products)
    true_units, held_units = (
        lines[lines.supplier == "Tolliver"].groupby("Description").Quantity.sum() for lines in (true, held)
    )
    assert held_units["Tolliver coffee"] == true_units["Tolliver coffee"]
    assert held.Price.notna().equals(held.supplier == "Tolliver")
    assert set(held.Customer).isdisjoint(true.Customer)
    assert not held.duplicated(["Order", "Sku"]).any()

    def flour_with_own_coffee(lines):
        orders = set(lines.Order[lines.Description == "own-brand coffee"])
        return len(orders & set(lines.Order[lines.Description == "flour"])) / len(orders)

    assert flour_with_own_coffee(held) < 0.2 < 0.6 < flour_with_own_coffee(true)
