"""The backend that calls a service."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ruleveil._utils.atomic_files import whole_or_absent
from ruleveil.catalogue.hider import HiderInfo
from ruleveil.client import Client, Dataset, Job, Outage, Refused
from ruleveil.client.base import as_fields
from ruleveil.core.progress import Progress
from ruleveil.errors import InvalidSpec, RuleveilError, UnknownRule
from ruleveil.operations.registry import MINE, SANITIZE, Operation, ResultT, SpecT
from ruleveil.schemas.data_note import DataNote
from ruleveil.schemas.merge import Fields
from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil.schemas.report import Report
from ruleveil.schemas.rule import NamedRule, Rule, csv_lines
from ruleveil.schemas.spec import MineSpec
from ruleveil_cli.backends.base import CatalogueFile, Finished, OpenedFile, Sanitized
from ruleveil_cli.failures import APPROVAL_REQUIRED, NOT_HIDDEN_CODES
from ruleveil_cli.service_access import Service
from ruleveil_cli.terminal import progress_bar, term_as_interrupt

_DEFAULT_RECIPIENT = "default"


@dataclass
class RemoteBackend:
    service: Service
    address: dict[str, str]
    """The job's `policy` and `recipient`, as far as the user named them."""
    catalogue: CatalogueFile | None
    keeps_ledgers: bool = True

    @property
    def client(self) -> Client:
        return self.service.client

    @cached_property
    def scopes(self) -> list[str]:
        return self.client.scopes()

    @property
    def shows_secrets(self) -> bool:
        return "read" in self.scopes

    @property
    def is_addressed(self) -> bool:
        return bool(self.address)

    def hiders(self) -> list[HiderInfo]:
        return list(self.client.entries("/v1/hiders", HiderInfo))

    def policy(self) -> dict[str, Any]:
        policy = self.address.get("policy")
        if "recipient" in self.address:
            policy = self.client.recipient(self.address["recipient"]).policy or policy
        return {} if policy is None else self.client.policy(policy).spec

    @contextmanager
    def opened(self, file: Path, reading: ReadOptions, *, keep: bool = False) -> Iterator[OpenedFile]:
        self._check_before_upload(erases=not keep)
        with term_as_interrupt(), progress_bar("uploading") as progress, ExitStack() as erasure:
            dataset = erasure.enter_context(self.client.uploaded(file, reading, keep=keep, progress=progress))
            yield _RemoteFile(self, dataset, progress, erasure.close if keep else None)

    def _check_before_upload(self, *, erases: bool) -> None:
        if self.catalogue:
            error = InvalidSpec("--catalogue is for local work; a service uses the catalogue that it holds")
            upload = self.service.command(
                "catalogues", "upload", self.catalogue.path, *self.catalogue.upload_flags
            )
            error.add_note(f"To upload it: {upload}")
            raise error
        if erases and "delete" not in self.scopes:
            raise Refused("this erases its upload, so it needs a key with the scope `delete`", "forbidden")
        if not self.address.get("policy", "pol_").startswith("pol_") and not self.shows_secrets:
            raise Refused("a key without the scope `read` must give --policy an id", "forbidden")


