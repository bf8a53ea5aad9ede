"""Mine association rules, and release a copy of the data from which chosen ones cannot be mined."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ruleveil.client import Client as Client
    from ruleveil.core.transactions import Transactions as Transactions
    from ruleveil.errors import NotHidden as NotHidden
    from ruleveil.errors import RuleveilError as RuleveilError
    from ruleveil.formats import read as read
    from ruleveil.formats import read_catalogue as read_catalogue
    from ruleveil.formats import scan as scan
    from ruleveil.mining import frequent_itemsets as frequent_itemsets
    from ruleveil.operations.audit import audit as audit
    from ruleveil.operations.compare import compare as compare
    from ruleveil.operations.discover import discover as discover
    from ruleveil.operations.mine import mine as mine
    from ruleveil.operations.preview import preview as preview
    from ruleveil.operations.sanitize import sanitize as sanitize
    from ruleveil.schemas.data_note import DataNote as DataNote
    from ruleveil.schemas.discovery import Discovery as Discovery
    from ruleveil.schemas.report import Audit as Audit
    from ruleveil.schemas.spec import SanitizeSpec as SanitizeSpec

# Loaded on first use: numba and pyarrow take a second to import, and the API process needs neither.
_HOMES = {
    "Audit": "schemas.report",
    "Client": "client",
    "DataNote": "schemas.data_note",
    "Discovery": "schemas.discovery",
    "SanitizeSpec": "schemas.spec",
    "NotHidden": "errors",
    "RuleveilError": "errors",
    "Transactions": "core.transactions",
    "compare": "operations.compare",
    "discover": "operations.discover",
    "frequent_itemsets": "mining",
    "mine": "operations.mine",
    "scan": "formats",
    "read": "formats",
    "read_catalogue": "formats",
    "sanitize": "operations.sanitize",
    "audit": "operations.audit",
    "preview": "operations.preview",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ruleveil' has no attribute {name!r}")
    return getattr(import_module(f"ruleveil.{_HOMES[name]}"), name)
