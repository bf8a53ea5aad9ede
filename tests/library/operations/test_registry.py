import inspect
import subprocess
import sys

import pytest

from ruleveil.operations.registry import OPERATIONS


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_an_entry_agrees_with_its_function_and_its_report(operation):
    parameters = inspect.signature(operation.load_function()).parameters
    assert list(parameters)[1] == "spec"
    assert "progress" in parameters
    assert ("output" in parameters) == ("output" in operation.products)
    assert (operation.report is not None) == ("report" in operation.products)
    assert (operation.report is None) == ("rules" in operation.products)
    if "output" in operation.products:
        assert "output_sha256" in operation.report.model_fields


def test_the_registry_loads_no_heavy_library_and_no_other_way_to_share():
    heavy = {"numba", "pyarrow", "ruleveil.sharing"}
    code = f"import sys, ruleveil.operations.registry; print(sys.modules.keys() & {heavy})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
