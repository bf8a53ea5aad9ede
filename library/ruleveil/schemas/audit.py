"""The request to audit a file."""

from typing import Literal

from ruleveil.schemas.spec import SanitizeSpec


class AuditSpec(SanitizeSpec):
    """A sanitize spec against which to judge a file."""

    based_on: Literal[False] | None = None
    """An audit judges one file alone."""
