import pytest

from ruleveil.mining import api


@pytest.fixture
def minings(monkeypatch):
    """Grows by one entry each time that a miner runs."""
    runs, mine = [], api._MINERS["matrix-apriori"]
    monkeypatch.setitem(api._MINERS, "matrix-apriori", lambda *arguments: runs.append(1) or mine(*arguments))
    return runs
