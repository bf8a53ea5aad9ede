"""A service as the command uses it: its refusals name commands, where the API's name routes."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ruleveil.core.progress import Progress
from ruleveil.errors import RuleveilError
from ruleveil.schemas.data_note import DataNote
from ruleveil_cli.failures import APPROVAL_REQUIRED

if TYPE_CHECKING:
    from ruleveil.client import Job

URL_VARIABLE = "RULEVEIL_URL"

_WITHDRAWAL = re.compile(r"/v1/jobs/(\w+)/withdraw")
_LAST_SENTENCE_WITH_ROUTE = re.compile(r"\. [^.]* /v1/jobs/[^.]*$")


class Service:
    def __init__(self, url: str, patience: int) -> None:
        from ruleveil.client import Client  # Local commands need not wait for httpx.

        self.url, self.client = url, Client(url, patience=patience)

    def command(self, *words: object) -> str:
        """A command on this service, ready to paste."""
        url = [] if os.environ.get(URL_VARIABLE) == self.url else ["--url", self.url]
        return shlex.join(["ruleveil", *map(str, words), *url])

    def download(self, job: "Job", output: Path, progress: Progress) -> DataNote | None:
        """Release a job's output. Returns its data note, if it has one."""
        suffix = ".zip" if job.output_files else output.suffix
        with self.at_the_gate(job.id, suffix, "download", job.id, "-o", output):
            self.client.download(job, output, progress=progress)
        return self.client.data_note(job) if "note" in job.links else None

    def is_delivered(self, job_id: str) -> bool:
        """Whether the job's output goes, or has gone, to a destination."""
        try:
            return self.client.delivery(job_id).status not in ("failed", "cancelled")
        except RuleveilError as error:
            if error.code != "not_found":
                raise
            return False

    @contextmanager
    def at_the_gate(self, job_id: str, suffix: str, *again: object) -> Iterator[None]:
        """`again` is the part of a `jobs` command that tries the same once more."""
        try:
            yield
        except RuleveilError as error:
            notes = []
            if error.code == APPROVAL_REQUIRED:
                reviewed = f"review{suffix}"
                notes = [
                    "With another key, which has the scope `approve`, look at the copy and sign it off:",
                    f"  {self.command('jobs', 'review', job_id, '-o', reviewed)}",
                    f"  {self.command('jobs', 'approve', job_id, reviewed)}",
                    "Then release it:",
                    f"  {self.command('jobs', *again)}",
                ]
            elif error.code == "release_outdated" and (earlier := _WITHDRAWAL.search(str(error))):
                notes = [
                    "If that release was never sent, withdraw it:",
                    f"  {self.command('jobs', 'withdraw', earlier[1])}",
                    "Then try this copy again:",
                    f"  {self.command('jobs', *again)}",
                ]
            if notes:
                message = _LAST_SENTENCE_WITH_ROUTE.sub("", str(error))
                error.args = (
                    message.replace("`based_on`", "--based-on").replace("`recipient`", "--recipient"),
                )
            for note in notes:
                error.add_note(note)
            raise
