"""The client's methods for datasets and catalogues."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel

from ruleveil._utils.folders import check_name, digest_of, several_files
from ruleveil.client.base import LONG_POLL, BaseClient, as_fields, path_of
from ruleveil.client.connection import M, parse
from ruleveil.client.errors import Outage, Refused, as_error
from ruleveil.client.resources import Catalogue, Dataset, Folder, FolderFile, Upload
from ruleveil.client.transfer import digest, send_file
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import RuleveilError
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.tables import Source, as_file

Input = Source | Sequence[str | PathLike[str]]
"""A file, a table, a folder or a list of files."""
Reading = ReadOptions | Mapping[str, Any] | None

_LONGEST_NAME = 200


class UploadClient(BaseClient):
    def upload(
        self,
        file: Input,
        reading: Reading = None,
        /,
        *,
        name: str | None = None,
        progress: Progress = silent,
        resumable: bool = True,
        **options: Any,
    ) -> Dataset:
        """Send a file, or several, and wait until it has been read. The keywords are those of `ReadOptions`.

        If an upload of several files is interrupted, the same call sends only those that are missing.
        Without `resumable`, those that had arrived are erased.
        """
        checked = ReadOptions.checked(as_fields(reading) | options)
        if (files := several_files(file)) is None:
            sent = self._send_file("/v1/datasets", file, checked, name, progress)
        else:
            first_name, first = next(iter(files.items()))
            name = name or first.absolute().parents[first_name.count("/")].resolve().name
            sent = self._send_files(files, _query(checked, name), progress, resumable)
        return self._once_read(*sent, Dataset, progress)

    @contextmanager
    def uploaded(
        self, file: Input, reading: Reading = None, /, *, keep: bool = False, progress: Progress = silent
    ) -> Iterator[Dataset]:
        """A dataset that is erased, with its jobs, when the block ends; with `keep`, only if that fails."""
        dataset = self.upload(file, reading, progress=progress, resumable=keep)
        with self._erasing_on_failure(dataset.id):
            yield dataset
            if not keep:
                self.delete(dataset)

    def upload_catalogue(self, file: Source, /, *, name: str | None = None, **options: Any) -> Catalogue:
        """Send the table of products that later jobs use. The keywords are those of `CatalogueOptions`.

        One that cannot be read stays on the service, so that no job goes on with the one before it.
        """
        sent = self._send_file("/v1/catalogues", file, CatalogueOptions.checked(options), name, silent)
        return self._once_read(*sent, Catalogue, silent)

    def datasets(self) -> Iterator[Upload]:
        """Newest first, whether or not they could be read."""
        return self.entries("/v1/datasets", Upload)

    def catalogues(self) -> Iterator[Upload]:
        return self.entries("/v1/catalogues", Upload)

    def folders(self) -> Iterator[Folder]:
        """The uploads of several files that have not been completed."""
        return self.entries("/v1/folders", Folder)

    def _send_file(
        self, path: str, source: Any, options: BaseModel, name: str | None, progress: Progress
    ) -> tuple[Upload, str]:
        """The service's answer, and the digest that it should show."""
        with as_file(source) as file:
            sha256, query = digest(file), _query(options, name or file.name)
            return parse(send_file(self._connection, "POST", path, file, query, progress), Upload), sha256

    def _send_files(
        self,
        files: Mapping[str, Path],
        query: dict[str, Any],
        progress: Progress,
        resumable: bool,
        tries: int = 5,
    ) -> tuple[Upload, str]:
        for name in files:
            check_name(name)
        digests = {name: digest(path) for name, path in files.items()}
        sha256 = digest_of(digests)
        folder = next(self.entries("/v1/folders", Folder, sha256=sha256), None) or self._open(query, sha256)
        try:
            with self._erasing_on_failure(folder.id, unless_interrupted=resumable):
                self._put_missing(folder, files, digests, progress)
                complete = query | {"files": len(files)}
                answer = self._connection.send("POST", f"{path_of(folder)}/complete", params=complete)
        except Refused as refusal:
            if refusal.code != "not_found" or not (tries := tries - 1):
                raise
            # Another process had the same files, and has completed the folder for itself.
            return self._send_files(files, query, progress, resumable, tries)
        return parse(answer, Upload), sha256

    def _open(self, query: Mapping[str, Any], sha256: str) -> Folder:
        wanted = {"name": query["name"], "sha256": sha256}
        return parse(self._connection.send("POST", "/v1/folders", params=wanted), Folder)

    def _put_missing(
        self, folder: Folder, files: Mapping[str, Path], digests: Mapping[str, str], progress: Progress
    ) -> None:
        arrived = {file.name: file.sha256 for file in self.entries(f"{path_of(folder)}/files", FolderFile)}
        total, before, size = sum(path.stat().st_size for path in files.values()), 0, 0

        def of_all(stage: str, done: float) -> None:
            progress(stage, (before + done * size) / total)

        for name, file in files.items():
            before, size = before + size, file.stat().st_size
            if arrived.get(name) != digests[name]:
                path = f"{path_of(folder)}/files/{quote(name)}"
                try:
                    send_file(self._connection, "PUT", path, file, {"sha256": digests[name]}, of_all)
                except RuleveilError as error:
                    error.add_note(f"This is about the file {name!r}.")
                    raise

    def _once_read(self, upload: Upload, sha256: str, model: type[M], progress: Progress) -> M:
        with self._erasing_on_failure(upload.id):
            if upload.sha256 != sha256:
                raise Outage("the file changed, or was damaged, on its way", "digest_mismatch")
            progress("reading", 0)
            while (upload := self._get(path_of(upload), Upload, wait=LONG_POLL)).status == "reading":
                pass
            if upload.error is None:
                return self._get(path_of(upload), model)
            error = as_error(upload.error)
            if model is not Catalogue:
                raise error
        error.add_note(f"Jobs that need a catalogue fail until you upload another, or delete {upload.id}.")
        raise error

    @contextmanager
    def _erasing_on_failure(self, upload_id: str, *, unless_interrupted: bool = False) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            connection = copy(self._connection)
            if isinstance(error, Outage | KeyboardInterrupt):
                if unless_interrupted:
                    error.add_note(f"Run this again to send the other files, or delete {upload_id}.")
                    raise
                connection.patience = 0
            try:
                connection.send("DELETE", path_of(upload_id))
            except RuleveilError as refusal:
                if refusal.code == "erasure_pending":
                    error.add_note(f"The upload {upload_id} is deleted, but its erasure is pending.")
                elif refusal.code != "not_found":
                    error.add_note(f"The upload could not be erased from the service: delete {upload_id}.")
            raise


def _query(options: BaseModel, name: str) -> dict[str, Any]:
    shown = "".join(filter(str.isprintable, name))[:_LONGEST_NAME]
    return as_fields(options, exclude_defaults=True) | {"name": shown}
