"""The client's methods for files and jobs."""

import weakref
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from copy import copy
from pathlib import Path
from typing import Any, overload

from pydantic import BaseModel

from ruleveil._utils.atomic_files import check_target
from ruleveil.client.base import Spec, as_fields, id_of, path_of
from ruleveil.client.connection import M
from ruleveil.client.errors import Outage, Refused, as_error
from ruleveil.client.recipients import RecipientClient
from ruleveil.client.resources import Catalogue, Dataset, Job, Release, Upload
from ruleveil.client.transfer import fetch_file, send_file
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import InvalidSpec, RuleveilError
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.product_catalogue import CatalogueOptions
from ruleveil.schemas.read_options import ReadOptions
from ruleveil.schemas.report import Edit, Report
from ruleveil.schemas.rule import Rule
from ruleveil.tables import Source, as_file, as_target, read_table

Reading = ReadOptions | Mapping[str, Any] | None

_LONG_POLL, _WATCHED_POLL = 30, 1
_LONGEST_NAME = 200


class Client(RecipientClient):
    """One owner's access to a service. Threads may share it.

    `key` defaults to `RULEVEIL_API_KEY`. A request that meets a passing fault is repeated for `patience`
    seconds, and then raises `Outage`. In place of a file, any method takes an Arrow-compatible table.
    """

    def sanitize(
        self,
        file: Source,
        spec: Spec = None,
        /,
        *,
        output: str | Path | None = None,
        reading: Reading = None,
        progress: Progress = silent,
        **fields: Any,
    ) -> Release:
        """Write a verified copy to `output`, or raise and write nothing. Without `output`, use `table()`.

        Once the job has been accepted, it stays on the service with its dataset, even if it fails.
        """
        with ExitStack() as cleanup:
            target = cleanup.enter_context(as_target(output))
            check_target(target)
            if target.exists() and isinstance(file, str | Path) and target.samefile(file):
                raise InvalidSpec("the output would overwrite the input")
            with self.uploaded(file, reading, keep=True, progress=progress) as dataset:
                if output is None and dataset.summary.container != "parquet":
                    raise InvalidSpec(
                        "give `output`: only the release of a table or of Parquet can be a table"
                    )
                job = self.submit("sanitize", dataset, spec, **fields)
            try:
                job = self.wait(job, progress=progress)
                report = self.readable_report(job)
                self.download(job, target, progress=progress)
            except BaseException as error:
                error.add_note(f"The service keeps the job {job.id}; deleting {dataset.id} erases it.")
                raise
            release = Release(target, report, dataset, job)
            weakref.finalize(release, cleanup.pop_all().close)
        return release

    def upload(
        self,
        file: Source,
        reading: Reading = None,
        /,
        *,
        name: str | None = None,
        progress: Progress = silent,
        **options: Any,
    ) -> Dataset:
        """Send a file and wait until it has been read. The keywords are those of `ReadOptions`."""
        query = ReadOptions.checked(as_fields(reading) | options)
        return self._upload("/v1/datasets", Dataset, file, query, name, progress)

    def upload_catalogue(self, file: Source, /, *, name: str | None = None, **options: Any) -> Catalogue:
        """Send the table of products that later jobs use. The keywords are those of `CatalogueOptions`."""
        return self._upload(
            "/v1/catalogues", Catalogue, file, CatalogueOptions.checked(options), name, silent
        )

    def datasets(self) -> Iterator[Upload]:
        """Newest first, whether or not they could be read."""
        return self.entries("/v1/datasets", Upload)

    def catalogues(self) -> Iterator[Upload]:
        return self.entries("/v1/catalogues", Upload)

    @contextmanager
    def uploaded(
        self, file: Source, reading: Reading = None, /, *, keep: bool = False, progress: Progress = silent
    ) -> Iterator[Dataset]:
        """A dataset that is erased, with its jobs, when the block ends; with `keep`, only if that fails."""
        dataset = self.upload(file, reading, progress=progress)
        with self._erasing_on_failure(dataset.id):
            yield dataset
            if not keep:
                self.delete(dataset)

    def submit(self, kind: str, dataset: Dataset | str, spec: Spec = None, /, **fields: Any) -> Job:
        """Queue a job. The keywords are `recipient`, `policy`, and fields of that kind's spec.

        They override `spec`, except that `sensitive` and `protect` add to it.
        """
        body = merge_specs(as_fields(spec), as_fields(self._with_ids(fields))) | {
            "kind": kind,
            "dataset": id_of(dataset),
        }
        return self._send("POST", "/v1/jobs", Job, **body)

    def job(self, job: Job | str) -> Job:
        """Its present state."""
        return self._get(_job_path(job), Job)

    def jobs(self, **filters: Any) -> Iterator[Job]:
        """Newest first. The keywords are `dataset`, `policy`, `recipient`, `kind` and `status`."""
        if "recipient" in filters:
            filters["recipient"] = self.recipient(filters["recipient"])
        ids = {name: id_of(value) for name, value in self._with_ids(filters).items()}
        return self.entries("/v1/jobs", Job, **ids)

    def wait(self, job: Job | str, *, progress: Progress = silent) -> Job:
        """The job once it has succeeded. If it fails, its error is raised."""
        seconds = _LONG_POLL if progress is silent else _WATCHED_POLL
        while (job := self._get(_job_path(job), Job, wait=seconds)).status in ("queued", "running"):
            progress(job.stage or job.status, job.progress)
        if job.status == "cancelled":
            raise Refused(f"{job.id} was cancelled", "job_cancelled")
        if job.error:
            reported = job.kind == "sanitize" and "report" in job.links
            raise as_error(job.error, self.readable_report(job) if reported else None)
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
        return self._send("POST", f"{_job_path(job)}/cancel", Job)

    @overload
    def report(self, job: Job | str) -> Report: ...
    @overload
    def report(self, job: Job | str, model: type[M]) -> M: ...
    def report(self, job: Job | str, model: type[BaseModel] = Report) -> BaseModel:
        """For a job of another kind than `sanitize`, give its model, such as `Audit`."""
        return self._get(f"{_job_path(job)}/report", model)

    def readable_report(self, job: Job | str) -> Report | None:
        """The report of a `sanitize` job, or None if this key may not read secrets."""
        try:
            return self.report(job)
        except Refused as refusal:
            if refusal.code != "forbidden":
                raise
            return None

    def download(self, job: Job | str, output: str | Path, *, progress: Progress = silent) -> Path:
        """Release a job's output. The file appears only once it is whole and has the verified digest."""
        try:
            sha256 = (self.job(job).result or {}).get("output_sha256")
            fetch_file(self._connection, f"{_job_path(job)}/output", Path(output), sha256, progress)
        except Outage as outage:
            outage.add_note(f"The file to download is the output of {id_of(job)}.")
            raise
        return Path(output)

    def download_table(self, job: Job | str) -> Any:
        """As `download`, into a `pyarrow.Table`. The job's dataset must be a table or Parquet."""
        with as_target(None) as path:
            return read_table(self.download(job, path))

    def rules(self, job: Job | str, **filters: Any) -> Iterator[Rule]:
        """The keywords are the API's, such as `item`, `min_lift` and `sort`."""
        return self.entries(f"{_job_path(job)}/rules", Rule, **filters)

    def edits(self, job: Job | str) -> Iterator[Edit]:
        return self.entries(f"{_job_path(job)}/edits", Edit)

    def _upload(
        self,
        path: str,
        model: type[M],
        source: Source,
        options: BaseModel,
        name: str | None,
        progress: Progress,
    ) -> M:
        query = as_fields(options, exclude_defaults=True)
        with as_file(source) as file:
            query["name"] = "".join(filter(str.isprintable, name or file.name))[:_LONGEST_NAME]
            upload, sha256 = send_file(self._connection, path, file, query, progress)
        with self._erasing_on_failure(upload.id):
            if upload.sha256 != sha256:
                raise Outage("the file changed, or was damaged, on its way", "digest_mismatch")
            progress("reading", 0)
            while (upload := self._get(path_of(upload), Upload, wait=_LONG_POLL)).status == "reading":
                pass
            if upload.error:
                raise as_error(upload.error)
            return self._get(path_of(upload), model)

    @contextmanager
    def _erasing_on_failure(self, upload_id: str) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            connection = copy(self._connection)
            if isinstance(error, Outage | KeyboardInterrupt):
                connection.patience = 0
            try:
                connection.send("DELETE", path_of(upload_id))
            except RuleveilError as refusal:
                if refusal.code != "not_found":
                    error.add_note(f"The upload could not be erased from the service: delete {upload_id}.")
            raise


def _job_path(job: Job | str) -> str:
    return path_of(job, "jobs")
