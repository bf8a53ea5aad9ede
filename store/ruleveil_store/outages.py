"""Tells the faults that pass, or that the operator can mend, from those of a request or a job."""

import sqlite3
from enum import Enum

import psycopg
from sqlalchemy.exc import DBAPIError, TimeoutError

from ruleveil_store.disk import is_disk_full
from ruleveil_store.errors import BlobsUnreachable, DiskFull, LocationUnreachable
from ruleveil_store.logs import log

_SQLITE_OUTAGES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PROTOCOL,
}
_OVER_A_LIMIT = "54"  # PostgreSQL's class of errors for a statement that can never succeed


class Outage(Enum):
    """Its name is the log's event, and its value is for owners."""

    database_unreachable = "the database is not answering"
    database_read_only = "the database is read-only, as it may be for a while after a failover"
    blobs_unreachable = "the file store is not answering"
    location_unreachable = "a source or a destination cannot be used"
    disk_full = "the service's disk is full"


def logged_outage(error: BaseException) -> Outage | None:
    if outage := _outage(error):
        log.error(outage.name, exc_info=error, **vars(error) if isinstance(error, BlobsUnreachable) else {})
    return outage


def _outage(error: BaseException) -> Outage | None:
    if isinstance(error, LocationUnreachable):  # Even if its own disk is full.
        return Outage.location_unreachable
    if isinstance(error, DiskFull) or is_disk_full(error):
        return Outage.disk_full
    match error.orig if isinstance(error, DBAPIError) else error:
        case BlobsUnreachable():
            return Outage.blobs_unreachable
        case psycopg.errors.ReadOnlySqlTransaction():
            return Outage.database_read_only
        case sqlite3.OperationalError(sqlite_errorcode=code) if code % 256 == sqlite3.SQLITE_READONLY:
            return Outage.database_read_only
        case sqlite3.OperationalError(sqlite_errorcode=code) if code % 256 in _SQLITE_OUTAGES:
            return Outage.database_unreachable
        case psycopg.OperationalError(sqlstate=state) if not (state or "").startswith(_OVER_A_LIMIT):
            return Outage.database_unreachable
        case TimeoutError() | psycopg.errors.IdleInTransactionSessionTimeout():
            return Outage.database_unreachable
    return None
