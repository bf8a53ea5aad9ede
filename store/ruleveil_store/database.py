"""Connections, and the few things that SQLite and PostgreSQL do differently."""

import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import psycopg
from sqlalchemy import Connection, Double, Engine, Integer, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from ruleveil_store.settings import Settings

# The API runs up to 40 requests at once on threads. Parameters hold item names, so errors leave them out.
_ENGINE_OPTIONS: dict[str, Any] = {"pool_size": 10, "max_overflow": 35, "hide_parameters": True}


def connect(settings: Settings, **postgresql_options: Any) -> Engine:
    url = make_url(settings.database_url or "sqlite://")
    if url.get_backend_name() != "sqlite":
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            # PgBouncer may give each transaction another session, which lacks the prepared statements.
            connect_args={"connect_timeout": 5, "prepare_threshold": None},
            **_ENGINE_OPTIONS | {"pool_pre_ping": True} | postgresql_options,
        )
        event.listen(engine, "do_connect", partial(_connect_postgresql, settings.database_seconds))
        event.listen(engine, "begin", _begin_postgresql)
        event.listen(engine, "handle_error", _leave_read_only_server)
        return engine
    url = url.set(database=url.database or str(settings.data_dir / "ruleveil.db"))
    engine = create_engine(url, connect_args={"timeout": 30, "isolation_level": None}, **_ENGINE_OPTIONS)
    event.listen(engine, "connect", _set_up_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def is_sqlite(database: Engine | Connection) -> bool:
    return database.dialect.name == "sqlite"


def with_snapshots(engine: Engine) -> Engine:
    """SQLite gives a transaction one snapshot by itself. PostgreSQL would take a new one for each query."""
    return engine if is_sqlite(engine) else engine.execution_options(isolation_level="REPEATABLE READ")


class _Impatient(psycopg.Connection[Any]):
    """A server that has frozen, or has vanished in a failover, would otherwise be waited for without end."""

    patience: float | None = None

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        started = time.monotonic()
        try:
            return super().wait(gen, interval, self.patience if timeout is None else timeout)
        except Exception:
            if self.patience is None or time.monotonic() - started < self.patience:
                raise
        self.pgconn.finish()
        raise psycopg.OperationalError(f"no answer in {self.patience:g} s")


def _connect_postgresql(patience: float, _dialect: object, _record: object, given: Any, named: Any) -> Any:
    connection = _Impatient.connect(*given, **named)
    connection.patience = patience
    return connection


def _begin_postgresql(connection: Connection) -> None:
    if connection.get_execution_options().get("writes"):
        # A frozen process must not keep a job's or an owner's row locked.
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '20s'")


def _leave_read_only_server(context: ExceptionContext) -> None:
    """After a failover, new connections reach the new primary."""
    if isinstance(context.original_exception, psycopg.errors.ReadOnlySqlTransaction):
        context.is_disconnect = True


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A transaction that reads and then writes fails at once if it has to wait for the lock midway.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def flush_deleted(engine: Engine) -> None:
    """Empty SQLite's write-ahead log, which holds copies of deleted rows."""
    if not is_sqlite(engine):
        return
    deadline = time.monotonic() + 10
    with closing(engine.raw_connection()) as connection:
        cursor: Any = connection.cursor()
        # It answers "busy", rather than wait, while another checkpoint runs.
        while (
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0] and time.monotonic() < deadline
        ):
            time.sleep(0.02)


def bulk_insert(
    connection: Connection, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    driver: Any = connection.connection.driver_connection
    target = f"{table} ({', '.join(map(connection.dialect.identifier_preparer.quote, columns))})"
    if is_sqlite(connection):
        driver.executemany(f"INSERT INTO {target} VALUES ({', '.join('?' * len(columns))})", rows)
        return
    with driver.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


class now(FunctionElement[float]):
    """Seconds since 1970 by the database's clock, the only one that all processes share."""

    type = Double()
    inherit_cache = True


class find_text(FunctionElement[int]):
    """Where the second argument begins in the first, from 1; 0 if nowhere. Case matters."""

    type = Integer()
    inherit_cache = True


@compiles(now)
def _now(element: now, compiler: SQLCompiler, **options: Any) -> str:
    if compiler.dialect.name == "sqlite":
        return "((julianday('now') - 2440587.5) * 86400.0)"
    return "date_part('epoch', statement_timestamp())"


@compiles(find_text)
def _find_text(element: find_text, compiler: SQLCompiler, **options: Any) -> str:
    name = "instr" if compiler.dialect.name == "sqlite" else "strpos"
    return f"{name}({compiler.process(element.clauses, **options)})"
