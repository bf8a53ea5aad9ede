"""The files that a recipient gets for one release. They are the same bytes at every attempt."""

import csv
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO, StringIO
from itertools import chain
from typing import IO
from zipfile import ZipFile

from ruleveil._utils.folders import check_name
from ruleveil.reporting.data_note import page
from ruleveil.schemas.data_note import DataNote
from ruleveil.schemas.manifest import DeliveredFile, Manifest
from ruleveil_store.blobs import StoredFile, blob_key
from ruleveil_store.blobs.spooling import spooled
from ruleveil_store.errors import FileMissing
from ruleveil_store.models import NOTE, REPLACES, Delivery, Job
from ruleveil_store.store import Store

MANIFEST = "manifest.json"
_REPLACES = "replaces.csv"


@dataclass(frozen=True)
class Parcel:
    output: StoredFile
    data: IO[bytes]
    note: DataNote
    replaced_keys: bytes | None

    def files(self) -> Iterator[tuple[DeliveredFile, IO[bytes]]]:
        """All but the manifest, each open at its start."""
        yield from self._data_files()
        beside = {
            "note.json": f"{self.note.model_dump_json(indent=2)}\n".encode(),
            "note.html": f"{page.render(self.note)}\n".encode(),
            _REPLACES: self.replaced_keys or self._empty_list(),
        }
        for name, content in beside.items():
            if content is not None:
                sha256 = hashlib.sha256(content).hexdigest()
                yield DeliveredFile(name=name, size=len(content), sha256=sha256), BytesIO(content)

    def manifest(
        self, delivery: Delivery, previous: str | None, released_at: float, files: list[DeliveredFile]
    ) -> bytes:
        assert delivery.folder
        assert delivery.sequence
        manifest = Manifest(
            release=delivery.folder,
            sequence=delivery.sequence,
            previous=previous,
            released_at=datetime.fromtimestamp(int(released_at), UTC),
            rows=self.note.rows,
            files=files,
            replaces=self.note.replaces,
        )
        return f"{manifest.model_dump_json(indent=2)}\n".encode()

    def _empty_list(self) -> bytes | None:
        """A header alone, so that a query over all the releases finds a list even before any correction."""
        columns = [[each.name for each in self.note.columns if each.role == role] for role in ("key", "item")]
        if not columns[0]:
            return None
        csv.writer(text := StringIO(), lineterminator="\n").writerow(chain(*columns))
        return text.getvalue().encode()

    def _data_files(self) -> Iterator[tuple[DeliveredFile, IO[bytes]]]:
        """A single file does not keep the upload's name. The zip of a folder is unpacked."""
        output = self.output
        if not output.files:
            name = f"data/release{output.extension}"
            yield DeliveredFile(name=name, size=output.size, sha256=output.sha256), self.data
            return
        with ZipFile(self.data) as archive:
            for member in archive.infolist():
                check_name(member.filename)
                with archive.open(member) as file:
                    sha256 = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
                    file.seek(0)
                    name = f"data/{member.filename}"
                    yield DeliveredFile(name=name, size=member.file_size, sha256=sha256), file


@contextmanager
def packed(store: Store, job: Job) -> Iterator[Parcel]:
    """Fetch all that is to be sent, so that what cannot be sent does not count as released."""
    output = StoredFile.model_validate(job.output)
    note = DataNote.model_validate_json(store.blobs.read(blob_key(job.bundle, NOTE)))
    keys = store.blobs.read(blob_key(job.bundle, REPLACES)) if REPLACES in job.products else None
    with spooled(store.blobs.chunks(output.key), store.settings.scratch_dir) as spool:
        if spool.sha256 != output.sha256:
            raise FileMissing(f"the verified output of {job.id}")
        yield Parcel(output, spool.file, note, keys)
