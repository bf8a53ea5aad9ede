import os
import re
import subprocess
import sys
from pathlib import Path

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
    assert "nappies" not in after[1]
    # The README shows this very answer.
    assert all(answer[1].rstrip(".") in (ROOT / "README.md").read_text() for answer in (before, after))


def test_the_tutorial_runs_as_written(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    script = (
        "".join(blocks)
        .replace("make setup && . .venv/bin/activate", "")
        .replace("/tmp/tutorial", str(tmp_path))
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(
        ["sh", "-ec", script], cwd=ROOT, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert "Revenue by product is the same: True" in ran.stdout
    assert "January is unchanged" in ran.stdout
