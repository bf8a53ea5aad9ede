import gc
import os
import random
from collections import defaultdict

import pytest

from tests.support import KEY_FILE

os.environ["RULEVEIL_KEY_FILE"] = str(KEY_FILE)  # Every run draws the same, and none makes a key of its own.
gc.set_threshold(50_000)  # With all the libraries loaded, each full collection takes a good part of a second.


@pytest.fixture(autouse=True)
def usual_imports(monkeypatch):
    """A worker that ran in this process has set it for its jobs."""
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a sampled test's cases, CI runs a third, rounded up, and always the same ones."""
    cases = defaultdict(list)
    for item in items:
        if item.get_closest_marker("sampled"):
            cases[item.function].append(item)
    for of_one_test in cases.values():
        for item in random.Random(0).sample(of_one_test, len(of_one_test) * 2 // 3):
            item.add_marker("exhaustive")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI everything that a test needs is installed, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr[-1]}"
    return report
