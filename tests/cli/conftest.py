import json
import runpy
import sys
from collections import namedtuple
from pathlib import Path

import pytest

from ruleveil_cli.main import main
from tests.support import EXAMPLE_A_SPEC, EXAMPLE_A_TEXT, ROOT

Ran = namedtuple("Ran", "code out err")


@pytest.fixture
def ruleveil(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.dat").write_text(EXAMPLE_A_TEXT)
    Path("spec.json").write_text(json.dumps(EXAMPLE_A_SPEC))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ruleveil", *arguments])
        with pytest.raises(SystemExit) as end:
            main()
        return Ran(end.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def example_shop(ruleveil):
    """Writes a month of order lines, the same with descriptions, and the catalogue."""
    example = runpy.run_path(str(ROOT / "examples" / "shop.py"))
    example["write_months"](Path(), months=1)
    example["write_order_lines"](Path("described.csv"), months=1)
    example["write_catalogue"](Path("products.csv"))
