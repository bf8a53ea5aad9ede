"""Bringing the database to the schema that this release needs."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Engine, func, select
from sqlalchemy.exc import DBAPIError

from ruleveil_store.database import is_sqlite
from ruleveil_store.errors import SetupError

_MIGRATION_LOCK = 0x72756C65


def prepare_schema(engine: Engine, *, upgrade: bool = False) -> None:
    """SQLite is always upgraded. A shared database is upgraded only when the operator asks."""
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    revisions = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    try:
        with engine.connect() as connection:  # A process can start while the database is read-only or full.
            if MigrationContext.configure(connection).get_current_revision() == revisions[0]:
                return
        with engine.execution_options(writes=True).begin() as connection:
            if not is_sqlite(engine):
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            current = MigrationContext.configure(connection).get_current_revision()
            if current == revisions[0]:
                return
            if current and current not in revisions:
                raise SetupError("the database was made by a newer release of ruleveil")
            if not (upgrade or is_sqlite(engine)):
                raise SetupError("the database is not up to date: run `ruleveil migrate`")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except DBAPIError as error:
        raise SetupError(f"cannot use the database at {engine.url}: {error.orig}") from None
