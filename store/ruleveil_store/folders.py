"""The files of a folder, or of the dataset that it became."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ruleveil_store.models import NamedFile
from ruleveil_store.settings import Settings

MOST_FILES = 10_000
_ABANDONED_DAYS = 7


def files_of(session: Session, bundle: int) -> list[NamedFile]:
    """In the order in which they are read, which must not depend on the database's collation."""
    return sorted(session.scalars(select(NamedFile).filter_by(bundle=bundle)), key=lambda file: file.name)


def idle_seconds(settings: Settings) -> float:
    """How long a folder is kept after its last file arrived."""
    return min(settings.retention_days or _ABANDONED_DAYS, _ABANDONED_DAYS) * 24 * 3600
