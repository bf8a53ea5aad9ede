"""The client's methods for recipients, their policies and their releases."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruleveil._utils.atomic_files import sha256
from ruleveil.client.base import BaseClient, Spec, as_fields, id_of, path_of
from ruleveil.client.errors import Refused
from ruleveil.client.resources import Job, Link, Policy, Recipient, SentRelease
from ruleveil.client.transfer import fetch_file
from ruleveil.core.progress import Progress, silent
from ruleveil.errors import InvalidSpec


class RecipientClient(BaseClient):
    def create_policy(self, name: str, spec: Spec) -> Policy:
        return self._send("POST", "/v1/policies", Policy, name=name, spec=as_fields(spec))

    def policy(self, policy: Policy | str) -> Policy:
        """Its newest version. In all these methods, a name will do if only one policy has it."""
        return self._get(path_of(self.policy_id(policy), "policies"), Policy)

    def policy_id(self, policy: Policy | str) -> str:
        """Looking up a name takes the scope `read`."""
        if (name := id_of(policy)).startswith("pol_"):
            return name
        found = [each.id for each in self.policies() if each.name == name]
        if not found:
            raise Refused(f"there is no policy {name!r}", "not_found")
        if len(found) > 1:
            raise InvalidSpec(f"several policies are named {name!r}, so give an id: {', '.join(found)}")
        return found[0]

    def policies(self) -> Iterator[Policy]:
        return self.entries("/v1/policies", Policy)

    def update_policy(self, policy: Policy | str, spec: Spec) -> Policy:
        """Make a new version. `spec` replaces the old one whole, so a mark that it lacks is dropped."""
        old = self.policy(policy)
        return self._send("PUT", path_of(old), Policy, name=old.name, spec=as_fields(spec))

    def create_recipient(
        self,
        name: str,
        policy: Policy | str | None = None,
        *,
        requires_approval: bool = False,
        destination: str | None = None,
    ) -> Recipient:
        """With the name of a location as its `destination`, each release for it is delivered there."""
        fields = {"name": name, "policy": policy, "requires_approval": requires_approval}
        if destination is not None:
            fields["destination"] = destination
        return self._send("POST", "/v1/recipients", Recipient, **self._with_ids(fields))

    def recipient(self, recipient: Recipient | str) -> Recipient:
        """By its id or its name, as in the other methods."""
        return self._get(path_of(recipient, "recipients"), Recipient)

    def recipients(self) -> Iterator[Recipient]:
        return self.entries("/v1/recipients", Recipient)

    def update_recipient(self, recipient: Recipient | str, **changes: Any) -> Recipient:
        """The keywords are `name`, `policy`, `requires_approval` and `destination`."""
        return self._send("PATCH", path_of(recipient, "recipients"), Recipient, **self._with_ids(changes))

    def releases(self, recipient: Recipient | str) -> Iterator[SentRelease]:
        """What it has been sent, newest first."""
        return self.entries(f"{path_of(recipient, 'recipients')}/releases", SentRelease)

    def review(self, job: Job | str, output: str | Path, *, progress: Progress = silent) -> Path:
        """Save a job's output to look at, without releasing it. Never send this file."""
        fetch_file(self._connection, f"{path_of(job, 'jobs')}/review", Path(output), None, progress)
        return Path(output)

    def approve(self, job: Job | str, reviewed: str | Path) -> Job:
        """Sign off a job's output, which must have the very bytes of the file that was `reviewed`."""
        return self._send(
            "POST", f"{path_of(job, 'jobs')}/approve", Job, output_sha256=sha256(Path(reviewed))
        )

    def link(self, job: Job | str, **fields: Any) -> Link:
        """Release a job's output through a link that needs no key. `expires_in` is in seconds."""
        return self._send("POST", f"{path_of(job, 'jobs')}/links", Link, **fields)

    def replaced_keys(self, job: Job | str) -> bytes | None:
        """A CSV file of the orders whose earlier rows a job's output replaces. None if there are none."""
        path = self._get(path_of(job, "jobs"), Job).links.get("replaces")
        return self._connection.send("GET", path).content if path else None

    def withdraw(self, job: Job | SentRelease | str) -> None:
        """Say that a release was never sent, so that no later copy is checked against it."""
        self._connection.send("POST", f"{path_of(job, 'jobs')}/withdraw")

    def _with_ids(self, fields: dict[str, Any]) -> dict[str, Any]:
        """The service's objects, and a policy's name, may be given in place of their ids."""
        ids = {name: value.id for name, value in fields.items() if isinstance(value, Recipient | Job)}
        if fields.get("policy") is not None:
            ids["policy"] = self.policy_id(fields["policy"])
        return fields | ids
