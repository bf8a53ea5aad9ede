"""Logs, as a JSON object a line on standard error. They never hold item names, rules or keys."""

import logging
import sys
import traceback

import structlog
from structlog.typing import EventDict, Processor

log = structlog.stdlib.get_logger("ruleveil")


def configure_logs(*, only_ours: bool = False) -> None:
    """`only_ours` is for a process that parses files, where a library's warning may quote one."""
    common: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper("iso"),
        _exception_without_message,
    ]
    formatter = structlog.stdlib.ProcessorFormatter
    structlog.configure(
        [*common, formatter.wrap_for_formatter], logger_factory=structlog.stdlib.LoggerFactory()
    )
    handler = logging.StreamHandler()
    handler.setFormatter(formatter(structlog.processors.JSONRenderer(), foreign_pre_chain=common))
    logging.basicConfig(
        handlers=[handler], level=logging.CRITICAL if only_ours else logging.WARNING, force=True
    )
    logging.captureWarnings(True)
    logging.getLogger("ruleveil").setLevel(logging.INFO)
    # Its complaints about a malformed upload quote the upload.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)


def _exception_without_message(_logger: object, _method: str, event: EventDict) -> EventDict:
    """An exception's message may quote the data, so only its type and place are kept."""
    raised = event.pop("exc_info", None)
    error = raised[1] if isinstance(raised, tuple) else sys.exception() if raised is True else raised
    if error:
        frames = traceback.extract_tb(error.__traceback__)
        event["error"] = type(error).__name__
        event["traceback"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return event
