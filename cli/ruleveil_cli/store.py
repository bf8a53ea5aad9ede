"""Opening the service's store. Its libraries are imported late, to keep other commands quick."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruleveil_store.store import Store

_MIGRATION_SECONDS = 24 * 3600


@contextmanager
def opened_store(*, upgrade: bool = False) -> Iterator["Store"]:
    from ruleveil_store.logs import configure_logs
    from ruleveil_store.schema import prepare_schema
    from ruleveil_store.settings import Settings
    from ruleveil_store.store import Store

    os.umask(0o077)
    configure_logs()
    settings = Settings.load()
    store = Store(
        settings.model_copy(update={"database_seconds": _MIGRATION_SECONDS}) if upgrade else settings
    )
    try:
        store.make_folders()
        prepare_schema(store.engine, upgrade=upgrade)
        yield store
    finally:
        store.engine.dispose()
