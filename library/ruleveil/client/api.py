"""The client's methods for jobs."""

import weakref
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, overload

from pydantic import BaseModel

from ruleveil._utils.folders import paths_of, several_files
from ruleveil.client.base import LONG_POLL, Spec, as_fields, id_of, path_of
from ruleveil.client.connection import M
from ruleveil.client.errors import Outage, Refused, as_error
from ruleveil.client.feeds import FeedClient
from ruleveil.client.output_folders import check_output, unpacking
from ruleveil.client.recipients import RecipientClient
from ruleveil.client.resources import Dataset, Job, Release
from ruleveil.client.transfer import fetch_file
from ruleveil.client.uploads import Input, Reading, UploadClient
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import InvalidSpec
from ruleveil.reporting.data_note import page
from ruleveil.schemas.data_note import DataNote
from ruleveil.schemas.discovery import Discovery
from ruleveil.schemas.merge import merge_specs
from ruleveil.schemas.report import Edit, Report
from ruleveil.schemas.rule import NamedRule, Rule
from ruleveil.tables import as_target, read_table

_WATCHED_POLL = 1


class Client(UploadClient, RecipientClient, FeedClient):
    """One owner's access to a service. Threads may share it.

    `key` defaults to `RULEVEIL_API_KEY`. A request that meets a passing fault is repeated for `patience`
    seconds, and then raises `Outage`. In place of a file, any method takes an Arrow-compatible table,
    and one that makes a dataset takes a folder or a list of files.
    """

    def sanitize(
        self,
        file: Input,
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
            is_several = several_files(file) is not None
            if is_several and output is None:
                raise InvalidSpec("give `output`: the release of several files is a folder or a .zip file")
            check_output(target, is_several, paths_of(file))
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
                note = self.data_note(job) if "note" in job.links else None
            except BaseException as error:
                error.add_note(f"The service keeps the job {job.id}; deleting {dataset.id} erases it.")
                raise
            release = Release(target, report, dataset, job, note)
            weakref.finalize(release, cleanup.pop_all().close)
        return release

    def submit(self, kind: str, dataset: Dataset | str, spec: Spec = None, /, **fields: Any) -> Job:
        """Queue a job. The keywords are `recipient`, `policy`, `deliver`, and fields of that kind's spec.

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
        seconds = LONG_POLL if progress is silent else _WATCHED_POLL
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

    def discover(
        self, dataset: Dataset | str, spec: Spec = None, /, *, progress: Progress = silent, **fields: Any
    ) -> Discovery:
        """The links that a recipient would learn. The keywords are as for `submit`."""
        return self.report(self.run("discover", dataset, spec, progress=progress, **fields), Discovery)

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

    def data_note(self, job: Job | str) -> DataNote:
        """What to tell the recipient of a `sanitize` job's output. Fetching it releases nothing."""
        return self._get(f"{_job_path(job)}/note", DataNote)

    def download(
        self,
        job: Job | str,
        output: str | Path,
        *,
        data_note: str | Path | None = None,
        progress: Progress = silent,
    ) -> Path:
        """Release a job's output. The file appears only once it is whole and has the verified digest.

        That of several files is unpacked into the folder `output`, unless the name ends in `.zip`.
        The recipient's note is saved to `data_note`: as a page if that ends in `.html`, or else as JSON.
        """
        if data_note:
            page.check_apart(data_note, [Path(output)])
        try:
            job = self.job(job)
            note = self.data_note(job) if data_note else None  # First: a job that has none is not released.
            sha256 = (job.result or {}).get("output_sha256")
            with unpacking(Path(output), job.output_files is not None) as target:
                fetch_file(self._connection, f"{_job_path(job)}/output", target, sha256, progress)
        except Outage as outage:
            outage.add_note(f"The file to download is the output of {id_of(job)}.")
            raise
        if note and data_note:
            page.save(note, data_note)
        return Path(output)

    def download_table(self, job: Job | str) -> Any:
        """As `download`, into a `pyarrow.Table`. The job's dataset must be a table or Parquet."""
        if self.job(job).output_files is not None:
            raise InvalidSpec("the release of several files is no table; `download` it to a folder")
        with as_target(None) as path:
            return read_table(self.download(job, path))

    def rules(self, job: Job | str, **filters: Any) -> Iterator[Rule]:
        """The keywords are the API's, such as `item`, `min_lift` and `sort`."""
        return self.entries(f"{_job_path(job)}/rules", Rule, **filters)

    def named_rules(self, job: Job | str, **filters: Any) -> Iterator[NamedRule]:
        """As `rules`, with the items' names."""
        return self.entries(f"{_job_path(job)}/rules", NamedRule, names=True, **filters)

    def edits(self, job: Job | str) -> Iterator[Edit]:
        return self.entries(f"{_job_path(job)}/edits", Edit)


def _job_path(job: Job | str) -> str:
    return path_of(job, "jobs")
