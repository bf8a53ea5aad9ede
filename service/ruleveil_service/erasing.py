"""Requests that erase. None succeeds, or finds nothing, while files of what it names may remain."""

from collections.abc import Iterator
from contextlib import contextmanager

from ruleveil_service.http.auth import Caller
from ruleveil_service.http.errors import ApiError
from ruleveil_store import erasure
from ruleveil_store.errors import ErasurePending
from ruleveil_store.logs import log
from ruleveil_store.models import Event
from ruleveil_store.outages import logged_outage


@contextmanager
def erasing(caller: Caller, target: str) -> Iterator[None]:
    """Erase the files that the block leaves without a record, or raise `ErasurePending`.

    A repeated request finds no record. Clients take its 404 for success, so that waits for the files too.
    """
    try:
        yield
    except ApiError as error:
        if error.problem.code == "not_found" and _once_existed(caller, target):
            _complete(caller, target)
        raise
    _complete(caller, target)


def _once_existed(caller: Caller, target: str) -> bool:
    events = caller.own(Event).filter_by(target=target).limit(1)
    with caller.store.reading() as session:
        return target.isprintable() and session.scalar(events) is not None


def _complete(caller: Caller, target: str) -> None:
    try:
        erasure.complete_deletion(caller.store)
    except Exception as error:  # Whatever went wrong, the record is gone and the files may not be.
        if not logged_outage(error):
            log.exception("erasure_failed")
        raise ErasurePending(target) from None
