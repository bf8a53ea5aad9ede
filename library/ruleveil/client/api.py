"""The client's methods."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any, Self, overload
from urllib.parse import quote

import httpx2
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ruleveil._utils.atomic_files import check_target
from ruleveil.client.connection import Connection, M, parse
from ruleveil.client.errors import Outage, Refused, as_error
from ruleveil.client.resources import Dataset, Job, Page, Release, Upload
from ruleveil.client.transfer import fetch_file, send_file
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.report import Edit, Report
from ruleveil.schemas.rule import Rule

Spec = BaseModel | Mapping[str, Any] | None

_LONG_POLL, _WATCHED_POLL = 30, 1
_LONGEST_NAME = 200


class Client:
    """One owner's access to a service. Threads may share it.

    `key` defaults to `RULEVEIL_API_KEY`. A request that meets a passing fault is repeated for `patience`
    seconds, and then raises `Outage`.
    """

    def __init__(
        self,
        url: str,
        key: str | None = None,
        *,
        patience: float = 60,
        transport: httpx2.BaseTransport | None = None,
    ) -> None:
        key = os.environ.get("RULEVEIL_API_KEY", "") if key is None else key
        self._connection = Connection(url, key.strip(), patience, transport)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.http.close()

    def sanitize(
        self,
        file: str | Path,
        spec: Spec = None,
        /,
        *,
        output: str | Path,
        reading: ReadOptions | Mapping[str, Any] | None = None,
        progress: Progress = silent,
        **fields: Any,
    ) -> Release:
        """Write a verified copy of a file to `output`, or raise and write nothing.

        A release stays on the service, for later ones to build on. If the job fails, the upload is erased.
        """
        output = Path(output)
        check_target(output)
        if output.exists() and output.samefile(file):
            raise InvalidSpec("the output would overwrite the input")
        with self.uploaded(file, reading, keep=True, progress=progress) as dataset:
            job = self.run("sanitize", dataset, spec, progress=progress, **fields)
        report = self.report(job)
        return Release(self.download(job, output, progress=progress), report, dataset, job)

    def upload(
        self,
        file: str | Path,
        reading: ReadOptions | Mapping[str, Any] | None = None,
        /,
        *,
        name: str | None = None,
        progress: Progress = silent,
        **options: Any,
    ) -> Dataset:
        """Send a file and wait until it has been read. The keywords are those of `ReadOptions`."""
        query = _fields(ReadOptions.checked(_fields(reading) | options), exclude_defaults=True)
        query["name"] = "".join(filter(str.isprintable, name or Path(file).name))[:_LONGEST_NAME]
        upload, sha256 = send_file(self._connection, "/v1/datasets", Path(file), query, progress)
        with self._erasing_on_failure(upload.id):
            if upload.sha256 != sha256:
                raise Outage("the file changed, or was damaged, on its way", "digest_mismatch")
            progress("reading", 0)
            while (upload := self._get(_path(upload.id), Upload, wait=_LONG_POLL)).status == "reading":
                pass
            if upload.error:
                raise as_error(upload.error)
            return self._get(_path(upload.id), Dataset)

    @contextmanager
    def uploaded(
        self,
        file: str | Path,
        reading: ReadOptions | Mapping[str, Any] | None = None,
        /,
        *,
        keep: bool = False,
        progress: Progress = silent,
    ) -> Iterator[Dataset]:
        """A dataset that is erased, with its jobs, when the block ends; with `keep`, only if that fails."""
        dataset = self.upload(file, reading, progress=progress)
        with self._erasing_on_failure(dataset.id):
            yield dataset
            if not keep:
                self.delete(dataset)

    def submit(self, kind: str, dataset: Dataset | str, spec: Spec = None, /, **fields: Any) -> Job:
        """Queue a job. The keywords are fields of that kind's spec.

        They override `spec`, except that `sensitive` and `protect` add to it.
        """
        body = merge_specs(_fields(spec), _fields(fields)) | {"kind": kind, "dataset": _id(dataset)}
        return parse(self._connection.send("POST", "/v1/jobs", json=body), Job)

    def job(self, job: Job | str) -> Job:
        """Its present state."""
        return self._get(_job_path(job), Job)

    def wait(self, job: Job | str, *, progress: Progress = silent) -> Job:
        """The job once it has succeeded. If it fails, its error is raised."""
        seconds = _LONG_POLL if progress is silent else _WATCHED_POLL
        while (job := self._get(_job_path(job), Job, wait=seconds)).status in ("queued", "running"):
            progress(job.stage or job.status, job.progress)
        if job.status == "cancelled":
            raise Refused(f"{job.id} was cancelled", "job_cancelled")
        if job.error:
            reported = job.kind == "sanitize" and "report" in job.links
            raise as_error(job.error, self.report(job) if reported else None)
        return job

    def run(
        self,
        kind: str,
        dataset: Dataset | str,
        spec: Spec = None,
        /,
        *,
        progress: Progress = silent,
        **fields: Any,
    ) -> Job:
        """`submit`, then `wait`."""
        return self.wait(self.submit(kind, dataset, spec, **fields), progress=progress)

    def cancel(self, job: Job | str) -> Job:
        return parse(self._connection.send("POST", f"{_job_path(job)}/cancel"), Job)

    @overload
    def report(self, job: Job | str) -> Report: ...
    @overload
    def report(self, job: Job | str, model: type[M]) -> M: ...
    def report(self, job: Job | str, model: type[BaseModel] = Report) -> BaseModel:
        """For a job of another kind than `sanitize`, give its model, such as `Audit`."""
        return self._get(f"{_job_path(job)}/report", model)

    def download(self, job: Job | str, output: str | Path, *, progress: Progress = silent) -> Path:
        """Save a job's output. The file appears only once it is whole and has the verified digest."""
        try:
            sha256 = (self.job(job).result or {}).get("output_sha256")
            fetch_file(self._connection, f"{_job_path(job)}/output", Path(output), sha256, progress)
        except Outage as outage:
            outage.add_note(f"The file to download is the output of {_id(job)}.")
            raise
        return Path(output)

    def rules(self, job: Job | str, **filters: Any) -> Iterator[Rule]:
        """The keywords are the API's, such as `item`, `min_lift` and `sort`."""
        return self.entries(f"{_job_path(job)}/rules", Rule, **filters)

    def edits(self, job: Job | str) -> Iterator[Edit]:
        return self.entries(f"{_job_path(job)}/edits", Edit)

    def delete(self, resource: Dataset | Job | str) -> None:
        """Erase a job, or a dataset with all its jobs."""
        self._connection.send("DELETE", _path(_id(resource)))

    def entries(self, path: str, model: type[M], /, **query: Any) -> Iterator[M]:
        """Every entry of any list of the API, fetched a page at a time."""
        query = {"limit": 1000} | query
        while True:
            page = self._get(path, Page[model], **query)  # type: ignore[valid-type]
            yield from page.data
            if not page.next_cursor:
                return
            query["cursor"] = page.next_cursor

    def request(self, method: str, path: str, /, json: Any = None, **query: Any) -> Any:
        """Any other call, with the same retries and errors. Gives the JSON answer, if there is one."""
        response = self._connection.send(method, path, json=json, params=query or None)
        return response.json() if response.content else None

    def _get(self, path: str, model: type[M], /, **query: Any) -> M:
        return parse(self._connection.send("GET", path, params=query), model)

    @contextmanager
    def _erasing_on_failure(self, dataset_id: str) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            connection = copy(self._connection)
            if isinstance(error, Outage | KeyboardInterrupt):
                connection.patience = 0
            try:
                connection.send("DELETE", _path(dataset_id))
            except RuleveilError as refusal:
                if refusal.code != "not_found":
                    error.add_note(f"The upload could not be erased from the service: delete {dataset_id}.")
            raise


def _fields(spec: Spec, *, exclude_defaults: bool = False) -> dict[str, Any]:
    if isinstance(spec, BaseModel):
        return spec.model_dump(mode="json", exclude_unset=True, exclude_defaults=exclude_defaults)
    return to_jsonable_python(dict(spec or {}))


def _id(resource: Dataset | Job | str) -> str:
    return resource if isinstance(resource, str) else resource.id


def _job_path(job: Job | str) -> str:
    return f"/v1/jobs/{quote(_id(job), safe='')}"


def _path(resource_id: str) -> str:
    return (
        f"/v1/datasets/{quote(resource_id, safe='')}"
        if resource_id.startswith("ds_")
        else _job_path(resource_id)
    )
