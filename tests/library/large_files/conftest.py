import pytest


@pytest.fixture
def small_parts(monkeypatch):
    """A month of the grocer's lines is then four parts."""
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "16000")
