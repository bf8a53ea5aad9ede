"""File bytes, in a folder or an object store, with a prefix for each bundle."""

from ruleveil_store.blobs.base import Blobs, StoredFile, blob_key
from ruleveil_store.blobs.bucket import BucketBlobs
from ruleveil_store.blobs.folder import FolderBlobs, erase_folder
from ruleveil_store.errors import SetupError
from ruleveil_store.settings import Settings

__all__ = ["Blobs", "StoredFile", "blob_key", "erase_folder", "open_blobs"]


def open_blobs(settings: Settings) -> Blobs:
    try:
        return FolderBlobs(settings.blob_folder) if settings.blob_folder else BucketBlobs(settings)
    except (OSError, ValueError):
        raise SetupError("RULEVEIL_BLOB_URL must be a writable file:///folder or s3://bucket") from None
