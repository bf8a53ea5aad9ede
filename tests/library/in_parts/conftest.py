import pytest

from ruleveil.errors import LimitExceeded
from ruleveil.formats import Scan


@pytest.fixture
def small_parts(monkeypatch):
    """A month of the grocer's lines is then four parts."""
    monkeypatch.setenv("RULEVEIL_PART_CELLS", "16000")


@pytest.fixture
def too_large(monkeypatch):
    """No file fits in memory whole."""

    def refuse(_):
        raise LimitExceeded("the file is too large")

    monkeypatch.setattr(Scan, "whole", refuse)
