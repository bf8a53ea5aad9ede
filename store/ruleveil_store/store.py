"""The database and the blobs of one installation."""

from contextlib import AbstractContextManager
from functools import cached_property

from sqlalchemy import Engine
from sqlalchemy.orm import Session, sessionmaker

from ruleveil_store.blobs import Blobs, open_blobs
from ruleveil_store.database import connect, is_sqlite, with_snapshots
from ruleveil_store.disk import Disks
from ruleveil_store.errors import SetupError
from ruleveil_store.settings import Settings


class Store:
    """Connects on first use."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine, self.disks = connect(settings), Disks(settings)
        self._reader = with_snapshots(self.engine)
        self._writer = sessionmaker(self.engine.execution_options(writes=True), expire_on_commit=False)

    @cached_property
    def blobs(self) -> Blobs:
        return open_blobs(self.settings)

    def reading(self) -> Session:
        """All its queries see the same moment, so what they find agrees."""
        return Session(self._reader)

    def glancing(self) -> Session:
        """For a single query, in one round trip. Its connection may have been lost since it was last used."""
        return Session(self._glancing_engine)

    @cached_property
    def _glancing_engine(self) -> Engine:
        if is_sqlite(self.engine):
            return self.engine
        return connect(self.settings, pool_pre_ping=False, isolation_level="AUTOCOMMIT")

    def writing(self) -> AbstractContextManager[Session]:
        """A transaction that commits at the block's end. Keep it short: SQLite has one writer at a time."""
        self.disks.use_reserve_if_full()
        return self._writer.begin()

    def make_folders(self) -> None:
        folder = self.settings.data_dir
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            if not any(folder.iterdir()):  # One that is already in use may be shared on purpose.
                folder.chmod(0o700)
            self.settings.scratch_dir.mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise SetupError(f"cannot use {folder} as RULEVEIL_DATA_DIR: {error.strerror}") from None
