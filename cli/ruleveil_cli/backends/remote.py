"""The backend that calls a service."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ruleveil._utils.atomic_files import whole_or_absent
from ruleveil.catalogue.hider import HiderInfo
from ruleveil.client import Client, Dataset, Job
from ruleveil.core.model import Model
from ruleveil.core.progress import Progress
from ruleveil.errors import UnknownRule
from ruleveil.operations.registry import MINE, SANITIZE, Operation, ResultT, SpecT
from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil.schemas.rule import Rule, csv_lines
from ruleveil.schemas.spec import MineSpec
from ruleveil_cli.backends.base import Finished, OpenedFile
from ruleveil_cli.terminal import progress_bar


@dataclass
class RemoteBackend:
    client: Client
    policy_id: str | None
    keeps_ledgers: bool = True

    def hiders(self) -> list[HiderInfo]:
        return list(self.client.entries("/v1/hiders", HiderInfo))

    def policy(self) -> dict[str, Any]:
        if self.policy_id is None:
            return {}
        return self.client.request("GET", f"/v1/policies/{quote(self.policy_id, safe='')}")["spec"]

    @contextmanager
    def opened(self, file: Path, reading: ReadOptions, *, keep: bool = False) -> Iterator[OpenedFile]:
        with _term_as_interrupt(), progress_bar("uploading") as progress, ExitStack() as erasure:
            dataset = erasure.enter_context(self.client.uploaded(file, reading, keep=keep, progress=progress))
            yield _RemoteFile(self.client, dataset, progress, self.policy_id, erasure.close if keep else None)


@contextmanager
def _term_as_interrupt() -> Iterator[None]:
    """A scheduler's SIGTERM must erase the upload, as Ctrl-C does."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


@dataclass
class _RemoteFile:
    client: Client
    dataset: Dataset
    progress: Progress
    policy_id: str | None
    keep: Callable[[], None] | None
    """If the dataset is to be kept, the call after which a failure no longer erases it."""

    @property
    def summary(self) -> Summary:
        return self.dataset.summary

    def run(
        self, operation: Operation[SpecT, ResultT], spec: SpecT, output: Path | None = None
    ) -> Finished[ResultT]:
        job = self.client.wait(self._submit(operation.kind, spec), progress=self.progress)
        if self.keep:
            self.keep()  # Once a download has begun, later releases must build on this one, even if it fails.
        model: type[Any] | None = operation.report
        result: Any = self.client.report(job, model) if model else _RemoteRules(self.client, job)
        if output:
            self.client.download(job, output, progress=self.progress)
        return Finished(result, kept_job=job if self.keep else None)

    def _submit(self, kind: str, spec: Model) -> Job:
        # The spec already holds the policy's fields. Naming the policy links a release to its last one.
        policy = {"policy": self.policy_id} if self.policy_id and kind == SANITIZE.kind else {}
        try:
            return self.client.submit(kind, self.dataset, spec, **policy)
        except UnknownRule:
            # The service knows a rule's id only while it holds a job that mined the rule.
            thresholds = MineSpec.checked(spec.model_dump(include=set(MineSpec.model_fields)))
            self.client.run(MINE.kind, self.dataset, thresholds, progress=self.progress)
            return self.client.submit(kind, self.dataset, spec, **policy)


@dataclass
class _RemoteRules:
    client: Client
    job: Job

    def __len__(self) -> int:
        assert self.job.result
        return self.job.result["rules"]

    def __iter__(self) -> Iterator[Rule]:
        return self.client.rules(self.job)

    def write_csv(self, path: Path) -> None:
        with whole_or_absent(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(csv_lines(self))
