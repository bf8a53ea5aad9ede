"""How a failure ends a command."""

from ruleveil.errors import ExposingColumn, NotHidden, RuleveilError
from ruleveil_cli.terminal import BAD_INPUT, NEEDS_APPROVAL, NOT_HIDDEN, OUTAGE

APPROVAL_REQUIRED = "approval_required"
NOT_HIDDEN_CODES = NotHidden.code, ExposingColumn.code


def exit_code(error: RuleveilError) -> int:
    """By the error's code, since a key that may not read a report gets no `NotHidden`."""
    from ruleveil.client import Outage  # Local commands need not wait for httpx.

    if isinstance(error, Outage) or error.code == "party_failed":
        return OUTAGE
    if error.code == APPROVAL_REQUIRED:
        return NEEDS_APPROVAL
    return NOT_HIDDEN if error.code in NOT_HIDDEN_CODES else BAD_INPUT
