import pytest

from ruleveil.mining import search


@pytest.fixture
def minings(monkeypatch):
    """Grows by the number of transactions each time that a miner runs."""
    runs, new_tree = [], search.new_tree
    monkeypatch.setattr(search, "new_tree", lambda n, *rest: runs.append(n) or new_tree(n, *rest))
    return runs