@dataclass
class _RemoteFile:
    backend: RemoteBackend
    dataset: Dataset
    progress: Progress
    keep: Callable[[], None] | None
    """If the dataset is to be kept, the call after which a failure no longer erases it."""

    @property
    def client(self) -> Client:
        return self.backend.client

    @property
    def summary(self) -> Summary:
        return self.dataset.summary

    def _wait(self, job: Job) -> Job:
        return self.client.wait(job, progress=self.progress)

    def run(
        self, operation: Operation[SpecT, ResultT], spec: SpecT, output: Path | None = None
    ) -> Finished[ResultT]:
        submitted = self._submit(operation.kind, as_fields(spec))
        job = self._wait(submitted)
        model: type[Any] | None = operation.report
        result: Any = self.client.report(job, model) if model else _RemoteRules(self.client, job)
        if output:
            self.client.download(job, output, progress=self.progress)
        return Finished(result)

    def sanitize(self, fields: Fields, output: Path) -> Sanitized:
        job = self._submit(SANITIZE.kind, fields)
        if self.keep is None:
            return self._sanitize_and_erase(job, output)
        try:
            job = self._wait(job)
        except RuleveilError as error:
            self.keep()
            self._say_where_it_failed(error, job)
            raise
        self.keep()
        report = self.client.readable_report(job)
        try:
            note = self.backend.service.download(job, output, self.progress)
        except RuleveilError as error:
            if error.code == APPROVAL_REQUIRED:
                return Sanitized(report, job=job, held_back=error)
            error.add_note(f"The service keeps the job {job.id} and its upload {job.dataset}.")
            raise
        kept = f"The service keeps the upload {job.dataset}, and builds later releases on {job.id}."
        if self.backend.service.is_delivered(job.id):
            kept += " It also delivers this copy to the recipient's destination."
        return self._sanitized(report, job, kept, note)

    def _say_where_it_failed(self, error: RuleveilError, job: Job) -> None:
        command = self.backend.service.command
        error.add_note(f"The service keeps the job {job.id} and its upload {job.dataset}.")
        if not self.backend.shows_secrets and not isinstance(error, Outage) and error.code != "job_cancelled":
            is_exposed = error.code in NOT_HIDDEN_CODES
            error.args = (
                "a secret could not be hidden, so there is no copy" if is_exposed else "the job failed",
            )
            error.add_note(f"A key with the scope `read` can see why: {command('jobs', 'report', job.id)}")
        elif error.code in NOT_HIDDEN_CODES:
            error.add_note(f"To read its report: {command('jobs', 'report', job.id)}")
        error.add_note(f"To erase them: {command('datasets', 'delete', job.dataset)}")

    def _sanitize_and_erase(self, job: Job, output: Path) -> Sanitized:
        job = self._wait(job)
        report, is_recorded = self.client.readable_report(job), self._is_for_somebody(job)
        try:
            note = self.backend.service.download(job, output, self.progress)
            if self.backend.service.is_delivered(job.id):  # Erasing the job would cut that short.
                self.client.wait_for_delivery(job)
        except RuleveilError as error:
            if error.code == APPROVAL_REQUIRED:
                message = "this release needs approval, so its job must stay: run it again without --erase"
                raise InvalidSpec(message) from None
            raise
        finally:
            if not is_recorded:
                self.client.withdraw(job)
        kept = f"The service keeps only what was sent, as {job.id}, for later releases to build on."
        return self._sanitized(report, job, kept if is_recorded else "", note)

    def _sanitized(self, report: Report | None, job: Job, kept: str, note: DataNote | None) -> Sanitized:
        keys = self.client.replaced_keys(job) if "replaces" in job.links else None
        return Sanitized(report, job=job, whereabouts=kept, data_note=note, replaced_keys=keys)

    def _is_for_somebody(self, job: Job) -> bool:
        """Then forgetting the release would let the next one undo it. `based_on` can imply a recipient."""
        if self.backend.is_addressed or job.policy_version is not None:
            return True
        if job.based_on is None or job.recipient is None:
            return False
        return not self.backend.shows_secrets or (
            self.client.recipient(job.recipient).name != _DEFAULT_RECIPIENT
        )

    def _submit(self, kind: str, fields: Fields) -> Job:
        submit = partial(self.client.submit, kind, self.dataset, fields, **self.backend.address)
        try:
            return submit()
        except UnknownRule:
            # The service knows a rule's id only while it holds a job that mined the rule.
            thresholds = {name: fields[name] for name in MineSpec.model_fields if name in fields}
            self._wait(self.client.submit(MINE.kind, self.dataset, thresholds | self.backend.address))
            return submit()


@dataclass
class _RemoteRules:
    client: Client
    job: Job

    def __len__(self) -> int:
        assert self.job.result
        return self.job.result["rules"]

    def __iter__(self) -> Iterator[Rule]:
        return self.client.rules(self.job)

    def named(self) -> Iterator[NamedRule]:
        return self.client.named_rules(self.job)

    def write_csv(self, path: Path, *, names: bool = False) -> None:
        with whole_or_absent(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(csv_lines(self.named() if names else self, names=names))
