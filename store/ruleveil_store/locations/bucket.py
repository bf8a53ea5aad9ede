"""A location that is a prefix in an S3 bucket."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import obstore
from obstore.exceptions import BaseError, InvalidPathError, PreconditionError
from obstore.store import S3Store

from ruleveil_store.blobs.base import CHUNK
from ruleveil_store.blobs.bucket import cause_of, put_in_parts
from ruleveil_store.errors import FileChanged, LocationUnreachable
from ruleveil_store.locations.base import Entry, Place


class BucketPlace(Place):
    shows_unfinished_files = False

    def __init__(self, name: str, bucket: S3Store) -> None:
        self._name, self._bucket = name, bucket

    def entries(self) -> list[Entry]:
        with self._reaching():
            return [_as_entry(found) for found in obstore.list(self._bucket).collect() if found["path"]]

    def chunks(self, entry: Entry) -> Iterator[memoryview]:
        with self._reaching():
            try:
                result = obstore.get(self._bucket, entry.name, options={"if_match": entry.version.split()[0]})
            except (PreconditionError, FileNotFoundError) as error:
                if cause_of(error) == "NoSuchBucket":
                    raise
                raise FileChanged from None
            yield from (memoryview(chunk) for chunk in result.stream(CHUNK))

    def names_in(self, folder: str) -> set[str]:
        with self._reaching():
            listed = obstore.list_with_delimiter(self._bucket, folder)["objects"]
        return {found["path"].rpartition("/")[2] for found in listed}

    def write(self, name: str, file: IO[bytes], size: int) -> None:
        with self._reaching():
            put_in_parts(self._bucket, name, file, size)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except InvalidPathError:
            cause = "a key in it has `//`, a step `.` or `..`, or a control character. Remove that object"
            raise LocationUnreachable(self._name, cause) from None
        except (BaseError, FileNotFoundError) as error:
            raise LocationUnreachable(self._name, f"S3 gave {cause_of(error)}") from None


def _as_entry(found: Any) -> Entry:
    written_at = found["last_modified"].timestamp()
    return Entry(found["path"], found["size"], f"{found['e_tag']} {written_at}", written_at, written_at)
