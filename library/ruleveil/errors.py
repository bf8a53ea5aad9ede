"""Failures that a user can act on. A message may name items, so show it to the owner and never log it."""

from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from ruleveil.schemas.report import Report


class RuleveilError(Exception):
    """`code` is stable, and is the same in the library, the command and the API."""

    code: ClassVar[str] = "error"


class InvalidSpec(RuleveilError):
    code = "invalid_spec"


class UnknownItem(InvalidSpec):
    code = "unknown_item"


class UnknownRule(InvalidSpec):
    code = "unknown_rule"


class NoRowsLeft(InvalidSpec):
    """No row passes the spec's `rows`."""


class NothingToHide(InvalidSpec):
    """A secret is not in the file as it was read. Often the file was misread."""

    code = "nothing_to_hide"


class UnreadableFile(RuleveilError):
    code = "unreadable_file"


class AmbiguousFile(UnreadableFile):
    code = "ambiguous_file"


class EditsWouldShow(UnreadableFile):
    """Edited rows would be spelled unlike the others, so the file is not what it was read as."""

    code = "edits_would_show"


class LimitExceeded(RuleveilError):
    code = "limit_exceeded"


class BudgetExceeded(RuleveilError):
    """The thresholds give more itemsets or rules, or a search needs more steps, than allowed."""

    code = "budget_exceeded"


class NotHidden(RuleveilError):
    """A sensitive rule could still be mined, so there is a report and no output."""

    code = "not_hidden"

    def __init__(self, message: str, report: "Report") -> None:
        super().__init__(message)
        self.report = report


class ExposingColumn(NotHidden):
    """A sensitive rule could be mined through a kept column that the spec does not account for."""

    code = "exposing_column"
