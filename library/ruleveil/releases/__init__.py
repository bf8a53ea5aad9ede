"""Repeat releases: what was sent before, and which of today's rows it covers."""

from ruleveil.releases.background import Background
from ruleveil.releases.history import History
from ruleveil.releases.ledger import Ledger
from ruleveil.releases.ledger_file import load_ledger, save_ledger
from ruleveil.releases.merging import merged

__all__ = ["Background", "History", "Ledger", "load_ledger", "merged", "save_ledger"]
