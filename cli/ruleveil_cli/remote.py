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
from ruleveil.core.progress import Progress
from ruleveil.errors import UnknownRule
from ruleveil.schemas.compare import CompareSpec, Comparison
from ruleveil.schemas.preview import Preview
from ruleveil.schemas.read_options import ReadOptions, Summary
from ruleveil.schemas.report import Audit, Report
from ruleveil.schemas.rule import Rule, csv_lines
from ruleveil.schemas.spec import MineSpec, PreviewSpec, SanitizeSpec
from ruleveil_cli.backend import Data, Mined, Released
from ruleveil_cli.summaries import save_report
from ruleveil_cli.terminal import progress_bar


@dataclass
class Remote:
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
    def opened(self, file: Path, reading: ReadOptions, *, keep: bool = False) -> Iterator[Data]:
        with _term_as_interrupt(), progress_bar("uploading") as progress, ExitStack() as erasure:
            dataset = erasure.enter_context(self.client.uploaded(file, reading, keep=keep, progress=progress))
            yield _Data(self.client, dataset, progress, self.policy_id, erasure.close if keep else None)


@contextmanager
def _term_as_interrupt() -> Iterator[None]:
    """A scheduler's SIGTERM must erase the upload, as Ctrl-C does."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


@dataclass
class _Data:
    client: Client
    dataset: Dataset
    progress: Progress
    policy_id: str | None
    keep: Callable[[], None] | None
    """If the dataset is to be kept, what settles that."""

    @property
    def summary(self) -> Summary:
        return self.dataset.summary

    def mine(self, spec: MineSpec) -> Mined:
        return _Mined(self.client, self._run("mine", spec))

    def preview(self, spec: PreviewSpec) -> Preview:
        return self.client.report(self._run("preview", spec), Preview)

    def audit(self, spec: SanitizeSpec) -> Audit:
        return self.client.report(self._run("audit", spec, based_on=None), Audit)

    def compare(self, spec: CompareSpec) -> Comparison:
        return self.client.report(self._run("compare", spec), Comparison)

    def sanitize(self, spec: SanitizeSpec, output: Path) -> Released:
        # The spec is whole already. Naming the policy links this release to its last one.
        job = self._run("sanitize", spec, **({"policy": self.policy_id} if self.policy_id else {}))
        if self.keep:
            self.keep()  # Once a download has begun, later releases must build on this one, even if it fails.
        report = self.client.report(job)
        self.client.download(job, output, progress=self.progress)
        return _Released(report, job if self.keep else None)

    def _run(self, kind: str, spec: MineSpec, **fields: Any) -> Job:
        try:
            job = self.client.submit(kind, self.dataset, spec, **fields)
        except UnknownRule:
            # The service knows a rule's id only while it holds a job that mined the rule.
            self._run("mine", MineSpec.checked(spec.model_dump(include=set(MineSpec.model_fields))))
            job = self.client.submit(kind, self.dataset, spec, **fields)
        return self.client.wait(job, progress=self.progress)


@dataclass
class _Mined:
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


@dataclass
class _Released:
    report: Report
    job: Job | None

    def record(self, report: Path | None) -> str:
        sentences = []
        if report:
            save_report(self.report, report)
            sentences.append(f"Keep {report} private.")
        if self.job:
            sentences.append(
                f"The service keeps {self.job.dataset}; build on it with --based-on {self.job.id}"
            )
        return " ".join(sentences)
