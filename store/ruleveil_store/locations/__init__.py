"""The folders and S3 prefixes that an operator gives owners, to collect from and to deliver to."""

from ruleveil_store.locations.base import Entry, Place
from ruleveil_store.locations.records import find_location, open_location

__all__ = ["Entry", "Place", "find_location", "open_location"]
