"""The last file of a delivered release. Like the data note, it is for the recipient."""

from datetime import datetime
from typing import Literal

from ruleveil.core.model import Model
from ruleveil.schemas.data_note import Replaces


class DeliveredFile(Model):
    name: str
    """Within the release's folder."""
    size: int
    sha256: str


class Manifest(Model):
    """A folder that has none is not finished, and must not be loaded."""

    format: Literal[1] = 1
    release: str
    """The name of its folder."""
    sequence: int
    """It rises with each release to this recipient. Load them in this order."""
    previous: str | None
    """The release that was delivered before it."""
    released_at: datetime
    rows: int
    """Of the data, without any header."""
    files: list[DeliveredFile]
    """All the others in the folder. The data is under `data/`."""
    replaces: Replaces | None
    """As in the data note. The list of keys is `replaces.csv`."""
